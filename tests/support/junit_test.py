import io
import unittest
from xml.etree import ElementTree

from tests.support import junit


def report_of(case: type[unittest.TestCase]) -> ElementTree.Element:
    runner = unittest.TextTestRunner(io.StringIO(), resultclass=junit.Result)
    result = runner.run(unittest.defaultTestLoader.loadTestsFromTestCase(case))
    assert isinstance(result, junit.Result)
    return ElementTree.fromstring(ElementTree.tostring(result.to_xml("sample")))[0]


class JunitTest(unittest.TestCase):
    def test_each_case_has_its_outcome(self) -> None:
        class Sample(unittest.TestCase):
            def test_passes(self) -> None:
                self.assertEqual(1 + 1, 2)

            def test_fails_twice(self) -> None:
                for number in range(2):
                    with self.subTest(number):
                        self.fail("\x1b[31m is not allowed in XML")

            def test_raises(self) -> None:
                raise OSError

            def test_skips(self) -> None:
                self.skipTest("no GPU")

        suite = report_of(Sample)
        self.assertEqual(
            {case.get("name"): [child.tag for child in case] for case in suite},
            {
                "test_passes": [],
                "test_fails_twice": ["failure", "failure"],
                "test_raises": ["error"],
                "test_skips": ["skipped"],
            },
        )
        totals = [suite.get(key) for key in ["tests", "failures", "errors", "skipped"]]
        self.assertEqual(totals, ["4", "1", "1", "1"])

    def test_failed_fixture_is_reported(self) -> None:
        class Sample(unittest.TestCase):
            @classmethod
            def setUpClass(cls) -> None:
                raise OSError

            def test_never_runs(self) -> None:
                self.fail()

        suite = report_of(Sample)
        self.assertEqual([suite.get("errors"), suite.get("failures")], ["1", "0"])


if __name__ == "__main__":
    junit.main()
