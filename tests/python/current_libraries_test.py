"""The client's tests pass with current releases of Python, grpcio and protobuf too."""

import os
import unittest

from tests.support import junit, process, tools
from tests.support.install import REPOSITORY


class CurrentLibrariesTest(unittest.TestCase):
    def run_tests(self, name):
        env = {**os.environ, "PYTHONPATH": f"{REPOSITORY}/services/python:{REPOSITORY}"}
        command = [tools.triton_python(), "-B", "-m", "unittest", f"tests.python.{name}"]
        self.assertRegex(process.run(command, env=env).check().stderr, r"Ran [1-9]")

    def test_builder(self):
        self.run_tests("builder_test")

    def test_client(self):
        self.run_tests("client_test")

    def test_process(self):
        self.run_tests("process_test")


if __name__ == "__main__":
    junit.main()
