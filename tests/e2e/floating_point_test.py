"""Each floating-point option has its effect, and without one the module's own word holds."""

from tests.e2e.harness import KilnTest
from tests.e2e.modules import AMD, NVIDIA, VENDORS, Vendor
from tests.support import binaries, junit, tools

DIVIDE = "%r = fdiv float %x, %y"
ROOT = "%r = call float @llvm.sqrt.f32(float %x)"
MULTIPLY_ADD = "%product = fmul float %x, %y\n  %r = fadd float %product, %z"
CONTRACTIBLE = MULTIPLY_ADD.replace("fmul", "fmul contract").replace("fadd", "fadd contract")
FLUSHING = '"denormal-fp-math-f32"="preserve-sign,preserve-sign"'


class FloatTest(KilnTest):
    def code(self, vendor: Vendor, operations: str, *flags: str) -> str:
        compiled = self.compile(vendor.arithmetic(operations), vendor.arch, *flags, emit="binary")
        return binaries.instructions(compiled.binary)

    def ptx(self, operations: str, *flags: str) -> str:
        return self.compile(NVIDIA.arithmetic(operations), "sm_90", *flags).assembly


class FlushToZeroTest(FloatTest):
    def flushes(self, vendor: Vendor, attributes: str, *flags: str) -> bool:
        module = vendor.arithmetic("%r = fadd float %x, %y", attributes)
        binary = self.compile(module, vendor.arch, *flags).binary
        if vendor is NVIDIA:
            return "FADD.FTZ" in binaries.instructions(binary)
        descriptor = tools.objdump(binary, "-D", "-j", ".rodata")
        self.assertIn(".amdhsa_float_denorm_mode_16_64 3", descriptor)
        return ".amdhsa_float_denorm_mode_32 0" in descriptor

    def test_request_then_module_then_default(self) -> None:
        for vendor in VENDORS:
            for attributes, flags, expected in [
                ("", [], False),
                ("", ["--ftz"], True),
                (FLUSHING, [], True),
                (FLUSHING, ["--no-ftz"], False),
                ("", ["--fast-math"], True),
                ("", ["--fast-math", "--no-ftz"], False),
            ]:
                with self.subTest(vendor.arch, attributes=attributes, flags=flags):
                    self.assertEqual(self.flushes(vendor, attributes, *flags), expected)


class PrecisionTest(FloatTest):
    def test_nvidia_division(self) -> None:
        loose = DIVIDE.replace("fdiv", "fdiv afn")
        for operation, flags, instruction in [
            (DIVIDE, [], "div.rn.f32"),
            (DIVIDE, ["--div-precision", "ieee"], "div.rn.f32"),
            (DIVIDE, ["--div-precision", "relaxed"], "div.full.f32"),
            (DIVIDE, ["--div-precision", "approximate"], "div.approx.f32"),
            (DIVIDE, ["--sqrt-precision", "approximate"], "div.rn.f32"),
            (DIVIDE, ["--fast-math"], "div.approx.ftz.f32"),
            (DIVIDE, ["--fast-math", "--div-precision", "ieee"], "div.rn.ftz.f32"),
            (loose, [], "div.approx.f32"),
            (loose, ["--div-precision", "ieee"], "div.rn.f32"),
        ]:
            with self.subTest(operation, flags=flags):
                self.assertIn(instruction, self.ptx(operation, *flags))

    def test_nvidia_square_root(self) -> None:
        for flags, instruction in [
            ([], "sqrt.rn.f32"),
            (["--sqrt-precision", "ieee"], "sqrt.rn.f32"),
            (["--sqrt-precision", "relaxed"], "sqrt.approx.f32"),
            (["--sqrt-precision", "approximate"], "sqrt.approx.f32"),
            (["--div-precision", "approximate"], "sqrt.rn.f32"),
            (["--fast-math"], "sqrt.approx.ftz.f32"),
            (["--fast-math", "--sqrt-precision", "ieee"], "sqrt.rn.ftz.f32"),
        ]:
            with self.subTest(flags=flags):
                self.assertIn(instruction, self.ptx(ROOT, *flags))

    def amd_precision(self, operation: str, *flags: str) -> str:
        """Told from the code: a correction step, scaling alone, or the bare instruction."""
        code = self.code(AMD, operation, *flags)
        self.assertRegex(code, "v_rcp_f32|v_sqrt_f32|v_rsq_f32")
        if "v_fma" in code:
            return "ieee"
        return "relaxed" if "v_ldexp_f32" in code else "approximate"

    def test_amd_division_and_square_root(self) -> None:
        for operation, own, other in [
            (DIVIDE, "--div-precision", "--sqrt-precision"),
            (ROOT, "--sqrt-precision", "--div-precision"),
        ]:
            for flags, expected in [
                ([], "ieee"),
                ([own, "ieee"], "ieee"),
                ([own, "relaxed"], "relaxed"),
                ([own, "approximate"], "approximate"),
                ([other, "approximate"], "ieee"),
                (["--fast-math"], "approximate"),
                (["--fast-math", own, "ieee"], "ieee"),
            ]:
                with self.subTest(operation, flags=flags):
                    self.assertEqual(self.amd_precision(operation, *flags), expected)

    def test_double_precision_is_left_alone(self) -> None:
        operations = """%a = fpext float %x to double
  %b = load double, ptr addrspace(1) %py
  %quotient = fdiv double %a, %b
  %root = call double @llvm.sqrt.f64(double %quotient)
  %r = fptrunc double %root to float"""
        flags = ["--div-precision", "approximate", "--sqrt-precision", "approximate"]
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                self.assertEqual(
                    self.code(vendor, operations, *flags), self.code(vendor, operations)
                )


class ContractionTest(FloatTest):
    def test_request_then_module(self) -> None:
        explicit = "%r = call float @llvm.fma.f32(float %x, float %y, float %z)"
        for vendor, fused in [(NVIDIA, "FFMA"), (AMD, "v_fma")]:
            for operations, flags, expected in [
                (MULTIPLY_ADD, [], False),
                (MULTIPLY_ADD, ["--fma"], True),
                (CONTRACTIBLE, [], True),
                (CONTRACTIBLE, ["--no-fma"], False),
                (explicit, ["--no-fma"], True),
                (MULTIPLY_ADD, ["--fast-math"], True),
                (MULTIPLY_ADD, ["--fast-math", "--no-fma"], False),
            ]:
                with self.subTest(vendor.arch, operations=operations, flags=flags):
                    self.assertEqual(fused in self.code(vendor, operations, *flags), expected)


class FastMathTest(FloatTest):
    def test_reassociates(self) -> None:
        operations = "%sum = fadd float %x, %y\n  %r = fsub float %sum, %x"
        for vendor, addition in [(NVIDIA, "FADD"), (AMD, "v_add_f32")]:
            with self.subTest(vendor.arch):
                self.assertIn(addition, self.code(vendor, operations))
                self.assertNotIn(addition, self.code(vendor, operations, "--fast-math"))

    def test_assumes_no_nans(self) -> None:
        operations = "%nan = fcmp uno float %x, %y\n  %r = select i1 %nan, float %y, float %z"
        for vendor, comparison in [(NVIDIA, "FSETP"), (AMD, "v_cmp")]:
            with self.subTest(vendor.arch):
                self.assertIn(comparison, self.code(vendor, operations))
                self.assertNotIn(comparison, self.code(vendor, operations, "--fast-math"))


if __name__ == "__main__":
    junit.main()
