"""The Python client, as pip installs it."""

import shutil
import sys

from tests.python.programs import ProgramTest
from tests.support import junit, process
from tests.support.install import REPOSITORY

SYSTEM = {"PATH": "/usr/bin:/bin"}


class InstallTest(ProgramTest):
    def setUp(self):
        super().setUp()
        self.project = self.folder / "repository/services/python"
        ignored = shutil.ignore_patterns("__pycache__")
        shutil.copytree(REPOSITORY / "services/python", self.project, ignore=ignored)
        # Bazel puts one into each folder of its own accord.
        (self.project / "__init__.py").unlink(missing_ok=True)
        venv = [sys.executable, "-m", "venv", "--without-pip", "--system-site-packages"]
        process.run([*venv, self.folder / "venv"], env=SYSTEM).check()
        self.python = self.folder / "venv/bin/python"

    def pip(self, *arguments):
        command = [self.python, "-m", "pip", *arguments, "--no-index", "--no-build-isolation"]
        process.run([*command, "--no-cache-dir"], cwd=self.folder, env=SYSTEM).check()

    def assert_example_runs(self):
        example = (REPOSITORY / "examples/saxpy.py").read_text()
        finished = self.run_program(example, PYTHONPATH="").check()
        self.assertRegex(finished.stdout, r"\Asm_90 \d+ bytes\ngfx942 \d+ bytes\n\Z")
        self.assertEqual(finished.stderr, "")

    def test_from_a_wheel_with_types(self):
        self.pip("wheel", "--no-deps", self.project)
        self.pip("install", *self.folder.glob("kiln_client-*-py3-none-any.whl"))
        self.assert_example_runs()
        self.write("wrong.py", "import kiln\ntext: str = kiln.compile('', 'sm_90').binary\n")
        mypy = [self.python, "-m", "mypy", "--strict", "program.py", "wrong.py"]
        found = process.run(mypy, cwd=self.folder, env=SYSTEM).check(1).stdout
        self.assertRegex(found, r'\Awrong.py:2: error: .*"bytes".*\nFound 1 error')

    def test_from_a_git_url(self):
        root = self.project.parents[1]
        git = ["git", "-c", "user.name=test", "-c", "user.email=test@test.invalid"]
        for words in [["init"], ["add", "."], ["commit", "-m", "Add the client"]]:
            process.run([*git, *words], cwd=root, env=SYSTEM).check()
        self.pip("install", f"git+file://{root}#subdirectory=services/python")
        self.assert_example_runs()


if __name__ == "__main__":
    junit.main()
