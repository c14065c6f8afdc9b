"""Runs the suite where there is a GPU, and shows on any machine that a folder can travel to one."""

import sys
import tempfile
import unittest
from collections.abc import Sequence
from pathlib import Path

from tests.gpu import cases, driver, prepare, runner
from tests.gpu.case import Case
from tests.gpu.chip import Chip
from tests.support import binaries, junit, process
from tests.support.install import REPOSITORY, Install, environment


class GpuTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def prepared(self, chosen: Sequence[Case], chip: Chip) -> Path:
        prepare.prepare(chosen, self.folder, chip, Install())
        return self.folder

    def test_folder_has_the_cubins_and_the_interpreters_results(self) -> None:
        chip = Chip.named("sm_90")
        errata = prepare.errata_cases(chip, self.folder)
        chosen = [cases.parameters(), cases.cut("add"), errata[0], errata[-1]]
        prepared = runner.read_folder(self.prepared(chosen, chip))
        self.assertEqual([each.case.name for each in prepared], [case.name for case in chosen])
        for each in prepared:
            with self.subTest(each.case.name):
                self.assertIn(each.case.kernel, binaries.kernel_names(each.cubin))
                self.assertEqual(each.case.problems(each.interpreted, "", trapped=False), [])

    def test_running_needs_only_the_standard_library(self) -> None:
        command = [sys.executable, "-ES", "-m", "tests.gpu.main", "run", self.folder / "missing"]
        said = process.run(command, cwd=REPOSITORY).stderr
        self.assertRegex(said, "no NVIDIA driver|finds no GPU|missing/manifest")

    def gpu(self) -> Chip:
        try:
            return Chip.named(driver.Device().architecture())
        except driver.NoGpuError as error:
            self.skipTest(str(error))

    def test_the_example_for_the_cuda_driver_runs_on_the_gpu(self) -> None:
        self.gpu()
        paths = {"PYTHONPATH": REPOSITORY / "services/python", "KILN_HOME": Install().root}
        command = [sys.executable, "-B", REPOSITORY / "examples/runtimes/with_cuda.py"]
        finished = process.run(command, env=environment({k: str(v) for k, v in paths.items()}))
        self.assertEqual(finished.check().stdout, "[40.0, 30.0, 20.0, 10.0]\n")

    def test_every_case_gives_its_results_on_the_gpu(self) -> None:
        chip = self.gpu()
        self.assertTrue(runner.run(self.prepared(prepare.all_cases(chip, self.folder), chip)))


if __name__ == "__main__":
    junit.main()
