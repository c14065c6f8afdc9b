"""Kiln's stand-ins for the stages ptx and cubin, and amdgcn and hsaco."""

import os
import re
import warnings
from collections.abc import Callable
from typing import Any

from triton import knobs
from triton.runtime.errors import PTXASError

from kiln._client import Client
from kiln._errors import CompileError
from kiln._result import Result
from kiln._version import __version__
from kiln.triton import _driver
from kiln.v1 import options_pb2

Metadata = dict[str, Any]
Stages = dict[str, Callable[[Any, Metadata], Any]]

_TRITONS_ASSEMBLER = "triton"

# They steer the LLVM inside Triton, or make it print.
_LLVM_VARIABLES = [
    "DISABLE_LLVM_OPT",
    "LLVM_IR_ENABLE_DUMP",
    "LLVM_ENABLE_TIMING",
    "TRITON_DUMP_MIR",
]


class Compiler:
    """Kiln, as one vendor's back end."""

    def __init__(self, client: Client, vendor: str, assembler: str) -> None:
        listing = client.targets()
        self.is_outdated = False
        self._client = client
        self._fingerprint = listing.toolchain.fingerprint
        self._is_nvidia = vendor == "cuda"
        self._assembler = assembler if self._is_nvidia else ""
        if self._is_nvidia and not assembler:
            targets = [target for target in listing.targets if target.name == "nvptx"]
            needed = max((a.oldest_driver for t in targets for a in t.architectures), default="")
            if _driver.is_older_than(needed):
                _warn(f"Kiln's cubins need {needed}, so Triton's ptxas assembles Kiln's PTX")
                self._assembler = _TRITONS_ASSEMBLER
        #: All that the code depends on, besides what Triton knows.
        self.identity = f"kiln-{__version__}-{self._fingerprint}-{self._assembler}"

    def replace_stages(self, backend: Any, stages: Stages, options: Any) -> None:
        if setting := self._unsupported_setting(options):
            _warn(f"Kiln has nothing like {setting}, so Triton compiles such kernels itself")
            return
        text, binary = ("ptx", "cubin") if self._is_nvidia else ("amdgcn", "hsaco")
        architecture, ours = self._translate(backend, options)
        tritons_assembler = stages[binary]
        assembles = self._assembler != _TRITONS_ASSEMBLER
        is_printed = knobs.nvidia.dump_nvptx if self._is_nvidia else knobs.amd.dump_amdgcn
        # One request makes both, so the second stage only hands the binary over.
        made: dict[str, bytes] = {}

        def generate(llvm_ir: str, metadata: Metadata) -> str:
            # Triton leaves libdevice its approximate square root. LLVM's own has to stay exact.
            if self._is_nvidia and "@llvm.sqrt." not in llvm_ir:
                ours.sqrt_precision = options_pb2.PRECISION_APPROXIMATE
            result = self._compile(llvm_ir, architecture, ours, ["asm", *["binary"] * assembles])
            [kernel] = result.kernels
            metadata["name"] = kernel.name
            metadata["kiln_fingerprint"] = result.toolchain.fingerprint
            assembly = result.assembly
            if assembles:
                made[assembly] = result.binary
            if is_printed:
                print(assembly)
            return assembly

        def assemble(assembly: str, metadata: Metadata) -> Any:
            # Triton lets its user replace a stage's output, or start from it.
            return made.get(assembly) or tritons_assembler(assembly, metadata)

        stages[text], stages[binary] = generate, assemble

    def _unsupported_setting(self, options: Any) -> str | None:
        settings = {name: os.environ.get(name, "0") not in ("", "0") for name in _LLVM_VARIABLES}
        settings["TRITON_ENABLE_ASAN"] = knobs.compilation.enable_asan
        variables = knobs.compilation.dump_ir_extract_di_local_variables
        settings["LLVM_EXTRACT_DI_LOCAL_VARIABLES"] = variables
        if self._is_nvidia and self._assembler != _TRITONS_ASSEMBLER:
            settings["ptx_options"] = bool(options.ptx_options)
            settings["DISABLE_PTXAS_OPT"] = knobs.nvidia.disable_ptxas_opt
            settings["TRITON_DUMP_PTXAS_LOG"] = knobs.nvidia.dump_ptxas_log
        return next((name for name, is_set in settings.items() if is_set), None)

    def _translate(self, backend: Any, options: Any) -> tuple[str, options_pb2.CompileOptions]:
        ours = options_pb2.CompileOptions(
            codegen_only=True,
            fma_contraction=options.enable_fp_fusion,
            split=options_pb2.SPLIT_NONE,
            via_assembly=True,
        )
        if not knobs.compilation.disable_line_info:
            ours.debug_info = options_pb2.DEBUG_INFO_LINES
        if not self._is_nvidia:
            ours.amdgpu.wave_size = options.warp_size
            ours.amdgpu.no_true16 = options.arch.startswith("gfx11")
            return options.arch, ours

        from triton.backends.nvidia import compiler as nvidia

        capability = backend.target.arch
        version = nvidia.get_ptx_version_from_options(options, capability)
        ours.nvptx.ptx_version = f"{version // 10}.{version % 10}"
        ours.nvptx.mad_wide = True
        if self._assembler != _TRITONS_ASSEMBLER:
            ours.nvptx.assembler = self._assembler
        return nvidia.sm_arch_from_capability(capability), ours

    def _compile(
        self, llvm_ir: str, architecture: str, options: options_pb2.CompileOptions, emit: list[str]
    ) -> Result:
        # For diagnostics and the server's log.
        kernel = re.search(r"^define .*_kernel .*?@([\w.$]+)", llvm_ir, re.MULTILINE)
        name = f"{kernel[1] if kernel else 'kernel'}.llir"
        try:
            result = self._client.compile(llvm_ir, architecture, options, emit=emit, name=name)
        except CompileError as error:
            # The autotuner skips a configuration that raises this.
            if self._is_nvidia and error.code == "assembler-error":
                raise PTXASError(str(error)) from error
            raise
        # The server has been upgraded. Its code is as good, but later kernels get another key.
        self.is_outdated |= result.toolchain.fingerprint != self._fingerprint
        return result


def _warn(message: str) -> None:
    warnings.warn(message, RuntimeWarning, stacklevel=2)
