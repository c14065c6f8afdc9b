"""--binary-per-kernel."""

from kiln.v1 import options_pb2

from tests.e2e import harness
from tests.e2e.modules import AMD, Vendor
from tests.split.splitting import (
    APART,
    SplitTest,
    calling,
    clang,
    counting,
    for_both_vendors,
    reading,
    server,
    store,
)
from tests.support import binaries, junit, tools

_HELPER = "define float @helper(float %x) noinline {\n  ret float %x\n}\n"


def pair(vendor: Vendor, first: str, second: str, rest: str = "") -> str:
    return vendor.module(vendor.function(first, "b") + vendor.function(second, "a") + rest)


class BinaryPerKernelTest(SplitTest):
    def assert_apart(
        self, source: harness.Source, vendor: Vendor, **options: object
    ) -> list[bytes]:
        result = self.build(source, vendor, split=APART, **options)
        self.assertEqual(result.parts, 2)
        self.assertEqual([each.name for each in result.kernels], ["b", "a"])
        self.assertEqual([each.kernel for each in result.artifacts], ["b", "a"])
        for artifact in result.artifacts:
            self.assertEqual(binaries.kernel_names(artifact.data), [artifact.kernel])
        return [artifact.data for artifact in result.artifacts]

    def files_of(self, source: str, vendor: Vendor) -> list[str]:
        self.write("k.ll", source)
        flags = ["--binary-per-kernel", "-o", f"{vendor.arch}/", "--server", server().address]
        self.kiln("compile", "k.ll", "--arch", vendor.arch, *flags).check()
        return [name for name in self.listing() if name.startswith(vendor.arch)]

    @for_both_vendors
    def test_an_edit_recompiles_one_kernel(self, vendor: Vendor) -> None:
        before = self.assert_apart(pair(vendor, store(1), calling("helper"), _HELPER), vendor)
        edited = pair(vendor, calling("helper"), calling("helper"), _HELPER)
        self.assertEqual(self.build(edited, vendor, split=APART).compiled_parts, 1)
        after = self.assert_apart(edited, vendor)
        self.assertNotEqual(before[0], after[0])
        self.assertEqual(before[1], after[1])

    @for_both_vendors
    def test_debug_info(self, vendor: Vendor) -> None:
        source = """__device__ int first, second;
template <int* P> __device__ int next(int x) { return *P += x; }
static __device__ __attribute__((noinline)) int helper(int x) { return x * x; }
extern "C" __global__ void b(int* p) { __shared__ int t[4]; t[*p] = 1; *p = next<&first>(t[1]); }
extern "C" __global__ void a(int* p) { *p = helper(next<&second>(*p)); }
"""
        bitcode = clang(vendor, source, "-g", "--cuda-noopt-device-debug")
        for level in [options_pb2.DEBUG_INFO_LINES, options_pb2.DEBUG_INFO_FULL]:
            for binary in self.assert_apart(bitcode, vendor, debug_info=level):
                self.assertIn(".debug_line", binaries.sections(binary))

    @for_both_vendors
    def test_shared_state_is_refused(self, vendor: Vendor) -> None:
        rest = """@one = addrspace(1) global i32 0
@two = addrspace(1) global i32 0
@table = addrspace(4) externally_initialized constant [4 x i32] zeroinitializer
"""
        address = "  store ptr @helper, ptr addrspace(1) %p"
        for body, name in [
            (counting("one"), "one"),
            (reading("table", 4), "table"),
            (address, "helper"),
        ]:
            source = pair(vendor, body, body, rest + _HELPER)
            [error] = self.build(source, vendor, succeeds=False, split=APART).diagnostics
            self.assertEqual(error.code, "shared-state")
            self.assertRegex(error.message, f"'b' and 'a'.*'{name}'")
            self.assertIn(f"@{name}", source.splitlines()[error.position.line - 1])
            twin = self.assert_apart(pair(vendor, body, counting("two"), rest + _HELPER), vendor)
            self.assertEqual(["two" in binaries.symbols(each) for each in twin], [False, True])

    @for_both_vendors
    def test_constants_and_shared_memory_are_no_shared_state(self, vendor: Vendor) -> None:
        rest = """@tile = addrspace(3) global [64 x i32] undef
@table = addrspace(1) constant [1000 x i32] zeroinitializer"""
        for body in [reading("tile", 3), reading("table", 1)]:
            self.assert_apart(pair(vendor, body, body, rest), vendor)

    def test_a_constructor_goes_with_the_variable_that_it_sets(self) -> None:
        rest = """@count = addrspace(1) global i32 0
@llvm.global_ctors = appending global [1 x {i32, ptr, ptr}]
  [{i32, ptr, ptr} {i32 65535, ptr @setup, ptr null}]
define internal void @setup() {
  store volatile i32 7, ptr addrspace(1) @count
  ret void
}"""
        result = self.build(pair(AMD, store(1), counting("count"), rest), AMD, split=APART)
        tables = [".init_array" in binaries.sections(each.data) for each in result.artifacts]
        self.assertEqual(tables, [False, True])

    def test_buffered_printf_has_a_table_in_each(self) -> None:
        source = 'extern "C" __device__ int printf(const char*, ...);\n'
        for name in "ba":
            source += f'extern "C" __global__ void {name}(int x) {{ printf("in {name} %d", x); }}\n'
        apart = self.assert_apart(clang(AMD, source, "-mprintf-kind=buffered"), AMD)
        for name, binary in zip("ba", apart, strict=True):
            self.assertIn(f"in {name} %d", tools.readelf(binary, "--notes"))

    @for_both_vendors
    def test_files_are_named_after_kernels(self, vendor: Vendor) -> None:
        stem = f"{vendor.arch}/k.{{}}.{vendor.arch}." + ("hsaco" if vendor is AMD else "cubin")
        files = self.files_of(pair(vendor, store(1), store(2)), vendor)
        self.assertEqual(files, [stem.format("a"), stem.format("b")])

    def test_odd_and_long_names_get_a_file_each(self) -> None:
        names = ["a/b", "a_b", "a b", "x" * 300 + "1", "x" * 300 + "2"]
        source = AMD.module("".join(AMD.function(store(1), f'"{name}"') for name in names))
        files = self.files_of(source, AMD)
        self.assertEqual([name.count("/") for name in files], [1] * len(names))


if __name__ == "__main__":
    junit.main()
