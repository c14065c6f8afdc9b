# shellcheck shell=bash
# Installs what is missing of packages.sh. Silent when nothing is. Sourced by ./dev.

# shellcheck source=build/packages.sh
source "${root:?}/build/packages.sh"

# Whether the location named $1 is at its default, and so ours to install into.
is_default() {
  local default
  default=$(
    unset "${!landmarks[@]}"
    # shellcheck source=/dev/null
    source "$root/third_party/locations.sh"
    echo "${!1}"
  )
  [[ ${!1} == "$default" ]]
}

# Whether this command can do without the location named $1.
is_left_out() {
  [[ ${large:-} != --large && " $large_locations " == *" $1 "* ]]
}

is_debian_12() {
  grep -qsx 'ID=debian' /etc/os-release && grep -qsx 'VERSION_ID="12"' /etc/os-release
}

# Prints the words of $1, one a line, without expanding their patterns.
words() {
  tr -s ' \n' '\n' <<<"$1" | sed '/^$/d'
}

# Prints those of the pins that no installed Debian package matches.
missing_debian_packages() {
  local -A installed=()
  local state name version pin
  while read -r state name version; do
    [[ $state != installed ]] || installed[$name]=$version
  done < <(dpkg-query -Wf '${db:Status-Status} ${Package} ${Version}\n' "${@%%=*}" 2>/dev/null)
  for pin; do
    # shellcheck disable=SC2053 # The pin is a pattern.
    [[ ${installed[${pin%%=*}]:-} == ${pin#*=} ]] || echo "$pin"
  done
}

# Installs from the table named $1.
install_debian_packages() {
  is_debian_12 || return 0
  local -n table=$1
  local location wanted='' pins missing
  for location in "${!table[@]}"; do
    if is_default "$location"; then wanted+=" ${table[$location]}"; fi
  done
  [[ -n $wanted ]] || return 0
  mapfile -t pins < <(words "$wanted")
  mapfile -t missing < <(missing_debian_packages "${pins[@]}")
  ((${#missing[@]})) || return 0

  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=600)
  if ((EUID != 0)); then
    command -v sudo >/dev/null || die "there is no sudo; as root, run: apt-get install ${missing[*]@Q}"
    apt=(sudo "${apt[@]}")
  fi
  say "installing from Debian: ${missing[*]}"
  "${apt[@]}" update >&2 || say "apt-get update failed; trying the package lists at hand"
  "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >&2 </dev/null ||
    die "apt-get failed; LLVM 22 needs the bookworm-security suite among APT's sources"
}

unpack_debian_packages() {
  is_debian_12 || return 0
  local location pin scratch=$KILN_DEV_HOME/unpacking
  # With package lists of its own, APT needs no root.
  local apt=(apt-get -qq -o Dir::State::Lists="$scratch/lists" -o Dir::Cache="$scratch"
    -o APT::Sandbox::User="$(id -un)")
  for location in "${!debian_unpacked_packages[@]}"; do
    if [[ -e ${!location}${landmarks[$location]} ]] || ! is_default "$location"; then continue; fi
    pin=${debian_unpacked_packages[$location]}
    say "unpacking from Debian into ${!location%/*}: $pin"
    rm -rf "$scratch" "${!location%/*}"
    mkdir -p "$scratch/lists/partial"
    "${apt[@]}" update >&2 || say "apt-get update failed; trying the lists that it got"
    (cd "$scratch" && "${apt[@]}" download "$pin" >&2 && dpkg-deb --extract ./*.deb root) ||
      die "apt-get could not download $pin"
    mv "$scratch/root" "${!location%/*}"
    rm -rf "$scratch"
  done
}

install_wheels() {
  local location requirements scratch=$KILN_DEV_HOME/unpacking
  for location in "${!wheels[@]}"; do
    if is_left_out "$location"; then continue; fi
    requirements=$(words "${wheels[$location]}" | paste -d ' ' - -)
    if cmp -s - "${!location}/requirements.txt" <<<"$requirements" || ! is_default "$location"; then
      continue
    fi
    say "installing from PyPI into ${!location}: $(cut -d ' ' -f 1 <<<"$requirements" | paste -sd ' ')"
    rm -rf "$scratch"
    mkdir "$scratch"
    echo "$requirements" >"$scratch/requirements.txt"
    PIP_ROOT_USER_ACTION=ignore "$KILN_SYSTEM_ROOT/bin/python3" -m pip install --quiet --no-deps \
      --only-binary :all: --require-hashes --requirement "$scratch/requirements.txt" \
      --target "$scratch" >&2 </dev/null || die "pip could not install ${!location}"
    rm -rf "${!location}"
    mv "$scratch" "${!location}"
  done
}

is_pinned_micromamba() {
  [[ -f $1 && $(sha256sum <"$1") == "$micromamba_sha256  -" ]]
}

# Copies the URL $1 to the file $2. A fresh machine may lack curl, but by now it has Python.
download() {
  "$KILN_SYSTEM_ROOT/bin/python3" -I - "$@" <<'END'
import http.client, socket, sys, urllib.request

socket.setdefaulttimeout(60)
try:
    urllib.request.urlretrieve(sys.argv[1], sys.argv[2])
except (OSError, http.client.HTTPException) as error:
    sys.exit(f"dev: {error}")
END
}

unpack_debian_sources() {
  local location path digest scratch=$KILN_DEV_HOME/unpacking
  for location in "${!debian_sources[@]}"; do
    read -r path digest < <(words "${debian_sources[$location]}" | paste -sd ' ')
    if [[ -e ${!location}/$digest ]] || ! is_default "$location"; then continue; fi
    say "unpacking from Debian into ${!location}: ${path##*/}"
    rm -rf "$scratch" "${!location}"
    mkdir "$scratch"
    # Its name says which archive the folder holds.
    download "$debian_pool/$path" "$scratch/$digest" || die "could not download ${path##*/}"
    [[ $(sha256sum <"$scratch/$digest") == "$digest  -" ]] ||
      die "the SHA-256 of ${path##*/} is not $digest"
    tar --extract --no-same-owner --strip-components 1 --directory "$scratch" --file "$scratch/$digest"
    mv "$scratch" "${!location}"
  done
}

# Leaves the pinned micromamba at $1. Nothing is executable before its digest has been checked.
install_micromamba() {
  if is_pinned_micromamba "$1"; then return; fi
  local part=$1.part fault
  say "there is no conda client, so downloading $micromamba_url"
  mkdir -p "${1%/*}"
  if ! download "$micromamba_url" "$part"; then
    fault="could not download micromamba"
  elif ! is_pinned_micromamba "$part"; then
    fault="the download's SHA-256 is not $micromamba_sha256"
  else
    chmod +x "$part"
    mv "$part" "$1"
    return
  fi
  rm -f "$part"
  die "$fault; run this again, or put micromamba, mamba or conda on PATH"
}

# Prints the machine's own conda client, or fails.
find_conda_client() {
  command -v micromamba || command -v mamba || command -v conda ||
    command -v "${MAMBA_EXE:-}" || command -v "${CONDA_EXE:-}"
}

# Brings the environment KILN_DEV_HOME/$1 to the pins of the locations in $2.
install_conda_environment() {
  local prefix=$KILN_DEV_HOME/$1 location wanted='' pins pin complete=true
  for location in $2; do
    if is_left_out "$location"; then continue; fi
    if is_default "$location"; then wanted+=" ${conda_packages[$location]}"; fi
  done
  mapfile -t pins < <(words "$wanted")
  for pin in "${pins[@]}"; do
    compgen -G "$prefix/conda-meta/${pin/=/-}-*.json" >/dev/null || complete=false
  done
  if $complete; then return; fi

  local client verb=create
  if ! client=$(find_conda_client); then
    # Or it would keep its packages in the home folder.
    local -x MAMBA_ROOT_PREFIX=$KILN_DEV_HOME/micromamba
    client=$MAMBA_ROOT_PREFIX/bin/micromamba
    install_micromamba "$client"
  fi
  [[ ! -d $prefix/conda-meta ]] || verb=install
  say "installing from conda-forge into $prefix: ${pins[*]}"
  # Triton asks for a driver, though it compiles without one.
  [[ $1 != triton ]] || local -x CONDA_OVERRIDE_CUDA=12.9
  "$client" "$verb" --yes --quiet --prefix "$prefix" --override-channels \
    --channel conda-forge "${pins[@]}" >&2 </dev/null || die "${client##*/} could not install $prefix"
}

# Says what to provide for each location that is still empty.
check_locations() {
  local location packages complete=true
  for location in "${!landmarks[@]}"; do
    [[ ! -e ${!location}${landmarks[$location]} ]] || continue
    if is_left_out "$location"; then continue; fi
    packages=${debian_packages[$location]:-${debian_unpacked_packages[$location]:-}}
    packages=${packages:-${debian_sources[$location]:-}}
    packages=${packages:-${wheels[$location]:-${conda_packages[$location]}}}
    packages=$(words "$packages" | grep -v '^--hash' | paste -sd ' ')
    say "${!location}${landmarks[$location]} is missing: point $location at the like of $packages"
    complete=false
  done
  $complete || die "set the locations in third_party/locations.local.sh (see docs/building.md)"
}

# With --large, also the large locations.
install_dependencies() {
  [[ $OSTYPE == linux* && $HOSTTYPE == x86_64 ]] || die "Kiln builds on x86-64 Linux only"
  local environment large=${1:-}
  mkdir -p "$KILN_DEV_HOME"
  # Two commands started together must not install into one place at once.
  {
    flock 9
    install_debian_packages debian_packages
    unpack_debian_packages
    unpack_debian_sources
    install_wheels
    for environment in "${!conda_environments[@]}"; do
      install_conda_environment "$environment" "${conda_environments[$environment]}"
    done
  } 9>"$KILN_DEV_HOME/install.lock"
  check_locations
}

install_linters() {
  install_dependencies ''
  install_debian_packages debian_lint_packages
}
