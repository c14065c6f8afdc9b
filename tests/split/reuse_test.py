"""Which edits leave a part cached, and that the cache changes neither bytes nor messages."""

from collections.abc import Iterable

from kiln.v1 import compiler_pb2

from tests.e2e.modules import AMD, Vendor
from tests.split.splitting import (
    WHOLE,
    SplitTest,
    calling,
    clang,
    for_both_vendors,
    module,
    reading,
    server,
    store,
)
from tests.support import junit


def cuda(numbers: Iterable[int], edited: int = -1) -> str:
    """clang numbers each kernel's string, struct, loop and assembly through the module."""
    source = """
template <class T> __device__ T square(T x) { return x * x; }
static __device__ __attribute__((noinline)) int helper(int x) { return x / (x - 3); }
"""
    for i in numbers:
        extra = 'struct S { double d; }; ((S*)p)[1].d = "more"[n];' if i == edited else ""
        source += f"""
extern "C" __global__ void k{i}(int* p, int n) {{
  {{ {extra} }}
  struct S {{ int a; short b[{i + 1}]; }};
  __shared__ int tile[{i + 2}];
  tile[n] = "string {i}"[n];
  asm volatile("// {i}");
#pragma nounroll
  for (int j = 0; j < n; ++j) ((S*)p)[j].a += square(tile[j]) + helper(j);
}}"""
    return source


def kiln_ir(numbers: Iterable[int]) -> str:
    return "".join(
        f"""functions {{
  name: "k{i}" kernel: true
  parameters {{ name: "p" type {{ pointer: SPACE_GLOBAL }} }}
  blocks {{ name: "entry" operations: [
    {{ result: "thread" op: OP_THREAD_ID axis: AXIS_X }},
    {{ op: OP_STORE args: ["p", "thread"] }},
    {{ op: OP_RETURN }}
  ] }}
}}
"""
        for i in numbers
    )


class KeyTest(SplitTest):
    @for_both_vendors
    def test_parts_of_clang_output_survive_changes_to_other_kernels(self, vendor: Vendor) -> None:
        for flags in [["-S"], ["-gline-tables-only"]]:
            first = self.build(clang(vendor, cuda(range(9)), *flags), vendor)
            self.assertGreaterEqual(first.parts, 9)
            for change, source, added, compiled in [
                ("edit", cuda(range(9), edited=0), 0, 1),
                ("add", cuda([9, *range(9)]), 1, 1),
                ("remove", cuda(range(1, 9)), -1, 0),
                ("reorder", cuda(reversed(range(9))), 0, 0),
            ]:
                with self.subTest(change, arch=vendor.arch, flags=flags):
                    result = self.build(clang(vendor, source, *flags), vendor)
                    self.assertEqual(result.parts, first.parts + added)
                    self.assertEqual(result.compiled_parts, compiled)

    @for_both_vendors
    def test_editing_a_helper_recompiles_its_callers(self, vendor: Vendor) -> None:
        rest = "define internal float @helper(float %x) {\n  ret float 1.0\n}"
        source = module(vendor, calling("helper"), calling("helper"), rest=rest)
        before = self.build(source, vendor)
        after = self.build(source.replace("1.0", "2.0"), vendor)
        self.assertEqual((after.parts, after.compiled_parts), (8, 2))
        self.assertEqual(after.cache_outcome, compiler_pb2.CACHE_OUTCOME_PARTIAL)
        self.assertNotEqual(self.binary_of(before), self.binary_of(after))

    @for_both_vendors
    def test_other_options_share_no_part(self, vendor: Vendor) -> None:
        self.build(module(vendor), vendor)
        self.assertEqual(
            self.build(module(vendor), vendor, optimization_level=1).compiled_parts,
            8,
        )

    @for_both_vendors
    def test_kiln_ir(self, vendor: Vendor) -> None:
        self.assert_cut(kiln_ir(range(24)), vendor, 24)
        result = self.build(kiln_ir([24, *range(24)]), vendor)
        self.assertEqual((result.parts, result.compiled_parts), (25, 1))

    @for_both_vendors
    def test_bytes_depend_on_the_request_alone(self, vendor: Vendor) -> None:
        def run(*flags: str) -> bytes:
            command = ["compile", "k.bc", "--arch", vendor.arch, "-o", "-", *flags]
            return self.kiln(*command).check().output

        cache = ["--cache-dir", str(self.folder / "cache")]
        self.write("k.bc", clang(vendor, cuda(reversed(range(8)), edited=3)))
        run(*cache)
        source = clang(vendor, cuda(range(8)))
        self.write("k.bc", source)
        expected = self.build(source, vendor)
        self.assertGreaterEqual(expected.parts, 8)
        for flags in [cache, ["-j1", "--no-cache"], ["-j3", "--no-cache"]]:
            self.assertEqual(run(*flags), self.binary_of(expected), flags)
        self.assertEqual(run("--server", server().address), self.binary_of(expected))


class MessageTest(SplitTest):
    def assert_follows(self, source: str, vendor: Vendor, code: str, **options: object) -> None:
        """The warning `code` is that of the whole compile, also after its lines have moved."""
        lines = []
        for text in [source, "\n" * 5 + source]:
            cut = self.build(text, vendor, **options)
            whole = self.build(text, vendor, split=WHOLE, **options)
            self.assertGreaterEqual(cut.parts, 8)
            self.assertCountEqual(cut.diagnostics, whole.diagnostics)
            lines.append([each.position.line for each in cut.diagnostics if each.code == code])
        self.assertEqual(cut.compiled_parts, 0)
        self.assertTrue(lines[0], cut.diagnostics)
        self.assertEqual(lines[1], [line + 5 for line in lines[0]])

    @for_both_vendors
    def test_spills(self, vendor: Vendor) -> None:
        source = vendor.register_hungry() + module(vendor).partition("\n")[2]
        self.assert_follows(source, vendor, "register-spill", max_registers=32)

    @for_both_vendors
    def test_unrolling_in_a_helper_is_reported_once(self, vendor: Vendor) -> None:
        rest = """define linkonce_odr i32 @helper(i32 %n) noinline {
  br label %loop
loop:
  %v = load volatile i32, ptr addrspace(1) @flag
  %more = icmp ne i32 %v, %n
  br i1 %more, label %loop, label %done, !llvm.loop !0
done:
  ret i32 %v
}
@flag = addrspace(1) constant i32 0
!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.full"}"""
        source = module(vendor, *[calling("helper", "i32")] * 2, rest=rest)
        [warning] = self.build(source, vendor, split=WHOLE).diagnostics
        self.assert_follows(source, vendor, warning.code)

    def test_a_part_that_kills_its_worker_costs_no_other_part(self) -> None:
        fatal = "  %v = call i64 @llvm.read_register.i64(metadata !0)\n"
        fatal += "  store i64 %v, ptr addrspace(1) %p"
        for bad in [0, 30]:
            bodies = [store(7000 + 100 * bad + i) for i in range(64)]
            broken = module(AMD, *bodies[:bad], fatal, *bodies[bad + 1 :], rest='!0 = !{!"m0"}')
            [error] = self.build(broken, AMD, succeeds=False).diagnostics
            self.assertEqual((error.code, error.function), ("llvm-error", f"k{bad}"))
            mended = self.build(module(AMD, *bodies), AMD)
            self.assertEqual((mended.parts, mended.compiled_parts), (64, 1))

    @for_both_vendors
    def test_errors_are_those_of_the_whole_module(self, vendor: Vendor) -> None:
        rest = """declare float @missing(float)
declare float @absent(float)
@tile = internal addrspace(3) global [100000 x i32] undef"""
        self.assert_cut(module(vendor, rest=rest), vendor, 8)
        for bodies in [
            [calling("missing"), store(1), calling("absent")],
            [reading("tile", 3)],
            [store(0), '  call void asm sideeffect "nonsense;", ""()'],
        ]:
            source = module(vendor, *bodies, rest=rest)
            cut = self.build(source, vendor, succeeds=False)
            whole = self.build(source, vendor, succeeds=False, split=WHOLE)
            self.assertEqual(cut.diagnostics, whole.diagnostics)
            self.assertFalse(cut.artifacts)


if __name__ == "__main__":
    junit.main()
