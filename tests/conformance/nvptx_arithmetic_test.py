"""Integer and floating-point instructions on NVIDIA."""

from tests.conformance.case import ConformanceTest
from tests.conformance.nvptx_functions import module
from tests.support import junit


def computing(type: str, *lines: str, result: str = "") -> str:
    """A function of %a, %b and %c, in whose `lines` T stands for their `type`."""
    lines = tuple(line.replace("T ", f"{type} ") for line in lines)
    return module(result or type, f"{type} %a, {type} %b, {type} %c", *lines)


def intrinsic(name: str, type: str, count: int) -> str:
    arguments = ", ".join(f"T %{each}" for each in "abc"[:count])
    return computing(type, f"%r = call T @llvm.{name}({arguments})")


class IntegerTest(ConformanceTest):
    def test_prmt(self) -> None:
        self.assert_lowers(intrinsic("nvvm.prmt", "i32", 3), "sm_80", r"prmt\.b32\s")
        self.assert_lowers(intrinsic("bswap", "i32", 1), "sm_80", r"prmt\.b32\s.*0x123U;")
        for mode, count in {"f4e": 3, "b4e": 3, "rc8": 2, "ecl": 2, "ecr": 2, "rc16": 2}.items():
            with self.subTest(mode):
                source = intrinsic(f"nvvm.prmt.{mode}", "i32", count)
                self.assert_lowers(source, "sm_80", rf"prmt\.b32\.{mode}\s")

    def test_bfi_and_bfe(self) -> None:
        line = "%r = insertelement <4 x i8> %v, i8 %e, i32 %i"
        source = module("<4 x i8>", "<4 x i8> %v, i8 %e, i32 %i", line)
        self.assert_lowers(source, "sm_80", r"bfi\.b32\s.*, 8;")
        field = computing("i32", "%s = lshr T %a, 5", "%r = and T %s, 127")
        self.assert_lowers(field, "sm_80", r"bfe\.u32\s.*, 5, 7;")

    def test_funnel_shifts(self) -> None:
        for name, wanted in [
            ("nvvm.fshl.clamp", "l.clamp"),
            ("nvvm.fshr.clamp", "r.clamp"),
            ("fshl", "l.wrap"),
            ("fshr", "r.wrap"),
        ]:
            with self.subTest(name):
                self.assert_lowers(intrinsic(name, "i32", 3), "sm_80", rf"shf\.{wanted}\.b32")

    def test_mul_wide(self) -> None:
        for bits in [16, 32]:
            for extend, sign in [("sext", "s"), ("zext", "u")]:
                with self.subTest(extend, bits=bits):
                    wide = f"i{2 * bits}"
                    lines = [f"%{x}w = {extend} T %{x} to {wide}" for x in "ab"]
                    lines.append(f"%r = mul {wide} %aw, %bw")
                    source = computing(f"i{bits}", *lines, result=wide)
                    self.assert_lowers(source, "sm_80", rf"mul\.wide\.{sign}{bits}")

    def test_128_bit_shifts(self) -> None:
        for operation, form in [("shl", "shl.b64"), ("lshr", "shr.u64"), ("ashr", "shr.s64")]:
            with self.subTest(operation):
                source = computing("i128", f"%r = {operation} T %a, %b")
                self.assert_lowers(source, "sm_80", form, r"selp\.b64", never=[r"\bcall\b"])

    def test_ctlz(self) -> None:
        for bits, native in [(8, 32), (16, 32), (32, 32), (64, 64), (128, 64)]:
            with self.subTest(bits=bits):
                source = computing(f"i{bits}", "%r = call T @llvm.ctlz(T %a, i1 false)")
                self.assert_lowers(source, "sm_80", rf"clz\.b{native}")


class FloatTest(ConformanceTest):
    def test_packed_compares(self) -> None:
        conditions = {"oeq": "eq", "une": "neu", "olt": "lt", "uge": "geu", "uno": "nan"}
        for element, arch, form in [("half", "sm_75", "f16x2"), ("bfloat", "sm_90", "bf16x2")]:
            for condition, name in conditions.items():
                with self.subTest(element, condition=condition):
                    line = f"%r = fcmp {condition} T %a, %b"
                    source = computing(f"<2 x {element}>", line, result="<2 x i1>")
                    self.assert_lowers(source, arch, rf"setp\.{name}\.{form}\s+%p\d+\|%p\d+")

    def test_bfloat_is_compared_as_float_before_sm_90(self) -> None:
        source = computing("<2 x bfloat>", "%r = fcmp olt T %a, %b", result="<2 x i1>")
        for arch in ["sm_75", "sm_80"]:
            self.assert_lowers(source, arch, r"setp\.lt\.f32", never=[r"setp\.\w+\.bf16"])

    def test_copysign(self) -> None:
        for type, wanted in [
            ("float", r"copysign\.f32"),
            ("double", r"copysign\.f64"),
            ("half", r"and\.b16\s.*, 32767;[\s\S]*xor\.b16[\s\S]*selp\.b16"),
            ("<2 x half>", r"and\.b32\s.*, 2147450879;"),
            ("<2 x bfloat>", r"and\.b32\s.*, 2147450879;"),
        ]:
            with self.subTest(type):
                self.assert_lowers(intrinsic("copysign", type, 2), "sm_90", wanted)

    def test_rounding(self) -> None:
        modes = {"roundeven": "rni", "rint": "rni", "floor": "rmi", "ceil": "rpi", "trunc": "rzi"}
        for type, form in [("half", "f16"), ("float", "f32"), ("double", "f64")]:
            for name, mode in modes.items():
                with self.subTest(name, type=type):
                    wanted = rf"cvt\.{mode}\.{form}\.{form}"
                    self.assert_lowers(intrinsic(name, type, 1), "sm_80", wanted)

    def test_round_takes_halves_away_from_zero(self) -> None:
        for type, form, half in [("float", "f32", "0f3F000000"), ("double", "f64", "0d3FE0+")]:
            with self.subTest(type):
                source = intrinsic("round", type, 1)
                self.assert_lowers(source, "sm_80", rf"cvt\.rzi\.{form}", half, never=[r"\.rni"])

    def test_three_input_min_and_max_from_sm_100(self) -> None:
        forms = {"minnum": "min", "maxnum": "max", "minimum": "min.NaN", "maximum": "max.NaN"}
        for name, form in forms.items():
            with self.subTest(name):
                call = f"call T @llvm.{name}"
                source = computing("float", f"%m = {call}(T %a, T %b)", f"%r = {call}(T %m, T %c)")
                two, three = (rf"{form}\.f32\s+(%r\d+, ){{{n}}}%r\d+;" for n in [2, 3])
                self.assert_lowers(source, "sm_100", three, never=[two])
                self.assert_lowers(source, "sm_90", two, never=[three])
                old = ["--ptx-version", "8.7"]
                self.assert_lowers(source, "sm_100", two, never=[three], flags=old)

    def test_division_precision(self) -> None:
        source = computing("float", "%r = fdiv T %a, %b")
        self.assert_lowers(source, "sm_80", r"div\.rn\.f32")
        for precision, form in [("ieee", "rn"), ("relaxed", "full"), ("approximate", "approx")]:
            with self.subTest(precision):
                flags = ["--div-precision", precision]
                self.assert_lowers(source, "sm_80", rf"div\.{form}\.f32", flags=flags)
        self.assert_lowers(source.replace("fdiv", "fdiv afn"), "sm_80", r"div\.approx\.f32")
        double = source.replace("float", "double")
        self.assert_lowers(double, "sm_80", r"div\.rn\.f64", flags=flags)

    def test_square_root_precision(self) -> None:
        source = intrinsic("sqrt", "float", 1)
        self.assert_lowers(source, "sm_80", r"sqrt\.rn\.f32")
        for precision, form in [("ieee", "rn"), ("relaxed", "approx"), ("approximate", "approx")]:
            with self.subTest(precision):
                flags = ["--sqrt-precision", precision]
                self.assert_lowers(source, "sm_80", rf"\bsqrt\.{form}\.f32", flags=flags)
        self.assert_lowers(intrinsic("sqrt", "double", 1), "sm_80", r"sqrt\.rn\.f64", flags=flags)

    def test_flush_to_zero(self) -> None:
        lines = ["%s = fadd T %a, %b", "%q = fdiv T %s, %c", "%r = call T @llvm.sqrt(T %q)"]
        source = computing("float", *lines)
        flushing = [rf"{name}\.rn\.ftz\.f32" for name in ["add", "div", "sqrt"]]
        asking = source.replace("noinline", '"denormal-fp-math-f32"="preserve-sign"')
        self.assert_lowers(source, "sm_80", r"add\.rn\.f32", never=["ftz"])
        self.assert_lowers(source, "sm_80", *flushing, flags=["--ftz"])
        self.assert_lowers(asking, "sm_80", *flushing)
        self.assert_lowers(asking, "sm_80", r"add\.rn\.f32", never=["ftz"], flags=["--no-ftz"])

    def test_fma_fusion(self) -> None:
        forms = {"float": "f32", "double": "f64", "<2 x half>": "f16x2", "<2 x bfloat>": "bf16x2"}
        for type, form in forms.items():
            with self.subTest(type):
                plain = computing(type, "%m = fmul T %a, %b", "%r = fadd T %m, %c")
                marked = plain.replace("fmul", "fmul contract").replace("fadd", "fadd contract")
                # Without .rn the assembler would be free to fuse them.
                fused, apart = rf"fma\.rn\.{form}", [rf"mul\.rn\.{form}", rf"add\.rn\.{form}"]
                self.assert_lowers(plain, "sm_90", *apart, never=[fused])
                self.assert_lowers(plain, "sm_90", fused, flags=["--fma"])
                self.assert_lowers(marked, "sm_90", fused)
                self.assert_lowers(marked, "sm_90", *apart, never=[fused], flags=["--no-fma"])
                self.assert_lowers(intrinsic("fma", type, 3), "sm_90", fused, flags=["--no-fma"])


if __name__ == "__main__":
    junit.main()
