"""--save-request and `kiln replay`."""

from tests.e2e import modules
from tests.e2e.harness import COMMAND_LINE_AT_FAULT, INPUT_AT_FAULT, KilnTest
from tests.e2e.modules import NVIDIA
from tests.support import junit


class ReplayTest(KilnTest):
    def test_a_crash_is_repeated_from_the_one_file(self) -> None:
        source = self.write("k.ll", modules.ABORTS)
        command = ["compile", "k.ll", "--arch", "gfx942"]
        self.assertIn("--save-request", self.kiln(*command).check(INPUT_AT_FAULT).stderr)
        first = self.kiln(*command, "--save-request", "saved").check(INPUT_AT_FAULT)
        source.unlink()
        again = self.kiln("replay", "saved").check(INPUT_AT_FAULT)
        self.assertIn(modules.ABORT_MESSAGE, again.stderr)
        self.assertRegex(again.stderr, "stage '.*'")
        self.assertEqual(again.stderr.partition(":")[2], first.stderr.partition(":")[2])

    def test_it_keeps_options_and_linked_modules(self) -> None:
        self.write("k.ll", NVIDIA.calling("twice"))
        self.write("lib.ll", NVIDIA.module("define float @twice(float %x) {\n ret float %x\n}"))
        flags = ["--link", "lib.ll", "-O0", "--save-request", "saved"]
        self.kiln("compile", "k.ll", "--arch", "sm_90", *flags).check()
        self.kiln("replay", "saved").check()
        first, again = (self.folder / f"{stem}.sm_90.cubin" for stem in ["k", "saved"])
        self.assertEqual(again.read_bytes(), first.read_bytes())

    def test_other_files_are_refused(self) -> None:
        for content in ["", NVIDIA.simple()]:
            self.write("k.ll", content)
            self.assertIn("not a request", self.kiln("replay", "k.ll").check(INPUT_AT_FAULT).stderr)

    def test_it_overwrites_no_input(self) -> None:
        source = self.write("k.ll", NVIDIA.simple())
        command = ["compile", "k.ll", "--arch", "sm_90", "--save-request", "k.ll"]
        self.kiln(*command).check(COMMAND_LINE_AT_FAULT)
        self.assertEqual(source.read_text(), NVIDIA.simple())


if __name__ == "__main__":
    junit.main()
