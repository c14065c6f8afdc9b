"""Calls, the dynamic stack and printf on AMD."""

from tests.conformance.amdgpu_case import GLOBAL, AmdgpuTest, in_order, kernel
from tests.support import binaries, junit, tools

CHIPS = ["gfx900", "gfx942", "gfx1100", "gfx1201"]
PRIVATE = "ptr addrspace(5)"
CALL = r"s_swappc_b64 s\[30:31\]"
RETURN = r"^s_setpc_b64 s\[30:31\]"
STACK_STORE = "(scratch|buffer)_store_"
STACK_LOAD = "^(scratch|buffer)_load_"


class CallTest(AmdgpuTest):
    def check_all(self, source: str, *patterns: str, dynamic_stack: bool = False) -> None:
        for arch in CHIPS:
            for level in ["-O0", "-O3"]:
                with self.subTest(arch, level=level):
                    binary = self.assert_lowers(source, arch, *patterns, flags=[level]).binary
                    self.assertRegex(binaries.header(binary)["Type"], "^DYN")
                    uses = binaries.hsaco_kernels(binary)["probe"]["uses_dynamic_stack"]
                    self.assertEqual(uses == "true", dynamic_stack)

    def test_direct(self) -> None:
        callee = "define i32 @f(i32 %x) noinline norecurse {\n%y = mul i32 %x, %x\nret i32 %y\n}"
        source = kernel(f"  %r = call i32 @f(i32 %lane)\n  store i32 %r, {GLOBAL} %q", callee)
        self.check_all(source, in_order("s_getpc_b64", CALL), RETURN)

    def test_aggregate_too_large_for_registers(self) -> None:
        body = f"""\
  %x = load [40 x i32], {GLOBAL} %q
  %r = call [40 x i32] @f([40 x i32] %x, i32 %lane)
  store [40 x i32] %r, {GLOBAL} %q"""
        callee = """define [40 x i32] @f([40 x i32] %x, i32 %y) noinline norecurse {
  %r = insertvalue [40 x i32] %x, i32 %y, 3
  ret [40 x i32] %r
}"""
        self.check_all(kernel(body, callee), in_order(STACK_STORE, CALL), STACK_LOAD)

    def test_byval(self) -> None:
        body = f"""\
  %x = alloca [64 x i32], addrspace(5)
  store i32 %lane, {PRIVATE} %x
  %r = call i32 @f({PRIVATE} byval([64 x i32]) %x, i32 %n)
  store i32 %r, {GLOBAL} %q"""
        callee = f"""define i32 @f({PRIVATE} byval([64 x i32]) %x, i32 %i) noinline norecurse {{
  %at = getelementptr i32, {PRIVATE} %x, i32 %i
  %r = load i32, {PRIVATE} %at
  ret i32 %r
}}"""
        self.check_all(kernel(body, callee), in_order(STACK_STORE, CALL), STACK_LOAD)

    def test_indirect_call_loops_over_the_lanes_targets(self) -> None:
        source = kernel(f"  %f = load ptr, {GLOBAL} %q\n  call void %f(i32 %lane)")
        loop = in_order("v_readfirstlane_b32", CALL, "s_cbranch_execnz")
        self.check_all(source, loop, dynamic_stack=True)

    def test_recursion(self) -> None:
        callee = f"""define void @f({GLOBAL} %list) noinline {{
  %next = load {GLOBAL}, {GLOBAL} %list
  %last = icmp eq {GLOBAL} %next, null
  br i1 %last, label %done, label %more
more:
  call void @f({GLOBAL} %next)
  br label %done
done:
  store i32 0, {GLOBAL} %list
  ret void
}}"""
        source = kernel(f"  call void @f({GLOBAL} %q)", callee)
        self.check_all(source, in_order(CALL, CALL), RETURN, dynamic_stack=True)

    def test_variable_arguments(self) -> None:
        body = f"  %r = call i32 (i32, ...) @f(i32 1, i32 %lane)\n  store i32 %r, {GLOBAL} %q"
        callee = f"""define i32 @f(i32 %count, ...) noinline norecurse {{
  %slot = alloca ptr, addrspace(5)
  %list = addrspacecast {PRIVATE} %slot to ptr
  call void @llvm.va_start(ptr %list)
  %next = load ptr, ptr %list
  %r = load i32, ptr %next
  call void @llvm.va_end(ptr %list)
  ret i32 %r
}}"""
        self.check_all(kernel(body, callee), in_order(STACK_STORE, CALL))

    def test_alloca_of_a_uniform_size(self) -> None:
        body = f"  %a = alloca i32, i32 %n, addrspace(5)\n  store volatile i32 1, {PRIVATE} %a"
        self.check_all(
            kernel(body), r"^s_(add\w+|mov_b32) s32, s\d+", STACK_STORE, dynamic_stack=True
        )

    def test_alloca_takes_the_largest_size_in_the_wave(self) -> None:
        body = f"  %a = alloca i32, i32 %lane, addrspace(5)\n  store volatile i32 1, {PRIVATE} %a"
        self.check_all(kernel(body), in_order("v_readlane_b32", "s_max_u32"), dynamic_stack=True)

    def test_stack_save_and_restore(self) -> None:
        body = f"""\
  %saved = call {PRIVATE} @llvm.stacksave.p5()
  %a = alloca i32, i32 %n, addrspace(5)
  store volatile i32 1, {PRIVATE} %a
  call void @llvm.stackrestore.p5({PRIVATE} %saved)
  %f = load ptr, {GLOBAL} %p
  call void %f()"""
        restored = in_order(r"s_(add\w+|mov_b32) s32, s\d+", r"s_mov_b32 s32, s\d+", CALL)
        self.check_all(kernel(body), restored, dynamic_stack=True)


class PrintfTest(AmdgpuTest):
    SOURCE = kernel(
        "  call i32 (ptr addrspace(4), ...) @printf(ptr addrspace(4) @format, i32 %lane)",
        '@format = private addrspace(4) constant [8 x i8] c"lane %d\\00"\n'
        "declare i32 @printf(ptr addrspace(4), ...)",
    )

    def test_each_kind_in_each_pipeline(self) -> None:
        for kind, argument in [("buffered", "printf"), ("hostcall", "hostcall")]:
            for mode in ["-O0", "-O3", "--codegen-only"]:
                with self.subTest(kind, mode=mode):
                    flags = ["--printf", kind, mode]
                    binary = self.assert_lowers(
                        self.SOURCE, "gfx942", "_atomic_", flags=flags
                    ).binary
                    notes = tools.readelf(binary, "--notes")
                    self.assertIn(f"hidden_{argument}_buffer", notes)
                    self.assertEqual("1:1:4:lane %d" in notes, kind == "buffered")
                    self.assertNotIn("printf", binaries.symbols(binary))


if __name__ == "__main__":
    junit.main()
