"""Prints `N passed, N failed, N skipped` for a run of the tests and the linters."""

import argparse
import json
import re
from collections import Counter
from pathlib import Path
from urllib.parse import unquote, urlparse
from xml.etree import ElementTree


def _count_junit(report: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for case in ElementTree.parse(report).iter("testcase"):
        children = {child.tag for child in case}
        if children & {"failure", "error"}:
            counts["failed"] += 1
        elif "skipped" in children or case.get("status") == "notrun":
            counts["skipped"] += 1
        else:
            counts["passed"] += 1
    return counts


def count_tests(build_events: Path) -> Counter[str]:
    counts: Counter[str] = Counter()
    for line in build_events.read_text().splitlines():
        result = json.loads(line).get("testResult")
        if not result:
            continue
        cases: Counter[str] = Counter()
        for output in result.get("testActionOutput", []):
            if output["name"] == "test.xml":
                cases = _count_junit(Path(unquote(urlparse(output["uri"]).path)))
        if result["status"] != "PASSED":
            cases["failed"] = max(cases["failed"], 1)  # A crash or a timeout names no case.
        counts += cases
    return counts


def count_lint_checks(log: Path) -> Counter[str]:
    text = log.read_text(errors="replace")
    return Counter(
        verdict.lower() for verdict in re.findall(r"^lint: .+ (passed|FAILED)$", text, re.MULTILINE)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build_events", type=Path, help="Bazel's --build_event_json_file")
    parser.add_argument("test_status", type=int)
    parser.add_argument("lint_log", type=Path)
    parser.add_argument("lint_status", type=int)
    options = parser.parse_args()

    total: Counter[str] = Counter()
    for counts, status in [
        (count_tests(options.build_events), options.test_status),
        (count_lint_checks(options.lint_log), options.lint_status),
    ]:
        if status != 0:
            counts["failed"] = max(counts["failed"], 1)  # The build or the set-up failed.
        total += counts
    print(f"{total['passed']} passed, {total['failed']} failed, {total['skipped']} skipped")


if __name__ == "__main__":
    main()
