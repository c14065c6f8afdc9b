"""Writes samples of many small kernels in MLIR, with their right values."""

import dataclasses
from collections.abc import Callable, Sequence

from tests.errata.samples import Entry


@dataclasses.dataclass(frozen=True)
class Chip:
    arch: str
    lanes: int

    @property
    def flags(self) -> list[str]:
        return ["--wave-size", "64"] * (self.lanes == 64 and not self.arch.startswith("gfx9"))


NVIDIA = Chip("sm_90", 32)
GFX9, GFX11, WIDE_GFX11 = Chip("gfx942", 64), Chip("gfx1100", 32), Chip("gfx1100", 64)
CHIPS = [
    *[NVIDIA, GFX9, Chip("gfx950", 64), GFX11, WIDE_GFX11],
    *[Chip(arch, lanes) for arch in ["gfx1030", "gfx1201"] for lanes in [32, 64]],
]


class Module:
    """Each thread of a kernel has its number in %t, its i32 in %x, and stores the i32 %r there."""

    def __init__(self, name: str, chip: Chip, attributes: str = "", rest: str = "") -> None:
        self._name, self._chip = name, chip
        self._text = f"gpu.module @m {attributes} {{\n{rest}"
        self._launches: list[Entry] = []

    def kernel(self, body: str, threads: int, expected: Callable[[int], int], n: int = 0) -> None:
        """`n` is the argument %n, which the compiler does not know."""
        self.function(body, [(x_of(t), expected(t)) for t in range(threads)], n)

    def function(self, body: str, rows: Sequence[tuple[int, int]], n: int = 0) -> None:
        """A thread for each row, which has its %x and its %r."""
        name = f"k{len(self._launches)}"
        self._text += f"""
          gpu.func @{name}(%p: !llvm.ptr, %n: i32) kernel {{
            %thread = gpu.thread_id x
            %t = arith.index_cast %thread : index to i32
            %at = llvm.getelementptr %p[%t] : (!llvm.ptr, i32) -> !llvm.ptr, i32
            %x = llvm.load %at : !llvm.ptr -> i32
            {body}
            llvm.store %r, %at : i32, !llvm.ptr
            gpu.return
          }}"""
        values = {"type": "u32", "buffer": [x % 2**32 for x, _ in rows]}
        values["expected"] = [r % 2**32 for _, r in rows]
        arguments = [values, {"type": "u32", "value": n}]
        self._launches.append({"kernel": name, "threads": len(rows), "arguments": arguments})

    def entry(self, erratum: str = "", wrong_on: Sequence[Chip] = ()) -> Entry:
        fields = {"file": f"{self._name}.{self._chip.arch}.mlir", "text": self._text + "\n}\n"}
        fields |= {"erratum": erratum} if self._chip in wrong_on else {}
        return fields | {
            "arch": self._chip.arch,
            "flags": self._chip.flags,
            "launch": self._launches,
        }


def x_of(thread: int) -> int:
    return 3 * thread + 1
