"""The flags that builds give their compilers, and the lines that errors show."""

import math

from tests.e2e.harness import COMMAND_LINE_AT_FAULT, INPUT_AT_FAULT
from tests.gpu.case import Buffer
from tests.source.harness import SourceTest
from tests.support import junit, tools

STORE = "__global__ void k(int* p) { *p = VALUE; }\n"
UNUSED = "__global__ void k() { int unused; }\n"

MASKS = """
extern "C" __global__ void k(const float* x, float* out) {
  out[0] = x[0] == -INFINITY;
  out[1] = isnan(x[1]);
  out[2] = expf(x[0] - x[2]) / x[2];
}
"""


class FlagsTest(SourceTest):
    def test_system_folders_and_forced_headers(self) -> None:
        self.write("system/value.h", "#define VALUE 1234\n#warning hidden\n")
        self.write("system/noisy.h", "inline void f() { int unused; }\n")
        for flags in [["-isystem", "system"], ["-isystemsystem"], ["-isystem=system"]]:
            source = "#include <noisy.h>\n#define VALUE 1234\n" + STORE
            self.assertIn("1234", self.assembly("k.cu", source, "sm_90", "-Wall", *flags))
        self.assertIn(
            "1234", self.assembly("k.cu", STORE, "sm_90", "-include", "system/value.h", "-w")
        )

    def test_macros_in_their_order(self) -> None:
        source = "#ifndef VALUE\n#define VALUE 1003\n#endif\n" + STORE
        for flags, expected in [
            (["-DVALUE=1001", "-UVALUE"], "1003"),
            (["-UVALUE", "-DVALUE=1001"], "1001"),
            (["-DVALUE=1001", "-U", "VALUE", "-DVALUE=1002", "-DOTHER", "-UVALUES"], "1002"),
        ]:
            self.assertIn(expected, self.assembly("k.cu", source, "sm_90", *flags))

    def test_any_file_may_be_source_code(self) -> None:
        for language in ["cu", "cuda", "hip"]:
            self.assertIn(
                "1234", self.assembly("k.cpp", STORE, "sm_90", "-x", language, "-DVALUE=1234")
            )
        self.assertIn(".entry k", self.assembly("k.cu", "kernel void k() {}", "sm_90", "-xcl"))
        self.run_on("k.cpp", UNUSED, "sm_90", "-x", "c++").check(COMMAND_LINE_AT_FAULT)

    def test_warnings(self) -> None:
        for flags, is_shown in [
            ([], False),
            (["-Wall"], True),
            (["-Wall", "-w"], False),
            (["-Wall", "-Wno-unused"], False),
        ]:
            self.assertEqual(
                "unused" in self.run_on("k.cu", UNUSED, "sm_90", *flags).check().stderr, is_shown
            )
        self.run_on("k.cu", UNUSED, "sm_90", "-Wall", "-Werror").check(INPUT_AT_FAULT)
        self.run_on("k.cu", UNUSED, "sm_90", "-Wp,-MD,rule").check(COMMAND_LINE_AT_FAULT)

    def test_a_rules_target(self) -> None:
        self.run_on(
            "k.cu", UNUSED, "sm_90", "-MD", "-MT", "$(OUT)", "-MTother", "-MF", "rule"
        ).check()
        self.assertRegex((self.folder / "rule").read_text(), r"\A\$\(OUT\) other: k.cu")

    def test_an_error_shows_its_line(self) -> None:
        stderr = self.run_on("k.cu", "\n" + STORE, "sm_90,gfx942").check(INPUT_AT_FAULT).stderr
        self.assertEqual(
            stderr.splitlines()[1:],
            ["    2 | " + STORE.strip(), "      | " + " " * STORE.index("VALUE") + "^"],
        )

    def test_nvccs_fast_math_keeps_infinities_and_nans(self) -> None:
        for arch in ["sm_90", "gfx942"]:
            program = self.program("k.cu", MASKS, arch, "--use-fast-math")
            _, out = program.run(
                "k", [1], Buffer("f", [-math.inf, math.nan, 2.0]), Buffer("f", [9.0] * 3)
            )
            self.assertEqual(out, [1, 1, 0])

    def test_nvccs_fast_math_approximates_each_function_that_nvcc_does(self) -> None:
        for sdk in [[], ["--cuda-path", tools.cuda_headers()]]:
            for name in [
                "sinf",
                "cosf",
                "tanf",
                "expf",
                "exp10f",
                "logf",
                "log2f",
                "log10f",
                "powf",
            ]:
                source = "__global__ void k(float* p) { *p = %s(p[0]%s); }"
                more = ", p[1]" * (name == "powf")
                codes = [
                    self.assembly("k.cu", source % (each, more), "sm_90", "--use-fast-math", *sdk)
                    for each in [name, "__" + name]
                ]
                self.assertEqual(codes[0], codes[1], name)
        source = "__global__ void k(float* p) { *p = sqrtf(p[0]) / p[1]; }"
        self.assertRegex(
            self.assembly("k.cu", source, "sm_90", "--use_fast_math"),
            r"(?s)sqrt.approx.ftz.*div.approx.ftz",
        )
        self.assertIn(
            "div.rn.f32",
            self.assembly(
                "k.cu", source, "sm_90", "--no-ftz", "--use-fast-math", "--div-precision", "ieee"
            ),
        )


if __name__ == "__main__":
    junit.main()
