"""Compiles generated kernels for this machine's CPU, and runs them with a thread for each."""

import ctypes
import dataclasses
import threading
from collections.abc import Sequence
from pathlib import Path

from tests.generator import printing
from tests.generator.program import Program
from tests.support import process, tools

# A CPU takes all of these address spaces for one.
_CPU = dataclasses.replace(
    printing.NVIDIA,
    name="cpu",
    triple="x86_64-unknown-linux-gnu",
    convention="",
    thread="thread",
    barrier=["call void @barrier()"],
)
_RUNTIME = """
@id = internal thread_local global i32 0
@wait.hook = global ptr null

define internal i32 @thread() {
  %id = load i32, ptr @id
  ret i32 %id
}

define internal void @barrier() {
  %wait = load ptr, ptr @wait.hook
  call void %wait()
  ret void
}
"""
_ALIGNMENT = 256
_TIMEOUT_SECONDS = 60


def _entry(name: str, parameters: Sequence[str]) -> str:
    """A function that takes the thread's number, and the address of each argument's content."""
    lines = ["store i32 %.id, ptr @id"]
    for index, declared in enumerate(parameters):
        kind, _, value = declared.rpartition(" ")
        if declared.startswith("ptr addrspace(1)"):
            lines.append(f"{value} = addrspacecast ptr %.{index} to ptr addrspace(1)")
        elif declared.startswith("ptr"):
            lines.append(f"{value} = bitcast ptr %.{index} to ptr")
        else:
            lines.append(f"{value} = load {kind}, ptr %.{index}")
    lines += [f"call void @{name}({', '.join(parameters)})", "ret void"]
    own = ", ".join(["i32 %.id", *(f"ptr %.{index}" for index in range(len(parameters)))])
    return "\n".join([f"define void @start.{name}({own}) {{", *lines, "}\n"])


class Library:
    def __init__(self, programs: Sequence[Program], folder: Path) -> None:
        texts = [_RUNTIME]
        for program in programs:
            printed = printing.print_program(program, _CPU)
            texts += [printed.text, _entry(program.name, printed.parameters)]
        path = folder / "kernels.so"
        flags = ["-O0", "-w", "-shared", "-fPIC", "--rtlib=compiler-rt", "-lm", "-o", path]
        module = printing.module(_CPU, texts).encode()
        process.run([tools.llvm("clang"), "-x", "ir", "-", *flags], stdin=module).check()
        self._library = ctypes.CDLL(str(path))

    def run(self, program: Program, arguments: Sequence[printing.Argument]) -> list[bytes]:
        """The arguments' final content."""
        sizes = [len(each.content) for each in arguments]
        memory = [ctypes.create_string_buffer(size + 2 * _ALIGNMENT) for size in sizes]
        starts = [(ctypes.addressof(each) | _ALIGNMENT - 1) + 1 for each in memory]
        for start, argument in zip(starts, arguments, strict=True):
            ctypes.memmove(start, argument.content, len(argument.content))

        barrier = threading.Barrier(program.threads, timeout=_TIMEOUT_SECONDS)
        wait = ctypes.CFUNCTYPE(ctypes.c_int)(barrier.wait)
        address = ctypes.cast(wait, ctypes.c_void_p).value
        ctypes.c_void_p.in_dll(self._library, "wait.hook").value = address
        entry = self._library[f"start.{program.name}"]
        threads = [
            threading.Thread(target=entry, args=[number, *map(ctypes.c_void_p, starts)])
            for number in range(program.threads)
        ]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join()
        return [ctypes.string_at(start, size) for start, size in zip(starts, sizes, strict=True)]
