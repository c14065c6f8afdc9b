"""A piece of a target's lowering surface: the code that it must become, and where it cannot."""

import re
from collections.abc import Sequence

from tests.e2e.harness import Compiled, KilnTest, errors
from tests.support import binaries


class ConformanceTest(KilnTest):
    def assert_lowers(
        self,
        source: str,
        arch: str,
        *patterns: str,
        never: Sequence[str] = (),
        flags: Sequence[str] = (),
    ) -> Compiled:
        """Expects a binary with machine code, and each of the regular expressions in its code.

        That is the PTX for NVIDIA, and the binary's disassembly for AMD.
        """
        compiled = self.compile(source, arch, *flags, emit="binary,asm")
        if binaries.is_cubin(compiled.binary):
            self.assertRegex(" ".join(binaries.sections(compiled.binary)), r"\.text\.")
            code = compiled.assembly
        else:
            code = binaries.instructions(compiled.binary)
        for pattern in patterns:
            self.assertRegex(code, re.compile(pattern, re.MULTILINE))
        for pattern in never:
            self.assertNotRegex(code, re.compile(pattern, re.MULTILINE))
        return compiled

    def assert_missing(
        self,
        source: str,
        arch: str,
        *words: str,
        code: str = "unavailable-intrinsic",
        flags: Sequence[str] = (),
    ) -> None:
        """Expects an error at an instruction that names `arch`, and has each of `words`."""
        compiled = self.assert_refused(source, arch, *flags, code=code, words=[arch, *words])
        error = errors(compiled.result)[0]
        self.assertTrue(error.function, compiled.stderr)
        self.assertTrue(source.splitlines()[error.position.line - 1].startswith(" "), error)
