"""The compilers that kiln-launch is tested with."""

import atexit
import dataclasses
import functools
import tempfile
from pathlib import Path

from tests.support import tools


@dataclasses.dataclass(frozen=True)
class Compiler:
    name: str
    program: Path
    flags: tuple[str, ...] = ()
    variables: tuple[tuple[str, str], ...] = ()

    @property
    def is_nvcc(self):
        return self.program.name == "nvcc"

    @property
    def is_hip(self):
        return "hip" in self.name

    def chips(self, count=1):
        if self.is_hip:
            return [f"--offload-arch={chip}" for chip in ["gfx90a", "gfx1100"][:count]]
        if self.is_nvcc:
            return [f"-gencode=arch=compute_{n},code=sm_{n}" for n in [80, 90][:count]]
        return [f"--offload-arch=sm_{n}" for n in [80, 90][:count]]

    @property
    def relocatable(self):
        return "-rdc=true" if self.is_nvcc else "-fgpu-rdc"


@functools.cache
def _folder():
    folder = tempfile.TemporaryDirectory()
    atexit.register(folder.cleanup)
    return Path(folder.name)


def nvcc12():
    return Compiler("nvcc 12", tools.old_nvcc())


def nvcc13():
    return Compiler("nvcc 13", tools.newest_nvcc())


@functools.cache
def clang_cuda():
    """clang does not know conda's layout of a toolkit."""
    root, toolkit = tools.old_nvcc().parents[1], _folder() / "cuda"
    target = Path("targets/x86_64-linux")
    (toolkit / target).mkdir(parents=True)
    # CMake gives clang the inner folder.
    for folder in [toolkit, toolkit / target]:
        for path in ["bin", "nvvm", target / "include", target / "lib"]:
            (folder / Path(path).name).symlink_to(root / path)
    # clang includes it, but only users of cuRAND need its content.
    (_folder() / "curand_mtgp32_kernel.h").touch()
    flags = ("-x", "cuda", f"--cuda-path={toolkit}", f"-I{_folder()}")
    return Compiler("clang for CUDA", tools.llvm("clang++"), flags)


# HIP 5.2's headers need it, and clang 22 no longer defines it.
_WAVE = "-D__AMDGCN_WAVEFRONT_SIZE=64"


def clang_hip():
    paths = f"--rocm-path={tools.hip_headers()}", f"--rocm-device-lib-path={tools.rocm_bitcode()}"
    return Compiler("clang for hip", tools.llvm("clang++"), ("-x", "hip", _WAVE, *paths))


@functools.cache
def hipcc():
    programs = _folder() / "llvm/bin"
    programs.mkdir(parents=True)
    (programs / "clang++-15").symlink_to(tools.llvm("clang++"))
    variables = {
        "HIP_CLANG_PATH": programs,
        "HIP_CLANG_INCLUDE_PATH": programs,
        "HIP_PLATFORM": "amd",
        "HIP_PATH": tools.hip_headers(),
        "ROCM_PATH": tools.hip_headers(),
        "DEVICE_LIB_PATH": tools.rocm_bitcode(),
    }
    settings = tuple((name, str(value)) for name, value in variables.items())
    return Compiler("hipcc", tools.hipcc(), (_WAVE,), settings)


def one_of_each_driver():
    return [nvcc13(), clang_hip()]


def every():
    return [nvcc12(), nvcc13(), clang_cuda(), clang_hip(), hipcc()]
