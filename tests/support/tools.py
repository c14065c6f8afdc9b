"""The vendors' tools, at the places that third_party/locations.sh names.

PATH is never searched: it may lead to another CUDA or LLVM. A missing tool is an error.
"""

import os
import tempfile
from pathlib import Path

from tests.support import process


def _locate(variable: str, relative: str = "") -> Path:
    if not os.environ.get(variable):
        raise RuntimeError(f"{variable} is not set: use ./dev, or source third_party/locations.sh")
    path = Path(os.environ[variable], relative)
    if not path.exists():
        raise FileNotFoundError(f"{path} is missing: install it, or set {variable}")
    return path


def llvm(name: str) -> Path:
    """Such as `llc`, `ld.lld` or `clang`."""
    return _locate("KILN_LLVM_ROOT", f"bin/{name}")


def cuda(name: str) -> Path:
    """Such as `ptxas` or `cuobjdump`, of the built-in assembler's release."""
    return _locate("KILN_CUDA_WHEELS", f"nvidia/cu13/bin/{name}")


def cuda_toolkit() -> Path:
    """The toolkit that libdevice is from, with `bin/nvcc` and `nvvm/bin/cicc`."""
    return _locate("KILN_CUDA_ROOT")


def libdevice() -> Path:
    return _locate("KILN_CUDA_ROOT", "nvvm/libdevice/libdevice.10.bc")


def libclc() -> Path:
    return _locate("KILN_SYSTEM_ROOT", "lib/clc/nvptx64--nvidiacl.bc")


def rocm_bitcode() -> Path:
    """The folder of ocml.bc and ROCm's other device libraries."""
    return _locate("KILN_ROCM_BITCODE")


def cuda_headers() -> Path:
    """A toolkit, for --cuda-path."""
    return _locate("KILN_CUDA_HEADERS")


def hip_headers() -> Path:
    """For --rocm-path."""
    return _locate("KILN_HIP_HEADERS")


def old_ptxas() -> Path:
    """CUDA 12.4's, which knows PTX up to 8.4."""
    return _locate("KILN_OLD_PTXAS")


def old_nvcc() -> Path:
    """CUDA 12.4's, with its headers and its runtime."""
    return old_ptxas().with_name("nvcc")


def newest_nvcc() -> Path:
    return _locate("KILN_LAUNCH_WHEELS", "nvidia/cu13/bin/nvcc")


def libnvvm() -> Path:
    return _locate("KILN_LAUNCH_WHEELS", "nvidia/cu13/lib/libnvvm.so.4")


def sccache() -> Path:
    return _locate("KILN_LAUNCH_WHEELS", "bin/sccache")


def hipcc() -> Path:
    """Debian's, a script that runs the `clang++-15` in $HIP_CLANG_PATH."""
    return _locate("KILN_HIPCC_ROOT", "bin/hipcc")


def system(name: str) -> Path:
    """Such as `g++`, `make` or `cmake`."""
    return _locate("KILN_SYSTEM_ROOT", f"bin/{name}")


def grpcurl() -> Path:
    return _locate("KILN_TOOLS_ROOT", "bin/grpcurl")


def bazel_root() -> Path:
    """conda's Bazel runs its helper programs only from here."""
    return _locate("KILN_TOOLS_ROOT", "share/bazel")


def bazel() -> tuple[list[str], dict[str, str]]:
    """The start of a command, and its environment."""
    program = _locate("KILN_TOOLS_ROOT", "bin/bazel-real")
    java = _locate("KILN_TOOLS_ROOT", "lib/jvm")
    return [str(program), f"--output_user_root={bazel_root()}"], {"JAVA_HOME": str(java)}


def rules_cc() -> Path:
    return _locate("KILN_RULES_CC")


def bazel_skylib() -> Path:
    return _locate("KILN_BAZEL_SKYLIB")


def nginx() -> Path:
    return _locate("KILN_FARM_ROOT", "sbin/nginx")


def redis_server() -> Path:
    return _locate("KILN_FARM_ROOT", "bin/redis-server")


def openssl() -> Path:
    return _locate("KILN_FARM_ROOT", "bin/openssl")


def triton_python() -> Path:
    """It has Triton 3.6, and current releases of grpcio and protobuf."""
    return _locate("KILN_TRITON_ROOT", "bin/python3")


def triton_wheels() -> Path:
    """The newest Triton and a client for Redis, for the system's Python."""
    return _locate("KILN_TRITON_WHEELS")


def numba_wheels() -> Path:
    """For the system's Python."""
    return _locate("KILN_NUMBA_WHEELS")


def read_back(tool: Path, binary: bytes, *flags: str) -> str:
    """What `tool FLAGS... FILE` prints about a file that holds `binary`."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "binary").write_bytes(binary)
        # cuobjdump runs the nvdisasm that is on its PATH.
        env = {"PATH": str(tool.parent), "TMPDIR": folder}
        return process.run([tool, *flags, "binary"], cwd=Path(folder), env=env).check().stdout


def cuobjdump(cubin: bytes, *flags: str) -> str:
    return read_back(cuda("cuobjdump"), cubin, *flags)


def nvdisasm(cubin: bytes, *flags: str) -> str:
    return read_back(cuda("nvdisasm"), cubin, *flags)


def readelf(binary: bytes, *flags: str) -> str:
    return read_back(llvm("llvm-readelf"), binary, *flags)


def objdump(binary: bytes, *flags: str) -> str:
    return read_back(llvm("llvm-objdump"), binary, *flags)
