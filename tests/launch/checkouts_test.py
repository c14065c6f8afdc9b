"""Results hit from another checkout if they are right for it, and modules keep apart."""

import shutil

from tests.launch import compilers, objects
from tests.launch.harness import KERNEL, PROLOGUE, LaunchTest
from tests.support import junit, tools

# It defines nothing that another file could name.
REGISTERING = (
    PROLOGUE
    + """namespace {
__global__ void hidden(float* p) { p[0] = 1; }
struct Starter { Starter() { hidden<<<1, 1>>>(nullptr); } } starter;
}
"""
)


class CheckoutsTest(LaunchTest):
    def check_out_again(self):
        other = self.top / f"{self.folder.name}-again"
        shutil.rmtree(other, ignore_errors=True)
        self.folder = shutil.copytree(self.folder, other)

    def absolute(self, *flags):
        return [f"-I{self.folder}/include", "-c", self.folder / "k.cu", *flags]

    def test_absolute_paths_hit_and_messages_and_rules_are_the_callers(self):
        self.write("k.cu", KERNEL + "[[deprecated]] void Old();\nvoid New() { Old(); }")
        for compiler in [compilers.nvcc12(), *compilers.one_of_each_driver()]:
            with self.subTest(compiler.name):
                self.launch(compiler, *self.absolute("-MD"))
                self.check_out_again()
                outcome = self.assert_as_plain(
                    compiler, *self.absolute("-MD"), rule="k.d", expect="hit"
                )
                self.assertIn(str(self.folder / "k.cu"), outcome.stderr)
                self.assertNotIn(b"kiln-root", self.read())

    def test_a_result_that_names_its_source_is_not_shared(self):
        self.write(
            "library/where.h", "inline auto Here(const char* f = __builtin_FILE()) { return f; }"
        )
        library = shutil.move(self.folder / "library", self.top)
        for compiler in compilers.one_of_each_driver():
            for path in ["__FILE__", "Here()"]:
                with self.subTest(compiler.name, path=path):
                    text = f"#include <where.h>\nconst char* Where() {{ return {path}; }}"
                    self.write("k.cu", KERNEL + text)
                    for _ in range(2):
                        self.check_out_again()
                        self.launch(compiler, *self.absolute(f"-I{library}"))
                        self.assertIn(bytes(self.folder / "k.cu") + b"\0", self.read())
                    self.launch(compiler, *self.absolute(f"-I{library}"), expect="hit")

    def test_no_stand_in_hides_in_ptx_or_in_bitcode(self):
        self.write(
            "../library/where.h",
            "__device__ auto Here(const char* f = __builtin_FILE()) { return f; }",
        )
        self.write("k.cu", "#include <where.h>\n__global__ void k(const char** p) { *p = Here(); }")
        self.launch(compilers.nvcc13(), f"-I{self.top}/library", "-ptx", self.folder / "k.cu")
        self.assertIn(", ".join(map(str, bytes(self.folder / "k.cu"))), self.read("k.ptx").decode())

        name = "template <class F> __device__ auto Name(F) { return __PRETTY_FUNCTION__; }\n"
        self.write(
            "k.cu", KERNEL + name + "__global__ void k(const char** p) { *p = Name([] {}); }"
        )
        flags = ["-fgpu-rdc", "--offload-device-only", "--no-gpu-bundle-output", "-o", "k.o"]
        self.launch(compilers.clang_hip(), *self.absolute(*flags))
        text = tools.read_back(tools.llvm("llvm-dis"), self.read(), "-o", "-")
        self.assertIn(f"lambda at {self.folder}/k.cu", text)

    def test_a_file_of_flags_may_name_a_root(self):
        for expect in ["built from steps", "hit"]:
            self.check_out_again()
            self.write("flags", f"-I{self.folder}/include")
            self.launch(compilers.nvcc13(), "--options-file", "flags", "-c", "k.cu", expect=expect)

    def test_a_map_of_the_root_makes_it_shared_again(self):
        self.write("k.cu", KERNEL + "const char* Where() { return __FILE__; }")
        for compiler in compilers.one_of_each_driver():
            for is_of_root in [True, False]:
                with self.subTest(compiler.name, is_of_root=is_of_root):
                    for expect in ["built from steps", "hit" if is_of_root else "built from steps"]:
                        self.check_out_again()
                        old = self.folder if is_of_root else self.top
                        flags = [
                            *["-Xcompiler"] * compiler.is_nvcc,
                            f"-fmacro-prefix-map={old}=here",
                        ]
                        self.launch(compiler, *self.absolute(*flags), expect=expect)
                        path = b"here/" + bytes((self.folder / "k.cu").relative_to(old))
                        self.assertIn(path + b"\0", self.read())

    def test_debug_information_is_not_shared(self):
        for compiler in compilers.one_of_each_driver():
            with self.subTest(compiler.name):
                for _ in range(2):
                    self.check_out_again()
                    outcome = self.launch(compiler, "-g", "-c", "k.cu")
                    self.assertEqual(outcome.events[-2][1], "it has debug information")
                    self.assertIn(str(self.folder / "k.cu"), objects.debug_paths(self.read()))

    def ids_of_twins(self, compiler):
        ids = []
        for name in ["a", "b"]:
            folder = self.write(f"{name}/k.cu", REGISTERING).parent
            self.launch(compiler, compiler.relocatable, "-c", "k.cu", cwd=folder)
            ids.append(objects.module_ids(self.read(f"{name}/k.o")))
        return ids

    def test_two_objects_of_one_file_have_different_ids(self):
        (self.folder / ".git").mkdir()
        self.write("k.cu", REGISTERING)
        for compiler in [compilers.nvcc12(), *compilers.one_of_each_driver()]:
            with self.subTest(compiler.name):
                for name in ["a.o", "b.o"]:
                    outcome = self.launch(compiler, compiler.relocatable, "-c", "k.cu", "-o", name)
                    self.assertEqual(outcome.steps().count("cicc"), compiler.is_nvcc)
                first, second = (objects.module_ids(self.read(name)) for name in ["a.o", "b.o"])
                self.assertTrue(first and first.isdisjoint(second), (first, second))

    def test_files_of_one_name_link_with_clangs_older_driver(self):
        for name in ["a", "b"]:
            folder = self.write(f"{name}/k.cu", f"__global__ void {name}() {{}}").parent
            flags = ["--no-offload-new-driver", "-fgpu-rdc", "-c", "k.cu"]
            self.launch(compilers.clang_cuda(), *flags, cwd=folder)
        linked = self.run_command([tools.llvm("ld.lld"), "-r", "a/k.o", "b/k.o", "-o", "both.o"])
        self.assertEqual((linked.status, linked.stderr), (0, ""))

    def test_two_equal_files_of_one_program_have_different_ids(self):
        for is_repository in [False, True]:
            if is_repository:
                self.check_out_again()
                (self.folder / ".git").mkdir()
            for compiler in [compilers.nvcc12(), *compilers.one_of_each_driver()]:
                with self.subTest(compiler.name, is_repository=is_repository):
                    first, second = self.ids_of_twins(compiler)
                    self.assertTrue(first and second and first.isdisjoint(second), (first, second))
        # In a repository, each still has its place.
        self.check_out_again()
        nvcc = compilers.nvcc13()
        self.launch(nvcc, nvcc.relocatable, "-c", "k.cu", cwd=self.folder / "a", expect="hit")


if __name__ == "__main__":
    junit.main()
