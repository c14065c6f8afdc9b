"""Keeps the benchmark running. It asserts no speed: a loaded machine would fail it."""

import tempfile
import unittest
from pathlib import Path

from tests.bench import cold, corpus, edit, generate, hits, kiln_ir, latency, memory, scale, stream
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


class CacheAndSplitTest(unittest.TestCase):
    """Each section raises if the cache's outcome or the number of parts is not what it claims."""

    def setUp(self) -> None:
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        for architecture in generate.ARCHITECTURES:
            module = generate.small_kernels(architecture, range(24), folder)
            module.path.rename(folder / f"many_kernels.{architecture}.ll")
        self.cut = corpus.find(folder)

    def test_cold_takes_only_the_modules_that_are_cut(self) -> None:
        text = cold.times_table([MODULES[0], *self.cut], rounds=1)
        self.assertEqual(text.count("many_kernels"), 2)
        self.assertNotIn("black_scholes", text)
        self.assertRegex(text, r"geometric mean.* \d+\.\d\dx")

    def test_edit_times_both_kinds_of_output(self) -> None:
        text = edit.times_table(self.cut, rounds=1)
        self.assertEqual((text.count("one binary"), text.count("for each kernel")), (2, 1))

    def test_hits_are_timed_through_the_command_and_by_rpc(self) -> None:
        shipped = corpus.find(corpus.SHIPPED)
        self.assertEqual(hits.command_table(shipped, rounds=1).count("axpy"), 2)
        self.assertEqual(hits.rpc_table(shipped, rounds=1, calls=64).count("axpy"), 4)

    def test_a_crowd_compiles_each_module_once(self) -> None:
        self.assertRegex(hits.crowd_table(), r" 1536 .*\| +24 \| +24 \|$")

    def test_stream_misses_in_every_round(self) -> None:
        self.assertRegex(stream.times_table(count=4, rounds=2), r"\| 4 .*\dx")

    def test_scale_covers_both_vendors_and_refills_the_disk_cache(self) -> None:
        self.assertRegex(scale.kernels_table([24], rounds=1), r"gfx942 .*\dx.*\n\| sm_90 ")
        self.assertRegex(scale.disk_table([100], rounds=2), r"\| 100 .*\dx")


if __name__ == "__main__":
    junit.main()
