"""The evaluator gives what the same IR gives when it is compiled for the CPU, and run."""

import tempfile
import unittest
from pathlib import Path

from tests.errata.samples import Sample
from tests.generator import host
from tests.generator.generate import generate
from tests.support import junit

# On the one left out, LLVM's code generator for x86 crashes.
_SEEDS = [seed for seed in range(400) if seed != 145]


class HostTest(unittest.TestCase):
    def test_the_cpu_agrees_with_the_evaluator(self) -> None:
        kernels = [generate(seed) for seed in _SEEDS]
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        library = host.Library([each.program for each in kernels], folder)
        for judged in kernels:
            with self.subTest(judged.program.name):
                contents = library.run(judged.program, judged.arguments)
                pairs = zip(contents, judged.arguments, strict=True)
                buffers = [content for content, argument in pairs if argument.element]
                [case] = Sample(Path(), {"file": "", "launch": judged.launch()}).cases(Path())
                self.assertEqual(case.problems(buffers, "", trapped=False), [])


if __name__ == "__main__":
    junit.main()
