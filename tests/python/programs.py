"""Runs programs that use the Python client, each in a process of its own."""

import sys
import textwrap

from tests.e2e.harness import KilnTest
from tests.support import process
from tests.support.install import REPOSITORY, environment


class ProgramTest(KilnTest):
    python = sys.executable

    def environment(self, **variables):
        """With no server named, and the temporary files in the test's folder."""
        path = f"{REPOSITORY}/services/python:{REPOSITORY}"
        ours = {"PYTHONPATH": path, "KILN_HOME": self.install.root, "TMPDIR": self.folder}
        return environment({name: str(value) for name, value in (ours | variables).items()})

    def run_program(self, text, **variables):
        program = self.write("program.py", textwrap.dedent(text))
        env = self.environment(**variables)
        return process.run([self.python, "-B", program], cwd=self.folder, env=env)
