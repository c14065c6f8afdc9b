"""AMD's packed conversions, sums of differences, dot products and matrix instructions."""

import re

from tests.conformance.amdgpu_case import AmdgpuTest
from tests.support import junit

ALL = "gfx900 gfx942 gfx1100 gfx1201"
WAVE_64 = ["--wave-size", "64"]


class ConversionTest(AmdgpuTest):
    def test_to_16_bits(self) -> None:
        self.check("<2 x half> cvt.pkrtz(float, float)", "v_cvt_pk_?rtz_f16_f32", ALL)
        for sign in "iu":
            call = f"<2 x i16> cvt.pknorm.{sign}16(float, float)"
            self.check(call, f"v_cvt_pk_?norm_{sign}16_f32", ALL)
            self.check(f"<2 x i16> cvt.pk.{sign}16(i32, i32)", f"v_cvt_pk_{sign}16_{sign}32", ALL)

    def test_to_bytes(self) -> None:
        self.check("i32 cvt.pk.u8.f32(float, i32 1, i32)", "v_cvt_pk_u8_f32", ALL)

    def test_8_bit_floats(self) -> None:
        for kind in ["fp8", "bf8"]:
            for call, instruction in [
                (f"i32 cvt.pk.{kind}.f32(float, float, i32, i1 true)", f"v_cvt_pk_{kind}_f32"),
                (f"i32 cvt.sr.{kind}.f32(float, i32, i32, i32 1)", f"v_cvt_sr_{kind}_f32"),
                (f"<2 x float> cvt.pk.f32.{kind}(i32, i1 false)", f"v_cvt_pk_f32_{kind}"),
                (f"float cvt.f32.{kind}(i32, i32 2)", f"v_cvt_f32_{kind}"),
            ]:
                self.check(call, instruction, "gfx942 gfx1201", "gfx90a gfx1100")

    def test_scaled(self) -> None:
        call = "i32 cvt.scalef32.pk.fp4.f32(i32, float, float, float, i32 0)"
        self.check(call, "v_cvt_scalef32_pk_fp4_f32", "gfx950", "gfx942 gfx1250")
        call = "<32 x float> cvt.scalef32.pk32.f32.fp6(<6 x i32>, float)"
        self.check(call, "v_cvt_scalef32_pk32_f32_fp6", "gfx950", "gfx942")
        call = "<8 x half> cvt.scale.pk8.f16.fp8(<2 x i32>, i32, i32 0)"
        self.check(call, "v_cvt_scale_pk8_f16_fp8", "gfx1250", "gfx950")


class SumTest(AmdgpuTest):
    def test_sad(self) -> None:
        for name in ["sad.u8", "sad.hi.u8", "sad.u16", "msad.u8"]:
            self.check(f"i32 {name}(i32, i32, i32)", f"v_{name.replace('.', '_')} ", ALL)

    def test_quad_sad(self) -> None:
        self.check("i64 qsad.pk.u16.u8(i64, i32, i64)", "v_qsad_pk_u16_u8", ALL)
        self.check("i64 mqsad.pk.u16.u8(i64, i32, i64)", "v_mqsad_pk_u16_u8", ALL)
        self.check("<4 x i32> mqsad.u32.u8(i64, i32, <4 x i32>)", "v_mqsad_u32_u8", ALL)

    def test_dot_products(self) -> None:
        call = "i32 %s(i32, i32, i32, i1 true)"
        self.check(call % "udot4", "v_dot4_u32_u8", "gfx906 gfx942 gfx1100", "gfx900 gfx1010")
        self.check(call % "sdot4", "v_dot4_i32_i8", "gfx906 gfx942 gfx1030", "gfx900")
        # clang has no builtin for it on these.
        self.check(call % "sdot4", "v_dot4_i32_iu8", "gfx1100 gfx1201")


def mfma(name: str, result: str, operand: str) -> tuple[str, str]:
    """The call, and the start of its instruction, whose ending differs between generations."""
    call = f"{result} mfma.{name}({operand}, {operand}, {result}, i32 0, i32 0, i32 0)"
    kind, shape = re.findall(r"(\w+)\.([\dx]+)", name)[0]
    return call, rf"v_mfma_{kind}_{shape}\D"


class MfmaTest(AmdgpuTest):
    def test_shapes(self) -> None:
        floats, integers = "<4 x float>", "<4 x i32>"
        for name, result, operand, on, not_on in [
            ("f32.16x16x4f32", floats, "float", "gfx908 gfx90a gfx950", "gfx906 gfx1100"),
            ("f32.32x32x8f16", "<16 x float>", "<4 x half>", "gfx908 gfx942", "gfx1201"),
            ("f32.16x16x8bf16", floats, "<2 x i16>", "gfx908 gfx90a", "gfx942"),
            ("f32.16x16x16bf16.1k", floats, "<4 x i16>", "gfx90a gfx942", "gfx908"),
            ("f64.16x16x4f64", "<4 x double>", "double", "gfx90a gfx942", "gfx908 gfx1250"),
            ("i32.16x16x16i8", integers, "i32", "gfx908 gfx90a", "gfx942"),
            ("i32.16x16x32.i8", integers, "i64", "gfx942 gfx950", "gfx90a"),
            ("f32.16x16x8.xf32", floats, "<2 x float>", "gfx942", "gfx90a gfx950"),
            ("f32.16x16x32.fp8.bf8", floats, "i64", "gfx942 gfx950", "gfx90a gfx1201"),
            ("f32.16x16x32.f16", floats, "<8 x half>", "gfx950", "gfx942"),
        ]:
            self.check(*mfma(name, result, operand), on, not_on)

    def test_sparse(self) -> None:
        operands = "<4 x half>, <8 x half>, <4 x float>, i32, i32 0, i32 0"
        call = f"<4 x float> smfmac.f32.16x16x32.f16({operands})"
        self.check(call, "v_smfmac_f32_16x16x32_f16", "gfx942 gfx950", "gfx90a")

    def test_scaled(self) -> None:
        operands = "<8 x i32>, <8 x i32>, <4 x float>, i32 0, i32 0, i32 0, i32, i32 0, i32"
        call = f"<4 x float> mfma.scale.f32.16x16x128.f8f6f4({operands})"
        self.check(call, "v_mfma_scale_f32_16x16x128_f8f6f4", "gfx950", "gfx942")


class WmmaTest(AmdgpuTest):
    def test_operands_differ_by_generation_and_wave_size(self) -> None:
        def call(results: int, halves: int) -> str:
            result, operand = f"<{results} x float>", f"<{halves} x half>"
            return f"{result} wmma.f32.16x16x16.f16({operand}, {operand}, {result})"

        instruction = "v_wmma_f32_16x16x16_f16"
        self.check(call(8, 16), instruction, "gfx1100", "gfx942 gfx1030 gfx1201")
        self.check(call(8, 8), instruction, "gfx1201", "gfx1100 gfx1250")
        self.check(call(4, 16), instruction, "gfx1100", "gfx1201", WAVE_64)
        self.check(call(4, 4), instruction, "gfx1201", "gfx1100", WAVE_64)

    def test_integers(self) -> None:
        call = "<8 x i32> wmma.i32.16x16x16.iu8(i1 true, %s, i1 true, %s, <8 x i32>, i1 false)"
        instruction = "v_wmma_i32_16x16x16_iu8"
        self.check(call % ("<4 x i32>", "<4 x i32>"), instruction, "gfx1100", "gfx1201")
        self.check(call % ("<2 x i32>", "<2 x i32>"), instruction, "gfx1201", "gfx1100")

    def test_8_bit_floats(self) -> None:
        call = "<8 x float> wmma.f32.16x16x16.fp8.bf8(<2 x i32>, <2 x i32>, <8 x float>)"
        self.check(call, "v_wmma_f32_16x16x16_fp8_bf8", "gfx1201", "gfx1100 gfx1250")

    def test_sparse(self) -> None:
        call = "<8 x float> swmmac.f32.16x16x32.f16(<8 x half>, <16 x half>, <8 x float>, i32)"
        self.check(call, "v_swmmac_f32_16x16x32_f16", "gfx1201", "gfx1100 gfx1250")

    def test_deeper_shapes(self) -> None:
        operands = "i1 0, <16 x half>, i1 0, <16 x half>, i16 0, <8 x float>, i1 0, i1 0"
        call = f"<8 x float> wmma.f32.16x16x32.f16({operands})"
        self.check(call, "v_wmma_f32_16x16x32_f16", "gfx1250", "gfx1201")


if __name__ == "__main__":
    junit.main()
