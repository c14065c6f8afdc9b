"""Objects of CUDA and HIP link, and variables keep what the host needs of them."""

import re
from pathlib import Path

from tests.e2e.harness import responses, warm_server
from tests.source.harness import SourceTest
from tests.support import binaries, junit, process, tools

ARCHITECTURES = ["sm_90", "gfx942"]

STATIC = """#include "value.h"
static __global__ void k(int* p) { *p = VALUE; }
static void Launch(int* p) { k<<<1, 1>>>(p); }
auto* NAME = Launch;
"""


class ObjectTest(SourceTest):
    def object_in(self, folder: Path, arch: str) -> Path:
        command = ["compile", "k.cu", "--arch", arch, "--emit", "object", "-o", f"{arch}.o"]
        command += ["--no-sdk"]
        self.install.kiln(*command, "--server", warm_server().address, cwd=folder).check()
        return folder / f"{arch}.o"

    def link(self, arch: str, *objects: Path) -> bytes:
        linked = self.folder / "linked"
        if arch.startswith("sm_"):
            # nvlink takes a file that ends in .o for the host's.
            cubins = [each.rename(each.with_suffix(".cubin")) for each in objects]
            process.run([tools.cuda("nvlink"), "-arch", arch, *cubins, "-o", linked]).check()
        else:
            command = [tools.llvm("ld.lld"), "-shared", "--no-undefined"]
            process.run([*command, *objects, "-o", linked]).check()
        return linked.read_bytes()

    def static_kernel(self, folder: str, value: int) -> Path:
        self.write(f"{folder}/value.h", f"#define VALUE {value}\n#define NAME launch{value}")
        return self.write(f"{folder}/k.cu", STATIC).parent

    def test_a_kernel_has_the_registers_that_another_objects_function_uses(self) -> None:
        user = self.write(
            "a/k.cu",
            '__device__ float f(float*);\nextern "C" __global__ void k(float* p) { *p = f(p); }',
        )
        library = self.write(
            "b/k.cu",
            """__device__ float f(float* p) {
              volatile float* each = p;
              float kept[150], sum = 0;
              _Pragma("unroll") for (int i = 0; i < 150; ++i) kept[i] = each[i];
              _Pragma("unroll") for (int i = 150; i-- > 0;) sum = sum * each[0] + kept[i];
              return sum;
            }""",
        )
        for arch in ["gfx900", "gfx942", "gfx1100"]:
            self.link(arch, *(self.object_in(k.parent, arch) for k in [user, library]))
            linked = self.folder / "linked"
            code = process.run([tools.llvm("llvm-objdump"), "-d", linked]).check().stdout
            notes = process.run([tools.llvm("llvm-readelf"), "--notes", linked]).check().stdout
            counts = {name: int(n) for name, n in re.findall(r"\.(\wgpr)_count: +(\d+)", notes)}
            counts["vgpr"] -= counts.get("agpr", 0)
            for kind in ["v", "a"]:
                used = map(int, re.findall(rf"\b{kind}(?:\[\d+:)?(\d+)\b", code))
                self.assertLess(max(used, default=-1), counts.get(kind + "gpr", 0), (arch, kind))
            self.assertIn("v63", code)

    def test_a_function_and_variables_of_one_object_serve_another(self) -> None:
        user = self.write(
            "a/k.cu",
            """__device__ int f(int);
            extern __device__ int step;
            extern __managed__ int total;
            extern "C" __global__ void k(int* p) { *p = f(*p) + step + total; }""",
        )
        library = self.write(
            "b/k.cu",
            """__device__ int step = 2;
            __managed__ int total;
            __device__ int f(int x) { return -x; }""",
        )
        for arch in ARCHITECTURES:
            linked = self.link(arch, *(self.object_in(k.parent, arch) for k in [user, library]))
            self.assertEqual(binaries.kernel_names(linked), ["k"])
            symbols = binaries.symbols(linked)
            self.assertTrue(all(symbols[name] for name in ["_Z1fi", "step", "total"]), symbols)

    def test_static_kernels_in_two_files_of_one_name_stay_two(self) -> None:
        folders = [self.static_kernel("a", 1), self.static_kernel("b", 2)]
        for arch in ARCHITECTURES:
            linked = self.link(arch, *(self.object_in(folder, arch) for folder in folders))
            kernels = set(re.findall(r"_ZL1kPi\W*_*intern\W*_*(\w+)", tools.readelf(linked, "-sW")))
            self.assertEqual(len(kernels), 2, kernels)

    def test_an_object_and_its_names_depend_on_no_place_and_no_chip(self) -> None:
        folders = [self.static_kernel("a", 1), self.static_kernel("deeper/b", 1)]
        names = {}
        for arch in ["sm_80", "sm_90", "gfx942", "gfx1100"]:
            one, two = (self.object_in(folder, arch).read_bytes() for folder in folders)
            self.assertEqual(one, two)
            names[arch] = binaries.kernel_names(one)
        self.assertEqual(names["sm_80"], names["sm_90"])
        self.assertEqual(names["gfx942"], names["gfx1100"])


MANAGED = "__managed__ int total = 5;\n__device__ __managed__ int zero[4];\n__device__ int plain;\n"
MANAGED += "".join(
    f"__global__ void k{i}(int* p) {{ *p = {value}; }}\n"
    for i, value in enumerate(["total", "zero[*p]", "plain", *map(str, range(21))])
)


class ManagedTest(SourceTest):
    def binary(self, name: str, arch: str, *flags: process.Argument) -> tuple[bytes, int]:
        finished = self.run_on(name, MANAGED, arch, "-o", "code", "--json", *flags).check()
        self.assertEqual(finished.stderr, "")
        return (self.folder / "code").read_bytes(), responses(finished)[0].results[0].parts

    def test_on_nvidia_the_symbol_is_marked(self) -> None:
        toolkit = ["--cuda-path", str(tools.cuda_headers())]
        for name, flags in [("k.cu", []), ("k.cu", toolkit), ("k.hip", ["--no-split"])]:
            cubin, parts = self.binary(name, "sm_90", *flags)
            self.assertEqual(parts > 1, "--no-split" not in flags)
            table = tools.cuobjdump(cubin, "-symbols")
            self.assertCountEqual(re.findall(r"MANAGED\s+(\w+)", table), ["total", "zero"], table)

    def test_on_amd_the_runtime_gets_a_pointer_to_set_and_the_first_value(self) -> None:
        rocm = ["--rocm-path", str(tools.hip_headers())]
        for name, flags in [("k.cu", []), ("k.hip", rocm), ("k.hip", ["--no-split"])]:
            hsaco, parts = self.binary(name, "gfx942", *flags)
            self.assertEqual(parts > 1, "--no-split" not in flags)
            rows = re.findall(r"(\d+) OBJECT +GLOBAL .* (\S+)", tools.readelf(hsaco, "--dyn-syms"))
            self.assertEqual(
                {symbol: int(size) for size, symbol in rows if not re.search(r"^__|\.kd$", symbol)},
                {"total": 8, "total.managed": 4, "zero": 8, "zero.managed": 16, "plain": 4},
            )


if __name__ == "__main__":
    junit.main()
