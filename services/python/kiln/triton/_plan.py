"""What Kiln does of one compile. That is settled before Triton makes the key for its cache."""

import dataclasses
import os
from typing import Any

from triton import knobs

from kiln._version import __version__
from kiln.triton import _driver
from kiln.triton._service import Service
from kiln.triton._warning import warn_once
from kiln.v1.compiler_pb2 import ListTargetsResponse
from kiln.v1.toolchain_pb2 import Target

_TRITONS_ASSEMBLER = "triton"

# They steer the LLVM inside Triton, or make it print.
_LLVM_VARIABLES = [
    "DISABLE_LLVM_OPT",
    "LLVM_IR_ENABLE_DUMP",
    "LLVM_ENABLE_TIMING",
    "TRITON_DUMP_MIR",
]


@dataclasses.dataclass(frozen=True)
class Plan:
    listing: ListTargetsResponse
    architecture: str
    generates: bool
    #: Its name in a request, or None for Triton's own.
    assembler: str | None

    @property
    def identity(self) -> str:
        """All that the code depends on, besides what Triton knows."""
        return f"kiln-{__version__}-{self.listing.toolchain.fingerprint}-{self.assembler}"


def choose(
    service: Service, target: Any, options: Any, assembler: str, generates: bool
) -> Plan | None:
    """None leaves the compile to Triton. A key that is for no one kernel has no `options`."""
    is_nvidia = target.backend == "cuda"
    if not is_nvidia and not generates:
        return _leave("Triton's LLVM is newer than Kiln's", "kernels for AMD")
    assembles = not is_nvidia or assembler != _TRITONS_ASSEMBLER
    if setting := _unsupported_setting(options, generates, is_nvidia and assembles):
        return _leave(f"Kiln has nothing like {setting}", "such kernels")
    if not generates and not assembles:
        return None

    listing = service.listing()
    vendor = "nvptx" if is_nvidia else "amdgpu"
    offer = next((each for each in listing.targets if each.name == vendor), Target())
    if is_nvidia:
        from triton.backends.nvidia.compiler import sm_arch_from_capability

        architecture = sm_arch_from_capability(target.arch)
    else:
        architecture, assembler = getattr(options, "arch", target.arch), ""
    if architecture.split(":")[0] not in _architectures(offer, assembler):
        return _leave(f"Kiln makes no machine code for {architecture}", "kernels for it")

    needed = max((each.oldest_driver for each in offer.architectures), default="")
    if is_nvidia and not assembler and _driver.is_older_than(needed):
        warn_once(f"Kiln's cubins need {needed}, so Triton's ptxas assembles")
        return choose(service, target, options, _TRITONS_ASSEMBLER, generates)
    return Plan(listing, architecture, generates, assembler if assembles else None)


def _leave(reason: str, what: str) -> Plan | None:
    warn_once(f"{reason}, so Triton compiles {what} itself")
    return None


def _architectures(offer: Target, assembler: str) -> list[str]:
    for each in offer.assemblers:
        if each.name == assembler:
            return list(each.architectures)
    # The listing tells nothing of Triton's assembler, or of a built-in one that is no default.
    return [each.name for each in offer.architectures if each.machine_code or assembler]


def _unsupported_setting(options: Any, generates: bool, replaces_ptxas: bool) -> str | None:
    settings = {}
    if generates:
        settings = {name: os.environ.get(name, "0") not in ("", "0") for name in _LLVM_VARIABLES}
        settings["TRITON_ENABLE_ASAN"] = knobs.compilation.enable_asan
        variables = knobs.compilation.dump_ir_extract_di_local_variables
        settings["LLVM_EXTRACT_DI_LOCAL_VARIABLES"] = variables
    else:
        # Triton's sanitizers run ptxas in a way of their own.
        settings["instrumentation_mode"] = "san" in getattr(options, "instrumentation_mode", "")
    if replaces_ptxas:
        settings["ptx_options"] = bool(options and options.ptx_options)
        settings["DISABLE_PTXAS_OPT"] = knobs.nvidia.disable_ptxas_opt
        settings["TRITON_DUMP_PTXAS_LOG"] = knobs.nvidia.dump_ptxas_log
    return next((name for name, is_set in settings.items() if is_set), None)
