"""Sends the back-end stages of Triton 3.6 to Kiln: call `enable()`, or set KILN_TRITON=1."""

import dataclasses
import os
from typing import Any

import triton
from triton import knobs
from triton.backends import backends

from kiln._client import Client
from kiln._servers import switch
from kiln.triton._stages import Compiler, Stages

__all__ = ["disable", "enable"]

# Triton's own backends, while Kiln's stand in for them.
_originals: dict[str, Any] = {}


class _Hook:
    """Replaces the stages, and then lets the program's own hook see them."""

    def __init__(self, following: Any) -> None:
        self.following = following

    def __call__(self, backend: Any, stages: Stages, options: Any, *rest: object) -> None:
        # A hook of the program's may call this one again.
        if hasattr(backend, "kiln") and backend.kiln_stages is not stages:
            backend.kiln_stages = stages
            backend.kiln.replace_stages(backend, stages, options)
        if self.following is not None:
            self.following(backend, stages, options, *rest)


def _with_kiln(base: Any, client: Client, assembler: str) -> type:
    """Triton makes its cache's key before it calls the hook, so the backend's hash has to tell."""

    compiler: Compiler | None = None

    def hash(self: Any) -> str:
        nonlocal compiler
        # This starts each compile. A hook set since must not put Triton's code under Kiln's key.
        _install_hook()
        if compiler is None or compiler.is_outdated:
            compiler = Compiler(client, self.target.backend, assembler)
        self.kiln = compiler
        return f"{base.hash(self)}-{self.kiln.identity}"

    return type(base.__name__, (base,), {"hash": hash, "kiln_stages": None})


def _install_hook() -> None:
    hook = knobs.runtime.add_stages_inspection_hook
    if not isinstance(hook, _Hook):
        knobs.runtime.add_stages_inspection_hook = _Hook(hook)


def enable(client: Client | None = None, *, assembler: str | None = None) -> None:
    """From now on Kiln makes Triton's assembly and binaries. A kernel in memory stays as it is.

    Args:
      client: The default has the settings of the environment.
      assembler: For NVIDIA: a ptxas that the server's operator has named, or "triton" for Triton's
        own. The default is $KILN_TRITON_ASSEMBLER, else Kiln's, if the driver is new enough.
    """
    if not triton.__version__.startswith("3.6."):
        raise RuntimeError(f"Kiln works with Triton 3.6, and this is {triton.__version__}")
    if assembler is None:
        assembler = os.environ.get("KILN_TRITON_ASSEMBLER", "")
    disable()
    for name in backends.keys() & {"nvidia", "amd"}:
        original = _originals[name] = backends[name]
        compiler = _with_kiln(original.compiler, client or Client(), assembler)
        backends[name] = dataclasses.replace(original, compiler=compiler)
    _install_hook()


def disable() -> None:
    """From now on Triton compiles on its own."""
    backends.update(_originals)
    _originals.clear()
    hook = knobs.runtime.add_stages_inspection_hook
    if isinstance(hook, _Hook):
        knobs.runtime.add_stages_inspection_hook = hook.following


if switch("KILN_TRITON"):
    enable()
