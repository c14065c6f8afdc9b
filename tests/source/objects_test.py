"""Objects of CUDA and HIP link, and variables keep what the host needs of them."""

import itertools
import re
from pathlib import Path

from tests.e2e.harness import INPUT_AT_FAULT, responses, warm_server
from tests.source.harness import SourceTest
from tests.support import binaries, junit, process, tools

ARCHITECTURES = ["sm_90", "gfx942"]

STATIC = """#include "value.h"
static __global__ void k(int* p) { *p = VALUE; }
static void Launch(int* p) { k<<<1, 1>>>(p); }
auto* NAME = Launch;
"""

CALLER = '__device__ float f(float*);\nextern "C" __global__ void k(float* p) { *p = f(p); }'
GREEDY = """__device__ float f(float* p) {
  volatile float* each = p;
  float kept[250], sum = 0;
  _Pragma("unroll") for (int i = 0; i < 250; ++i) kept[i] = each[i];
  _Pragma("unroll") for (int i = 250; i-- > 0;) sum = sum * each[0] + kept[i];
  return sum;
}"""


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

    def assert_has_its_registers(self, arch: str, *objects: Path) -> None:
        self.link(arch, *objects)
        linked = self.folder / "linked"
        code = process.run([tools.llvm("llvm-objdump"), "-d", linked]).check().stdout
        notes = process.run([tools.llvm("llvm-readelf"), "--notes", linked]).check().stdout
        counts = {name: int(n) for name, n in re.findall(r"\.(\wgpr)_count: +(\d+)", notes)}
        counts["vgpr"] -= counts.get("agpr", 0) * (arch != "gfx908")
        for kind in ["v", "a"]:
            used = map(int, re.findall(rf"\b{kind}(?:\[\d+:)?(\d+)\b", code))
            self.assertLess(max(used, default=-1), counts.get(kind + "gpr", 0), (arch, kind))
        self.assertRegex(code, r"\b[va]63\b")

    def test_a_kernel_has_the_registers_that_another_objects_function_uses(self) -> None:
        user, library = self.write("a/k.cu", CALLER), self.write("b/k.cu", GREEDY)
        for arch in ["gfx900", "gfx942", "gfx1100"]:
            objects = [self.object_in(k.parent, arch) for k in [user, library]]
            self.assert_has_its_registers(arch, *objects)

    def test_also_if_clang_has_compiled_that_function(self) -> None:
        user, library = self.write("a/k.cu", CALLER), self.folder / "clang.o"
        # A function that calls on keeps half of its registers as accumulators.
        calling = "__attribute__((weak)) __device__ void g() {}\n" + GREEDY.replace(
            "0;\n", "0; g();"
        )
        for arch, text in itertools.product(
            ["gfx908", "gfx942", "gfx1030", "gfx1100"],
            [GREEDY, calling],
        ):
            source = self.write("b/k.hip", text)
            flags = ["-O3", "-nogpuinc", "-nogpulib", "--offload-device-only", "-fgpu-rdc"]
            flags += [f"--offload-arch={arch}", "-D__device__=__attribute__((device))"]
            ir = process.run([tools.llvm("clang"), *flags, "-S", source, "-o", "-"]).check().output
            optimized = process.run([tools.llvm("opt"), "-O3"], stdin=ir).check().output
            llc = [tools.llvm("llc"), f"-mcpu={arch}", "-filetype=obj", "-o", library]
            process.run(llc, stdin=optimized).check()
            self.assert_has_its_registers(arch, self.object_in(user.parent, arch), library)

    def test_where_accumulators_share_the_registers_such_a_kernel_has_512_threads(self) -> None:
        def build(arch: str, bound: str) -> process.Finished:
            source = CALLER.replace("void k", f"void {bound} k")
            return self.run_on("k.cu", source, arch, "--emit", "object", "-o", "k.o", "--json")

        for arch, bound, threads, warns in [
            ("gfx942", "", 512, True),
            ("gfx942", "__launch_bounds__(256, 8)", 256, False),
            ("gfx1100", "", 1024, False),
        ]:
            finished = build(arch, bound).check()
            self.assertEqual("room for 512 threads" in finished.stderr, warns)
            self.assertEqual("warning" in finished.stderr, warns, finished.stderr)
            notes = tools.readelf((self.folder / "k.o").read_bytes(), "--notes")
            self.assertRegex(notes, rf"max_flat_workgroup_size: {threads}\n")
        refused = build("gfx942", "__attribute__((amdgpu_flat_work_group_size(1024, 1024)))")
        self.assertRegex(refused.check(INPUT_AT_FAULT).stderr, r"k.cu:2:.*error: .*512 threads")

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
