"""The runner notices what it should, shown on a device that Python plays."""

import dataclasses
import math
import os
import struct
import unittest
from unittest import mock

from tests.gpu import runner
from tests.gpu.case import Buffer, Case, Check, Value, output
from tests.gpu.driver import Attribute, Device, TrapError
from tests.support import junit

KERNEL = {
    "parameters": [
        {"offsetBytes": 0, "sizeBytes": 2, "alignmentBytes": 2},
        {"offsetBytes": 8, "sizeBytes": 8, "alignmentBytes": 8},
    ],
    "parameterBytes": 16,
    "registers": 10,
    "sharedBytes": 0,
    "stackBytes": 0,
}
CASE = Case("store", "store.ll", "store", [Value("h", [7]), output("i", [7])], (1, 1, 1))


def device_that_stores(value: int) -> mock.Mock:
    device: mock.Mock = mock.create_autospec(Device, instance=True)
    device.parameters.return_value = [(0, 2), (8, 8)]
    device.attribute.side_effect = lambda _, which: 10 if which == Attribute.NUM_REGS else 0
    device.upload.return_value = 0xABCD
    device.download.return_value = struct.pack("<i", value)
    return device


def check(device: mock.Mock, case: Case = CASE, **described: int) -> runner.Verdict:
    interpreted = [struct.pack("<i", 7)]
    prepared = runner.Prepared(case, b"", KERNEL | described, struct.pack("<h14x", 7), interpreted)
    return runner.check(device, prepared)


class RunnerTest(unittest.TestCase):
    def test_right_result_passes_with_the_block_as_described(self) -> None:
        device = device_that_stores(7)
        self.assertEqual(check(device), runner.Verdict([], []))
        self.assertEqual(device.launch.call_args.args[-1], struct.pack("<h6xQ", 7, 0xABCD))

    def test_wrong_result_fails(self) -> None:
        problems = check(device_that_stores(8)).problems
        self.assertEqual(problems, ["argument 1 has 1 wrong: [0] is 8, not 7"])

    def test_right_result_that_is_not_the_interpreters_is_noted(self) -> None:
        arguments = [Value("h", [7]), output("i", [7], absolute_tolerance=1)]
        verdict = check(device_that_stores(8), dataclasses.replace(CASE, arguments=arguments))
        noted = ["buffer 0 is not the interpreter's in 1 bytes from 0"]
        self.assertEqual(verdict, runner.Verdict([], noted))

    def test_wrong_description_fails(self) -> None:
        problems = check(device_that_stores(7), registers=12).problems
        self.assertEqual(problems, ["registers: Kiln says 12, the driver 10"])

    def test_printed_text_is_compared(self) -> None:
        device = device_that_stores(7)
        device.launch.side_effect = lambda *_: os.write(1, b"hello")
        for printed, problems in [("hello", []), ("bye", ["it printed 'hello', not 'bye'"])]:
            case = dataclasses.replace(CASE, printed=printed)
            self.assertEqual(check(device, case).problems, problems)

    def test_trap_passes_only_where_it_is_expected(self) -> None:
        device = device_that_stores(7)
        trapping = dataclasses.replace(CASE, traps=True)
        self.assertEqual(check(device, trapping).problems, ["it did not trap"])
        device.launch.side_effect = TrapError
        self.assertEqual(check(device, trapping).problems, [])
        with self.assertRaises(TrapError):
            check(device)

    def test_check_names_what_is_outside_its_ranges(self) -> None:
        buffer = Buffer("B", [0, 0, 0], checks=[Check("add(1, 2)", 1, 2, [(3, 3), (256, 258)])])
        self.assertEqual(buffer.mismatches(bytes([9, 2, 1])), [])
        self.assertEqual(
            buffer.mismatches(bytes([3, 4, 0])), ["add(1, 2) is 0x4, not 0x3 or 0x100..0x102"]
        )

    def test_comparison(self) -> None:
        for got, want, tolerance, agrees in [
            (0.1, 0.1, 0, True),
            (1 + 2**-23, 1.0, 0, False),
            (1 + 2**-23, 1.0, 2**-23, True),
            (1 + 2**-22, 1.0, 2**-23, False),
            (-0.0, 0.0, 0, False),
            (math.nan, 1.0, 1, False),
            (math.nan, math.nan, 0, True),
            (1.0, math.inf, 1, False),
            (math.inf, math.inf, 0, True),
        ]:
            with self.subTest(got=got, want=want, tolerance=tolerance):
                buffer = output("f", [want], relative_tolerance=tolerance)
                self.assertEqual(not buffer.mismatches(struct.pack("<f", got)), agrees)


if __name__ == "__main__":
    junit.main()
