"""Kiln is right on each sample of one folder, and the stock tools are wrong on those of errata.

When a test of the stock tools fails after an upgrade of LLVM, that erratum can be deleted.
"""

import functools
import json
import os
import re
import struct
import tempfile
import unittest
from collections.abc import Callable, Sequence
from pathlib import Path

from tests.errata import samples, stock
from tests.errata.samples import Sample
from tests.gpu.case import Buffer, Case
from tests.gpu.runner import Description
from tests.interpreter import runner
from tests.support import junit, process
from tests.support.install import Install
from tests.support.server import Server


@functools.cache
def _server() -> Server:
    server = Server()
    unittest.addModuleCleanup(server.stop)
    return server


def _plain_layout(case: Case) -> Description:
    """For a kernel that Kiln refuses, and so does not describe."""
    parameters, end = [], 0
    for each in case.arguments:
        size = struct.calcsize("Q") if isinstance(each, Buffer) else len(each.pack())
        end += -end % size + size
        parameters.append({"offsetBytes": end - size, "sizeBytes": size, "alignmentBytes": size})
    return {"name": case.kernel, "parameters": parameters, "parameterBytes": end}


def _problems(
    sample: Sample, module: Path, assembly: str, code: bytes, kernels: Sequence[Description]
) -> list[str]:
    patterns = sample.entry.get("assembly", {})
    found = [f"no {each}" for each in patterns.get("has", []) if not re.search(each, assembly)]
    found += [f"it has {each}" for each in patterns.get("lacks", []) if re.search(each, assembly)]
    described = {kernel["name"]: kernel for kernel in kernels}
    for case in sample.cases(module):
        kernel = described.get(case.kernel) or _plain_layout(case)
        try:
            result = runner.run(code, kernel, case)
            problems = case.problems(result.buffers, result.printed, result.trapped)
        except runner.Fault as fault:
            problems = [str(fault)]
        found += [f"{case.kernel}: {each}" for each in problems]
    return found


class ErrataTest(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def compile(self, sample: Sample, module: Path, arch: str) -> tuple[process.Finished, Path]:
        out = Path(tempfile.mkdtemp(dir=self.scratch))
        code = "object" if "--relocatable" in sample.flags else "binary"
        flags = ["--arch", arch, "--emit", f"asm,{code}", "--json", "-o", f"{out}/"]
        flags += ["--server", _server().address]
        if module.suffix in (".cu", ".hip", ".cl"):
            has_sdk = {"--cuda-path", "--rocm-path"} & set(sample.flags)
            flags += [] if has_sdk else ["--no-sdk"]
        return Install().kiln(
            "compile", module, *flags, *map(os.path.expandvars, sample.flags)
        ), out

    def check_refusal(self, sample: Sample, finished: process.Finished, out: Path) -> None:
        said = finished.stderr + finished.stdout
        self.assertIn(finished.status, (1, 2), said)
        self.assertEqual(list(out.iterdir()), [])
        for word in sample.entry["error"]:
            self.assertRegex(said, re.compile(word, re.IGNORECASE))
        for word in ["llvm-error", "assembler-error", *sample.entry.get("not_words", [])]:
            self.assertNotIn(word, said)

    def check_kiln(self, sample: Sample, module: Path, arch: str) -> list[Description]:
        finished, out = self.compile(sample, module, arch)
        if "error" in sample.entry:
            self.check_refusal(sample, finished, out)
            return []
        self.assertEqual(finished.status, 0, finished.stderr + finished.stdout)
        [result] = json.loads(finished.stdout)["results"]
        kernels: list[Description] = result.get("kernels", [])
        if "kernels" in sample.entry:
            self.assertEqual([each["name"] for each in kernels], sample.entry["kernels"])
        self.assertLessEqual(
            {case.kernel for case in sample.cases(module)}, {each["name"] for each in kernels}
        )
        [text] = [path for path in out.iterdir() if path.suffix in (".ptx", ".s")]
        [binary] = set(out.iterdir()) - {text}
        code = text if text.suffix == ".ptx" else binary
        if problems := _problems(sample, module, text.read_text(), code.read_bytes(), kernels):
            self.fail("\n".join(problems))
        return kernels

    def check_stock(self, sample: Sample, module: Path, kernels: list[Description]) -> None:
        try:
            made = stock.compile_(module, sample.architectures[0], sample.flags, self.scratch)
        except stock.StockError:
            return
        problems = _problems(sample, module, made.assembly, made.code, kernels)
        self.assertTrue(problems, f"the stock tools need no erratum {sample.entry['erratum']}")

    def check(self, sample: Sample) -> None:
        self.assertTrue({"launch", "kernels", "assembly", "error"} & set(sample.entry))
        self.assertNotIn("or_error", sample.entry, "state the one outcome")
        module = sample.write(self.scratch)
        for arch in sample.architectures:
            with self.subTest(arch):
                kernels = self.check_kiln(sample, module, arch)
                if "erratum" in sample.entry and arch == sample.architectures[0]:
                    self.check_stock(sample, module, kernels)


def _test_of(sample: Sample) -> Callable[[ErrataTest], None]:
    return lambda self: self.check(sample)


if __name__ == "__main__":
    for number, each in enumerate(samples.load(os.environ["AREA"])):
        name = re.sub(r"\W+", "_", each.name)
        setattr(ErrataTest, f"test_{number:03}_{name}", _test_of(each))
    junit.main()
