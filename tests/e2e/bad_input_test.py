"""Each kind of faulty input gets a message that names the cause. Each has a twin that passes."""

import string

from tests.e2e import modules
from tests.e2e.harness import COMMAND_LINE_AT_FAULT, INPUT_AT_FAULT, KilnTest, errors
from tests.e2e.modules import AMD, NVIDIA, VENDORS
from tests.support import junit

_CHAR6 = string.ascii_lowercase + string.ascii_uppercase + string.digits + "._"


def replace_fields(bitcode: bytes, old: list[int], new: list[int]) -> bytes:
    """Replaces the only run of the six-bit fields `old`, at whatever bit it starts."""
    size = len(bitcode)
    bits = f"{int.from_bytes(bitcode, 'little'):0{size * 8}b}"
    before, after = ("".join(f"{field:06b}" for field in reversed(run)) for run in [old, new])
    assert bits.count(before) == 1 and len(before) == len(after)
    return int(bits.replace(before, after), 2).to_bytes(size, "little")


def from_llvm_99(bitcode: bytes) -> bytes:
    old, new = ([_CHAR6.index(letter) for letter in name] for name in ["LLVM22", "LLVM99"])
    return replace_fields(bitcode, old, new)


def with_unknown_attribute(bitcode: bytes) -> bytes:
    """Turns `cold` into attribute 1023, as a later LLVM would write one that it added."""
    # In VBR6: the function's index, 0xffffffff, and 0 for an attribute without a value.
    on_function = [63, 63, 63, 63, 63, 63, 3, 0]
    return replace_fields(bitcode, [*on_function, 36, 1], [*on_function, 63, 31])


class PositionTest(KilnTest):
    def assert_error_at(self, source: str, code: str, line: int, column: int) -> None:
        refused = self.assert_refused(source, "sm_90", code=code)
        position = errors(refused.result)[0].position
        self.assertEqual((position.file, position.line, position.column), ("k.ll", line, column))
        self.assertRegex(refused.stderr, rf"(?m)^k\.ll:{line}:{column}: error: \S")

    def test_syntax_error(self) -> None:
        sound = NVIDIA.kernel("  %x = add i32 1, 2")
        self.compile(sound, "sm_90")
        broken = sound.replace("= add", "= frob")
        for name, source in {
            "plain": broken,
            "CRLF": broken.replace("\n", "\r\n"),
            "byte order mark": "\ufeff" + broken,
        }.items():
            with self.subTest(name):
                self.assert_error_at(source, "syntax-error", 3, 8)

    def test_verifier_error(self) -> None:
        definition = "  %x = add i32 1, 2\n"
        use = "  store i32 %x, ptr addrspace(1) %p\n"
        self.compile(NVIDIA.kernel(definition + use), "sm_90")
        broken = NVIDIA.kernel(use + definition)
        refused = self.assert_refused(broken, "sm_90", code="invalid-ir", words=["dominate"])
        [error] = errors(refused.result)
        self.assertEqual(error.function, "probe")
        # The verifier names the use and the definition.
        self.assertRegex(refused.stderr, r"(?m)^k\.ll:[34]:3: error: ")

    def test_verifier_error_is_placed_in_the_right_function(self) -> None:
        sound = NVIDIA.function("  %y = add i32 1, 2\n  %x = add i32 %y, 2", name="first")
        second = NVIDIA.function("  %y = add i32 1, 2\n  %x = add i32 %y, 2", name="second")
        self.compile(NVIDIA.module(sound + second), "sm_90")
        broken = second.replace("i32 %y", "i32 %x")
        self.assert_error_at(NVIDIA.module(sound + broken), "invalid-ir", 9, 3)

    def test_verifier_error_beside_debug_info(self) -> None:
        # LLVM's readers verify such a module themselves, and abort if it is broken.
        sound = NVIDIA.with_debug_info()
        self.compile(sound, "sm_90")
        broken = sound.replace("fmul float %x", "fmul float %y")
        self.assert_refused(broken, "sm_90", code="invalid-ir", words=["probe"])
        bitcode = modules.bitcode(broken, "--disable-verify")
        self.assert_refused(bitcode, "sm_90", code="invalid-ir", words=["probe"])


class FileTest(KilnTest):
    def test_empty_file(self) -> None:
        for source in ["", " \n\n", "\ufeff"]:
            with self.subTest(source):
                self.assert_refused(source, "sm_90", code="empty-module", words=["k.ll", "empty"])
        self.compile(" \n\n" + NVIDIA.simple(), "sm_90")

    def test_binary_of_another_kind(self) -> None:
        cubin = self.compile(NVIDIA.simple(), "sm_90").binary
        for source in [cubin, b"\x89PNG\r\n\x1a\n" + bytes(range(256))]:
            with self.subTest(source[:4]):
                self.assert_refused(source, "sm_90", code="unknown-format", words=["k.ll"])

    def test_bitcode_that_is_cut_off(self) -> None:
        whole = modules.bitcode(NVIDIA.library_call())
        self.compile(whole, "sm_90")
        for size in [4, 20, 101, len(whole) // 2, len(whole) // 8 * 4, len(whole) - 8]:
            with self.subTest(size=size):
                self.assert_refused(
                    whole[:size], "sm_90", code="invalid-bitcode", words=["cut off"]
                )

    def test_text_that_is_cut_off(self) -> None:
        whole = NVIDIA.simple()
        self.compile(whole, "sm_90")
        for end in ["addrspace(1) %p\n", "  ret void"]:
            with self.subTest(end):
                part = whole[: whole.index(end)]
                self.assert_refused(part, "sm_90", code="syntax-error", words=["cut off"])

    def test_bitcode_from_a_newer_llvm(self) -> None:
        sound = modules.bitcode(NVIDIA.kernel("", attributes="cold"))
        self.compile(sound, "sm_90")
        unreadable = with_unknown_attribute(sound)
        self.assert_refused(unreadable, "sm_90", code="invalid-bitcode")
        newer = from_llvm_99(unreadable)
        self.assert_refused(newer, "sm_90", code="newer-llvm", words=["99", "22"])

    def test_text_from_a_newer_llvm(self) -> None:
        ident = '!llvm.ident = !{!0}\n!0 = !{!"clang version 99.0.0"}'
        self.compile(NVIDIA.kernel("", rest=ident), "sm_90")
        newer = NVIDIA.kernel("", attributes="notyetinvented", rest=ident)
        self.assert_refused(newer, "sm_90", code="syntax-error", words=["99", "22"])


class TargetTest(KilnTest):
    def test_module_for_the_cpu(self) -> None:
        for vendor in VENDORS:
            self.compile(vendor.simple(), vendor.arch)
            for triple in ["x86_64-pc-linux-gnu", "aarch64-apple-darwin"]:
                with self.subTest(triple, arch=vendor.arch):
                    module = vendor.simple().replace(vendor.triple, triple)
                    self.assert_refused(module, vendor.arch, code="wrong-target", words=[triple])

    def test_module_for_the_other_vendor(self) -> None:
        for vendor, other in [(NVIDIA, AMD), (AMD, NVIDIA)]:
            by_intrinsic = f"""
define i32 @helper() {{
  %thread = call i32 @{vendor.thread_id}()
  ret i32 %thread
}}"""
            for clue, module in {
                vendor.triple: vendor.simple(),
                "calling convention": modules.without_triple(vendor.simple()),
                vendor.thread_id: by_intrinsic,
            }.items():
                with self.subTest(clue, arch=other.arch):
                    self.compile(module, vendor.arch)
                    self.assert_refused(
                        module, other.arch, code="wrong-target", words=[clue, other.arch]
                    )

    def test_unknown_architecture_suggests_the_nearest(self) -> None:
        for vendor, typed, meant in [
            (NVIDIA, "sm90", "sm_90"),
            (NVIDIA, "sm-90a", "sm_90a"),
            (NVIDIA, "sm_1200", "sm_120"),
            (AMD, "gfx9422", "gfx942"),
            (AMD, "gxf1100", "gfx1100"),
            (AMD, "gfx11-generik", "gfx11-generic"),
        ]:
            with self.subTest(typed):
                refused = self.assert_refused(
                    vendor.simple(),
                    typed,
                    code="unknown-architecture",
                    status=COMMAND_LINE_AT_FAULT,
                )
                [error] = errors(refused.result)
                self.assertIn(typed, error.message)
                self.assertIn(meant, error.message.replace(typed, ""))
        self.compile(NVIDIA.simple(), "sm_90")


class LateErrorTest(KilnTest):
    """Faults that show only after the module has been read."""

    def test_undefined_function(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                self.assert_refused(
                    vendor.calling("helper"),
                    vendor.arch,
                    code="undefined-symbol",
                    words=["helper", "probe"],
                )
                self.compile(vendor.simple() + "declare float @helper(float)", vendor.arch)

    def test_misspelt_device_library_function(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                module = vendor.library_call("sine")
                self.assert_refused(module, vendor.arch, code="undefined-symbol", words=["sine"])
                self.compile(vendor.library_call("sin"), vendor.arch)

    def test_bad_inline_assembly(self) -> None:
        for vendor, sound in [(NVIDIA, "membar.gl;"), (AMD, "s_nop 7")]:
            with self.subTest(vendor.arch):
                module = vendor.kernel(f'  call void asm sideeffect "{sound}", ""()')
                self.assertIn(sound, self.compile(module, vendor.arch).assembly)
                broken = module.replace(sound, "frobnicate r1;")
                self.assert_refused(
                    broken, vendor.arch, code="assembler-error", words=["frobnicate"]
                )

    def test_too_much_shared_memory(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                self.compile(vendor.shared_memory(), vendor.arch)
                module = vendor.shared_memory().replace("[250 x", "[100000 x")
                refused = self.compile(module, vendor.arch, status=INPUT_AT_FAULT)
                self.assertRegex(refused.stderr, "400000|0x61a80")


if __name__ == "__main__":
    junit.main()
