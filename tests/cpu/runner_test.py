"""What the CPU target adds to Kiln IR: its scheduling, and how it reports a kernel's faults."""

import json
import math
import struct
import tempfile
import unittest
from pathlib import Path

from tests.cpu import runner
from tests.gpu.case import Buffer, Case, Value
from tests.ir.builder import Function, Module, atomically
from tests.ir.datatypes import F32, GLOBAL, I8, I32, I64, SHARED
from tests.support import junit
from tests.support.install import Install


def words(result: runner.Result) -> list[int]:
    return [word for (word,) in struct.iter_unpack("<I", result.buffers[0])]


class RunnerTest(unittest.TestCase):
    def launch(
        self, k: Function, *values: Value, threads: int = 4, arch: str = "cpu", **fields
    ) -> runner.Result:
        """The kernel's last parameter is a buffer with a word for each thread."""
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        command = ["compile", "-", "--arch", arch, "--plugin", runner.plugin_path(), "--json"]
        source = k.module.message.SerializeToString()
        finished = Install().kiln(*command, "-o", folder / "binary", stdin=source).check()
        [self.kernel] = json.loads(finished.stdout)["results"][0]["kernels"]
        arguments = [*values, Buffer("I", [7] * threads)]
        case = Case("", "", k.message.name, arguments, (threads, 1, 1), **fields)
        return runner.run(folder / "binary", self.kernel, case)

    def test_target_is_known_only_with_the_plugin(self) -> None:
        self.assertNotIn("cpu-wave64", Install().kiln("targets").check().stdout)
        listing = Install().kiln("targets", "--plugin", runner.plugin_path()).check()
        self.assertIn("cpu-wave64", listing.stdout)

    def test_parameters_are_placed_as_in_a_struct(self) -> None:
        k = Module().kernel("k", I8, I32, I8, GLOBAL)
        k.store(k.parameters[3], k.parameters[1])
        k.ret()
        result = self.launch(k, Value("b", [1]), Value("i", [2]), Value("b", [3]), threads=1)
        self.assertEqual([each["offsetBytes"] for each in self.kernel["parameters"]], [0, 4, 8, 16])
        self.assertEqual(words(result), [2])

    def test_trap_keeps_what_came_before(self) -> None:
        k = Module().kernel("k", GLOBAL)
        k.store(k.parameters[0], k.i32(1))
        k.do("print", k.i32(5), format="%d")
        k.do("trap")
        result = self.launch(k)
        self.assertEqual((result.trapped, result.reason, result.printed), (True, "trap", "5"))
        self.assertEqual(words(result), [1, 7, 7, 7])

    def test_fault_is_a_result(self) -> None:
        k = Module().kernel("k", GLOBAL, GLOBAL)
        k.store(k.parameters[0], k.i32(1))
        k.ret()
        result = self.launch(k, Value("Q", [0]))
        self.assertEqual((result.trapped, result.reason), (True, "SIGSEGV"))

    def test_barrier_that_some_threads_skip_is_a_deadlock(self) -> None:
        k = Module().kernel("k", GLOBAL)
        with k.when(k.op("lt_u", k.thread_id(), k.i32(3))):
            k.do("barrier")
        k.ret()
        self.assertFalse(self.launch(k, threads=3).trapped)
        self.assertRegex(self.launch(k, threads=4).reason, "deadlock.* 3 threads at a barrier")

    def test_lane_outside_its_mask_is_a_deadlock(self) -> None:
        k = Module().kernel("k", GLOBAL)
        k.do("wave_barrier", k.constant(I64, 0b111))
        k.ret()
        self.assertFalse(self.launch(k, threads=3).trapped)
        self.assertRegex(self.launch(k, threads=4).reason, "deadlock.* 1 at a wave operation")

    def test_wave_sizes_and_returned_lanes(self) -> None:
        k = Module().kernel("k", GLOBAL)
        thread = k.thread_id()
        with k.when(k.op("lt_u", thread, k.i32(70))):
            count = k.op("count_ones", k.op("wave_ballot", k.op("eq", thread, thread)))
            k.store(k.element(I32, k.parameters[0], thread), k.op("convert_u", count, type=I32))
        k.ret()
        for arch, size in [("cpu", 32), ("cpu-wave64", 64)]:
            result = self.launch(k, threads=80, arch=arch)
            self.assertEqual(words(result), [size] * 64 + [6] * 6 + [7] * 10)
            self.assertEqual(self.kernel["waveSize"], size)

    def test_each_block_finds_shared_memory_poisoned(self) -> None:
        for dynamic in [False, True]:
            module = Module()
            word = module.variable("word", SHARED, I32, dynamic=dynamic)
            k = module.kernel("k", GLOBAL)
            found = k.load(I32, word, access={"volatile": True})
            k.store(k.element(I32, k.parameters[0], 0), found)
            k.store(word, k.i32(0), access={"volatile": True})
            k.ret()
            result = self.launch(k, threads=1, grid=(2, 1, 1), dynamic_shared_bytes=4 * dynamic)
            self.assertEqual(words(result), [0xCDCDCDCD])

    def test_thread_can_spin_until_a_later_one_writes(self) -> None:
        k = Module().kernel("k", GLOBAL)
        flag = k.parameters[0]
        with k.when(k.op("eq", k.thread_id(), k.i32(3))):
            k.store(flag, k.i32(1), access=atomically("release"))
        spin, done = k.block(), k.block()
        k.branch(spin)
        k.enter(spin)
        seen = k.load(I32, flag, access=atomically("acquire"))
        k.do("branch_if", k.op("eq", seen, k.i32(1)), edges=[done.edge(), spin.edge()])
        k.enter(done)
        k.ret()
        self.assertEqual(words(self.launch(k)), [1, 7, 7, 7])

    def test_kernel_may_have_the_name_of_a_c_function(self) -> None:
        for name in ["expf", "floorf"]:
            k = Module().kernel(name, F32, GLOBAL)
            rounded = k.op("floor", k.op("exp", k.parameters[0]))
            k.store(k.parameters[1], k.op("convert_u", rounded, type=I32))
            k.ret()
            result = self.launch(k, Value("f", [3]), threads=1)
            self.assertEqual(words(result), [math.floor(math.exp(3))])


if __name__ == "__main__":
    junit.main()
