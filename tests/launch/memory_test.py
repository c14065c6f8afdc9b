"""A repeated call runs no compiler, and is never stale."""

import shutil
import signal
import subprocess

from tests.launch import compilers, objects
from tests.launch.harness import FACTOR, KERNEL, LaunchTest
from tests.support import junit, process, tools

COMPILE = ["-c", "k.cu"]


class MemoryTest(LaunchTest):
    def assert_noticed(self, compiler, change, *flags, **settings):
        before = objects.device_code(self.read())
        change()
        self.launch(compiler, *flags, *COMPILE, **settings)
        self.assertNotEqual(objects.device_code(self.read()), before)
        self.assertEqual(
            self.launch(compiler, *flags, *COMPILE, expect="hit", **settings).steps(), []
        )

    def test_each_change_of_what_is_included_is_noticed(self):
        asking = '#if __has_include("more.h")\n#define kFactor 13\n#endif\n'
        for compiler in compilers.one_of_each_driver():
            with self.subTest(compiler.name):
                for name in ["factor.h", "more.h"]:
                    (self.folder / name).unlink(missing_ok=True)
                self.write("include/factor.h", FACTOR)
                self.launch(compiler, *COMPILE)
                for name, text in [
                    ("include/factor.h", FACTOR.replace("3", "5")),
                    ("factor.h", FACTOR.replace("3", "7") + asking),
                    ("more.h", ""),
                ]:
                    self.assert_noticed(compiler, lambda n=name, t=text: self.write(n, t))

    def test_a_file_of_flags_and_the_environment_count(self):
        nvcc = compilers.nvcc13()
        self.write("include/factor.h", "#include <value.h>\n#define kFactor (VALUE + MORE + LAST)")
        for name, value in [("one", 3), ("two", 50)]:
            self.write(f"{name}/value.h", f"#define VALUE {value}")
        self.write("flags", "-DMORE=0")
        flags = ["--options-file", "flags"]
        self.variables |= {"CPATH": "one", "NVCC_APPEND_FLAGS": "-DLAST=0"}
        self.launch(nvcc, *flags, *COMPILE)
        self.assert_noticed(nvcc, lambda: self.write("flags", "-DMORE=8"), *flags)
        for variable in [{"CPATH": "two"}, {"NVCC_APPEND_FLAGS": "-DLAST=700"}]:
            self.assert_noticed(nvcc, lambda v=variable: self.variables.update(v), *flags)
        self.launch(nvcc, *flags, *COMPILE, expect="hit", CUDA_VISIBLE_DEVICES="3")

    def test_the_name_of_the_result_counts_only_if_a_rule_holds_it(self):
        nvcc = compilers.nvcc13()
        self.launch(nvcc, *COMPILE, "-o", "a.o")
        self.launch(nvcc, *COMPILE, "-o", "b.o", expect="hit")
        self.assertEqual(self.read("a.o"), self.read("b.o"))
        for name in ["c", "d"]:
            self.launch(nvcc, *COMPILE, "-MD", "-MF", "k.d", "-o", f"{name}.o")
            self.assertTrue(self.read("k.d").startswith(f"{name}.o : ".encode()))

    def test_with_a_wrapper_any_variable_counts(self):
        self.write("include/factor.h", "")
        self.write("wrapper", '#!/bin/sh\nexec g++ "$@" $MORE_FLAGS\n').chmod(0o755)
        nvcc, flags = compilers.nvcc13(), ["-ccbin", "./wrapper"]
        self.launch(nvcc, *flags, *COMPILE, MORE_FLAGS="-DkFactor=3")
        self.assert_noticed(nvcc, lambda: None, *flags, MORE_FLAGS="-DkFactor=5")

    def test_a_changed_program_of_the_toolkit_counts(self):
        toolkit = self.top / "cuda"
        real = tools.newest_nvcc().parents[1]
        shutil.copytree(real / "bin", toolkit / "bin")
        for name in ["include", "nvvm", "lib"]:
            (toolkit / name).symlink_to(real / name)
        nvcc = compilers.Compiler("copy", toolkit / "bin/nvcc")
        self.launch(nvcc, *COMPILE)
        with (toolkit / "bin/ptxas").open("ab") as program:
            program.write(b"changed")
        self.assertEqual(self.launch(nvcc, *COMPILE).steps(), ["ptxas"])

    def test_the_time_is_never_remembered(self):
        self.write("k.cu", KERNEL + "const char* When() { return __DATE__; }")
        for compiler in compilers.one_of_each_driver():
            with self.subTest(compiler.name):
                for _ in range(2):
                    self.launch(compiler, *COMPILE, SOURCE_DATE_EPOCH="86400")
                    self.assertIn(b"Jan  2 1970", self.read())

    def test_a_source_from_a_pipe_is_the_compilers(self):
        flags = ["--offload-device-only", "-c", "-", "-o", "k.o"]
        command = [self.launcher, *self.words(compilers.clang_hip(), *flags)]
        process.run(command, stdin=KERNEL.encode(), cwd=self.folder, env=self.variables).check()
        self.assertIn("scale", objects.device_code(self.read()))

    def test_it_works_with_no_cache(self):
        del self.variables["KILN_CACHE_DIR"]
        self.assert_as_plain(compilers.nvcc13(), *COMPILE)

    def test_a_signal_leaves_no_file_and_no_child(self):
        self.write("k.cu", KERNEL + "#include <thrust/sort.h>")
        command = [str(word) for word in [self.launcher, *self.words(compilers.nvcc13(), *COMPILE)]]
        with subprocess.Popen(
            command, cwd=self.folder, env=self.variables, stderr=subprocess.PIPE
        ) as launcher:
            self.assertIn(b"run here", launcher.stderr.readline())
            children = process.wait_for("a step", lambda: process.children(launcher.pid))
            launcher.terminate()
            self.assertEqual(launcher.wait(), -signal.SIGTERM)
        self.assertEqual([pid for pid in children if process.is_alive(pid)], [])
        self.assertEqual(list(self.scratch.iterdir()), [])
        self.assertFalse((self.folder / "k.o").exists())


if __name__ == "__main__":
    junit.main()
