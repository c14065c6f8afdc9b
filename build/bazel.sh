# shellcheck shell=bash
# Runs Bazel, in an environment that holds only what the build may see. Sourced by ./dev.

: "${root:?}"

# Bazel's conda environment holds another protoc and gRPC, and the machine may hold a
# CUDA toolkit. Neither may reach the build.
bazel() {
  local program=("$KILN_TOOLS_ROOT/bin/bazel") java=() startup=() cache=()
  if [[ -x $KILN_TOOLS_ROOT/bin/bazel-real ]]; then
    # conda's `bazel` wrapper splits arguments at spaces, and its helper programs run
    # only from share/bazel.
    program=("$KILN_TOOLS_ROOT/bin/bazel-real" --output_user_root="$KILN_TOOLS_ROOT/share/bazel")
    java=(JAVA_HOME="$KILN_TOOLS_ROOT/lib/jvm")
  fi
  while [[ ${1:-} == -* ]]; do
    startup+=("$1")
    shift
  done
  case ${1:-} in
    '') program=("${program[0]}") ;; # --version allows no other option.
    aquery | build | coverage | cquery | info | run | test) cache=(--disk_cache="$KILN_DEV_HOME/disk-cache") ;;
  esac
  (cd "$root" && env -u LIBRARY_PATH -u LD_LIBRARY_PATH -u CPATH -u CUDA_HOME \
    PATH="$KILN_LLVM_ROOT/bin:$KILN_SYSTEM_ROOT/bin:/usr/bin:/bin" CC="$KILN_LLVM_ROOT/bin/clang" \
    "${java[@]}" "${program[@]}" "${startup[@]}" "${@:1:1}" "${cache[@]}" "${@:2}")
}

# Builds targets, leaving standard input and output to the program that runs next.
build_targets() {
  bazel build --ui_event_filters=-info --show_result=0 "$@" >&2 </dev/null
}

# Prints a digest of the names, sizes and times of the files under the given paths.
digest_files() {
  { find "$@" ! -type d -printf '%p %s %T@\n' 2>/dev/null || true; } | sha256sum
}

# Brings bazel-bin/dist up to date. Starting Bazel only to hear that it is takes seconds,
# so a stamp records the sources, packages and locations that it was built from.
build_install() {
  local stamp=$root/bazel-bin/dist.stamp inputs
  inputs=$(
    digest_files "$root"/{.bazelrc,user.bazelrc,BUILD,WORKSPACE} \
      "$root"/{build,core,deploy,inputs,protos,services,targets,third_party} \
      "$KILN_DEV_HOME"/gpu/conda-meta "$KILN_CUDA_WHEELS" /var/lib/dpkg/status
    env | grep -E '^KILN_.*(ROOT|LIB|BITCODE|WHEELS)=' | sort
  )
  if [[ -f $stamp && $(<"$stamp") == "$inputs $(digest_files "$root/bazel-bin/dist/")" ]]; then
    return
  fi
  say "building Kiln"
  build_targets //:install
  echo "$inputs $(digest_files "$root/bazel-bin/dist/")" >"$stamp"
}

# Brings bazel-bin/release up to date: bazel-bin/dist with a tuned worker.
build_release() {
  local release=$root/bazel-bin/release inputs
  build_install
  inputs=$(digest_files "$root/bazel-bin/dist/" "$root/tests/tuning")
  if [[ -d $release && -f $release.stamp && $(<"$release.stamp") == "$inputs" ]]; then return; fi
  say "tuning the worker"
  install_debian_packages debian_release_packages
  build_targets //tests/tuning:tune
  rm -rf "$release" "$release.stamp"
  "$root/bazel-bin/tests/tuning/tune" "$root/bazel-bin/dist" "$release"
  echo "$inputs" >"$release.stamp"
}
