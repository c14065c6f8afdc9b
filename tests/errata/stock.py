"""What the stock tools make of an input: Kiln's code without the errata."""

import dataclasses
import os
import re
from collections.abc import Sequence
from pathlib import Path

from tests.support import process, tools
from tests.support.install import Install

_NVIDIA = "nvptx64-nvidia-cuda"
_AMD = "amdgcn-amd-amdhsa"
_SHARED = Install().root / "share/kiln"


class StockError(Exception):
    """The optimizer, the code generator or the assembler has refused the input, or crashed."""


@dataclasses.dataclass(frozen=True)
class Output:
    assembly: str
    # PTX or an hsaco.
    code: bytes


def _run(command: Sequence[process.Argument], stdin: bytes = b"") -> bytes:
    finished = process.run(command, stdin=stdin)
    if finished.status != 0:
        raise StockError(finished.stderr)
    return finished.output


@dataclasses.dataclass(frozen=True)
class _Job:
    arch: str
    flags: Sequence[str]

    @property
    def is_nvidia(self) -> bool:
        return self.arch.startswith("sm_")

    @property
    def level(self) -> str:
        return next((flag for flag in self.flags if re.fullmatch(r"-O\d", flag)), "-O3")

    @property
    def wave_size(self) -> int:
        if "--wave-size" in self.flags:
            return int(self.flags[self.flags.index("--wave-size") + 1])
        return 64 if self.arch.startswith("gfx9") else 32

    @property
    def target(self) -> list[str]:
        if self.is_nvidia:
            return [f"-mtriple={_NVIDIA}", f"-mcpu={self.arch}", "-mattr=+ptx90"]
        return [f"-mtriple={_AMD}", f"-mcpu={self.arch}", f"-mattr=+wavefrontsize{self.wave_size}"]

    def lower_mlir(self, source: Path) -> bytes:
        """Of a file that is one gpu.module."""
        vendor = "nvvm" if self.is_nvidia else f"rocdl{{chipset={self.arch}}}"
        passes = f"convert-scf-to-cf,cse,convert-gpu-to-{vendor},cse,reconcile-unrealized-casts"
        pipeline = f"--pass-pipeline=builtin.module(gpu.module({passes}))"
        lowered = _run([tools.llvm("mlir-opt"), pipeline, source])
        flat = re.sub(rb"(?s)^module {\s*gpu\.module(.*)}\s*$", rb"module\1", lowered)
        return _run([tools.llvm("mlir-translate"), "--mlir-to-llvmir"], flat)

    def front_end(self, source: Path) -> bytes:
        if source.suffix == ".mlir":
            return self.lower_mlir(source)
        flags = [self.level, "-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-nogpulib"]
        flags += [flag for flag in self.flags if flag.startswith("-std=")]
        if self.is_nvidia:
            flags += ["--cuda-feature=+ptx90"]
        else:
            flags += [f"-D__AMDGCN_WAVEFRONT_SIZE__={self.wave_size}"]
            flags += ["-mwavefrontsize64"] * (self.wave_size == 64)
        if "--cuda-path" in self.flags:
            toolkit = os.path.expandvars(self.flags[self.flags.index("--cuda-path") + 1])
            flags += [f"--offload-arch={self.arch}", "--offload-device-only", "-nogpuinc"]
            flags += [
                f"-isystem{toolkit}/targets/x86_64-linux/include",
                f"-idirafter{_SHARED}/include",
            ]
            flags += ["-include", "__clang_cuda_runtime_wrapper.h"]
        elif source.suffix != ".cl":
            flags += ["-x", "cuda" if self.is_nvidia else "hip", f"--offload-arch={self.arch}"]
            flags += ["--offload-device-only", "-nogpuinc", f"-isystem{_SHARED}/include"]
            flags += ["-include", "kiln_hip.h"] * (source.suffix == ".hip")
            flags += ["-include", "kiln_device.cuh"]
        elif self.is_nvidia:
            flags += [f"--target={_NVIDIA}", f"-march={self.arch}", "-Xclang"]
            flags += ["-mlink-builtin-bitcode", "-Xclang", str(tools.libclc())]
        else:
            flags += [f"--target={_AMD}", f"-mcpu={self.arch}"]
        return process.run([tools.llvm("clang"), *flags, source, "-o", "-"]).check().output

    def link(self, ir: bytes) -> bytes:
        if not re.search(rb"^declare [^@]*@(__nv_|__oc[mk]l_|_Z)", ir, re.MULTILINE):
            return ir
        names = ["opencl", "ocml", "ockl", "oclc_abi_version_600", "oclc_daz_opt_off"]
        names += ["oclc_finite_only_off", "oclc_unsafe_math_off", "oclc_correctly_rounded_sqrt_on"]
        names += [f"oclc_isa_version_{self.arch.removeprefix('gfx')}"]
        names += [f"oclc_wavefrontsize64_{'on' if self.wave_size == 64 else 'off'}"]
        rocm = [tools.rocm_bitcode() / f"{name}.bc" for name in names]
        libraries = [tools.libdevice()] if self.is_nvidia else rocm
        command = [tools.llvm("llvm-link"), "--only-needed", "--internalize", "-", *libraries]
        return process.run(command, stdin=ir).check().output


def compile_(source: Path, arch: str, flags: Sequence[str], scratch: Path) -> Output:
    """Follows those of kiln's `flags` that the samples need. `source` is LLVM IR, MLIR or C."""
    job = _Job(arch, flags)
    ir = job.link(source.read_bytes() if source.suffix == ".ll" else job.front_end(source))
    target = job.target + ["-nvptx-short-ptr"] * (job.is_nvidia and b"-p3:32:" in ir)
    if "--codegen-only" not in flags:
        ir = _run([tools.llvm("opt"), job.level, *target], ir)
    llc = [tools.llvm("llc"), job.level, *target]
    llc += ["-denormal-fp-math-f32=preserve-sign"] * ("--ftz" in flags)
    assembly = _run(llc, ir)
    intermediate, binary = scratch / "stock.in", scratch / "stock.bin"
    if job.is_nvidia:
        intermediate.write_bytes(assembly)
        relocatable = ["-c"] * ("--relocatable" in flags)
        _run([tools.cuda("ptxas"), f"-arch={arch}", *relocatable, intermediate, "-o", binary])
        return Output(assembly.decode(), assembly)
    _run([*llc, "-filetype=obj", "-o", intermediate], ir)
    _run([tools.llvm("ld.lld"), "-shared", "--no-undefined", intermediate, "-o", binary])
    return Output(assembly.decode(), binary.read_bytes())
