"""What MLIR's dialects become."""

import re

from tests.bench import machine_code, mlir
from tests.e2e.harness import KilnTest
from tests.support import binaries, junit, process, tools

BOTH = ["sm_90", "gfx942"]


def kernel(body: str, around: str = "") -> str:
    return f"""gpu.module @m {{
      {around}
      gpu.func @k(%f: memref<?xf32>, %t: memref<8x8xf32>, %n: memref<?xi32>) kernel {{
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %i = gpu.thread_id x
        %x = memref.load %f[%i] : memref<?xf32>
        %j = memref.load %n[%i] : memref<?xi32>
        {body}
        memref.store %y, %f[%i] : memref<?xf32>
        gpu.return
      }}
    }}"""


MATRIX = "%m = vector.transfer_read %t[%i, %c0], %x : memref<8x8xf32>, vector<2x4xf32>\n"
CORNER = "\n%y = vector.extract %r[1, 1] : f32 from "

# A body, and what it leaves in the LLVM IR for NVIDIA and for AMD.
CASES = {
    "exp": ("%y = math.exp %x : f32", "ex2", "llvm.exp"),
    "erf": ("%y = math.erf %x : f32", "fma", "llvm.(fma|exp)"),
    "trunc": ("%y = math.trunc %x : f32", "trunc", "trunc"),
    "ctlz": ("%k = math.ctlz %j : i32\n%y = arith.sitofp %k : i32 to f32", "ctlz", "ctlz"),
    "exp of bf16": (
        "%h = arith.truncf %x : f32 to bf16\n%e = math.exp %h : bf16\n"
        "%y = arith.extf %e : bf16 to f32",
        "ex2",
        "llvm.exp",
    ),
    "subgroup_reduce of f64": (
        "%d = arith.extf %x : f32 to f64\n%s = gpu.subgroup_reduce add %d : (f64) -> f64\n"
        "%y = arith.truncf %s : f64 to f32",
        "fadd double",
        "fadd double",
    ),
    "floordiv": (
        "%k = arith.index_cast %i : index to i32\n%q = arith.floordivsi %j, %k : i32\n"
        "%y = arith.sitofp %q : i32 to f32",
        "sdiv",
        "sdiv",
    ),
    "while": (
        """%y = scf.while (%a = %x) : (f32) -> f32 {
             %more = arith.cmpf ogt, %a, %x : f32
             %on = arith.cmpf une, %a, %a : f32
             %go = arith.ori %more, %on : i1
             scf.condition(%go) %a : f32
           } do {
           ^bb0(%b: f32):
             %c = arith.mulf %b, %b : f32
             scf.yield %c : f32
           }""",
        "fmul",
        "fmul",
    ),
    "affine": (
        "%k = affine.apply affine_map<(d) -> (d * 7)>(%i)\n%y = affine.load %f[0] : memref<?xf32>\n"
        "memref.store %j, %n[%k] : memref<?xi32>",
        "mul .*, (7|28)",
        "mul .*, (7|28)",
    ),
    "subview": (
        "%s = memref.subview %t[%i, 2] [1, 4] [1, 1] : memref<8x8xf32> to "
        "memref<4xf32, strided<[1], offset: ?>>\n"
        "%y = memref.load %s[%c1] : memref<4xf32, strided<[1], offset: ?>>",
        "i64 12",
        "i64 12",
    ),
    "atomic": (
        "%y = memref.atomic_rmw addf %x, %f[%c0] : (f32, memref<?xf32>) -> f32",
        "atomicrmw fadd",
        "atomicrmw fadd",
    ),
    "alloca": (
        "%a = memref.alloca() : memref<64xf32>\nmemref.store %x, %a[%i] : memref<64xf32>\n"
        "%k = arith.index_cast %j : i32 to index\n%y = memref.load %a[%k] : memref<64xf32>",
        "alloca|<64 x float>",
        "alloca|<64 x float>",
    ),
    "dynamic shared": (
        "%s = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>\n"
        "%v = memref.view %s[%c0][] : memref<?xi8, #gpu.address_space<workgroup>> to "
        "memref<64xf32, #gpu.address_space<workgroup>>\n"
        "memref.store %x, %v[%i] : memref<64xf32, #gpu.address_space<workgroup>>\ngpu.barrier\n"
        "%y = memref.load %v[%c1] : memref<64xf32, #gpu.address_space<workgroup>>",
        r"= external .*addrspace\(3\)",
        r"= external .*addrspace\(3\)",
    ),
    "shuffle": (
        "%w = arith.constant 32 : i32\n%y, %ok = gpu.shuffle xor %x, %j, %w : f32",
        "shfl.sync.bfly",
        "ds.bpermute",
    ),
    "subgroup_reduce": ("%y = gpu.subgroup_reduce add %x : (f32) -> f32", "shfl", "amdgcn.ds"),
    "subgroup_id": (
        "%s = gpu.subgroup_id : index\n%y = memref.load %f[%s] : memref<?xf32>",
        "tid.z",
        "workitem.id.z",
    ),
    "printf": ('gpu.printf "%f", %x : f32\n%y = arith.negf %x : f32', "vprintf", "s.sendmsg"),
    "assert": (
        '%ok = arith.cmpf ord, %x, %x : f32\ncf.assert %ok, "NaN"\n%y = arith.negf %x : f32',
        "__assertfail",
        "llvm.trap",
    ),
    "contract": (
        MATRIX + "%z = arith.constant dense<0.0> : vector<2x2xf32>\n"
        "%r = vector.contract {indexing_maps = [affine_map<(a, b, c) -> (a, c)>, "
        "affine_map<(a, b, c) -> (b, c)>, affine_map<(a, b, c) -> (a, b)>], "
        'iterator_types = ["parallel", "parallel", "reduction"]} %m, %m, %z '
        ": vector<2x4xf32>, vector<2x4xf32> into vector<2x2xf32>" + CORNER + "vector<2x2xf32>",
        "fmul",
        "fmul",
    ),
    "transpose": (
        MATRIX + "%r = vector.transpose %m, [1, 0] : vector<2x4xf32> to vector<4x2xf32>\n"
        "vector.transfer_write %r, %t[%c0, %i] : vector<4x2xf32>, memref<8x8xf32>"
        + CORNER
        + "vector<4x2xf32>",
        "store",
        "store",
    ),
    "multi_reduction": (
        MATRIX + "%y = vector.multi_reduction <mul>, %m, %x [0, 1] : vector<2x4xf32> to f32",
        "fmul",
        "fmul",
    ),
    "mask": (
        "%k = vector.create_mask %i : vector<4xi1>\n"
        "%r = vector.mask %k { vector.transfer_read %f[%i], %x : memref<?xf32>, vector<4xf32> } "
        ": vector<4xi1> -> vector<4xf32>\n%y = vector.reduction <add>, %r : vector<4xf32> into f32",
        "masked.load",
        "masked.load",
    ),
    "complex": (
        "%c = complex.create %x, %x : complex<f32>\n%y = complex.abs %c : complex<f32>",
        "sqrt",
        "sqrt",
    ),
}


class LoweringTest(KilnTest):
    def test_examples_are_no_worse_than_from_mlir_opt(self) -> None:
        self.assertTrue(mlir.examples())
        for module in mlir.examples():
            with self.subTest(module.name):
                read = machine_code.read_cubin if module.is_nvidia else machine_code.read_hsaco
                compiled = self.compile(module.path.read_bytes(), module.architecture)
                self.assertEqual(compiled.stderr, "")
                ours = read(compiled.binary)
                theirs = read(mlir.binary_in(mlir.peer(module, self.folder).build()))
                name = module.path.stem
                self.assertEqual(machine_code.growth(ours, {name: theirs[name]}), [])
                self.assertLessEqual(len(ours[name].instructions), len(theirs[name].instructions))

    def test_each_form_of_an_example_gives_the_same_binary(self) -> None:
        for module in mlir.examples():
            if module.path.stem != "matmul":
                continue
            expected = self.compile(module.path.read_bytes(), module.architecture).binary
            lowered = f"--pass-pipeline=builtin.module({mlir.conversion(module)})"
            for flags in [
                ["--emit-bytecode"],
                ["--emit-bytecode", "--emit-bytecode-version=1"],
                ["--mlir-print-op-generic"],
                ["--mlir-print-debuginfo"],
                [lowered, "--verify-each=0"],
            ]:
                with self.subTest(module.name, flags=flags):
                    source = process.run([tools.llvm("mlir-opt"), module.path, *flags]).check()
                    found = self.compile(source.output, module.architecture).binary
                    self.assertEqual(binaries.instructions(found), binaries.instructions(expected))

    def test_operations(self) -> None:
        for name, (body, *patterns) in CASES.items():
            for arch, pattern in zip(BOTH, patterns, strict=True):
                with self.subTest(name, arch=arch):
                    compiled = self.compile(kernel(body), arch)
                    self.assertRegex(compiled.ir, pattern)
                    self.assertEqual(binaries.kernel_names(compiled.binary), ["k"])

    def test_math_calls_the_device_library(self) -> None:
        # Neither chip has an accurate instruction for it, and both libraries use an exponential.
        for arch, instruction in zip(BOTH, ["ex2.approx", "v_exp_f32"], strict=True):
            compiled = self.compile(kernel("%y = math.tanh %x : f32"), arch)
            self.assertIn(instruction, compiled.assembly)
            self.assertNotIn("tanh.approx", compiled.assembly)

    def test_dynamic_shared_memory_is_not_static(self) -> None:
        compiled = self.compile(kernel(CASES["dynamic shared"][0]), "sm_90")
        self.assertIn(".extern .shared", compiled.assembly)
        self.assertEqual(compiled.result.kernels[0].shared_bytes, 0)

    def test_a_memref_becomes_its_descriptor(self) -> None:
        source = """gpu.module @m { gpu.func @k(%a: i32, %m: memref<4x?xf32>, %i: index) kernel {
                      gpu.return } }"""
        expected = [(0, 4), *((8 * i, 8) for i in range(1, 9))]
        self.assertEqual(binaries.cubin_parameters(self.compile(source, "sm_90").binary), expected)
        self.assertEqual(binaries.hsaco_parameters(self.compile(source, "gfx942").binary), expected)

    def test_other_architectures(self) -> None:
        source = kernel("gpu.barrier\n" + CASES["subgroup_reduce"][0])
        for arch in ["sm_75", "sm_120", "gfx90a:xnack+", "gfx950", "gfx11-generic", "gfx1201"]:
            with self.subTest(arch):
                self.assertEqual(binaries.kernel_names(self.compile(source, arch).binary), ["k"])

    def test_wave_size(self) -> None:
        reduction = kernel(CASES["subgroup_reduce"][0])
        # One more is in the loop for a wave that is not whole.
        for arch, steps in [("gfx1100", 5), ("gfx942", 6), ("sm_90", 5)]:
            self.assertEqual(len(re.findall("= fadd", self.compile(reduction, arch).ir)), steps + 1)
        wide = self.compile(reduction, "gfx1100", "--wave-size", "64")
        self.assertEqual(wide.ir.count("= fadd"), 6 + 1)

        source = kernel(
            "%s = gpu.subgroup_size : index\n%k = arith.index_cast %s : index to i32\n"
            "%y = arith.sitofp %k : i32 to f32"
        )
        stated = source.replace(
            "@m", '@m [#rocdl.target<chip = "gfx1100", features = "+wavefrontsize64">]'
        )
        for text, flags, size in [
            (source, [], 32),
            (source, ["--wave-size", 64], 64),
            (stated, [], 64),
        ]:
            compiled = self.compile(text, "gfx1100", *flags)
            self.assertEqual(
                binaries.hsaco_kernels(compiled.binary)["k"]["wavefront_size"], str(size)
            )
            self.assertIn(f"store float {size / 10}00000e+01", compiled.ir)
        self.assert_invalid_option(stated, "gfx1100", "--wave-size", "32", words=["waves of 64"])

    def test_nvvm_operations_without_an_intrinsic(self) -> None:
        source = """llvm.func @k(%p: !llvm.ptr, %x: f32) attributes {nvvm.kernel} {
          %y = nvvm.inline_ptx "ex2.approx.ftz.f32 $0, $1;" ro(%x : f32) -> f32
          llvm.store %y, %p : f32, !llvm.ptr
          llvm.return
        }"""
        self.assertIn("MUFU.EX2", binaries.instructions(self.compile(source, "sm_90").binary))

    def test_links_in_both_directions(self) -> None:
        caller = kernel("%y = func.call @f(%x) : (f32) -> f32", "func.func private @f(f32) -> f32")
        callee = "func.func @f(%x: f32) -> f32 { %y = math.absf %x : f32\nreturn %y : f32 }"
        llvm_callee = (
            "define float @f(float %x) { %y = call float @llvm.fabs(float %x) ret float %y }"
        )
        for arch, convention in zip(BOTH, ["ptx_kernel", "amdgpu_kernel"], strict=True):
            llvm_caller = f"""declare float @f(float)
                define {convention} void @k(ptr %p, float %x) {{
                  %y = call float @f(float %x)  store float %y, ptr %p  ret void }}"""
            for first, second in [(caller, callee), (caller, llvm_callee), (llvm_caller, callee)]:
                ir = self.compile(first, arch, link=[second]).ir
                self.assertRegex(ir.partition("@k(")[2].partition("\n}")[0], "fabs")
                self.assertNotIn("_mlir_ciface", ir)
            self.assert_refused(caller, arch, code="undefined-symbol", words=["k.ll:9:", "'f'"])

    def test_line_info(self) -> None:
        source = kernel('%y = arith.mulf %x, %x : f32 loc("src/model.py":77:3)')
        for arch in BOTH:
            assembly = self.compile(source, arch, "--line-info").assembly
            [number] = re.findall(r'\.file\s+(\d+) .*"(?:src/|src" ")model.py"', assembly)
            self.assertRegex(assembly, rf"\.loc\s+{number} 77 3")
            self.assertNotRegex(self.compile(source, arch).assembly, r"\.loc\s")


if __name__ == "__main__":
    junit.main()
