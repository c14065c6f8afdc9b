"""Which parts of an MLIR file are compiled, and what a faulty one is told."""

import shutil
from pathlib import Path

from kiln.v1 import compiler_pb2

from tests.e2e.harness import SERVICE_AT_FAULT, KilnTest, request
from tests.support import binaries, junit, process, tools
from tests.support.install import Install
from tests.support.server import Server

BOTH = ["sm_90", "gfx942"]


def module(name: str, kernel: str = "k", value: int = 1, targets: str = "", more: str = "") -> str:
    return f"""gpu.module @{name} {targets} {{
  func.func @value() -> i32 {{ %v = arith.constant {value} : i32  return %v : i32 }}
  gpu.func @{kernel}(%out: memref<i32>) kernel {{
    {more}
    %v = func.call @value() : () -> i32
    memref.store %v, %out[] : memref<i32>
    gpu.return
  }}
}}
"""


def bytecode(text: str) -> bytes:
    command = [tools.llvm("mlir-opt"), "--emit-bytecode", "--allow-unregistered-dialect"]
    return process.run(command, stdin=text.encode()).check().output


class FilesTest(KilnTest):
    def kernels(self, source: str | bytes, arch: str = "gfx942") -> list[str]:
        return binaries.kernel_names(self.compile(source, arch).binary)

    def test_is_told_from_its_content(self) -> None:
        text = module("m")
        function = "llvm.func @k() attributes {rocdl.kernel} { llvm.return }"
        for source in [
            f"module {{ {text} }}",
            f"module @a attributes {{gpu.container_module}} {{ module {{ {text} }} }}",
            f'"builtin.module"() ({{ {text} }}) : () -> ()',
            f"// RUN: it's (so\n\n{text}",
            f"#map = affine_map<(d) -> (d)>\nmodule {{ {text} }}",
            f"!t=i32\n{text}",
            f"{{-# dialect_resources: {{}} #-}}\n{text}",
            "\ufeff" + text.replace("\n", "\r\n"),
            f"// A comment ends with its line.\n{text}".replace("\n", "\r"),
            text.encode("utf-16"),
            function,
            f'module attributes {{"ttg.num-warps" = 4 : i32}} {{ module {{ {function} }} }}',
        ]:
            with self.subTest(source[:30]):
                self.assertEqual(self.kernels(source), ["k"])

    def test_llvm_text_that_starts_alike_is_not_mlir(self) -> None:
        for start in ['module asm ""', "!0 = !{}", "!named = !{}", "!0 = distinct !{}"]:
            self.assertEqual(
                self.kernels(start + "\ndefine amdgpu_kernel void @k() { ret void }"), ["k"]
            )

    def test_host_code_is_ignored(self) -> None:
        host = """func.func @main(%t: tensor<4xf32>, %x: f32) -> i32 {
          %filled = linalg.fill ins(%x : f32) outs(%t : tensor<4xf32>) -> tensor<4xf32>
          %r = "runtime.call"() : () -> !runtime.handle
          %missing = func.call @nowhere() : () -> i32
          return %missing : i32
        }"""
        compiled = self.compile(host + module("a", "one") + module("b", "two"), "sm_90")
        self.assertEqual(binaries.kernel_names(compiled.binary), ["one", "two"])
        self.assertNotIn("main", compiled.ir)

    def test_a_launch_is_outlined_or_reported(self) -> None:
        launch = """func.func @main(%m: memref<?xindex>, %n: index) {
          gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
                     threads(%x, %y, %z) in (%u = %n, %v = %n, %w = %n) {
            memref.store %a, %m[%x] : memref<?xindex>
            gpu.terminator
          }
          return
        }"""
        self.assertEqual(self.kernels(launch), ["main_kernel"])
        compiled = self.compile(launch + module("m"), "gfx942")
        self.assertRegex(compiled.stderr, "k.ll:2:11: warning: this gpu.launch is ignored")

    def test_symbols_of_one_name_are_kept_apart(self) -> None:
        source = module("a", value=11) + module("b", value=22) + module("c", "a_k", value=33)
        for arch in BOTH:
            compiled = self.compile(source, arch)
            self.assertEqual(binaries.kernel_names(compiled.binary), ["a_k", "a_k_1", "b_k"])
            for name, value in [("a_k_1", 11), ("b_k", 22), ("a_k", 33)]:
                self.assertRegex(compiled.ir, rf"@{name}\([^}}]*store i32 {value},")
            self.assertRegex(compiled.stderr, "k.ll:12.* warning: .*@b is named 'b_k'")

    def test_modules_are_chosen_by_vendor(self) -> None:
        by_target = module("n", value=1, targets="[#nvvm.target]") + module(
            "a", value=2, targets="[#rocdl.target]"
        )
        by_content = module("n", value=1, more="nvvm.barrier0") + module(
            "a", value=2, more="rocdl.s.barrier"
        )
        for source in [by_target, by_content]:
            for value, arch in enumerate(BOTH, 1):
                compiled = self.compile(source + module("any", "both", 3), arch)
                self.assertEqual(binaries.kernel_names(compiled.binary), ["both", "k"])
                self.assertRegex(compiled.ir, rf"@k\([^}}]*store i32 {value},")
                self.assertIn("left out", compiled.stderr)
        self.assertEqual(self.kernels(module("n", targets='[#nvvm.target<chip = "sm_60">]')), ["k"])

    def test_the_other_vendors_dialect(self) -> None:
        for arch, operation in [("gfx942", "nvvm.barrier0"), ("sm_90", "rocdl.s.barrier")]:
            source = module("m", more=operation)
            self.assert_refused(source, arch, code="wrong-target", words=["k.ll:4:5", operation])
        source = "llvm.func @k() attributes {nvvm.kernel} { llvm.return }"
        self.assert_refused(source, "gfx942", code="wrong-target", words=["nvvm.kernel"])

    def test_an_unknown_dialect_is_named(self) -> None:
        generic = module("m", more='"tile.load"() : () -> ()')
        for source, name in [
            (module("m", more="tile.load"), "tile"),
            (generic, "tile"),
            (bytecode(generic), "tile"),
            (module("m", more="%t = tensor.empty() : tensor<4xf32>"), "tensor"),
            (module("m", more="%t = ub.poison : !tile.ptr<f32>"), "tile"),
        ]:
            self.assert_refused(source, "sm_90", code="unknown-dialect", words=[":4:", f"'{name}'"])

    def test_errors_carry_locations(self) -> None:
        wrong = '%c = arith.constant 1 : i32  "arith.addi"(%c) : (i32) -> i32'
        for more, arch, code, words in [
            ("%a = arith.addi %b, %b : i32", "sm_90", "invalid-mlir", ["k.ll:4:21", "undeclared"]),
            (wrong, "sm_90", "invalid-mlir", ["k.ll:4:34", "arith.addi"]),
            (wrong + ' loc("f"("a/b.py":7:9))', "sm_90", "invalid-mlir", ["a/b.py:7:9"]),
            (
                "gpu.memcpy %out, %out : memref<i32>, memref<i32>",
                "sm_90",
                "unsupported-operation",
                ["k.ll:4:5", "gpu.memcpy"],
            ),
            ("nvvm.cluster.arrive", "sm_80", "unavailable-intrinsic", ["k.ll:4:5", "sm_90"]),
        ]:
            with self.subTest(more):
                self.assert_refused(module("m", more=more), arch, code=code, words=words)

    def test_files_without_code(self) -> None:
        for source in ["// nothing\n", "module {}", "gpu.module @m {}"]:
            self.assert_refused(source, "sm_90", code="empty-module")
        binary = 'gpu.binary @b [#gpu.object<#nvvm.target, "">]'
        self.assert_refused(binary, "sm_90", code="empty-module", words=["gpu-module-to-binary"])

    def test_cut_files(self) -> None:
        for whole in [module("m").encode(), bytecode(module("m"))]:
            for size in range(12, len(whole) - 2, 37):
                self.assert_refused(whole[:size], "sm_90", code="invalid-mlir")

    def test_nesting(self) -> None:
        def regions(depth: int) -> str:
            return module("m", more="scf.execute_region {" * depth + "scf.yield }" * depth)

        self.assertEqual(self.kernels(regions(990)), ["k"])
        arrows = "!t = " + "() -> (" * 5000 + ")" * 5000
        for source in [regions(1001), arrows, '#s = "\\""  // "\n' + regions(1001)]:
            self.assert_refused(source, "gfx942", code="nesting-limit")
        sets = "".join(f"#s{i} = affine_set<(d) : (d <= {i}, d >= 0)>\n" for i in range(1100))
        self.assertEqual(self.kernels(sets + module("m")), ["k"])

    def test_named_files_are_not_read(self) -> None:
        library = self.write("library.ll", "define void @f() { ret void }")
        source = f"""gpu.module @m [#nvvm.target<link = ["{library}"]>] {{
          llvm.func @f()
          llvm.func @k() attributes {{gpu.kernel}} {{ llvm.call @f() : () -> ()  llvm.return }}
        }}"""
        self.assert_refused(source, "sm_90", code="undefined-symbol", words=["`link` is ignored"])
        self.compile(source, "sm_90", link=[library.read_text()])

    def test_resources(self) -> None:
        source = "llvm.mlir.global @g(dense_resource<r> : tensor<2xi32>) : !llvm.array<2 x i32>\n"
        blob = '{-# dialect_resources: {builtin: {r: "0x400000000700000009000000"}} #-}'
        for each in [source + blob, bytecode(source + blob)]:
            self.assertIn("[i32 7, i32 9]", self.compile(each, "gfx942").ir)
        self.assert_refused(source, "gfx942", code="unsupported-operation", words=["resource"])

    def test_a_worker_loads_mlir_when_needed_and_keeps_no_state(self) -> None:
        with Server() as server:

            def build(source: str, arch: str = "gfx942") -> compiler_pb2.CompileResult:
                return server.stub.Compile(request(source, arch)).results[0]

            def is_loaded() -> bool:
                [worker] = server.workers()
                return "mlir.so" in Path(f"/proc/{worker}/maps").read_text()

            self.binary_of(build("define amdgpu_kernel void @k() { ret void }"))
            self.assertFalse(is_loaded())
            first = self.binary_of(build(module("m")))
            self.assertTrue(is_loaded())
            build(module("m", more='gpu.printf "x"'), "sm_90")
            build(module("m", more="tile.load"))
            self.assertEqual(self.binary_of(build(module("m"))), first)

    def test_an_edit_compiles_one_kernel_again(self) -> None:
        def build(last: int) -> compiler_pb2.CompileResult:
            source = "".join(module(f"m{i}", f"k{i}", i) for i in range(3))
            source = "\n" * last + source + module("z", "last", last)
            options = {"split": "SPLIT_BINARY_PER_KERNEL"}
            return server.stub.Compile(request(source, "gfx942", options=options)).results[0]

        with Server(cache=True) as server:
            self.assertEqual([build(last).compiled_parts for last in [7, 8]], [4, 1])
            self.assertEqual(build(8).cache_outcome, compiler_pb2.CACHE_OUTCOME_HIT)

    def test_a_plugin_that_is_loaded_by_path_brings_its_dialects(self) -> None:
        root, elsewhere = self.folder / "dist", self.folder / "elsewhere"
        shutil.copytree(self.install.root, root)
        elsewhere.mkdir()
        for name in ["amdgpu", "amdgpu.so"]:
            (root / "lib/kiln/plugins" / name).rename(elsewhere / name)
        command = ["compile", self.write("k.mlir", module("m")), "--arch", "gfx942", "-o", "-"]
        command += ["--no-cache"]
        plugin = ["--plugin", elsewhere / "amdgpu.so"]
        moved = Install(root).kiln(*command, *plugin).check().output
        self.assertEqual(moved, self.install.kiln(*command).check().output)
        (elsewhere / "amdgpu/mlir.so").unlink()
        (elsewhere / "amdgpu/mlir.so").touch()
        damaged = Install(root).kiln(*command, *plugin).check(SERVICE_AT_FAULT)
        self.assertIn("amdgpu/mlir.so is missing or damaged", damaged.stderr)
        Install(root).kiln(
            *[each if each != "gfx942" else "sm_90" for each in command], *plugin
        ).check()
        (elsewhere / "amdgpu/mlir.so").unlink()
        self.assertIn("takes no MLIR", Install(root).kiln(*command, *plugin).check(1).stderr)

    def test_an_installation_without_the_library(self) -> None:
        root = self.folder / "dist"
        shutil.copytree(self.install.root, root, ignore=shutil.ignore_patterns("libkiln_mlir.so"))
        bare = Install(root)
        path = self.write("k.mlir", module("m"))
        refused = bare.kiln("compile", path, "--arch", "sm_90", "-o", "-").check(SERVICE_AT_FAULT)
        self.assertIn("inputs/libkiln_mlir.so is missing", refused.stderr)
        listed = [each.kiln("targets", "--json").check().stdout for each in [bare, self.install]]
        self.assertNotEqual(*listed)


if __name__ == "__main__":
    junit.main()
