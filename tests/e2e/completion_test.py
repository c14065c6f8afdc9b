"""Completion, in real shells."""

import os
import pty
import select

from tests.e2e.harness import KilnTest
from tests.support import junit, process

CASES = {
    "kiln comp": "kiln compile",
    "kiln cache st": "kiln cache stats",
    "kiln compile --fast-m": "kiln compile --fast-math",
    "kiln compile --arch sm_80 --emit bitc": "kiln compile --arch sm_80 --emit bitcode",
    "kiln compile --arch sm_80,gfx95": "kiln compile --arch sm_80,gfx950",
    "kiln compile --div-precision=app": "kiln compile --div-precision=approximate",
    "kiln compile only_f": "kiln compile only_file.ll",
}


class CompletionTest(KilnTest):
    def setUp(self):
        super().setUp()
        self.write("only_file.ll", "")
        self.share = self.install.root / "share"
        self.env = {"PATH": f"{self.install.root}/bin:/usr/bin:/bin", "HOME": str(self.folder)}

    def assert_completes(self, shell, setup):
        """Types each case and a tab at a terminal, and then has the shell print the line."""
        pid, terminal = pty.fork()
        if pid == 0:
            os.chdir(self.folder)
            os.execvpe(shell[0], shell, self.env | {"TERM": "vt100"})
        self.addCleanup(os.waitpid, pid, 0)
        self.addCleanup(os.close, terminal)
        lines = self.folder / "lines"

        def enter(keys):
            count = len(lines.read_text().splitlines())
            os.write(terminal, f"{keys}\r".encode())

            def has_answered():
                while select.select([terminal], [], [], 0)[0]:
                    os.read(terminal, 4096)
                return lines.read_text().splitlines()[count:]

            return process.wait_for(f"the shell to take {keys!r}", has_answered)[0]

        lines.touch()
        enter(f"{setup}; echo ready >>lines")
        for typed, expected in CASES.items():
            self.assertEqual(enter(f"{typed}\t\x01>>lines echo "), expected)

    def test_bash(self):
        setup = f"source {self.share}/bash-completion/completions/kiln"
        self.assert_completes(["bash", "--norc", "--noprofile"], setup)

    def test_zsh(self):
        setup = (
            f"bindkey -e; fpath+={self.share}/zsh/site-functions; autoload compinit; compinit -uD"
        )
        self.assert_completes(["zsh", "-f"], setup)

    def test_fish(self):
        script = f"source {self.share}/fish/vendor_completions.d/kiln.fish; complete -C $argv[1]"
        for typed, expected in CASES.items():
            command = ["fish", "--no-config", "-c", script, typed]
            offered = process.run(command, cwd=self.folder, env=self.env).check().stdout
            self.assertEqual(offered.split()[:1], expected.split()[-1:])


if __name__ == "__main__":
    junit.main()
