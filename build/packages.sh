# shellcheck shell=bash disable=SC2034
# Every package that ./dev installs, by the location (third_party/locations.sh) that it fills.

# Debian 12. A pin fixes the upstream version only, so that security updates pass.
declare -A debian_packages=(
  [KILN_LLVM_ROOT]='
    clang-22=1:22.1.* clang-tools-22=1:22.1.* libclang-22-dev=1:22.1.* libclang-rt-22-dev=1:22.1.*
    liblld-22-dev=1:22.1.* libmlir-22-dev=1:22.1.* lld-22=1:22.1.* llvm-22=1:22.1.*
    llvm-22-dev=1:22.1.* mlir-22-tools=1:22.1.*'
  [KILN_SYSTEM_ROOT]='
    binutils=2.40* ccache=4.* g++=4:12.2.* libabsl-dev=20220623.* libc-ares-dev=1.18.*
    libclc-22=1:22.1.* libcli11-dev=2.1.* libgmock-dev=1.12.* libgrpc++-dev=1.51.* libgtest-dev=1.12.*
    liblz4-dev=1.9.* libseccomp-dev=2.5.*
    prometheus-cpp-dev=1.0.*
    libmimalloc-dev=2.0.* libprotobuf-dev=3.21.* libre2-dev=20220601* libssl-dev=3.0.*
    libzstd-dev=1.5.* protobuf-compiler=3.21.* protobuf-compiler-grpc=1.51.* python3=3.11.*
    python3-grpcio=1.51.* python3-protobuf=3.21.* strace=6.1* zlib1g-dev=1:1.2.*
    bubblewrap=0.* cmake=3.25.* dpkg-dev=1.21.* fish=3.6.* git=1:2.39.* make=4.3* mypy=1.0.*
    ninja-build=1.11.* python3-hatchling=1.12.* python3-pip=23.0.* zsh=5.9*
    curl=7.88.* python3-pygal=2.4.*'
  [KILN_RULES_CC]='bazel-rules-cc=0.0.4*'
  [KILN_BAZEL_SKYLIB]='bazel-skylib=1.0.3*'
)

declare -A debian_lint_packages=(
  [KILN_LLVM_ROOT]='clang-format-22=1:22.1.* clang-tidy-22=1:22.1.*'
  [KILN_SYSTEM_ROOT]='shellcheck=0.9.*'
)

declare -A debian_release_packages=(
  [KILN_LLVM_ROOT]='bolt-22=1:22.1.* libbolt-22-dev=1:22.1.*'
)

# Unpacked into the location's parent folder. Installed, they would be what every compile finds.
declare -A debian_unpacked_packages=(
  [KILN_HIP_HEADERS]='libamdhip64-dev=5.2.*'
  [KILN_HIPCC_ROOT]='hipcc=5.2.*'
)

# Source archives of Debian 13: the path in Debian's pool, and the SHA-256 that its index gives.
debian_pool=http://deb.debian.org/debian/pool
declare -A debian_sources=(
  [KILN_HIREDIS_SOURCE]='
    main/h/hiredis/hiredis_1.2.0.orig.tar.gz
    82ad632d31ee05da13b537c124f819eb88e18851d9cb0c30ae0552084811588c'
)

# For a machine with no conda client, from its makers. Each release has the digest beside the file.
micromamba_url=https://github.com/mamba-org/micromamba-releases/releases/download/2.9.0-0/micromamba-linux-64
micromamba_sha256=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3

# conda-forge.
declare -A conda_packages=(
  [KILN_TOOLS_ROOT]='bazel=7.7.1 buf=1.66.0 buildifier=8.5.1 grpcurl=1.9.3 ruff=0.16.9'
  # Of these only cuobjdump installs the toolkit's licence, which the packages have to include.
  [KILN_CUDA_ROOT]='cuda-cuobjdump=13.0.85 cuda-nvcc-tools=13.0.88 cuda-nvvm-tools=13.0.88'
  [KILN_ROCM_BITCODE]='rocm-device-libs=6.4.3'
  [KILN_CUDA_HEADERS]='
    cuda-cccl=13.0.85 cuda-crt-dev_linux-64=13.0.88 cuda-cudart-dev=13.0.96 cuda-nvrtc=13.0.88
    libcurand-dev=10.4.0.35'
  # Debian's would start as services.
  [KILN_FARM_ROOT]='nginx=1.31.1 redis-server=8.8.0'
  [KILN_OLD_PTXAS]='cuda-nvcc-impl=12.4.131 cuda-nvcc-tools=12.4.131'
  [KILN_TRITON_ROOT]='grpcio=1.80.0 protobuf=6.33.5 python=3.13.16 triton=3.6.0'
)

# PyPI, from their makers. nvidia-cuda-nvcc has ptxas, which must be of nvPTXCompiler's very version.
declare -A wheels=(
  [KILN_CUDA_WHEELS]='
    nvidia-cuda-cuobjdump==13.5.37
      --hash=sha256:38780fee50863252a0b8926357faa91615ca1c8346490563f33a06100cd73f58
    nvidia-cuda-nvcc==13.5.37
      --hash=sha256:f5c4f7ead5d964fb4af42bbf1e6d3ec3c1e6e9d83b53749f691d387e7fcaa3a7
    nvidia-cuda-nvdisasm==13.5.37
      --hash=sha256:d3fdbdd49fa53e2e4aacd3db8259d052bd2b049ececdcb69e92e083c6728e7ca
    nvidia-nvfatbin==13.5.37
      --hash=sha256:35e17e8abcfc1fb5ffe08746ca6bc4e497e9305beab28b17d722a8f2f50f7581
    nvidia-nvptxcompiler==13.5.37
      --hash=sha256:d5cd17d43e4e6370c16b7d998f1bb92988f94b5bd1bf774c60fda5acb9253213'
  [KILN_LAUNCH_WHEELS]='
    nvidia-cuda-cccl==13.3.5.0.6
      --hash=sha256:d5230098fa2df5021e1a00c0c4eee41797671a91119d31e892463e5ccf3ee326
    nvidia-cuda-crt==13.5.79
      --hash=sha256:3f0bb34086652b99925eba59087b095fd10d5f9569c25bcb73e666ba4ebebb94
    nvidia-cuda-nvcc==13.5.79.post1
      --hash=sha256:f798d20ae5a3684b4dd08b4d38e72c284023d21c2c99fee5917d02268e81fd6d
    nvidia-cuda-runtime==13.5.76
      --hash=sha256:9b23c3a1cfd00e47ab730c5f74c5ae75521feb803bf4e65b7870e8b6bbff5f13
    nvidia-nvvm==13.5.79
      --hash=sha256:6344a46b0d656b8a895ccce0e6e8d0d367b323dccaa6d8c3b0018d6d06c7caa9
    sccache==0.16.0
      --hash=sha256:0bc1d09991eec9f266f495920e669715906cf610a759d2685156e69f9fcde995'
  # With the client that Triton's remote cache needs.
  [KILN_TRITON_WHEELS]='
    async-timeout==5.0.1
      --hash=sha256:39e3809566ff85354557ec2398b55e096c8364bacac9405a7a1fa429e77fe76c
    redis==8.2.1
      --hash=sha256:950fa56fe0e16d12f82ab793875f7516dcb3d0d42151accbdfed5a8775c971b1
    triton==3.9.0
      --hash=sha256:1622118a038b0c6e16fa4a0305da62c8b3c15904ee1cc4d4e65846a25969e41e'
  [KILN_NUMBA_WHEELS]='
    cuda-bindings==13.5.1
      --hash=sha256:004b615a69fd07eca12f3dcf8a934bbbbd77bb76c5c3b2c3b938b87e13c88676
    cuda-core==1.3.1
      --hash=sha256:6a412d94cf1290747ba5aef6a7c2f2ec7069c9a1f52f08a99123a3a12527119e
    cuda-pathfinder==1.10.2
      --hash=sha256:8852df4715c81592b3eda8aa51dc5c1303116507eda5f4e0250305628ae8c8af
    llvmlite==0.50.0
      --hash=sha256:a6ffde00d4be8772a24e3e8b3af6bf86a79e7cf066d944ef56136b3957d707dc
    numba==0.68.1
      --hash=sha256:58fe7a3810261cf13797d8aa94c018cfe91e1e8adf634df60eb60ef834f9367b
    numba-cuda==0.30.4
      --hash=sha256:59b0e895a4884a26323b9581ac6966b7b063b6f0ce87ac23d1192c95158f4d1e
    numpy==2.4.6
      --hash=sha256:89cd468399cfd2504718f0ba50e410dca55a170b61a02ad92bb18c8a65186e93
    packaging==26.4
      --hash=sha256:81383611a09c1bc0b08b76e0fd5829d7c6824c65b27a6aee339da133f4233ea2'
)

# The locations in each conda environment under KILN_DEV_HOME.
declare -A conda_environments=(
  [tools]='KILN_TOOLS_ROOT'
  [gpu]='KILN_CUDA_ROOT KILN_ROCM_BITCODE'
  ['cuda-headers']='KILN_CUDA_HEADERS'
  [farm]='KILN_FARM_ROOT'
  ['old-ptxas']='KILN_OLD_PTXAS'
  [triton]='KILN_TRITON_ROOT'
)

# Only the slow tests and the benchmark need these.
large_locations='KILN_TRITON_ROOT KILN_TRITON_WHEELS KILN_NUMBA_WHEELS'

# A file that shows a location to be filled, where ./dev cannot ask a package manager.
declare -A landmarks=(
  [KILN_LLVM_ROOT]=/include/llvm/IR/Module.h
  [KILN_SYSTEM_ROOT]=/bin/grpc_cpp_plugin
  [KILN_RULES_CC]=/cc/defs.bzl
  [KILN_BAZEL_SKYLIB]=/bzl_library.bzl
  [KILN_TOOLS_ROOT]=/bin/bazel
  [KILN_CUDA_ROOT]=/nvvm/libdevice/libdevice.10.bc
  [KILN_CUDA_WHEELS]=/nvidia/cu13/lib/libnvptxcompiler_static.a
  [KILN_ROCM_BITCODE]=/ocml.bc
  [KILN_CUDA_HEADERS]=/targets/x86_64-linux/include/cuda_runtime.h
  [KILN_HIP_HEADERS]=/include/hip/hip_runtime.h
  [KILN_HIPCC_ROOT]=/bin/hipcc
  [KILN_LAUNCH_WHEELS]=/nvidia/cu13/nvvm/bin/cicc
  [KILN_HIREDIS_SOURCE]=/hiredis_ssl.h
  [KILN_FARM_ROOT]=/sbin/nginx
  [KILN_OLD_PTXAS]=''
  [KILN_TRITON_ROOT]=/bin/python3
  [KILN_TRITON_WHEELS]=/triton/__init__.py
  [KILN_NUMBA_WHEELS]=/numba_cuda/__init__.py
)
