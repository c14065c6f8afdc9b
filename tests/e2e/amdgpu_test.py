"""AMD: architectures, target ids, wave sizes, code object versions and device libraries."""

import re

from kiln.v1 import compiler_pb2, toolchain_pb2

from tests.e2e.harness import COMMAND_LINE_AT_FAULT, KilnTest, request, warm_server
from tests.e2e.modules import AMD
from tests.support import binaries, junit, process, tools


def gfx9_to_gfx12() -> list[str]:
    help_text = process.run([tools.llvm("llc"), "-mtriple=amdgcn", "-mcpu=help"]).stderr
    return sorted(set(re.findall(r"^ +(gfx(?:9|1[012])\S+) .*processor", help_text, re.MULTILINE)))


def has_device_libraries(arch: str) -> bool:
    return (tools.rocm_bitcode() / f"oclc_isa_version_{arch.removeprefix('gfx')}.bc").exists()


def listed() -> dict[str, toolchain_pb2.Architecture]:
    targets = warm_server().stub.ListTargets(compiler_pb2.ListTargetsRequest()).targets
    [target] = [target for target in targets if target.name == "amdgpu"]
    return {each.name: each for each in target.architectures}


def flags_of(hsaco: bytes) -> list[str]:
    return binaries.header(hsaco)["Flags"].split(", ")


def wave_size(hsaco: bytes) -> int:
    return int(binaries.hsaco_kernels(hsaco)["probe"]["wavefront_size"])


def code_object_version(hsaco: bytes) -> int:
    return int(binaries.header(hsaco)["ABI Version"]) + 2


class ArchitectureTest(KilnTest):
    def test_each_from_gfx9_to_gfx12_gives_a_code_object(self) -> None:
        names = gfx9_to_gfx12()
        self.assertLessEqual({"gfx900", "gfx9-4-generic", "gfx1201", "gfx1250"}, set(names))
        architectures = listed()
        self.assertCountEqual(architectures, names)
        results = warm_server().stub.Compile(request(AMD.shared_memory(), *names)).results
        for arch, result in zip(names, results, strict=True):
            with self.subTest(arch):
                hsaco = self.binary_of(result)
                header = binaries.header(hsaco)
                self.assertIn(arch, header["Flags"].split(", "))
                self.assertRegex(header["Type"], "^DYN")
                self.assertEqual(wave_size(hsaco), 64 if arch.startswith("gfx9") else 32)
                self.assertEqual(architectures[arch].wave_sizes[0], wave_size(hsaco))

    def test_kernel_and_descriptor_are_exported_with_one_note(self) -> None:
        hsaco = self.compile(AMD.library_call(), "gfx942").binary
        exported = tools.readelf(hsaco, "--dyn-syms")
        self.assertRegex(exported, r"FUNC +GLOBAL +\w+ +\d+ probe\n")
        self.assertRegex(exported, r"OBJECT +GLOBAL +\w+ +\d+ probe\.kd\n")
        self.assertEqual(tools.readelf(hsaco, "--notes").count("NT_AMDGPU_METADATA"), 1)

    def test_target_id_reaches_the_header_and_the_metadata(self) -> None:
        for typed, canonical, flags in [
            ("gfx90a", "gfx90a", ["xnack", "sramecc"]),
            ("gfx90a:xnack+", "gfx90a:xnack+", ["xnack+", "sramecc"]),
            ("gfx90a:xnack-", "gfx90a:xnack-", ["xnack-", "sramecc"]),
            ("gfx942:xnack-:sramecc+", "gfx942:sramecc+:xnack-", ["xnack-", "sramecc+"]),
        ]:
            with self.subTest(typed):
                compiled = self.compile(AMD.library_call(), typed)
                self.assertEqual(compiled.result.architecture, canonical)
                self.assertEqual(flags_of(compiled.binary)[2:], flags)
                notes = tools.readelf(compiled.binary, "--notes")
                self.assertRegex(notes, rf"amdgcn-amd-amdhsa--{re.escape(canonical)}'?\n")

    def test_unsuitable_target_id_is_refused(self) -> None:
        self.compile(AMD.simple(), "gfx90a:xnack+")
        for arch in ["gfx1100:xnack+", "gfx90a:xnack", "gfx90a:turbo+", "gfx90a:xnack+:xnack-"]:
            with self.subTest(arch):
                refused = self.compile(AMD.simple(), arch, status=COMMAND_LINE_AT_FAULT)
                self.assertIn(arch.split(":")[1].rstrip("+"), refused.result.diagnostics[0].message)

    def test_request_overrides_the_processor_that_the_module_names(self) -> None:
        module = AMD.arithmetic("%r = fadd float %x, %y", attributes='"target-cpu"="gfx90a"')
        plain = AMD.arithmetic("%r = fadd float %x, %y")
        self.assertEqual(
            binaries.instructions(self.compile(module, "gfx1100").binary),
            binaries.instructions(self.compile(plain, "gfx1100").binary),
        )


class AsInTritonTest(KilnTest):
    def test_via_assembly_gives_the_same_code_and_description(self) -> None:
        for arch, *flags in [
            ["gfx90a:xnack+"],
            ["gfx1100", "--wave-size", "64"],
            ["gfx1201", "-g"],
        ]:
            for module in [AMD.library_call(), AMD.shared_memory(), AMD.with_debug_info()]:
                direct = self.compile(module, arch, *flags)
                assembled = self.compile(module, arch, *flags, "--via-assembly")
                self.assertEqual(assembled.result.kernels, direct.result.kernels)
                for read in [binaries.instructions, binaries.hsaco_kernels, flags_of]:
                    self.assertEqual(read(assembled.binary), read(direct.binary))

    def test_via_assembly_reports_faulty_inline_assembly(self) -> None:
        module = AMD.kernel('call void asm sideeffect "v_frobnicate", ""()')
        refused = self.compile(module, AMD.arch, "--via-assembly", status=1)
        self.assertRegex(refused.stderr, r"(?s)assembler-error.*v_frobnicate")

    def test_no_true16(self) -> None:
        module = """define amdgpu_kernel void @k(ptr %p) {
          %x = load volatile half, ptr %p
          %y = fmul half %x, %x
          store half %y, ptr %p
          ret void
        }"""
        self.assertRegex(self.compile(module, "gfx1100").assembly, r"v\d+\.l")
        self.assertNotRegex(self.compile(module, "gfx1100", "--no-true16").assembly, r"v\d+\.l")


class WaveSizeTest(KilnTest):
    def test_request_chooses(self) -> None:
        for arch in ["gfx1030", "gfx1100", "gfx1201"]:
            for size in [32, 64]:
                with self.subTest(arch, size=size):
                    compiled = self.compile(AMD.library_call(), arch, "--wave-size", size)
                    self.assertEqual(wave_size(compiled.binary), size)
                    self.assertEqual(compiled.result.kernels[0].wave_size, size)

    def test_module_chooses_and_a_request_may_not_contradict_it(self) -> None:
        module = AMD.kernel("", attributes='"target-features"="+wavefrontsize64"')
        self.assertEqual(wave_size(self.compile(module, "gfx1100").binary), 64)
        self.compile(module, "gfx1100", "--wave-size", 64)
        self.assert_invalid_option(module, "gfx1100", "--wave-size", "32", words=["32", "64"])

    def test_size_that_the_chip_lacks_is_refused(self) -> None:
        self.compile(AMD.simple(), "gfx942", "--wave-size", 64)
        self.assert_invalid_option(
            AMD.simple(), "gfx942", "--wave-size", "32", words=["32", "gfx942"]
        )


class CodeObjectVersionTest(KilnTest):
    def test_request_then_module_then_default(self) -> None:
        flag = '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}'
        plain = AMD.library_call()
        for module, flags, expected in [
            (plain, [], 6),
            (plain, ["--code-object-version", "5"], 5),
            (plain + flag, [], 5),
            (plain + flag, ["--code-object-version", "6"], 6),
        ]:
            with self.subTest(flags=flags, flagged=flag in module):
                compiled = self.compile(module, "gfx942", *flags)
                self.assertEqual(code_object_version(compiled.binary), expected)
                self.assertIn(f".amdhsa_code_object_version {expected}", compiled.assembly)

    def test_generic_target_needs_6(self) -> None:
        option = "--code-object-version"
        self.assertIn(
            "generic_v1", flags_of(self.compile(AMD.simple(), "gfx11-generic", option, 6).binary)
        )
        self.assert_invalid_option(
            AMD.simple(), "gfx11-generic", option, "5", words=["generic", "6"]
        )


class DeviceLibraryTest(KilnTest):
    def test_each_chip_that_they_support_links_them(self) -> None:
        names = [arch for arch in gfx9_to_gfx12() if has_device_libraries(arch)]
        self.assertCountEqual([a.name for a in listed().values() if a.device_libraries], names)
        results = warm_server().stub.Compile(request(AMD.library_call("exp"), *names)).results
        for arch, result in zip(names, results, strict=True):
            with self.subTest(arch):
                self.assertIn("v_exp_f32", binaries.instructions(self.binary_of(result)))
                self.assertFalse(result.diagnostics)

    def test_chip_that_they_lack_is_refused_only_if_they_are_needed(self) -> None:
        self.assert_refused(
            AMD.library_call(),
            "gfx1250",
            code="no-device-library",
            words=["gfx1250", "__ocml_sin_f32"],
        )
        self.compile(AMD.simple(), "gfx1250")

    def test_ocml_and_ockl_leave_nothing_undefined(self) -> None:
        module = AMD.arithmetic(
            """%size = call i64 @__ockl_get_local_size(i32 0)
  %factor = uitofp i64 %size to float
  %power = call float @__ocml_pow_f32(float %x, float %factor)
  %r = call float @__ockl_wfred_add_f32(float %power)""",
            rest="""declare i64 @__ockl_get_local_size(i32)
declare float @__ocml_pow_f32(float, float)
declare float @__ockl_wfred_add_f32(float)""",
        )
        for arch in ["gfx90a", "gfx942", "gfx1100", "gfx1201"]:
            for level in ["-O0", "-O3"]:
                with self.subTest(arch, level=level):
                    hsaco = self.compile(module, arch, level, emit="binary").binary
                    self.assertNotIn(False, binaries.symbols(hsaco).values())
                    self.assertNotRegex(tools.readelf(hsaco, "--dyn-syms"), "__oc[mk]l")

    def test_control_constants_follow_the_chip_and_the_options(self) -> None:
        for name, width, arch, flags, expected in [
            ("ISA_version", 32, "gfx942", [], 9402),
            ("ISA_version", 32, "gfx90a:xnack+", [], 9010),
            ("ISA_version", 32, "gfx1100", [], 11000),
            ("ABI_version", 32, "gfx942", [], 600),
            ("ABI_version", 32, "gfx942", ["--code-object-version", "5"], 500),
            ("wavefrontsize64", 8, "gfx942", [], 1),
            ("wavefrontsize64", 8, "gfx1100", [], 0),
            ("wavefrontsize64", 8, "gfx1100", ["--wave-size", "64"], 1),
            ("finite_only_opt", 8, "gfx942", [], 0),
            ("finite_only_opt", 8, "gfx942", ["--fast-math"], 1),
            ("unsafe_math_opt", 8, "gfx942", [], 0),
            ("unsafe_math_opt", 8, "gfx942", ["--fast-math"], 1),
            ("correctly_rounded_sqrt32", 8, "gfx942", [], 1),
            ("correctly_rounded_sqrt32", 8, "gfx942", ["--sqrt-precision", "relaxed"], 0),
        ]:
            with self.subTest(name, arch=arch, flags=flags):
                module = AMD.kernel(
                    f"""  %value = load i{width}, ptr addrspace(4) @__oclc_{name}
  store i{width} %value, ptr addrspace(1) %p""",
                    rest=f"@__oclc_{name} = external addrspace(4) constant i{width}",
                )
                self.assertIn(f"store i{width} {expected},", self.compile(module, arch, *flags).ir)

    def test_library_code_follows_the_wave_size(self) -> None:
        module = AMD.kernel(
            "  %lane = call i32 @__ockl_activelane_u32()\n  store i32 %lane, ptr addrspace(1) %p",
            rest="declare i32 @__ockl_activelane_u32()",
        )
        for size in [32, 64]:
            code = binaries.instructions(
                self.compile(module, "gfx1100", "--wave-size", size).binary
            )
            self.assertEqual("v_mbcnt_hi" in code, size == 64, code)


if __name__ == "__main__":
    junit.main()
