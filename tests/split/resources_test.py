"""Kernels that share helpers cost no more when the module is cut."""

from tests.e2e.modules import AMD, NVIDIA, Vendor
from tests.split.splitting import SplitTest, calling, clang, for_both_vendors, module, store
from tests.support import junit


def helper(linkage: str, attributes: str = "", steps: int = 3) -> str:
    lines = [f"define {linkage} float @helper(float %v0) {attributes} {{"]
    for i in range(steps):
        lines.append(f"  %v{i + 1} = call float @llvm.fma.f32(float %v{i}, float %v0, float {i}.0)")
    return "\n".join([*lines, f"  ret float %v{steps}", "}"])


def sharing(vendor: Vendor, rest: str, kind: str = "float") -> str:
    """k0, k1 and k2 call @helper."""
    return module(vendor, *[calling("helper", kind)] * 3, rest=rest)


class SharedHelperTest(SplitTest):
    @for_both_vendors
    def test_small_helpers_are_copied(self, vendor: Vendor) -> None:
        # What is exported has a part of its own.
        for linkage, parts in [("internal", 8), ("linkonce_odr", 8), ("", 9), ("weak", 9)]:
            for attributes in ["", "noinline"]:
                with self.subTest(linkage=linkage, attributes=attributes):
                    self.assert_cut(sharing(vendor, helper(linkage, attributes)), vendor, parts)

    @for_both_vendors
    def test_unoptimized(self, vendor: Vendor) -> None:
        source = sharing(vendor, helper("internal"))
        self.assert_cut(source, vendor, 8, optimization_level=0)
        self.assert_cut(source, vendor, 8, codegen_only=True)

    @for_both_vendors
    def test_a_large_helper_keeps_its_callers_together(self, vendor: Vendor) -> None:
        self.assert_cut(sharing(vendor, helper("internal", steps=600)), vendor, 6)

    @for_both_vendors
    def test_a_helper_is_not_specialized_for_one_caller(self, vendor: Vendor) -> None:
        source = """
static __device__ __attribute__((noinline)) float product(const float* p, int n, int m) {
  float sums[8] = {}, all = 1;
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < 8; ++j) sums[j] += p[i * m + j] * p[i + j];
  for (float sum : sums) all *= sum;
  return all;
}
"""
        for i, value in enumerate(["product(p, 16, 8)", "product(p, n, n)", *range(2, 24)]):
            source += f'extern "C" __global__ void k{i}(float* p, int n) {{ *p = {value}; }}\n'
        # HIP exports a variable that names the module.
        self.assert_cut(clang(vendor, source), vendor, 23 + (vendor is AMD))

    @for_both_vendors
    def test_recursion(self, vendor: Vendor) -> None:
        rest = """
define internal i32 @helper(i32 %n) {
  %small = icmp slt i32 %n, 2
  br i1 %small, label %done, label %more
more:
  %a = sub i32 %n, 1
  %b = sub i32 %n, 2
  %x = call i32 @helper(i32 %a)
  %y = call i32 @helper(i32 %b)
  %r = sdiv i32 %x, %y
  ret i32 %r
done:
  ret i32 %n
}"""
        self.assert_cut(sharing(vendor, rest, "i32"), vendor, 8)

    @for_both_vendors
    def test_shared_memory_in_a_helper(self, vendor: Vendor) -> None:
        rest = """
@tile = internal addrspace(3) global [64 x i32] undef
define LINKAGE i32 @helper(i32 %i) noinline {
  %at = getelementptr i32, ptr addrspace(3) @tile, i32 %i
  %v = atomicrmw add ptr addrspace(3) %at, i32 1 monotonic
  ret i32 %v
}"""
        for linkage, parts in [("internal", 8), ("", 6)]:
            source = sharing(vendor, rest.replace("LINKAGE", linkage), "i32")
            self.assert_cut(source, vendor, parts)
            shared = [kernel.shared_bytes for kernel in self.build(source, vendor).kernels]
            self.assertEqual(shared, [256] * 3 + [0] * 5)

    @for_both_vendors
    def test_a_helper_with_a_stack(self, vendor: Vendor) -> None:
        rest = """
define internal i32 @helper(i32 %i) noinline {
  %array = alloca [40 x i32], addrspace(5)
  %at = getelementptr i32, ptr addrspace(5) %array, i32 %i
  store volatile i32 1, ptr addrspace(5) %at
  %v = load volatile i32, ptr addrspace(5) %array
  ret i32 %v
}"""
        source = sharing(vendor, rest, "i32")
        self.assert_cut(source, vendor, 8)
        stacks = [kernel.stack_bytes >= 160 for kernel in self.build(source, vendor).kernels]
        self.assertEqual(stacks, [True] * 3 + [False] * 5)

    @for_both_vendors
    def test_device_library_math(self, vendor: Vendor) -> None:
        sine = vendor.library_format.format("sin")
        bodies = [calling(sine), calling("llvm.sin.f64", "double")] * 2
        self.assert_cut(module(vendor, *bodies, rest=f"declare float @{sine}(float)"), vendor, 8)

    @for_both_vendors
    def test_what_the_compiler_adds_to_several_parts(self, vendor: Vendor) -> None:
        wide = """  %a = load i128, ptr addrspace(1) %p
  %b = udiv i128 12345678901234567890123, %a
  store i128 %b, ptr addrspace(1) %p"""
        null = """  %a = load ptr addrspace(3), ptr addrspace(1) %p
  %is = icmp eq ptr addrspace(3) %a, addrspacecast (ptr null to ptr addrspace(3))
  %b = zext i1 %is to i32\n""" + store("%b")
        zero = "  store volatile i32 1, ptr addrspace(3) null"
        bodies = [wide, null, zero, calling("expf")] * 2
        self.assert_cut(module(vendor, *bodies, rest="declare float @expf(float)"), vendor, 8)


class ManyKernelsTest(SplitTest):
    def test_spills_are_reported_without_the_assemblers_full_report(self) -> None:
        hungry = NVIDIA.register_hungry('"nvvm.maxnreg"="24"')
        others = "".join(NVIDIA.function(store(i), f"k{i}") for i in range(130))
        [alone] = self.build(hungry, NVIDIA).kernels
        self.assertGreater(alone.spill_store_bytes, 0)
        result = self.build(hungry + others, NVIDIA)
        self.assertEqual((result.parts, result.kernels[0]), (131, alone))
        self.assertEqual([each.code for each in result.diagnostics], ["register-spill"])


if __name__ == "__main__":
    junit.main()
