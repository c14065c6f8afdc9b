"""Code that only __CUDA_ARCH__ guards does not vanish on AMD."""

import re

from tests.e2e.harness import INPUT_AT_FAULT
from tests.gpu.case import Buffer
from tests.source.harness import SourceTest
from tests.support import junit, tools


def kernel(condition: str) -> str:
    return f'extern "C" __global__ void k(int* p) {{\n{condition}\n*p = 1;\n#endif\n}}\n'


class CudaArchTest(SourceTest):
    def places(self, name: str, source: str, *flags: str) -> list[str]:
        refused = self.run_on(name, source, "gfx942", *flags).check(INPUT_AT_FAULT)
        self.assertNotIn("k.gfx942.hsaco", self.listing())
        return re.findall(r"^(.*:\d+):\d+: error: __CUDA_ARCH__ ", refused.stderr, re.MULTILINE)

    def assert_stores(self, value: int, source: str, *flags: str) -> None:
        program = self.program("k.cu", source, "gfx942", *flags)
        self.assertEqual(program.run("k", [1], Buffer("i", [0])), [[value]])

    def test_each_way_to_test_it_is_an_error(self) -> None:
        for condition, line in [
            ("#if __CUDA_ARCH__ >= 700", 2),
            ("#ifdef __CUDA_ARCH__ // not __HIP_DEVICE_COMPILE__", 2),
            ("#ifndef __CUDA_ARCH__\n#else", 2),
            ("#if 0\n#elif 1 && \\\n defined(__CUDA_ARCH__)", 4),
            ("#define VOLTA (__CUDA_ARCH__ >= 700)\n#if VOLTA", 2),
            ("#ifdef EDITOR\n#define __CUDA_ARCH__ 800\n#endif\n#if __CUDA_ARCH__", 5),
            ('#line 90 "generated.cu"\n#if __CUDA_ARCH__', 3),
            # A .cu file does not define it.
            ("#if defined(__CUDA_ARCH__) || defined(__HIP_PLATFORM_AMD__)", 2),
        ]:
            with self.subTest(condition):
                self.assertEqual(self.places("k.cu", kernel(condition)), [f"k.cu:{line}"])
        self.assembly("k.cu", kernel("#if __CUDA_ARCH__ >= 700"), "sm_90")

    def test_a_value_that_is_given_for_amd_leaves_nvidia_its_own(self) -> None:
        source = 'extern "C" __global__ void k(int* p) { *p = __CUDA_ARCH__; }'
        for arch, value in [("gfx942", 800), ("sm_90", 900)]:
            program = self.program("k.cu", source, arch, "-D__CUDA_ARCH__=800")
            self.assertEqual(program.run("k", [1], Buffer("i", [0])), [[value]])

    def test_each_of_the_users_files_answers_for_itself(self) -> None:
        guard = "#if __CUDA_ARCH__\n#endif\n"
        self.write("near.h", guard + guard)
        self.write("my $headers/far.h", "\n" + guard)
        source = '#include "near.h"\n#include <far.h>\n#include <complex>\n'
        source += kernel("#if __CUDA_ARCH__ || __HIP_DEVICE_COMPILE__")
        for name, sdk in [("k.cu", []), ("k.hip", ["--rocm-path", str(tools.hip_headers())])]:
            self.assertEqual(
                self.places(name, source, "-I", "my $headers", *sdk),
                ["near.h:1", "my $headers/far.h:2"],
            )

    def test_a_file_that_knows_amd_is_taken_at_its_word(self) -> None:
        self.assert_stores(1, kernel("#if __CUDA_ARCH__ >= 700 || __HIP_DEVICE_COMPILE__"))
        self.assert_stores(0, kernel("#if __CUDA_ARCH__ >= 700") + "#ifdef __AMDGCN__\n#endif")

    def test_the_user_may_define_it(self) -> None:
        source = "#include <cmath>\n#include <new>\n" + kernel("#if __CUDA_ARCH__ >= 700")
        self.assert_stores(1, source, "-D__CUDA_ARCH__=800")
        self.assert_stores(0, source, "-D__CUDA_ARCH__=600")
        self.write("arch.h", "#ifndef __CUDA_ARCH__\n#define __CUDA_ARCH__ 800\n#endif")
        self.assert_stores(1, '#include "arch.h"\n' + source)

    def test_a_use_that_is_never_read_is_no_error(self) -> None:
        unread = "#ifdef TENSOR_CORES\n#if __CUDA_ARCH__ >= 800\n#endif\n#endif\n"
        self.assert_stores(1, unread + kernel("#if 1 // __CUDA_ARCH__"))


if __name__ == "__main__":
    junit.main()
