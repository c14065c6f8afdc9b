"""Keeps the benchmark running. It asserts no speed: a loaded machine would fail it."""

import unittest

from tests.bench import corpus, kiln_ir, latency, memory
from tests.support import junit

MODULES = [module for module in corpus.find(corpus.SHIPPED) if "black_scholes" in module.name]


class BenchTest(unittest.TestCase):
    def test_every_way_compiles_for_both_vendors(self) -> None:
        measurements = latency.measure(MODULES, rounds=1)
        self.assertEqual([m.module.is_nvidia for m in measurements], [False, True])
        self.assertRegex(latency.times_table(measurements), r"geometric mean.* \d+\.\d\dx")
        self.assertIn("optimize", latency.stages_table(measurements))

    def test_gain_is_over_the_faster_peer(self) -> None:
        for peers in [{"stock tools": 80.0, "clang": 40.0}, {"stock tools": 40.0, "clang": 80.0}]:
            measurement = latency.Measurement(MODULES[0], {**peers, "RPC": 10.0}, {})
            self.assertEqual(measurement.speedup("RPC"), 4)

    def test_memory_is_sampled_from_idle_to_the_last_compile(self) -> None:
        rows = memory.growth_table(MODULES, compiles=4).splitlines()[2:]
        marks = [row.split("|")[1].strip() for row in rows]
        self.assertEqual(marks, ["0 (idle)", "1", "2", "3", "4"])

    def test_kiln_ir_is_timed_in_every_shape_and_for_the_examples(self) -> None:
        self.assertEqual(kiln_ir.scaling_table([100], rounds=1).count(" 100 |"), 3)
        self.assertRegex(kiln_ir.examples_table(rounds=1), r"saxpy .* gfx942 .*\d%")


if __name__ == "__main__":
    junit.main()
