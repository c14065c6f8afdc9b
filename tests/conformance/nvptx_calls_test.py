"""Calls, the stack, jump tables and inline assembly on NVIDIA."""

from tests.conformance.case import ConformanceTest
from tests.conformance.nvptx_functions import function, module, ptx_of_old_cubin
from tests.e2e.modules import NVIDIA
from tests.support import binaries, junit

UNSUPPORTED = "unsupported-operation"


def passing(type: str) -> str:
    """A module in which `f` hands a `type` to `g`, which hands it back."""
    return module(
        type,
        f"ptr %p, {type} %a",
        f"%r = call {type} @g(ptr %p, {type} %a)",
        rest=function(
            type,
            f"ptr %p, {type} %a",
            f"%r = load volatile {type}, ptr %p",
            f"store volatile {type} %a, ptr %p",
            name="g",
        ),
    )


class CallTest(ConformanceTest):
    def test_scalars(self) -> None:
        widths = {"i1": 32, "i8": 32, "i16": 32, "i32": 32, "i64": 64, "float": 32, "double": 64}
        for type, bits in (widths | {"ptr": 64}).items():
            with self.subTest(type):
                self.assert_lowers(
                    passing(type),
                    "sm_80",
                    rf"\.param \.b{bits}\s+param1;",
                    rf"\.param \.b{bits}\s+retval0;",
                    r"call\.uni \(retval0\), g, \(param0, param1\);",
                )

    def test_aggregates_are_aligned_bytes(self) -> None:
        for type, alignment, size in [
            ("half", 2, 2),
            ("i128", 16, 16),
            ("{i8, double}", 8, 16),
            ("<{i8, i32}>", 1, 5),
            ("[3 x i16]", 2, 6),
            ("<3 x float>", 16, 16),
            ("{i32, {i8, <2 x i64>}}", 16, 48),
        ]:
            with self.subTest(type):
                self.assert_lowers(
                    passing(type),
                    "sm_80",
                    rf"\.param \.align {alignment} \.b8\s+param1\[{size}\];",
                    rf"\.param \.align {alignment} \.b8 g_param_1\[{size}\]",
                    rf"\.param \.align {alignment} \.b8\s+retval0\[{size}\];",
                )

    def test_byval_keeps_its_alignment(self) -> None:
        for alignment in [4, 16, 64]:
            with self.subTest(alignment=alignment):
                parameter = f"ptr byval([16 x i32]) align {alignment} %a"
                callee = function("i32", parameter, "%r = load volatile i32, ptr %a", name="g")
                self.assert_lowers(
                    module("i32", "ptr %a", f"%r = call i32 @g({parameter})", rest=callee),
                    "sm_80",
                    rf"\.param \.align {alignment} \.b8\s+param0\[64\];",
                    rf"\.param \.align {alignment} \.b8 g_param_0\[64\]",
                )

    def test_byval_of_a_kernel_is_read_in_place(self) -> None:
        body = "  %v = load i32, ptr %a\n  store i32 %v, ptr addrspace(1) %p"
        parameters = "ptr addrspace(1) %p, ptr byval([8 x i32]) align 32 %a"
        self.assert_lowers(
            NVIDIA.module(NVIDIA.function(body, parameters=parameters)),
            "sm_80",
            r"\.param \.align 32 \.b8 probe_param_1\[32\]",
            r"ld\.param\.b32\s+%r\d+, \[probe_param_1\]",
            never=["__local_depot"],
        )

    def test_indirect_call_has_a_prototype(self) -> None:
        call = "%r = call float %to(i64 1, {i32, double} %a, ptr byval([3 x i32]) align 4 %to)"
        self.assert_lowers(
            module("float", "ptr %to, {i32, double} %a", call),
            "sm_80",
            r"\.callprototype \(\.param \.b32 _\) _ \(\.param \.b64 _, "
            r"\.param \.align 8 \.b8 _\[16\], \.param \.align 4 \.b8 _\[12\]\);",
            r"call \(retval0\), %rd\d+, \(param0, param1, param2\), prototype_\d+;",
        )

    def test_varargs_travel_in_a_buffer(self) -> None:
        callee = function(
            "double",
            "i32 %count, ...",
            "%list = alloca ptr",
            "call void @llvm.va_start(ptr %list)",
            "%first = va_arg ptr %list, i32",
            "%r = va_arg ptr %list, double",
            "call void @llvm.va_end(ptr %list)",
            name="g",
        )
        for target in ["@g", "%to"]:
            with self.subTest(target):
                call = f"%r = call double (i32, ...) {target}(i32 2, i32 %a, double %b)"
                self.assert_lowers(
                    module("double", "ptr %to, i32 %a, double %b", call, rest=callee),
                    "sm_80",
                    r"st\.(local\.)?b32\s+\[%\w+\], %r",
                    r"st\.(local\.)?b64\s+\[%\w+\+8\], %rd",
                    r"call(\.uni)? \(retval0\), \S+, \(param0, param1\)",
                )

    def test_the_runtimes_functions_stay_external(self) -> None:
        for name, result, parameters, arguments in [
            ("vprintf", "i32", "ptr, ptr", "ptr %p, ptr %p"),
            ("malloc", "ptr", "i64", "i64 %n"),
            ("free", "void", "ptr", "ptr %p"),
            (
                "__assertfail",
                "void",
                "ptr, ptr, i32, ptr, i64",
                "ptr %p, ptr %p, i32 7, ptr %p, i64 1",
            ),
        ]:
            with self.subTest(name):
                body = f"  call {result} @{name}({arguments})"
                if result != "void":
                    body = f"  %r = {body.strip()}\n  store {result} %r, ptr %p"
                kernel = NVIDIA.function(body, parameters="ptr %p, i64 %n")
                compiled = self.assert_lowers(
                    NVIDIA.module(f"{kernel}declare {result} @{name}({parameters})"),
                    "sm_80",
                    rf"^\.extern \.func .*\b{name}$",
                    rf"call\.uni .*\b{name},",
                )
                self.assertIs(binaries.symbols(compiled.binary)[name], False)


class StackTest(ConformanceTest):
    def assert_needs_a_dynamic_stack(self, source: str, word: str) -> None:
        needs = [word, "sm_52", "PTX 7.3"]
        old_ptx = ["--ptx-version", "7.2"]
        self.assert_missing(source, "sm_80", *needs, code=UNSUPPORTED, flags=old_ptx)
        self.assert_missing(source, "sm_50", *needs, code=UNSUPPORTED, flags=["--assembler", "old"])

    def test_dynamic_alloca(self) -> None:
        source = module(
            "void", "ptr %p, i32 %n", "%a = alloca i32, i32 %n, align 32", "store ptr %a, ptr %p"
        )
        alloca = r"alloca\.u64\s+%rd\d+, %rd\d+, 32;"
        self.assert_lowers(source, "sm_80", alloca, r"cvta\.local", flags=["--ptx-version", "7.3"])
        self.assertRegex(ptx_of_old_cubin(self, source, "sm_52"), alloca)
        self.assert_needs_a_dynamic_stack(source, "alloca")

    def test_late_alloca_of_a_constant_size_is_in_the_frame(self) -> None:
        source = module(
            "void", "ptr %p", "br label %late", "late:", "%a = alloca i64", "store ptr %a, ptr %p"
        )
        flags = ["--ptx-version", "7.2", "-O0"]
        self.assert_lowers(source, "sm_80", r"__local_depot\d+\[8\]", flags=flags)

    def test_save_and_restore(self) -> None:
        source = module(
            "void",
            "ptr %use, i32 %n",
            "%top = call ptr @llvm.stacksave()",
            "%a = alloca i32, i32 %n",
            "call void %use(ptr %a)",
            "call void @llvm.stackrestore(ptr %top)",
            "call void %use(ptr null)",
        )
        self.assert_lowers(source, "sm_80", r"stacksave\.u64[\s\S]*alloca[\s\S]*stackrestore\.u64")
        self.assert_needs_a_dynamic_stack(source, "llvm.stackrestore")


class BranchTest(ConformanceTest):
    def test_dense_switch_is_a_jump_table(self) -> None:
        labels = " ".join(f"i32 {i}, label %case{i}" for i in range(8))
        lines = [f"switch i32 %n, label %done [{labels}]"]
        for i in range(8):
            lines += [f"case{i}:", f'call void asm sideeffect "// {i}", ""()', "br label %done"]
        source = module("void", "i32 %n", *lines, "done:")
        self.assert_lowers(source, "sm_80", r"\.branchtargets", r"brx\.idx\s+%r\d+, \$L_brx_\d+;")

    def test_indirectbr_is_refused(self) -> None:
        lines = ["one:", "store volatile i32 1, ptr %p", "br label %two", "two:"]
        keep = "store volatile [2 x ptr] [ptr blockaddress(@f, %one), ptr blockaddress(@f, %two)]"
        jump = [f"{keep}, ptr %p", "indirectbr ptr %to, [label %one, label %two]"]
        source = module("void", "ptr %p, ptr %to", *jump, *lines)
        self.assert_missing(source, "sm_80", "indirectbr", "switch", code=UNSUPPORTED)
        twin = module("void", "ptr %p, i1 %to", "br i1 %to, label %one, label %two", *lines)
        self.assert_lowers(twin, "sm_80", r"@%p\d+ bra")


def moving(type: str, letter: str, suffix: str) -> str:
    line = f'%r = call {type} asm "mov.{suffix} $0, $1; // mine", "={letter},{letter}"({type} %a)'
    return module(type, f"{type} %a", line)


class InlineAssemblyTest(ConformanceTest):
    def test_register_constraints(self) -> None:
        for type, letter, suffix, register in [
            ("i1", "b", "pred", "p"),
            ("i8", "c", "b16", "rs"),
            ("i16", "h", "b16", "rs"),
            ("half", "h", "b16", "rs"),
            ("i32", "r", "b32", "r"),
            ("<2 x half>", "r", "b32", "r"),
            ("float", "f", "f32", "r"),
            ("i64", "l", "b64", "rd"),
            ("i64", "N", "b64", "rd"),
            ("ptr", "l", "b64", "rd"),
            ("double", "d", "f64", "rd"),
            ("i128", "q", "b128", "rq"),
        ]:
            with self.subTest(type, letter=letter):
                wanted = rf"mov\.{suffix} %{register}\d+, %{register}\d+; // mine"
                self.assert_lowers(moving(type, letter, suffix), "sm_80", wanted)

    def test_several_results_a_tied_operand_and_a_constant(self) -> None:
        text = "add.cc.u32 $0, $0, $3; addc.u32 $1, 0, 0;"
        line = f'%r = call {{i32, i32}} asm "{text}", "=r,=&r,0,n,~{{memory}}"(i32 %a, i32 42)'
        source = module("{i32, i32}", "i32 %a", line)
        self.assert_lowers(source, "sm_80", r"add\.cc\.u32 (%r\d+), \1, 42; addc\.u32 %r\d+")
        variable = source.replace("i32 42", "i32 %a")
        self.assert_missing(variable, "sm_80", "'n' needs a constant", code=UNSUPPORTED)

    def test_128_bit_constraint_needs_sm_70_and_ptx_83(self) -> None:
        source, needs = moving("i128", "q", "b128"), ["'q'", "sm_70", "PTX 8.3"]
        old = ["--assembler", "old"]
        self.assertIn("mov.b128", ptx_of_old_cubin(self, source, "sm_70", "--ptx-version", "8.3"))
        self.assert_missing(source, "sm_62", *needs, code=UNSUPPORTED, flags=old)
        old_ptx = ["--ptx-version", "8.2"]
        self.assert_missing(source, "sm_80", *needs, code=UNSUPPORTED, flags=old_ptx)

    def test_another_targets_constraint(self) -> None:
        self.assert_lowers(moving("i32", "r", "b32"), "sm_80", "// mine")
        self.assert_missing(moving("i32", "v", "b32"), "sm_80", "'v'", "r and f", code=UNSUPPORTED)


if __name__ == "__main__":
    junit.main()
