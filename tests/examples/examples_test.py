"""The examples have cases, which tests/gpu runs, and compile without a warning."""

import json
import tempfile
import unittest
from pathlib import Path

from tests.examples import cases
from tests.support import binaries, junit
from tests.support.install import REPOSITORY, Install


class ExamplesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.binary = Path(self.enterContext(tempfile.TemporaryDirectory()), "binary")

    def compile(self, module: str, arch: str) -> None:
        command = ["compile", REPOSITORY / module, "--arch", arch, "--json", "-o", self.binary]
        [result] = json.loads(Install().kiln(*command).check().stdout)["results"]
        self.assertEqual(result.get("diagnostics", []), [])

    def test_every_example_has_a_case(self) -> None:
        # In the projects, only the kernels are for a GPU.
        paths = [*REPOSITORY.glob("examples/*.*"), *REPOSITORY.glob("examples/*/*.cu")]
        # That project is for other compilers.
        paths = [path for path in paths if path.parent.name != "launch"]
        files = {str(path.relative_to(REPOSITORY)) for path in paths if path.stem != "__init__"}
        self.assertEqual({case.module for case in cases.launches()}, files)

    def test_both_vendors(self) -> None:
        for arch in ["sm_75", "sm_120", "gfx90a", "gfx1201"]:
            for example in cases.EXAMPLES:
                with self.subTest(example, arch=arch):
                    self.compile(cases.module(example), arch)
                    self.assertEqual(binaries.kernel_names(self.binary.read_bytes()), [example])


if __name__ == "__main__":
    junit.main()
