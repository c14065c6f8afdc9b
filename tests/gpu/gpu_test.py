"""Runs the suite where there is a GPU, and prepares on any machine what no other test compiles."""

import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from tests.gpu import cases, driver, prepare, runner, suite
from tests.gpu.case import Buffer, Case
from tests.ir import nvidia_cases
from tests.support import binaries, junit
from tests.support.install import Install


class GpuTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def prepared(self, chosen: Sequence[Case], arch: str) -> Path:
        prepare.prepare(chosen, self.folder, arch, Install())
        return self.folder

    def test_cases_compile_and_their_arguments_fit(self) -> None:
        chosen = cases.CASES + nvidia_cases.program().write(self.folder)
        prepared = runner.read_folder(self.prepared(chosen, "sm_90"))
        self.assertEqual([each.case.name for each in prepared], [case.name for case in chosen])
        for each in prepared:
            with self.subTest(each.case.name):
                self.assertIn(each.case.kernel, binaries.kernel_names(each.cubin))
                arguments = [
                    bytes(8) if isinstance(a, Buffer) else a.pack() for a in each.case.arguments
                ]
                block = runner.parameter_block(each.kernel, arguments)
                self.assertGreaterEqual(len(block), sum(map(len, arguments)))

    def test_every_case_gives_its_results_on_the_gpu(self) -> None:
        try:
            arch = driver.Device().architecture()
        except driver.NoGpuError as error:
            self.skipTest(str(error))
        self.assertTrue(runner.run(self.prepared(suite.for_architecture(arch, self.folder), arch)))


if __name__ == "__main__":
    junit.main()
