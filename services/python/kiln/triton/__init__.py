"""Sends the last stages of Triton's compiler to Kiln: call `enable()`, or set KILN_TRITON=1."""

import contextlib
import os

import triton

from kiln._client import Client
from kiln._servers import switch
from kiln.triton._warning import warn_once

__all__ = ["disable", "enable"]

# Whether Kiln's LLVM can read the IR of each known release. If not, Kiln only assembles.
_GENERATES_CODE = {"3.6": True, "3.7": False, "3.8": False, "3.9": False}

_undoing = contextlib.ExitStack()


def enable(client: Client | None = None, *, assembler: str | None = None) -> None:
    """From now on Kiln makes Triton's binaries. A kernel in memory stays as it is.

    Args:
      client: The default has the settings of the environment.
      assembler: For NVIDIA: a ptxas that the server's operator has named, or "triton" for Triton's
        own. The default is $KILN_TRITON_ASSEMBLER, else Kiln's, if the driver is new enough.
    """
    disable()
    version = getattr(triton, "__version__", "of no version")
    generates = _GENERATES_CODE.get(".".join(version.split(".")[:2]))
    if generates is None:
        known = ", ".join(_GENERATES_CODE)
        warn_once(f"Kiln knows Triton {known}, so Triton {version} compiles on its own")
        return
    # These import what another release may lack.
    from kiln.triton._backends import stand_in
    from kiln.triton._service import Service

    if assembler is None:
        assembler = os.environ.get("KILN_TRITON_ASSEMBLER", "")
    _undoing.enter_context(stand_in(Service(client or Client()), assembler, generates))


def disable() -> None:
    """From now on Triton compiles on its own."""
    _undoing.close()


if switch("KILN_TRITON"):
    enable()
