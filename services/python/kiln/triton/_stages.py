"""Kiln's stand-ins for the stages ptx and cubin, and amdgcn and hsaco."""

import re
from typing import Any

from triton import knobs

from kiln._result import Result
from kiln.triton._plan import Plan
from kiln.triton._service import Service
from kiln.v1 import options_pb2

Metadata = dict[str, Any]

# LLVM 22's. Triton asks for that of its ptxas, which the user may have replaced.
_NEWEST_PTX = 90


class Stages:
    """For one compile. They are methods of `tritons`, its backend, that these stand in for."""

    def __init__(self, service: Service, plan: Plan, tritons: Any) -> None:
        self._service = service
        self._plan = plan
        self._tritons = tritons
        # One request makes the text and its binary, so the second stage only hands that over.
        self._made: dict[str, bytes] = {}

    def make_ptx(self, llvm_ir: str, metadata: Metadata, options: Any, capability: int) -> Any:
        from triton.backends.nvidia.compiler import get_ptx_version_from_options

        llvm_ir = _without_folders(llvm_ir)
        if not self._plan.generates:
            return self._tritons.make_ptx(llvm_ir, metadata, options, capability)
        ours = self._for_nvidia(options)
        version = min(get_ptx_version_from_options(options, capability), _NEWEST_PTX)
        ours.nvptx.ptx_version = f"{version // 10}.{version % 10}"
        ours.nvptx.mad_wide = True
        # Triton leaves libdevice its approximate square root. LLVM's own has to stay exact.
        if "@llvm.sqrt." not in llvm_ir:
            ours.sqrt_precision = options_pb2.PRECISION_APPROXIMATE
        return self._generate(llvm_ir, metadata, options, ours, knobs.nvidia.dump_nvptx)

    def make_cubin(self, ptx: str, metadata: Metadata, options: Any, capability: int) -> Any:
        if self._plan.assembler is None:
            return self._tritons.make_cubin(ptx, metadata, options, capability)
        if ptx in self._made:
            return self._made[ptx]
        ours = self._for_nvidia(options)
        ours.nvptx.ptx.suppress_debug_info = knobs.compilation.disable_line_info
        name = f"{metadata.get('name', 'kernel')}.ptx"
        return self._compile(ptx, name, metadata, ours, ["binary"]).binary

    def make_amdgcn(self, llvm_ir: str, metadata: Metadata, options: Any) -> str:
        ours = _common_options()
        ours.amdgpu.wave_size = options.warp_size
        ours.amdgpu.no_true16 = options.arch.startswith("gfx11")
        llvm_ir = _without_folders(llvm_ir)
        return self._generate(llvm_ir, metadata, options, ours, knobs.amd.dump_amdgcn)

    def make_hsaco(self, assembly: str, metadata: Metadata, options: Any) -> Any:
        # Triton lets its user replace a stage's output, and Kiln reads no assembly of AMD's.
        return self._made.get(assembly) or self._tritons.make_hsaco(assembly, metadata, options)

    def _for_nvidia(self, options: Any) -> options_pb2.CompileOptions:
        ours = _common_options()
        if not options.enable_fp_fusion:
            ours.fma_contraction = False
        if self._plan.assembler is not None:
            ours.nvptx.assembler = self._plan.assembler
            ours.nvptx.triton_register_allocation = True
        return ours

    def _generate(
        self,
        llvm_ir: str,
        metadata: Metadata,
        options: Any,
        ours: options_pb2.CompileOptions,
        is_printed: bool,
    ) -> str:
        ours.codegen_only = ours.via_assembly = True
        ours.fma_contraction = options.enable_fp_fusion
        # For diagnostics and the server's log.
        found = re.search(r"^define .*_kernel .*?@([\w.$]+)", llvm_ir, re.MULTILINE)
        name = f"{found[1] if found else 'kernel'}.llir"
        assembles = self._plan.assembler is not None
        result = self._compile(llvm_ir, name, metadata, ours, ["asm", *["binary"] * assembles])
        [kernel] = result.kernels
        metadata["name"] = kernel.name
        assembly = result.assembly
        if assembles:
            self._made[assembly] = result.binary
        if is_printed:
            print(assembly)
        return assembly

    def _compile(
        self,
        text: str,
        name: str,
        metadata: Metadata,
        ours: options_pb2.CompileOptions,
        emit: list[str],
    ) -> Result:
        result = self._service.compile(text, name, self._plan.architecture, ours, emit)
        metadata["kiln_fingerprint"] = result.toolchain.fingerprint
        return result


def _common_options() -> options_pb2.CompileOptions:
    ours = options_pb2.CompileOptions(split=options_pb2.SPLIT_NONE)
    if not knobs.compilation.disable_line_info:
        ours.debug_info = options_pb2.DEBUG_INFO_LINES
    return ours


def _without_folders(llvm_ir: str) -> str:
    """Leaves only the names of source files, so that a kernel hits from any folder."""

    def shorten(found: re.Match[str]) -> str:
        size = len(re.findall(r"\\\\|\\..|.", found[2]))
        return f'{found[1]}[{size} x i8] c"{found[2]}"'

    of_assertion = r'(@assertFile_\d+ = [^[\n]*)\[\d+ x i8\] c"[^"]*/([^"/]*)"'
    of_line_table = r'(!DIFile\(filename: "[^"]*", directory: ")[^"]*'
    return re.sub(of_line_table, r"\1.", re.sub(of_assertion, shorten, llvm_ir))
