"""kiln-launch gives what the compiler alone gives."""

import json

from tests.launch import compilers, objects
from tests.launch.harness import KERNEL, LaunchTest
from tests.support import junit, tools
from tests.support.install import Install

WARNINGS = """
#warning from the preprocessor
#define COMPARE(a, b) ((a) < (b))
__device__ int OnDevice() { int unused; return 1; }
bool OnHost(int a, unsigned b) { return COMPARE(a, b); }  // A comment.
"""


class SameTest(LaunchTest):
    def test_an_object_for_two_chips_with_its_dependencies(self):
        for compiler in compilers.every():
            with self.subTest(compiler.name):
                flags = ["-O2", "-c", "k.cu", "-MD", "-MF", "k.d", "-o", "k.o"]
                self.assert_as_plain(compiler, *flags, chips=2, rule="k.d")
                self.assertRegex(objects.device_code(self.read()), "(?i)fmul|v_.*mul_f32")
                first = self.read()
                self.assert_as_plain(compiler, *flags, chips=2, rule="k.d", expect="hit")
                self.assertEqual(self.read(), first)

    def test_nvccs_other_results(self):
        for compiler in [compilers.nvcc12(), compilers.nvcc13()]:
            for kind in ["cubin", "ptx", "fatbin"]:
                with self.subTest(compiler.name, kind=kind):
                    self.assert_as_plain(compiler, f"-{kind}", "k.cu", result=f"k.{kind}")

    def test_clangs_other_results(self):
        cuda, hip = compilers.clang_cuda(), compilers.clang_hip()
        for compiler, kind in [(cuda, "-S"), (cuda, "-c"), (hip, "-c")]:
            with self.subTest(compiler.name, kind=kind):
                self.assert_as_plain(compiler, "--offload-device-only", kind, "k.cu", "-o", "k.o")

    def test_nvccs_flags(self):
        self.write("flags.txt", '-O2 "-DTEXT=a b" --use_fast_math')
        clang = str(tools.llvm("clang++"))
        for flags in [
            ["-rdc=true", "--extended-lambda", "--expt-relaxed-constexpr", "-std=c++20"],
            ["-lineinfo", "-Xptxas", "-v,-dlcm=cg", "-maxrregcount=32"],
            ["-G"],
            ["-rdc=true", "-gencode=arch=compute_90,code=[compute_90,lto_90]"],
            ["--options-file", "flags.txt", "--threads", "2", "-Xfatbin", "-compress-all"],
            ["-ccbin", "g++", "-Xcompiler", "-fPIC,-fvisibility=hidden,-O3", "-Xcompiler=-Wall"],
            ["-ccbin", clang, "-allow-unsupported-compiler", "-w"],
        ]:
            with self.subTest(flags):
                self.assert_as_plain(compilers.nvcc13(), *flags, "-c", "k.cu")

    def test_clangs_flags(self):
        self.write("flags.txt", '-O3 "-DTEXT=a b" -ffast-math -pedantic -fPIC')
        for compiler in [compilers.clang_cuda(), compilers.clang_hip()]:
            for flags in [["-fgpu-rdc", "-O1"], ["@flags.txt", "-include", "cstdio"]]:
                with self.subTest(compiler.name, flags=flags):
                    self.assert_as_plain(compiler, *flags, "-c", "k.cu")

    def test_debug_information_names_the_callers_files(self):
        for compiler in compilers.one_of_each_driver():
            for source in ["k.cu", self.folder / "k.cu"]:
                with self.subTest(compiler.name, source=source):
                    flags = ["-g", "-c", source, *["-lineinfo"] * compiler.is_nvcc]
                    self.plain(compiler, *flags)
                    expected = objects.debug_paths(self.read())
                    self.assert_as_plain(compiler, *flags)
                    self.assertIn(str(self.folder / "k.cu"), expected)
                    self.assertEqual(objects.debug_paths(self.read()), expected)
                    self.assertNotIn(bytes(self.scratch), self.read())

    def test_dependency_files(self):
        self.write("my include/odd#$.h", "#pragma GCC system_header\n#include <vector>\n")
        self.write(
            "k.cu", KERNEL + '#include "odd#$.h"\n#ifdef __CUDA_ARCH__\n#include <new>\n#endif'
        )
        for compiler in compilers.one_of_each_driver():
            for flags in [["-MMD", "-MP"], ["-MD", "-MT", "a b", "-o", "k.o"]]:
                with self.subTest(compiler.name, flags=flags):
                    self.assert_as_plain(compiler, "-Imy include", *flags, "-c", "k.cu", rule="k.d")

    def test_warnings_come_with_a_miss_and_with_a_hit(self):
        source = self.write("k.cu", KERNEL + WARNINGS)
        for compiler in [compilers.nvcc12(), *compilers.one_of_each_driver()]:
            flags = ["-c", source, *["-Xcompiler"] * compiler.is_nvcc, "-Wsign-compare"]
            for expect in ["built from steps", "hit"]:
                with self.subTest(compiler.name, expect=expect):
                    outcome = self.assert_as_plain(compiler, *flags, expect=expect)
                    self.assertIn("// A comment.", outcome.stderr)
                    self.assertIn(f"{source}:", outcome.stderr)

    def test_errors_are_the_compilers_own(self):
        in_assembly = '__global__ void bad() { asm("no.such.thing;"); }'
        for compiler in compilers.one_of_each_driver():
            for text in ['#include "missing.h"', "int x = y;", in_assembly]:
                with self.subTest(compiler.name, text=text):
                    self.write("k.cu", KERNEL + text)
                    outcome = self.assert_as_plain(
                        compiler, "-c", "k.cu", expect="passed on, compile errors"
                    )
                    self.assertNotEqual(outcome.status, 0)
                    self.assertFalse((self.folder / "k.o").exists())

    def test_what_is_not_understood_is_passed_on_and_counted(self):
        nvcc = compilers.nvcc13()
        with_clang = ["-ccbin", tools.llvm("clang++"), "-allow-unsupported-compiler"]
        self.write("other.cu", "")
        self.write("data.bin", "data")
        self.write("blob.cu", r'asm(".incbin \"data.bin\"");')
        for reason, made, flags in [
            ("no GPU compile", "other.o", ["-c", "k.cu", "other.cu"]),
            ("no GPU compile", "linked.o", ["-dlink", "k.o", "-o", "linked.o"]),
            ("unknown flag", "k.su", ["-c", "k.cu", "-Xcompiler", "-fstack-usage"]),
            ("unknown flag", "k.gcno", ["-c", "k.cu", *with_clang, "-Xcompiler", "--coverage"]),
            ("unknown flag", "k.ptx", ["-c", "k.cu", "--keep"]),
            ("unknown plan", "blob.o", ["-c", "blob.cu"]),
        ]:
            with self.subTest(flags):
                self.assertEqual(self.launch(nvcc, *flags, expect=f"passed on, {reason}").status, 0)
                self.assertTrue((self.folder / made).exists())
        self.assertIn(
            "release 13", self.run_command([self.launcher, nvcc.program, "--version"]).stdout
        )

        def stats(*flags):
            return Install().kiln("cache", "stats", *flags, env=self.variables).check().stdout

        self.assertRegex(stats(), "passed on +3 no GPU compile, 3 unknown flag, 1 unknown plan")
        counts = {"noCompile": 3, "unknownFlag": 3, "unknownPlan": 1}
        self.assertEqual(json.loads(stats("--json"))["launch"], counts)
        Install().kiln("cache", "clear", env=self.variables).check()
        self.assertNotIn("passed on", stats())

    def test_links_to_ccache_are_passed_over(self):
        nvcc = compilers.nvcc13()
        for folder, target, names in [
            ("ccache", tools.system("ccache"), ["nvcc", "gcc"]),
            ("kiln", self.launcher, ["nvcc"]),
        ]:
            (self.top / folder).mkdir()
            for name in names:
                (self.top / folder / name).symlink_to(target)
        path = f"{self.top}/kiln:{self.top}/ccache:{nvcc.program.parent}:{self.variables['PATH']}"
        self.variables |= {"PATH": path, "CCACHE_DIR": str(self.top / "other")}
        first, second = (self.run_command(["nvcc", "-Iinclude", "-c", "k.cu"]) for _ in range(2))
        self.assertIn("host", first.steps())
        self.assertEqual(second.verdict, "hit")
        self.assertEqual(self.run_command([self.top / "ccache/nvcc", "--version"]).status, 0)

    def test_files_as_other_systems_save_them(self):
        text = (
            KERNEL
            + 'const char* Text() { return R"(a\n#define b\n)"; }  // \u00e9\n#include "last.h"'
        )
        for name, content in [("k.cu", text), ("include/last.h", "int Last() { return 1; }")]:
            self.write(name, "").write_bytes(("\ufeff" + content).replace("\n", "\r\n").encode())
        for compiler in compilers.one_of_each_driver():
            with self.subTest(compiler.name):
                self.assert_as_plain(compiler, "-c", "k.cu")
                self.assertIn(b"a\n#define b\n\0", self.read())

    def test_a_link_stands_for_the_next_compiler_of_its_name(self):
        for compiler in [compilers.nvcc13(), compilers.hipcc()]:
            with self.subTest(compiler.name):
                link = self.top / compiler.program.name
                link.symlink_to(self.launcher)
                command = [link, *self.words(compiler, "-c", "k.cu")[1:]]
                path = f"{self.top}:{compiler.program.parent}:{self.variables['PATH']}"
                outcome = self.run_command(command, PATH=path, **dict(compiler.variables))
                self.assertEqual(outcome.events[-1], ("built from steps", str(compiler.program)))
                alone = self.run_command(command, PATH=str(self.top))
                self.assertEqual(alone.status, 127)
                self.assertIn(f"the PATH has no real {link.name}", alone.stderr)


if __name__ == "__main__":
    junit.main()
