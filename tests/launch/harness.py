"""The base of the tests of kiln-launch: a folder, a cache, and a compiler with and without it."""

import dataclasses
import re
import tempfile
import unittest
from pathlib import Path

from tests.launch import objects
from tests.support import process, tools
from tests.support.install import Install

PROLOGUE = """#ifdef __HIP__
#include <hip/hip_runtime.h>
#endif
"""

KERNEL = (
    PROLOGUE
    + """#include "factor.h"
#if defined(__clang__) && !defined(__NVCC__)
#define TIMES 4
#else
constexpr int TIMES = 4;
#endif
static __device__ int calls;
namespace {
__global__ void hidden(float* p) { p[0] = calls++; }
}
__global__ void scale(float* p) {
#pragma unroll TIMES
  for (int i = 0; i < TIMES; ++i) p[threadIdx.x + i] *= kFactor;
}
void Run(float* p) { hidden<<<1, 1>>>(p); scale<<<1, 32>>>(p); }
"""
)

FACTOR = "constexpr float kFactor = 3;\n"


@dataclasses.dataclass(frozen=True)
class Outcome:
    status: int
    stdout: str
    stderr: str
    # What kiln-launch says that it has done, such as ("run here", "cicc").
    events: list[tuple[str, str]]

    @property
    def verdict(self):
        return self.events[-1][0]

    def steps(self, where="run here"):
        return sorted(detail for event, detail in self.events if event == where)


_EVENT = re.compile(r"^kiln-launch: (?!warning|error)([^:]+): (.*)\n", re.MULTILINE)


def outcome_of(finished):
    stderr = _EVENT.sub("", finished.stderr)
    return Outcome(finished.status, finished.stdout, stderr, _EVENT.findall(finished.stderr))


class LaunchTest(unittest.TestCase):
    maxDiff = 4000

    def setUp(self):
        self.top = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.folder = self.top / "first"
        self.scratch = self.top / "scratch"
        self.scratch.mkdir()
        self.launcher = Install().program("kiln-launch")
        self.variables = {
            "PATH": str(tools.system("g++").parent),
            "TMPDIR": str(self.scratch),
            "KILN_CACHE_DIR": str(self.top / "cache"),
            "KILN_LAUNCH_VERBOSE": "1",
        }
        self.write("k.cu", KERNEL)
        self.write("include/factor.h", FACTOR)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def read(self, name="k.o"):
        return (self.folder / name).read_bytes()

    def run_command(self, command, cwd=None, **variables):
        env = {**self.variables, **variables}
        return outcome_of(process.run(command, cwd=cwd or self.folder, env=env))

    def words(self, compiler, *arguments, chips=1):
        return [compiler.program, *compiler.flags, *compiler.chips(chips), "-Iinclude", *arguments]

    def plain(self, compiler, *arguments, chips=1, launcher=(), **settings):
        command = [*launcher, *self.words(compiler, *arguments, chips=chips)]
        return self.run_command(command, **dict(compiler.variables), **settings)

    def launch(self, compiler, *arguments, expect="built from steps", **settings):
        outcome = self.plain(compiler, *arguments, launcher=[self.launcher], **settings)
        self.assertEqual(outcome.verdict, expect, outcome)
        self.assertEqual(list(self.scratch.glob("kiln-*")), [])
        return outcome

    def assert_as_plain(self, compiler, *arguments, result="k.o", rule=None, **settings):
        """Returns the outcome with the launcher, whose files stay."""
        expect = settings.pop("expect", "built from steps")

        def look(outcome):
            made = self.read(result) if outcome.status == 0 else b"//"
            # ptxas tells its times, and names its temporary input.
            stderr = re.sub(
                r"[\d.]+ ms|\S+\.ptx|\S+\.cudafe1\.\S+|\S*tmp\d+\.\S+", "", outcome.stderr
            )
            code = objects.device_code(made), objects.host_code(made)
            return outcome.status, outcome.stdout, stderr, rule and self.read(rule), *code

        expected = look(self.plain(compiler, *arguments, **settings))
        for name in filter(None, [result, rule]):
            (self.folder / name).unlink(missing_ok=True)
        outcome = self.launch(compiler, *arguments, expect=expect, **settings)
        for ours, theirs in zip(look(outcome), expected, strict=True):
            self.assertEqual(ours, theirs)
        return outcome
