"""The summary and its chart, from made-up rows and from the manual's. Nothing is measured."""

import contextlib
import io
import re
import tempfile
import unittest
from pathlib import Path
from unittest import mock
from xml.etree import ElementTree

from tests.bench import bench, chart, corpus, latency, summary, table
from tests.support import junit
from tests.support.install import REPOSITORY

_SVG = "{http://www.w3.org/2000/svg}"


def measurement(name: str, stock: float, clang: float, rpc: float) -> latency.Measurement:
    ways = {"stock tools": stock, "clang": clang, "RPC": rpc, "--server": 40, "embedded": 80}
    return latency.Measurement(corpus.Module(name, Path(name), "sm_90"), ways, {})


MEASUREMENTS = [measurement("a", 40, 90, rpc=20), measurement("b", 90, 40, rpc=5)]


def ratios(*tables: str) -> dict[str, float]:
    return {gain.job: round(gain.ratio, 6) for gain in summary.gains("\n\n".join(tables))}


def labels(svg: str) -> list[str]:
    return [text.text or "" for text in ElementTree.fromstring(svg).iter(f"{_SVG}text")]


class SummaryTest(unittest.TestCase):
    def test_a_gain_is_the_geometric_mean_over_the_faster_peer(self) -> None:
        self.assertEqual(
            ratios(latency.times_table(MEASUREMENTS)),
            {"LLVM IR, by RPC": 4, "LLVM IR, with --server": 1, "LLVM IR, no server": 0.5},
        )

    def test_a_module_of_many_kernels_counts_only_beside_the_parallel_peer(self) -> None:
        header = ["module", "stock tools", "parallel peer", "RPC"]
        cold = table.render(header, [["b", "90", "30", "10"], ["geometric mean", "", "", ""]])
        found = ratios(latency.times_table(MEASUREMENTS), cold)
        self.assertEqual((found["LLVM IR, by RPC"], found["Many kernels"]), (2, 3))

    def test_source_is_told_apart_by_its_headers_and_may_lack_nvcc(self) -> None:
        rows = [
            ["a.cu", "toolkit's", "100", "110", "50", "first"],
            ["", "", "", "", "", "second"],
            ["b.cl", "clang's", "10", "30", "", "only"],
        ]
        found = ratios(table.render(["file", "headers", "Kiln", "clang", "nvcc", "kernel"], rows))
        self.assertEqual(found, {"Source, no SDK": 3, "CUDA with a toolkit": 0.5})


class ChartTest(unittest.TestCase):
    def test_bars_leave_one_in_opposite_directions_on_a_logarithmic_scale(self) -> None:
        gains = [summary.Gain("win", "a < b", 4), summary.Gain("loss", "c", 0.5)]
        svg = chart.draw(gains)
        self.assertIn(f"win (beside a < b): {gains[0].text}", labels(svg))
        bars = {
            re.findall(r"fill: (#\w+)", group.get("style", ""))[0]: {
                name: float(group.findall(f"{_SVG}rect")[0].attrib[name])
                for name in ["x", "y", "width"]
            }
            for group in ElementTree.fromstring(svg).iter(f"{_SVG}g")
            if group.get("class") == "bar"
        }
        win, loss = bars[chart.FASTER], bars[chart.SLOWER]
        self.assertAlmostEqual(win["width"], 2 * loss["width"])
        self.assertAlmostEqual(win["x"], loss["x"] + loss["width"])
        self.assertLess(win["y"], loss["y"])

    def test_the_same_figures_give_the_same_picture_with_no_script(self) -> None:
        gains = [summary.Gain("job", "peer", 1.5)]
        self.assertEqual(chart.draw(gains), chart.draw(gains))
        self.assertNotIn("<script", chart.draw(gains))

    def test_the_benchmark_prints_and_draws_what_it_has_measured(self) -> None:
        path = Path(self.enterContext(tempfile.TemporaryDirectory()), "chart.svg")
        with (
            mock.patch("sys.argv", ["bench", "--section", "times", "--chart", str(path)]),
            mock.patch.object(latency, "measure", return_value=MEASUREMENTS),
            contextlib.redirect_stdout(io.StringIO()) as printed,
        ):
            bench.main()
        self.assertRegex(printed.getvalue(), r"\| LLVM IR, by RPC .* 4\.0. \|")
        self.assertEqual(path.read_text(), chart.draw(summary.gains(printed.getvalue())))


class ManualTest(unittest.TestCase):
    """docs/benchmarking.md says how to renew the pages and the chart."""

    def setUp(self) -> None:
        self.gains = summary.gains((REPOSITORY / "docs/measurements.md").read_text())

    def test_the_leading_table_sums_up_the_measurements(self) -> None:
        rows = table.parse((REPOSITORY / "docs/performance.md").read_text())[0]
        self.assertEqual(
            [(row["job"], row["Kiln's speed"].strip("*")) for row in rows],
            [(gain.job, gain.text) for gain in self.gains],
        )

    def test_the_chart_is_that_of_the_measurements(self) -> None:
        shown = (REPOSITORY / "docs/performance.svg").read_text()
        self.assertEqual(labels(shown), labels(chart.draw(self.gains)))


if __name__ == "__main__":
    junit.main()
