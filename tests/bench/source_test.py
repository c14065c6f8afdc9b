"""Keeps the benchmark of source code running, and Kiln's machine code that of clang alone."""

import unittest

from tests.bench import source, source_waits
from tests.support import junit


class SourceTest(unittest.TestCase):
    def test_each_way_compiles_and_the_code_is_clangs(self) -> None:
        cases = [case for case in source.CASES if case.name in ["activations.cu", "options.cl"]]
        text = source.times_table(cases, rounds=1)
        self.assertRegex(text, r"toolkit's .*\dx \| .*\dx \| +gelu \| +\d+ / \d+ / \d+ \|")
        self.assertEqual(text.count(" same |") + text.count(" alike |"), 7, text)
        self.assertRegex(text, r"options.cl +\| +sm_90 .* leaner \|")

    def test_the_waits_are_timed_beside_each_peer(self) -> None:
        nvidia, amd = source_waits.NVIDIA[:1], source_waits.AMD[:1]
        self.assertEqual(source_waits.command_table(nvidia, rounds=1).count("x |"), 4)
        self.assertEqual(source_waits.rpc_table([nvidia, amd], rounds=1).count("x |"), 5)


if __name__ == "__main__":
    junit.main()
