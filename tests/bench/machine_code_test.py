"""The comparison is worth something only if it sees a difference when there is one."""

import dataclasses
import tempfile
import unittest
from pathlib import Path

from tests.bench import corpus, machine_code, stock
from tests.support import junit

MODULES = {module.name: module for module in corpus.find(corpus.SHIPPED)}


def differences_after_edit(name: str, old: str, new: str) -> str:
    module = MODULES[name]
    read = machine_code.read_cubin if module.is_nvidia else machine_code.read_hsaco
    with tempfile.TemporaryDirectory() as folder:
        edited = dataclasses.replace(module, path=Path(folder, "edited.ll"))
        edited.path.write_text(module.path.read_text().replace(old, new))
        ours, theirs = (read(stock.peers(m, Path(folder)).stock.build()) for m in (edited, module))
    return "\n".join(machine_code.differences(ours, theirs))


class MachineCodeTest(unittest.TestCase):
    def test_same_module_has_no_differences(self) -> None:
        for name in ["row_sum.sm_90", "row_sum.gfx942"]:
            self.assertEqual(differences_after_edit(name, "", ""), "")

    def test_sees_another_instruction(self) -> None:
        for name in ["row_sum.sm_90", "row_sum.gfx942"]:
            self.assertIn("instructions differ", differences_after_edit(name, "fadd", "fsub"))

    def test_sees_other_resources(self) -> None:
        for name in ["row_sum.sm_90", "row_sum.gfx942"]:
            found = differences_after_edit(name, "[256 x float]", "[512 x float]")
            self.assertRegex(found, r"RowSum: (SHARED|group_segment_fixed_size) is \d+, stock \d+")

    def test_sees_a_missing_kernel(self) -> None:
        self.assertEqual(
            differences_after_edit("axpy.sm_90", "@Axpy", "@Other"),
            "Other: only from Kiln\nAxpy: only from the stock tools",
        )


if __name__ == "__main__":
    junit.main()
