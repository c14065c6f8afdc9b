"""Times CUDA and OpenCL source beside clang alone and nvcc, and compares what they make."""

import dataclasses
import tempfile
from collections.abc import Sequence
from pathlib import Path

from tests.bench import machine_code, table, timing
from tests.bench.recipe import Command, Recipe
from tests.support import binaries, tools
from tests.support.install import REPOSITORY, Install
from tests.support.server import Server

INPUTS = REPOSITORY / "tests/bench/inputs"
_SHARED = Install().root / "share/kiln"


@dataclasses.dataclass(frozen=True)
class Case:
    name: str
    architecture: str
    # Whether Kiln and clang read the toolkit's headers, as nvcc always does.
    has_sdk: bool = False
    folder: Path = INPUTS

    @property
    def path(self) -> Path:
        return self.folder / self.name

    @property
    def is_nvidia(self) -> bool:
        return self.architecture.startswith("sm_")

    @property
    def is_opencl(self) -> bool:
        return self.name.endswith(".cl")

    @property
    def headers(self) -> str:
        return "clang's" if self.is_opencl else "toolkit's" if self.has_sdk else "Kiln's"


CASES = [
    *(
        Case(name, architecture, has_sdk)
        for name in ["activations.cu", "matmul.cu"]
        for architecture, has_sdk in [("sm_90", True), ("sm_90", False), ("gfx942", False)]
    ),
    Case("cub_sort.cu", "sm_90", has_sdk=True),
    *(Case(name, arch) for name in ["nbody.cl", "options.cl"] for arch in ["sm_90", "gfx942"]),
]


def toolkit_headers() -> Path:
    return tools.cuda_headers() / "targets/x86_64-linux/include"


def _kiln(case: Case, scratch: Path, server: Server) -> Recipe:
    output = scratch / "kiln.bin"
    sdk: Command = ["--cuda-path", tools.cuda_headers()] if case.has_sdk else ["--no-sdk"]
    command: Command = [
        *[Install().program("kiln"), "compile", case.path, "--arch", case.architecture],
        *["--server", server.address, "--no-cache", *sdk],
    ]
    return Recipe([[[*command, "-o", output]]], output)


def _language_flags(case: Case) -> Command:
    if case.is_opencl:
        if case.is_nvidia:
            return ["--target=nvptx64-nvidia-cuda", f"-march={case.architecture}"]
        return ["--target=amdgcn-amd-amdhsa", f"-mcpu={case.architecture}"]
    flags = ["-x", "cuda" if case.is_nvidia else "hip", f"--offload-arch={case.architecture}"]
    flags += ["--offload-device-only", "-nogpuinc", "-std=gnu++17"]
    flags += ["-Xclang", "-no-enable-noundef-analysis"]
    if case.has_sdk:
        flags += [f"-isystem{toolkit_headers()}", f"-isystem{toolkit_headers()}/cccl"]
        return [*flags, "-include", "__clang_cuda_runtime_wrapper.h"]
    flags += [f"-isystem{_SHARED}/include", "-include", "kiln_device.cuh"]
    return flags if case.is_nvidia else [*flags, "-D__AMDGCN_WAVEFRONT_SIZE__=64"]


def _vendor_flags(case: Case) -> Command:
    if not case.is_nvidia:
        flags = [f"--rocm-device-lib-path={tools.rocm_bitcode()}", f"-B{tools.llvm('')}"]
        return flags if case.is_opencl else [*flags, "--no-gpu-bundle-output", "-c"]
    flags = ["-c", "-nogpulib", "--cuda-feature=+ptx90", f"--ptxas-path={tools.cuda('ptxas')}"]
    flags += [f"--cuda-path={tools.cuda_toolkit()}"]
    flags += ["-mllvm", "-nvvm-reflect-add=__CUDA_PREC_SQRT=1"]
    libclc = [tools.libclc()] if case.is_opencl else []
    for library in [*libclc, tools.libdevice()]:
        flags += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", str(library)]
    return flags


def clang_recipe(case: Case, scratch: Path) -> Recipe:
    output = scratch / "clang.bin"
    flags = ["-O3", "-w", *_language_flags(case), *_vendor_flags(case)]
    return Recipe([[[tools.llvm("clang"), *flags, case.path, "-o", output]]], output)


def _clang_linked(case: Case, scratch: Path) -> Recipe:
    """For OpenCL on NVIDIA clang stops at a relocatable cubin, whose calls cost other registers."""
    ptx, output = scratch / "clang.ptx", scratch / "clang.cubin"
    flags = ["-O3", "-w", "-S", *_language_flags(case), *_vendor_flags(case)]
    clang: Command = [tools.llvm("clang"), *flags, case.path, "-o", ptx]
    ptxas: Command = [tools.cuda("ptxas"), f"-arch={case.architecture}", ptx, "-o", output]
    return Recipe([[clang], [ptxas]], output)


def _likeness(*functions: machine_code.Function) -> str:
    """Alike is as many instructions and the same resources. Leaner is more of neither."""
    ours, theirs = (list(function.instructions) for function in functions)
    for instructions in [ours, theirs]:
        while instructions[-1].startswith(("s_nop", "s_code_end")):
            instructions.pop()
    used, allowed = (function.resources for function in functions)
    if used == allowed and len(ours) == len(theirs):
        return "same" if ours == theirs else "alike"
    is_leaner = len(ours) <= len(theirs) and all(used[name] <= allowed[name] for name in used)
    return "leaner" if is_leaner else "differs"


def nvcc_recipe(case: Case, scratch: Path, *flags: str) -> Recipe:
    """The flags are `-cubin` if none is given."""
    output = scratch / "nvcc.bin"
    programs = tools.cuda_toolkit() / "bin"
    command: Command = [
        *[programs / "nvcc", *(flags or ["-cubin"]), f"-arch={case.architecture}", case.path],
        *["-I", toolkit_headers(), "-I", toolkit_headers() / "cccl", "-o", output],
        # Its profile is for a whole toolkit.
        *["--dont-use-profile", "-ldir", tools.libdevice().parent],
    ]
    # It also runs the host's preprocessor.
    path = f"{programs}:/usr/bin"
    cicc = str(tools.libdevice().parents[1] / "bin")
    return Recipe([[command]], output, {"PATH": path, "CICC_PATH": cicc})


def _rows(case: Case, scratch: Path, server: Server, rounds: int) -> list[list[str]]:
    recipes = {"Kiln": _kiln(case, scratch, server), "clang": clang_recipe(case, scratch)}
    if case.is_nvidia and not case.is_opencl:
        recipes["nvcc"] = nvcc_recipe(case, scratch)
    made = {name: recipe.build() for name, recipe in recipes.items()}
    if case.is_nvidia and case.is_opencl:
        made["clang"] = _clang_linked(case, scratch).build()
    times = timing.interleave({name: recipe.run for name, recipe in recipes.items()}, rounds)
    read = machine_code.read_cubin if case.is_nvidia else machine_code.read_hsaco
    ours, theirs = read(made["Kiln"]), read(made["clang"])
    makers = ["Kiln", "clang", "nvcc"]
    first = [case.name, case.architecture, case.headers]
    first += [f"{times[name]:.0f}" if name in times else "" for name in makers]
    first += [f"{times[name] / times['Kiln']:.2f}x" if name in times else "" for name in makers[1:]]
    return [
        [
            *(first if index == 0 else [""] * len(first)),
            kernel,
            " / ".join(str(binaries.registers(binary, kernel)) for binary in made.values()),
            _likeness(ours[kernel], theirs[kernel]),
        ]
        for index, kernel in enumerate(binaries.kernel_names(made["clang"]))
    ]


def times_table(cases: Sequence[Case], rounds: int) -> str:
    with tempfile.TemporaryDirectory() as folder, Server(workers=timing.CORES) as server:
        rows = [row for case in cases for row in _rows(case, Path(folder), server, rounds)]
    header = ["file", "for", "headers", "Kiln", "clang", "nvcc", "over clang", "over nvcc"]
    return table.render([*header, "kernel", "registers", "clang's code"], rows)
