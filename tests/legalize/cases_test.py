"""The modules of cases/cases.tsv, on which stock LLVM aborts, errs or explains badly."""

import csv

from tests.e2e.harness import KilnTest
from tests.support import binaries, junit
from tests.support.install import REPOSITORY

CASES = REPOSITORY / "tests/legalize/cases"


class CasesTest(KilnTest):
    def test_each_has_its_result(self) -> None:
        lines = (CASES / "cases.tsv").read_text().splitlines()
        rows = list(csv.DictReader(lines, delimiter="\t"))
        self.assertCountEqual([row["file"] for row in rows], [p.name for p in CASES.glob("*.ll")])
        for row in rows:
            with self.subTest(row["file"]):
                refused = row["expected"] == "error"
                source = (CASES / row["file"]).read_text()
                compiled = self.compile(source, row["arch"], emit=None, status=int(refused))
                if not refused:
                    self.assertEqual(binaries.kernel_names(compiled.binary), ["probe"])
                if row["expected"] == "ok":
                    self.assertEqual(compiled.stderr, "")
                    continue
                self.assertRegex(compiled.stderr, rf"^k\.ll:\d+(:\d+)?: {row['expected']}: ")
                self.assertNotIn("llvm-error", compiled.stderr)
                for word in row["words in the message"].split():
                    self.assertIn(word, compiled.stderr)


if __name__ == "__main__":
    junit.main()
