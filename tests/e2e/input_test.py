"""The forms of input that Kiln accepts: formats, ages, layouts and several modules."""

from tests.e2e import modules
from tests.e2e.harness import KilnTest
from tests.e2e.modules import AMD, LLVM7, NVIDIA, VENDORS, Vendor
from tests.support import binaries, junit, tools


class FormatTest(KilnTest):
    def test_spellings_of_one_module_give_one_binary(self) -> None:
        for vendor in VENDORS:
            text = vendor.library_call()
            expected = self.compile(text, vendor.arch).binary
            self.assertEqual(binaries.kernel_names(expected), ["probe"])
            for name, source in {
                "bitcode in a file called .ll": modules.bitcode(text),
                "byte order mark": "\ufeff" + text,
                "CRLF": text.replace("\n", "\r\n"),
                "no last newline": text.rstrip(),
                "no triple": modules.without_triple(text),
            }.items():
                with self.subTest(name, arch=vendor.arch):
                    self.assertEqual(self.compile(source, vendor.arch).binary, expected)

    def test_architecture_may_be_in_capitals(self) -> None:
        for vendor, arch in [(NVIDIA, "SM_90"), (NVIDIA, "SM_90A"), (AMD, "GFX90A:XNACK+")]:
            with self.subTest(arch):
                compiled = self.compile(vendor.simple(), arch)
                self.assertEqual(compiled.result.architecture, arch.lower())
                self.assertEqual(compiled.files, self.compile(vendor.simple(), arch.lower()).files)

    def test_emitted_ir_and_bitcode_compile_to_the_same_code(self) -> None:
        for vendor in VENDORS:
            first = self.compile(vendor.library_call(), vendor.arch)
            [bitcode] = self.compile(
                vendor.library_call(), vendor.arch, emit="bitcode"
            ).files.values()
            self.assertEqual(bitcode[:4], b"BC\xc0\xde")
            expected = binaries.instructions(first.binary)
            for source in [first.ir, bitcode]:
                with self.subTest(vendor.arch, form=type(source)):
                    again = self.compile(source, vendor.arch, "--codegen-only")
                    self.assertEqual(binaries.instructions(again.binary), expected)


class OldModuleTest(KilnTest):
    def test_fixtures_are_from_llvm_7(self) -> None:
        for name in ["nvvm.bc", "amdgpu.bc", "old_syntax.bc"]:
            dump = tools.read_back(
                tools.llvm("llvm-bcanalyzer"), (LLVM7 / name).read_bytes(), "-dump"
            )
            self.assertIn("'LLVM7.0.1'", dump)

    def test_nvvm_annotations_and_typed_pointers(self) -> None:
        for name in ["nvvm.bc", "nvvm.ll"]:
            with self.subTest(name):
                compiled = self.compile((LLVM7 / name).read_bytes(), "sm_90")
                self.assertEqual(binaries.kernel_names(compiled.binary), ["reverse"])
                self.assertRegex(compiled.assembly, r"\.maxntid 64\b")
                self.assertRegex(compiled.assembly, r"\.minnctapersm 2\b")
                self.assertRegex(binaries.instructions(compiled.binary), r"(?s)STS.*BAR.*LDS")

    def test_amdgpu_with_typed_pointers(self) -> None:
        for name in ["amdgpu.bc", "amdgpu.ll"]:
            with self.subTest(name):
                binary = self.compile((LLVM7 / name).read_bytes(), "gfx942").binary
                kernel = binaries.hsaco_kernels(binary)["reverse"]
                self.assertEqual(kernel["group_segment_fixed_size"], "256")
                self.assertEqual(kernel["max_flat_workgroup_size"], "64")
                self.assertIn("v_sqrt_f32", binaries.instructions(binary))

    def test_older_text_gets_the_advice_to_send_bitcode(self) -> None:
        text = (LLVM7 / "old_syntax.ll").read_text()
        self.assert_refused(text, "sm_90", code="syntax-error", words=["k.ll:6:", "bitcode"])
        binary = self.compile((LLVM7 / "old_syntax.bc").read_bytes(), "sm_90").binary
        self.assertEqual(binaries.cubin_parameters(binary), [(0, 8), (8, 8)])


def storing_size_of(vendor: Vendor, type_name: str) -> str:
    return vendor.kernel(f"""
  %end = getelementptr {type_name}, ptr null, i32 1
  %size = ptrtoint ptr %end to i32
  store i32 %size, ptr addrspace(1) %p""")


class LayoutTest(KilnTest):
    def test_module_without_layout_gets_the_targets(self) -> None:
        for vendor, size in [(NVIDIA, 32), (AMD, 24)]:
            with self.subTest(vendor.arch):
                module = modules.without_triple(storing_size_of(vendor, "{i8, i128}"))
                self.assertIn(f"store i32 {size},", self.compile(module, vendor.arch).ir)

    def test_module_without_layout_may_use_the_stack(self) -> None:
        body = """
  %slot = alloca i32
  store volatile i32 1234, ptr %slot
  %value = load volatile i32, ptr %slot
  store i32 %value, ptr addrspace(1) %p"""
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                compiled = self.compile(modules.without_triple(vendor.kernel(body)), vendor.arch)
                self.assertRegex(compiled.assembly, "1234|0x4d2")

    def test_short_pointers_are_honoured(self) -> None:
        size = storing_size_of(NVIDIA, "ptr addrspace(3)")
        self.assertIn("store i32 8,", self.compile(size, "sm_90").ir)
        short = modules.with_layout(size, modules.SHORT_POINTERS)
        self.assertIn("store i32 4,", self.compile(short, "sm_90").ir)

        shared = NVIDIA.shared_memory()
        self.assertRegex(self.compile(shared, "sm_90").assembly, r"st\.\S*shared\S*\s+\[%rd\d")
        short = modules.with_layout(modules.without_triple(shared), modules.SHORT_POINTERS)
        self.assertRegex(self.compile(short, "sm_90").assembly, r"st\.\S*shared\S*\s+\[%r\d")

    def test_short_pointers_with_libdevice(self) -> None:
        module = modules.with_layout(NVIDIA.library_call(), modules.SHORT_POINTERS)
        compiled = self.compile(module, "sm_90")
        self.assertIn("p3:32:32", compiled.ir)
        self.assertFalse(compiled.result.diagnostics)

    def test_older_spellings_are_accepted(self) -> None:
        nvvm = (
            "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-{}f32:32:32-f64:64:64-"
            "v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
        )
        xla_amd = (
            "e-p:64:64-p1:64:64-p2:64:64-p3:32:32-p4:32:32-p5:32:32-i64:64-v16:16-v24:32-v32:32-"
            "v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-v2048:2048-n32:64-A5"
        )
        for vendor, layout in [
            (NVIDIA, nvvm.format("")),
            (NVIDIA, nvvm.format("i128:128:128-")),
            (NVIDIA, "e-i64:64-v16:16-v32:32-n16:32:64"),
            (NVIDIA, "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"),
            (NVIDIA, "e-p6:32:32-i64:64-i128:128-v16:16-v32:32-n16:32:64"),
            (AMD, xla_amd),
        ]:
            with self.subTest(layout):
                module = vendor.shared_memory()
                compiled = self.compile(modules.with_layout(module, layout), vendor.arch)
                self.assertEqual(compiled.binary, self.compile(module, vendor.arch).binary)

    def test_layout_is_refused_only_where_it_matters(self) -> None:
        layout = "e-i64:64-i128:64-v16:16-v32:32-n16:32:64"
        affected = modules.with_layout(storing_size_of(NVIDIA, "{i8, i128}"), layout)
        self.assert_refused(affected, "sm_90", code="incompatible-layout", words=["i128"])
        unaffected = modules.with_layout(storing_size_of(NVIDIA, "{i8, i64}"), layout)
        self.assertIn("store i32 16,", self.compile(unaffected, "sm_90").ir)

    def test_other_byte_order_or_pointer_size_is_refused(self) -> None:
        for vendor in VENDORS:
            module = storing_size_of(vendor, "ptr")
            for layout in ["E-i64:64", "e-p:32:32-i64:64"]:
                with self.subTest(layout, arch=vendor.arch):
                    changed = modules.with_layout(module, layout)
                    self.assert_refused(changed, vendor.arch, code="incompatible-layout")
            twin = self.compile(modules.with_layout(module, "e-i64:64"), vendor.arch)
            self.assertIn("store i32 8,", twin.ir)


def scaling(vendor: Vendor, name: str = "scale") -> str:
    """A module that defines a function, in which the bits 0x42f60000 appear."""
    return vendor.module(f"""
define float @{name}(float %x) {{
  %y = fmul float %x, 123.0
  ret float %y
}}""")


class LinkTest(KilnTest):
    def test_linked_function_is_inlined(self) -> None:
        for vendor, constant in [(NVIDIA, r"FMUL .*, 123"), (AMD, r"v_mul_f32.* 0x42f60000")]:
            with self.subTest(vendor.arch):
                caller = vendor.calling("scale")
                self.assert_refused(caller, vendor.arch, code="undefined-symbol", words=["scale"])
                compiled = self.compile(caller, vendor.arch, link=[scaling(vendor)])
                self.assertRegex(binaries.instructions(compiled.binary), constant)
                self.assertNotRegex(compiled.ir, r"call .*@scale")

    def test_chain_of_text_bitcode_and_device_library_in_any_order(self) -> None:
        for vendor in VENDORS:
            sine = vendor.library_format.format("sin")
            middle = modules.bitcode(
                vendor.module(f"""
declare float @scale(float)
declare float @{sine}(float)
define float @outer(float %x) {{
  %y = call float @scale(float %x)
  %z = call float @{sine}(float %y)
  ret float %z
}}""")
            )
            last = modules.without_triple(scaling(vendor))
            for link in [[middle, last], [last, middle]]:
                with self.subTest(vendor.arch, first=type(link[0])):
                    compiled = self.compile(vendor.calling("outer"), vendor.arch, link=link)
                    self.assertRegex(compiled.ir, r"fmul .*1\.230000e\+02")
                    self.assertNotRegex(compiled.ir, r"declare .*@(outer|scale|__)")

    def test_kernels_of_every_module_are_kept(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                other = vendor.module(vendor.function("", name="other"))
                compiled = self.compile(vendor.simple(), vendor.arch, link=[other])
                self.assertEqual(binaries.kernel_names(compiled.binary), ["other", "probe"])

    def test_two_definitions_are_refused(self) -> None:
        caller = NVIDIA.calling("scale")
        twice = [scaling(NVIDIA), scaling(NVIDIA)]
        self.assert_refused(caller, "sm_90", link=twice, code="link-error", words=["scale"])
        self.compile(caller, "sm_90", link=[scaling(NVIDIA), scaling(NVIDIA, "spare")])

    def test_fault_in_a_linked_module_names_that_module(self) -> None:
        caller = NVIDIA.calling("scale")
        broken = scaling(NVIDIA).replace("fmul", "fmull")
        self.assert_refused(
            caller, "sm_90", link=[broken], code="syntax-error", words=["lib0.ll:4:8"]
        )
        foreign = scaling(AMD)
        self.assert_refused(caller, "sm_90", link=[foreign], code="wrong-target", words=["lib0.ll"])
        self.compile(caller, "sm_90", link=[scaling(NVIDIA)])


if __name__ == "__main__":
    junit.main()
