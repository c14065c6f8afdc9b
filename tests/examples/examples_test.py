"""The examples give the right results on the CPU, and compile for both vendors."""

import json
import tempfile
import unittest
from pathlib import Path

from tests.cpu import runner
from tests.examples import cases
from tests.gpu.case import Buffer
from tests.support import binaries, junit
from tests.support.install import REPOSITORY, Install


class ExamplesTest(unittest.TestCase):
    def setUp(self) -> None:
        self.binary = Path(self.enterContext(tempfile.TemporaryDirectory()), "binary")

    def compile(self, module: str, arch: str, *flags: str | Path) -> runner.Description:
        command = ["compile", REPOSITORY / module, "--arch", arch, "--json", "-o", self.binary]
        [result] = json.loads(Install().kiln(*command, *flags).check().stdout)["results"]
        self.assertEqual(result.get("diagnostics", []), [])
        [kernel] = result["kernels"]
        return kernel

    def test_every_example_has_a_case(self) -> None:
        files = {f"examples/{path.name}" for path in REPOSITORY.glob("examples/*.txtpb")}
        self.assertEqual({case.module for case in cases.cases()}, files)

    def test_results(self) -> None:
        for arch in runner.ARCHITECTURES:
            for case in cases.cases():
                with self.subTest(case.name, arch=arch):
                    kernel = self.compile(case.module, arch, "--plugin", runner.plugin_path())
                    result = runner.run(self.binary, kernel, case)
                    self.assertFalse(result.trapped, result.reason)
                    buffers = [each for each in case.arguments if isinstance(each, Buffer)]
                    for buffer, content in zip(buffers, result.buffers, strict=True):
                        self.assertEqual(buffer.mismatches(content)[:3], [])

    def test_both_vendors(self) -> None:
        for arch in ["sm_75", "sm_120", "gfx90a", "gfx1201"]:
            for example in cases.EXAMPLES:
                with self.subTest(example, arch=arch):
                    self.compile(cases.module(example), arch)
                    self.assertEqual(binaries.kernel_names(self.binary.read_bytes()), [example])


if __name__ == "__main__":
    junit.main()
