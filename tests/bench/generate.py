"""Makes modules of small kernels, and edits kernels."""

import dataclasses
import re
from pathlib import Path

from tests.bench.corpus import Module

ARCHITECTURES = ["gfx942", "sm_90"]

_KERNEL = """
define {convention} void @axpy_{number}(ptr %x, ptr %y, float %a, i32 %n) {{
entry:
  %i = call i32 @{thread_id}()
  %inside = icmp slt i32 %i, %n
  br i1 %inside, label %body, label %done
body:
  %px = getelementptr inbounds float, ptr %x, i32 %i
  %py = getelementptr inbounds float, ptr %y, i32 %i
  %vx = load float, ptr %px
  %vy = load float, ptr %py
  %product = fmul float %a, %vx
  %sum = fadd float %product, %vy
  %result = fadd float %sum, {number}.0
  store float %result, ptr %py
  br label %done
done:
  ret void
}}
"""

# From a kernel's heading, with its first pointer, up to its first return.
_UP_TO_RETURN = re.compile(
    r"^define [^@\n]*_kernel void @[^(\n]*\([^\n]*?\b(ptr(?: addrspace\(1\))?) [^%\n]*(%[\w.]+)"
    r".*?\n(?=  ret void)",
    re.MULTILINE | re.DOTALL,
)


def small_kernels(architecture: str, numbers: range, folder: Path) -> Module:
    """A kernel for each number, whose code holds that number."""
    triple, convention, thread_id = (
        ("nvptx64-nvidia-cuda", "ptx_kernel", "llvm.nvvm.read.ptx.sreg.tid.x")
        if architecture.startswith("sm_")
        else ("amdgcn-amd-amdhsa", "amdgpu_kernel", "llvm.amdgcn.workitem.id.x")
    )
    name = f"kernels_{numbers.start}_{numbers.stop}.{architecture}"
    path = folder / f"{name}.ll"
    path.write_text(
        f'target triple = "{triple}"\ndeclare i32 @{thread_id}()\n'
        + "".join(
            _KERNEL.format(convention=convention, thread_id=thread_id, number=n) for n in numbers
        )
    )
    return Module(name, path, architecture)


def small_modules(count: int, folder: Path) -> list[Module]:
    """Distinct modules of one kernel, for each vendor in turn."""
    return [small_kernels(ARCHITECTURES[i % 2], range(i, i + 1), folder) for i in range(count)]


def edited(module: Module, edit: int, folder: Path) -> Module:
    """A copy of a text module in which one kernel also stores the number `edit`.

    Successive edits go to kernels far apart, so that a few rounds meet small and large ones.
    """
    text = module.path.read_text()
    kernels = list(_UP_TO_RETURN.finditer(text))
    kernel = kernels[edit * 13 % len(kernels)]
    store = f"  store volatile i32 {edit}, {kernel[1]} {kernel[2]}\n"
    path = folder / f"edited.{module.architecture}.ll"
    path.write_text(text[: kernel.end()] + store + text[kernel.end() :])
    return dataclasses.replace(module, path=path)
