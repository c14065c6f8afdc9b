"""Prepares every case on any machine, and runs them where there is a GPU."""

import tempfile
import unittest
from pathlib import Path

from tests.gpu import cases, driver, prepare, runner
from tests.gpu.case import Buffer
from tests.support import binaries, junit
from tests.support.install import Install


class GpuTest(unittest.TestCase):
    def prepared_for(self, arch: str) -> Path:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        prepare.prepare(cases.for_architecture(arch), folder, arch, Install())
        return folder

    def test_every_case_compiles_and_its_arguments_fit(self) -> None:
        prepared = runner.read_folder(self.prepared_for("sm_90"))
        self.assertEqual([each.case.name for each in prepared], [case.name for case in cases.CASES])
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
        self.assertTrue(runner.run(self.prepared_for(arch)))


if __name__ == "__main__":
    junit.main()
