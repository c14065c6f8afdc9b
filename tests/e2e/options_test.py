"""Each vendor-neutral option has its effect on the artifact."""

import re

from kiln.v1 import diagnostic_pb2

from tests.e2e.harness import KilnTest
from tests.e2e.modules import AMD, NVIDIA, VENDORS, Vendor
from tests.support import binaries, junit, process, tools


def improvable(vendor: Vendor) -> str:
    """A module with one chance for each level: a variable, a dead store, a pointer argument."""
    body = """
  %slot = alloca i32, addrspace(SPACE)
  store i32 5, ptr addrspace(SPACE) %slot
  %five = load i32, ptr addrspace(SPACE) %slot
  %q = load ptr addrspace(1), ptr addrspace(1) %p
  %result = call i32 @twice(ptr addrspace(1) %q)
  store i32 777, ptr addrspace(1) %p
  store i32 %result, ptr addrspace(1) %q
  store i32 %five, ptr addrspace(1) %p"""
    callee = """
define internal i32 @twice(ptr addrspace(1) %from) noinline {
  %x = load i32, ptr addrspace(1) %from
  %y = add i32 %x, %x
  ret i32 %y
}"""
    return vendor.kernel(body.replace("SPACE", "5" if vendor is AMD else "0"), rest=callee)


class OptimizationTest(KilnTest):
    def test_each_level_does_more(self) -> None:
        chances = ["alloca", "store i32 777", "@twice(ptr"]
        for vendor in VENDORS:
            for level in range(4):
                with self.subTest(vendor.arch, level=level):
                    ir = self.compile(improvable(vendor), vendor.arch, f"-O{level}").ir
                    self.assertEqual([each for each in chances if each in ir], chances[level:])

    def test_default_is_o3(self) -> None:
        for vendor in VENDORS:
            default = self.compile(improvable(vendor), vendor.arch)
            self.assertEqual(
                default.files, self.compile(improvable(vendor), vendor.arch, "-O3").files
            )

    def test_level_reaches_the_code_generator_and_the_assembler(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                module = vendor.arithmetic("%r = fadd float %x, %y")
                slow, fast = (
                    binaries.instructions(
                        self.compile(module, vendor.arch, "--codegen-only", level).binary
                    )
                    for level in ["-O0", "-O3"]
                )
                padding = re.compile(r"^(NOP|s_nop 0)$\n?", re.MULTILINE)
                self.assertGreater(
                    padding.sub("", slow).count("\n"), padding.sub("", fast).count("\n")
                )
        cubin = self.compile(NVIDIA.simple(), "sm_90", "-O1").binary
        self.assertRegex(tools.cuobjdump(cubin, "-elf"), r"Arguments:.*-O ?1")

    def test_codegen_only_skips_the_optimizer(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                compiled = self.compile(improvable(vendor), vendor.arch, "--codegen-only")
                self.assertIn("alloca", compiled.ir)
                self.assertIn("store i32 777", compiled.ir)
                self.assertEqual(binaries.kernel_names(compiled.binary), ["probe"])
                self.assertFalse(compiled.result.diagnostics)

    def test_codegen_only_optimizes_a_device_library_call_and_says_so(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                compiled = self.compile(vendor.library_call(), vendor.arch, "--codegen-only")
                [note] = compiled.result.diagnostics
                self.assertEqual(note.severity, diagnostic_pb2.SEVERITY_NOTE)
                self.assertEqual(
                    compiled.binary, self.compile(vendor.library_call(), vendor.arch).binary
                )


class RegisterLimitTest(KilnTest):
    def registers(self, module: str, arch: str, *flags: process.Argument) -> int:
        return binaries.registers(self.compile(module, arch, *flags, emit="binary").binary, "probe")

    def test_limit_holds_and_is_not_halved(self) -> None:
        for vendor, arch in [
            (NVIDIA, "sm_90"),
            (AMD, "gfx942"),
            (AMD, "gfx1030"),
            (AMD, "gfx1100"),
        ]:
            with self.subTest(arch):
                module = vendor.register_hungry()
                self.assertGreaterEqual(self.registers(module, arch), 96)
                self.assertIn(self.registers(module, arch, "--max-registers", 64), range(33, 65))

    def test_limit_holds_beside_launch_bounds(self) -> None:
        # There, ptxas ignores its -maxrregcount.
        for vendor, bounds in [
            (NVIDIA, '"nvvm.maxntid"="128"'),
            (AMD, '"amdgpu-flat-work-group-size"="1,128"'),
        ]:
            with self.subTest(vendor.arch):
                module = vendor.register_hungry(bounds)
                self.assertLessEqual(self.registers(module, vendor.arch, "--max-registers", 64), 64)

    def test_lower_of_the_kernels_and_the_requests_limit_wins(self) -> None:
        for vendor, arch, attribute in [
            (NVIDIA, "sm_90", '"nvvm.maxnreg"="64"'),
            (AMD, "gfx1100", '"amdgpu-num-vgpr"="64"'),
        ]:
            with self.subTest(arch):
                module = vendor.register_hungry(attribute)
                self.assertLessEqual(self.registers(module, arch, "--max-registers", 128), 64)
                self.assertLessEqual(self.registers(module, arch, "--max-registers", 40), 40)


class DebugInfoTest(KilnTest):
    def debug_strings(self, binary: bytes) -> str:
        return tools.readelf(binary, "-p", ".debug_info", "-p", ".debug_str")

    def test_dropped_by_default(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                binary = self.compile(vendor.with_debug_info(), vendor.arch).binary
                self.assertNotIn(".debug_line", binaries.sections(binary))
                self.assertNotIn(b"scale.cu", binary)

    def test_line_info_has_lines_and_no_variables(self) -> None:
        cubin = self.compile(NVIDIA.with_debug_info(), "sm_90", "--line-info").binary
        listing = tools.nvdisasm(cubin, "--print-code", "--print-line-info")
        self.assertRegex(listing, r'scale\.cu", line 42\n.*FMUL')
        hsaco = self.compile(AMD.with_debug_info(), "gfx942", "--line-info").binary
        self.assertRegex(
            tools.objdump(hsaco, "-dl"), r"scale\.cu:42\n(.*s_waitcnt.*\n)?.*v_mul_f32"
        )
        for binary in [cubin, hsaco]:
            self.assertNotIn("scaled_value", self.debug_strings(binary))

    def test_line_info_leaves_the_instructions_as_they_are(self) -> None:
        for vendor, arch in [
            (NVIDIA, "sm_80"),
            (NVIDIA, "sm_90a"),
            (AMD, "gfx942"),
            (AMD, "gfx1100"),
        ]:
            sine = vendor.library_format.format("sin")
            module = vendor.with_debug_info().replace(
                "fmul float %x, 3.0", f"call float @{sine}(float %x)"
            )
            module += f"declare float @{sine}(float)"
            with self.subTest(arch):
                plain = self.compile(module, arch).binary
                with_lines = self.compile(module, arch, "--line-info").binary
                self.assertIn(".debug_line", binaries.sections(with_lines))
                self.assertEqual(binaries.instructions(with_lines), binaries.instructions(plain))

    def test_full_debug_info_has_variables(self) -> None:
        for vendor in VENDORS:
            for level in ["-O0", "-O3"]:
                with self.subTest(vendor.arch, level=level):
                    binary = self.compile(vendor.with_debug_info(), vendor.arch, "-g", level).binary
                    self.assertIn(".debug_line", binaries.sections(binary))
                    self.assertIn("scaled_value", self.debug_strings(binary))

    def test_module_without_any_gets_a_warning(self) -> None:
        for vendor in VENDORS:
            for flag in ["--line-info", "-g"]:
                with self.subTest(vendor.arch, flag=flag):
                    compiled = self.compile(vendor.simple(), vendor.arch, flag)
                    self.assertEqual(
                        [d.code for d in compiled.result.diagnostics], ["no-debug-info"]
                    )
                    self.assertIn("warning: ", compiled.stderr)
                    twin = self.compile(vendor.with_debug_info(), vendor.arch, flag)
                    self.assertFalse(twin.result.diagnostics)


class RelocatableTest(KilnTest):
    def test_vendors_linker_joins_two_objects(self) -> None:
        callee = "define float @helper(float %x) {\n  %y = fmul float %x, 123.0\n  ret float %y\n}"
        for vendor, linker in [
            (NVIDIA, [tools.cuda("nvlink"), "-arch", "sm_90"]),
            (AMD, [tools.llvm("ld.lld"), "-shared", "--no-undefined"]),
        ]:
            with self.subTest(vendor.arch):
                first, second = (
                    self.compile(module, vendor.arch, "--relocatable", emit=None).relocatable
                    for module in [vendor.calling("helper"), vendor.module(callee)]
                )
                self.assertRegex(binaries.header(first)["Type"], "^REL")
                self.assertFalse(binaries.symbols(first)["helper"])
                self.assertTrue(binaries.symbols(second)["helper"])

                objects = [self.write("first.cubin", first), self.write("second.cubin", second)]
                process.run([*linker, *objects, "-o", self.folder / "linked"]).check()
                linked = (self.folder / "linked").read_bytes()
                self.assertEqual(binaries.kernel_names(linked), ["probe"])
                self.assertRegex(binaries.instructions(linked), "FMUL .*, 123|0x42f60000")

    def test_asking_for_an_object_implies_it(self) -> None:
        for vendor in VENDORS:
            module = vendor.calling("helper")
            self.assertEqual(
                self.compile(module, vendor.arch, emit="object").files,
                self.compile(module, vendor.arch, "--relocatable", emit=None).files,
            )

    def test_device_library_is_still_linked(self) -> None:
        for vendor in VENDORS:
            compiled = self.compile(vendor.library_call(), vendor.arch, emit="object")
            name = vendor.library_format.format("sin")
            self.assertTrue(binaries.symbols(compiled.relocatable).get(name, True))


class OtherVendorsOptionTest(KilnTest):
    def test_is_ignored(self) -> None:
        for vendor, flags in [
            (NVIDIA, ["--wave-size", "64", "--code-object-version", "5"]),
            (AMD, ["--ptx-version", "8.4", "--assembler", "old"]),
        ]:
            plain = self.compile(vendor.simple(), vendor.arch)
            self.assertEqual(self.compile(vendor.simple(), vendor.arch, *flags).files, plain.files)


if __name__ == "__main__":
    junit.main()
