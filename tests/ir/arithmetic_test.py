"""The arithmetic behind the expected values agrees with the host's, where the host has the type."""

import math
import random
import struct
import unittest
from fractions import Fraction

from tests.ir import arithmetic
from tests.ir.datatypes import BF16, F16, F32, F64
from tests.support import junit


class ArithmeticTest(unittest.TestCase):
    def test_rounding_and_bits_are_the_hosts(self) -> None:
        generator = random.Random(1)
        for type, code, lowest, highest in [(F16, "e", -27, 15), (F32, "f", -152, 127)]:
            for _ in range(2000):
                value = math.ldexp(generator.uniform(-1, 1), generator.randint(lowest, highest))
                bits = arithmetic.to_bits(type, arithmetic.rounded(type, value))
                self.assertEqual(bits, int.from_bytes(struct.pack("<" + code, value), "little"))

    def test_double_operations_are_the_hosts(self) -> None:
        generator = random.Random(2)
        for _ in range(500):
            a, b = (math.ldexp(generator.random(), generator.randint(-600, 600)) for _ in range(2))
            self.assertEqual(arithmetic.add(F64, a, -b), a - b)
            self.assertEqual(arithmetic.multiply(F64, a, b), a * b)
            self.assertEqual(arithmetic.divide(F64, a, b), a / b)
            self.assertEqual(arithmetic.square_root(F64, a), math.sqrt(a))

    def test_bf16_rounds_ties_to_even_and_overflows(self) -> None:
        for value, bits in [
            (Fraction(257), 0x4380),
            (257 + Fraction(1, 2**80), 0x4381),
            (Fraction(259), 0x4382),
            (Fraction(511 * 2**119 - 1), 0x7F7F),
            (Fraction(511 * 2**119), 0x7F80),
            (Fraction(-1, 2**134), 0x8000),
            (Fraction(1, 2**133), 0x0001),
        ]:
            self.assertEqual(arithmetic.to_bits(BF16, arithmetic.rounded(BF16, value)), bits, value)


if __name__ == "__main__":
    junit.main()
