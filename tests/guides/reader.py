"""Follows a guide as its reader would: in one shell, in an empty folder, with Kiln installed."""

import contextlib
import itertools
import os
import re
import shlex
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.guides import page
from tests.support import daemon, process, tools
from tests.support.install import REPOSITORY, Install, environment

GUIDES = "docs/guide-*.md"


def _environment(home: Path) -> dict[str, str]:
    programs = home / "bin"
    programs.mkdir()
    for tool in [tools.redis_server(), tools.openssl()]:
        (programs / tool.name).symlink_to(tool)
    system = Path(os.environ["KILN_SYSTEM_ROOT"], "bin")
    return environment(
        {
            "HOME": str(home),
            "PATH": f"{Install().program('kiln').parent}:{programs}:{system}:/usr/bin:/bin",
            "PYTHONPATH": str(REPOSITORY / "services/python"),
            "PYTHONDONTWRITEBYTECODE": "1",
        }
    )


class _Shell:
    """A bash that keeps its variables and jobs from one command to the next."""

    def __init__(self, home: Path) -> None:
        self.folder = home / "work"
        self.folder.mkdir()
        self._output, self._status = home / "output", home / "status"
        self._shown = 0
        with self._output.open("ab") as output:
            self._bash = subprocess.Popen(
                ["bash"],
                stdin=subprocess.PIPE,
                stdout=output,
                stderr=output,
                cwd=self.folder,
                env=_environment(home),
                start_new_session=True,
            )

    def close(self) -> None:
        """Also ends the servers that the guide has left running."""
        os.killpg(self._bash.pid, signal.SIGKILL)
        self._bash.communicate()

    def run(self, command: str, background_lines: int) -> tuple[int, str]:
        """The status and the output. A job in the background gets time to print its lines."""
        self._status.write_text("")
        # The next command must still find the status in $?.
        record = f"last=$?; echo $last > {shlex.quote(str(self._status))}; (exit $last)"
        assert self._bash.stdin
        self._bash.stdin.write(f"{{ {command}\n}} < /dev/null\n{record}\n".encode())
        self._bash.stdin.flush()

        def has_ended() -> bool:
            if self._bash.poll() is not None:
                raise AssertionError(f"the shell ended at `{command}`:\n{self._unread()}")
            lines = self._unread().count("\n")
            return self._status.read_text().endswith("\n") and lines >= background_lines

        process.wait_for(f"`{command}`", has_ended)
        output = self._unread()
        self._shown += len(output)
        return int(self._status.read_text()), output

    def _unread(self) -> str:
        return self._output.read_text(errors="replace")[self._shown :]


def _renumber(text: str, ports: dict[str, str]) -> str:
    pattern = r"(?:(?<=127\.0\.0\.1:)|(?<=--port ))\d+"
    return re.sub(pattern, lambda number: ports.get(number[0], number[0]), text)


def follow(text: str) -> dict[page.Command, str]:
    """What each command of the guide prints. One may fail only if `echo $?` comes next.

    Free ports take the place of the guide's, and the outputs have the guide's again.
    """
    steps = page.steps(text)
    commands = [step for step in steps if isinstance(step, page.Command)]
    may_fail = {a for a, b in itertools.pairwise(commands) if b.text == "echo $?"}
    outputs = {}
    with contextlib.ExitStack() as stack:
        ports = {
            shown: str(stack.enter_context(contextlib.closing(daemon.Port())).number)
            for shown in set(re.findall(r"(?:127\.0\.0\.1:|--port )(\d+)", text))
        }
        shown_ports = {real: shown for shown, real in ports.items()}
        home = Path(stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        shell = stack.enter_context(contextlib.closing(_Shell(home)))
        for step in steps:
            if isinstance(step, page.File):
                (shell.folder / step.name).write_text(step.text)
                continue
            lines = step.output.count("\n") if step.text.endswith("&") else 0
            status, output = shell.run(_renumber(step.text, ports), lines)
            if status != 0 and step not in may_fail:
                raise AssertionError(f"`{step.text}` ended with status {status}:\n{output}")
            outputs[step] = _renumber(output, shown_ports).replace(f"{shell.folder}/", "")
    return outputs
