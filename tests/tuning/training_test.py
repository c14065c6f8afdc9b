"""Keeps the training of the worker running, without the minutes that BOLT takes."""

import tempfile
import unittest
from pathlib import Path

from tests.gpu.chip import Chip
from tests.gpu.compiler import Compiler
from tests.support import junit
from tests.tuning import training


class TrainingTest(unittest.TestCase):
    def test_the_plain_worker_repeats_its_binaries(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        chip = Chip.named("gfx90a")
        with Compiler(chip) as compiler:
            first, second = (training.run(compiler, chip, folder) for _ in range(2))
        self.assertGreater(len(set(first.values())), 10)
        self.assertEqual(first, second)


if __name__ == "__main__":
    junit.main()
