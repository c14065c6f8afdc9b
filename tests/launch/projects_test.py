"""The example project under CMake with Ninja, and under Make."""

import re
import shlex
import shutil

from tests.launch import compilers, objects
from tests.launch.harness import LaunchTest
from tests.support import junit, process, tools
from tests.support.install import REPOSITORY

# No package has a HIP runtime for these headers that starts without ROCm.
HIP_RUNTIME = """
void** __hipRegisterFatBinary(void* binary) { return binary; }
void __hipUnregisterFatBinary() {}
void __hipRegisterFunction() {}
int __hipPushCallConfiguration() { return 1; }
int __hipPopCallConfiguration() { return 1; }
int hipLaunchKernel() { return 1; }
"""

HIP_PACKAGE = "add_library(hip-lang::device INTERFACE IMPORTED)"


class ProjectsTest(LaunchTest):
    def check_out(self, name):
        self.folder = self.top / name
        self.folder.mkdir()
        for path in (REPOSITORY / "examples/launch").iterdir():
            shutil.copyfile(path, self.folder / path.name)

    def edit(self, name, old, new):
        self.write(name, (self.folder / name).read_text().replace(old, new))

    def hip_root(self):
        root = self.top / "rocm"
        if not root.exists():
            (root / "lib/cmake/hip-lang").mkdir(parents=True)
            (root / "lib/cmake/hip-lang/hip-lang-config.cmake").write_text(HIP_PACKAGE)
            command = [tools.system("gcc"), "-shared", "-fPIC", "-xc", "-", "-olib/libamdhip64.so"]
            process.run(command, stdin=HIP_RUNTIME.encode(), cwd=root, env=self.variables).check()
        return root

    def succeed(self, command):
        """Returns what it has printed."""
        finished = process.run(command, cwd=self.folder, env=self.variables)
        self.assertEqual(finished.status, 0, finished.stdout + finished.stderr)
        return finished.stdout + finished.stderr

    def with_cmake(self, compiler, launcher):
        language = "HIP" if compiler.is_hip else "CUDA"
        flags = [flag for flag in compiler.flags if flag not in ("-x", "hip", "cuda")]
        settings = {"COMPILER": compiler.program, "COMPILER_LAUNCHER": launcher}
        if compiler.is_hip:
            library = self.hip_root() / "lib"
            flags += [f"-L{library}", f"-Wl,-rpath,{library}", "-Qunused-arguments"]
            settings |= {"COMPILER_ROCM_ROOT": self.hip_root(), "STANDARD_LIBRARIES": "-lamdhip64"}
        command = [tools.system("cmake"), "-Bbuild", "-GNinja", f"-DGPU={language}"]
        for name, value in {**settings, "FLAGS": shlex.join(["-O2", *flags])}.items():
            command.append(f"-DCMAKE_{language}_{name}={value}")
        for flag in flags:
            if flag.startswith("--cuda-path="):
                command.append(f"-DCUDAToolkit_ROOT={flag.partition('=')[2]}")
        self.succeed(command)
        build = [tools.system("ninja"), "-Cbuild"]
        return build, "build/scale", "build/CMakeFiles/scale.dir/scale.cu.o"

    def with_make(self, compiler, launcher):
        build = [tools.system("make"), "-j2", f"NVCC={launcher} {compiler.program}"]
        if compiler.is_hip:
            library = self.hip_root() / "lib"
            build.append(f"LDFLAGS=-L{library} -Wl,-rpath,{library} -lamdhip64")
        elif not compiler.is_nvcc:
            build.append(f"LDFLAGS=-L{tools.old_nvcc().parents[1]}/lib -lcudart_static")
        if not compiler.is_nvcc:
            build.append("GPUFLAGS=" + shlex.join(["-O2", *compiler.flags, *compiler.chips(2)]))
        return build, "./scale", "scale.o"

    def assert_builds(self, set_up, compiler):
        name = re.sub(r"\W", "", compiler.name)
        self.check_out(f"{name}-plain")
        build, program, kernel = set_up(compiler, "")
        self.succeed(build)
        expected = objects.device_code(self.read(kernel))

        def rebuild(**verdicts):
            text = self.succeed(build)
            for verdict in ["hit", "built"]:
                self.assertEqual(
                    text.count(f"kiln-launch: {verdict}"), verdicts.get(verdict, 0), text
                )
            return self.succeed([program]), objects.device_code(self.read(kernel)), text

        for checkout, verdicts in [("one", {"built": 2}), ("two", {"hit": 2})]:
            self.check_out(f"{name}-{checkout}")
            build, _, _ = set_up(compiler, self.launcher)
            self.assertEqual(rebuild(**verdicts)[:2], ("blocks of 128\n", expected))

        self.edit("scale.cu", "count == 0", "count <= 0")
        _, code, text = rebuild(built=1)
        self.assertEqual(code, expected)
        if not compiler.is_hip:
            self.assertEqual(text.count("cached here: ptxas"), 2)
        self.edit("scale.cu", "*= factor", "+= factor")
        self.assertNotEqual(rebuild(built=1)[1], expected)
        self.edit("scale.cuh", "128", "64")
        self.assertEqual(rebuild(built=2)[0], "blocks of 64\n")

    def test_under_cmake_and_ninja(self):
        for compiler in compilers.every()[:4]:
            with self.subTest(compiler.name):
                self.assert_builds(self.with_cmake, compiler)

    def test_under_make(self):
        for compiler in compilers.every()[:4]:
            with self.subTest(compiler.name):
                self.assert_builds(self.with_make, compiler)


if __name__ == "__main__":
    junit.main()
