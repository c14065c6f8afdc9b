"""A unittest main that tells Bazel about each case, not only about the whole program."""

import os
import re
import sys
import time
import unittest
from typing import Any, NoReturn
from xml.etree import ElementTree

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f]")


class Result(unittest.TextTestResult):
    """Also remembers which cases ran, and for how long."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._seconds: dict[str, float] = {}
        self._started = 0.0

    def startTest(self, test: unittest.TestCase) -> None:
        self._started = time.monotonic()
        super().startTest(test)

    def stopTest(self, test: unittest.TestCase) -> None:
        super().stopTest(test)
        self._seconds[test.id()] = time.monotonic() - self._started

    def to_xml(self, name: str) -> ElementTree.Element:
        """The JUnit report. A subtest counts towards its case; a failed fixture is a case."""
        report = ElementTree.Element("testsuites")
        suite = ElementTree.SubElement(report, "testsuite", name=name)
        cases: dict[str, ElementTree.Element] = {}

        def case(identifier: str) -> ElementTree.Element:
            if identifier not in cases:
                owner, _, method = identifier.removeprefix("__main__.").rpartition(".")
                seconds = f"{self._seconds.get(identifier, 0):.3f}"
                cases[identifier] = ElementTree.SubElement(
                    suite, "testcase", classname=owner, name=method, time=seconds
                )
            return cases[identifier]

        for identifier in self._seconds:
            case(identifier)
        surprises = [(test, "unexpected success") for test in self.unexpectedSuccesses]
        for tag, total, entries in [
            ("failure", "failures", self.failures + surprises),
            ("error", "errors", self.errors),
            ("skipped", "skipped", self.skipped),
        ]:
            for test, text in entries:
                parent = case(getattr(test, "test_case", test).id())
                element = ElementTree.SubElement(parent, tag, message=_NOT_XML.sub("?", str(test)))
                element.text = _NOT_XML.sub("?", text)
            suite.set(total, str(len(suite.findall(f"testcase[{tag}]"))))
        suite.set("tests", str(len(cases)))
        return report


def main() -> NoReturn:
    """Runs the tests of __main__, those that match Bazel's --test_filter if it is given."""
    argv = list(sys.argv)
    if pattern := os.environ.get("TESTBRIDGE_TEST_ONLY"):
        argv += ["-k", pattern]
    runner = unittest.TextTestRunner(resultclass=Result, verbosity=2)
    result = unittest.main(argv=argv, testRunner=runner, exit=False).result
    assert isinstance(result, Result)
    if path := os.environ.get("XML_OUTPUT_FILE"):
        report = result.to_xml(os.environ.get("TEST_TARGET", argv[0]))
        ElementTree.ElementTree(report).write(path, encoding="utf-8", xml_declaration=True)
    sys.exit(0 if result.wasSuccessful() and result.testsRun else 1)
