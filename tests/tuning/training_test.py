"""Keeps the training of the worker running, without the minutes that BOLT takes."""

import tempfile
import unittest
from pathlib import Path

from tests.gpu.chip import Chip
from tests.gpu.compiler import Compiler
from tests.support import junit
from tests.support.install import Install
from tests.tuning import training


class TrainingTest(unittest.TestCase):
    def test_the_plain_worker_repeats_its_binaries(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        chip = Chip.named("gfx90a")
        with Compiler(chip) as compiler:
            first, second = (training.run(compiler, chip, folder) for _ in range(2))
        self.assertGreater(len(set(first.values())), 10)
        self.assertEqual(first, second)

    def test_clang_precompiles_headers_and_uses_them(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        commands = training.source_commands(folder / "source")
        logs = [Install().kiln(*each, "-v").check().stderr for each in commands]
        self.assertEqual(["precompile" in each for each in logs[-3:]], [False, True, False])
        self.assertIn("headers", logs[-1])


if __name__ == "__main__":
    junit.main()
