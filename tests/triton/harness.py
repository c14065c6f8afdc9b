"""Runs programs in the release of Triton that $RELEASE names."""

import json
import os
import textwrap

from tests.e2e.harness import warm_server
from tests.python.programs import ProgramTest
from tests.triton import releases

PRELUDE = """
import json, pathlib, triton, kiln.triton
from tests.triton.triton_kernels import CASES, TARGETS, GPUTarget, compile_case

def axpy(arch="sm_80", **options):
    target = TARGETS.get(arch) or GPUTarget("cuda", int(arch[3:]), 32)
    return compile_case(CASES["axpy"], target, **options)

def save(kernel, name):
    pathlib.Path(name).write_bytes(kernel.kernel)
    pathlib.Path(name + ".json").write_text(json.dumps(kernel.metadata._asdict(), default=vars))
"""


class TritonTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.release = releases.find(os.environ["RELEASE"], self.folder)
        self.python = self.release.python
        self.server = warm_server()

    def variables(self, **more):
        return (
            self.release.variables | {"KILN_SERVER": self.server.address, "KILN_TRITON": 1} | more
        )

    def run_triton(self, text, **variables):
        program = PRELUDE + textwrap.dedent(text)
        return self.run_program(program, **self.variables(**variables)).check()

    def saved(self, name):
        return (self.folder / name).read_bytes()

    def is_kilns(self, name):
        """Whether the cubin is from Kiln's assembler, which no release of Triton has."""
        return b"release 13.5" in self.saved(name)

    def key(self, name):
        return json.loads(self.saved(name + ".json"))["hash"]

    def metadata(self, name):
        fields = json.loads(self.saved(name + ".json"))
        del fields["hash"]
        self.assertEqual(bool(fields.pop("kiln_fingerprint", "")), name.endswith(".kiln"))
        return fields
