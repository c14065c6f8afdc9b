"""Modules of eight kernels, the fewest that are cut, and checks against the whole compile."""

import atexit
import functools
from collections.abc import Callable, Sequence
from typing import Any

from kiln.v1 import compiler_pb2, options_pb2

from tests.e2e import harness
from tests.e2e.modules import NVIDIA, VENDORS, Vendor
from tests.support import binaries, process, tools
from tests.support.server import Server

KERNELS = 8
WHOLE = options_pb2.SPLIT_NONE
APART = options_pb2.SPLIT_BINARY_PER_KERNEL

# Unused, but it makes a module of small kernels large enough to be cut.
BALLAST = "\ndefine internal void @ballast() {\n" + "  fence seq_cst\n" * 300 + "  ret void\n}\n"


@functools.cache
def server() -> Server:
    started = Server(workers=2, cache=True)
    atexit.register(started.stop)
    return started


def for_both_vendors(test: Callable[[Any, Vendor], None]) -> Callable[[Any], None]:
    def run(self: SplitTest) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                test(self, vendor)

    return run


def store(value: object) -> str:
    return f"  store i32 {value}, ptr addrspace(1) %p"


def module(vendor: Vendor, *bodies: str, rest: str = "") -> str:
    """The kernels k0(%p) to k7(%p). Those beyond `bodies` store their number."""
    padded = [*bodies, *map(store, range(len(bodies), KERNELS))]
    kernels = [vendor.function(body, f"k{i}") for i, body in enumerate(padded)]
    return vendor.module("".join(kernels) + rest + BALLAST)


def calling(function: str, kind: str = "float") -> str:
    return f"""  %x = load {kind}, ptr addrspace(1) %p
  %y = call {kind} @{function}({kind} %x)
  store {kind} %y, ptr addrspace(1) %p"""


def counting(variable: str) -> str:
    return f"  %old = atomicrmw add ptr addrspace(1) @{variable}, i32 1 monotonic\n" + store("%old")


def reading(variable: str, space: int) -> str:
    return f"""  %i = load i32, ptr addrspace(1) %p
  %at = getelementptr i32, ptr addrspace({space}) @{variable}, i32 %i
  %v = load volatile i32, ptr addrspace({space}) %at
{store("%v")}"""


def clang(vendor: Vendor, source: str, *flags: str) -> bytes:
    """Unoptimized bitcode of CUDA or HIP, or text with -S."""
    prelude = "".join(
        f"#define __{word}__ __attribute__(({word}))\n"
        for word in ["global", "device", "shared", "constant"]
    )
    command = ["-x", "cuda" if vendor is NVIDIA else "hip", f"--offload-arch={vendor.arch}"]
    command += ["--offload-device-only", "-nogpuinc", "-nogpulib", "-fuse-cuid=none", "-w", "-O3"]
    command += ["-Xclang", "-disable-llvm-passes", "-emit-llvm", "-c", *flags, "-", "-o", "-"]
    stdin = (prelude + source).encode()
    return process.run([tools.llvm("clang"), *command], stdin=stdin).check().output


def symbol_table(binary: bytes) -> list[tuple[str, str, str]]:
    """The name, type and binding of each defined function and variable."""
    listing = tools.readelf(binary, "-sW").partition("'.symtab'")[2]
    rows = [line.split() for line in listing.splitlines()]
    return sorted(
        (row[-1], row[3], row[4])
        for row in rows
        if len(row) > 7 and row[0][:-1].isdigit() and "UND" not in row
        if row[3] not in ("SECTION", "FILE", "NOTYPE")
    )


def exports(binary: bytes) -> list[tuple[str, str, str]]:
    """Without inline functions, which are weak, and ptxas's copies, as in $kernel$callee."""
    rows = [row for row in symbol_table(binary) if not row[0].startswith("$")]
    return [row for row in rows if row[2] != "LOCAL" and row[1:] != ("FUNC", "WEAK")]


def resources(binary: bytes) -> dict[str, dict[str, int]]:
    if binaries.is_cubin(binary):
        return binaries.cubin_resources(binary)
    fields = ["vgpr_count", "sgpr_count", "agpr_count", "vgpr_spill_count", "sgpr_spill_count"]
    fields += ["private_segment_fixed_size", "group_segment_fixed_size", "kernarg_segment_size"]
    return {
        name: {field: int(kernel[field]) for field in fields}
        for name, kernel in binaries.hsaco_kernels(binary).items()
    }


class SplitTest(harness.KilnTest):
    def setUp(self) -> None:
        super().setUp()
        self.clear_cache()

    def clear_cache(self) -> None:
        server().stub.ClearCache(compiler_pb2.ClearCacheRequest())

    def build(
        self,
        source: harness.Source,
        vendor: Vendor,
        link: Sequence[str] = (),
        succeeds: bool = True,
        **options: Any,
    ) -> compiler_pb2.CompileResult:
        libraries = [{"name": "lib.ll", "data": each.encode()} for each in link]
        request = harness.request(source, vendor.arch, options=options, link_modules=libraries)
        [result] = server().stub.Compile(request).results
        self.assertEqual(
            result.outcome == compiler_pb2.OUTCOME_SUCCEEDED, succeeds, result.diagnostics
        )
        return result

    def assert_cut(
        self, source: harness.Source, vendor: Vendor, parts: int, **options: Any
    ) -> bytes:
        """Expects `parts`, and a binary that offers what the whole compile does at no more cost."""
        cut = self.build(source, vendor, **options)
        whole = self.build(source, vendor, split=WHOLE, **options)
        self.assertEqual((cut.parts, whole.parts), (parts, 0))
        self.assertCountEqual(cut.diagnostics, whole.diagnostics)
        self.assertEqual(
            *[
                [(k.name, k.parameters, k.launch_bounds, k.dynamic_stack) for k in each.kernels]
                for each in (cut, whole)
            ]
        )
        binary, reference = self.binary_of(cut), self.binary_of(whole)
        self.assertEqual(exports(binary), exports(reference))
        used, allowed = resources(binary), resources(reference)
        for kernel, limit in zip(cut.kernels, whole.kernels, strict=True):
            for field in ["stack_bytes", "shared_bytes", "spill_store_bytes", "spill_load_bytes"]:
                self.assertLessEqual(getattr(kernel, field), getattr(limit, field), field)
            for field, amount in used[kernel.name].items():
                self.assertLessEqual(amount, allowed[kernel.name][field], (kernel.name, field))
        return binary

    def assert_single(self, binary: bytes, variable: str) -> None:
        names = [name for name, _, _ in symbol_table(binary) if name.startswith(variable)]
        self.assertEqual(names, [variable])
