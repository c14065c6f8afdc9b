"""Commands that make one binary, run as a shell would run them but without the shell's cost."""

import dataclasses
import shlex
import subprocess
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from tests.support.process import Argument

Command = Sequence[Argument]
Pipeline = Sequence[Command]


class CompileError(Exception):
    """A tool, or Kiln, made no binary."""


@dataclasses.dataclass(frozen=True)
class Recipe:
    steps: Sequence[Pipeline]
    output: Path
    environment: Mapping[str, str] = dataclasses.field(default_factory=dict)

    def __str__(self) -> str:
        return " &&\n".join(
            " | ".join(shlex.join(map(str, command)) for command in pipeline)
            for pipeline in self.steps
        )

    def run(self) -> None:
        with tempfile.TemporaryFile() as log:
            if not all(self._run_pipeline(pipeline, log.fileno()) for pipeline in self.steps):
                log.seek(0)
                raise CompileError(f"{self}\n{log.read().decode(errors='replace')}")

    def build(self) -> bytes:
        self.run()
        return self.output.read_bytes()

    def _run_pipeline(self, pipeline: Pipeline, log: int) -> bool:
        started: list[subprocess.Popen[bytes]] = []
        for command in pipeline:
            source = started[-1].stdout if started else None
            started.append(
                subprocess.Popen(
                    [str(word) for word in command],
                    stdin=source or subprocess.DEVNULL,
                    stdout=log if len(started) == len(pipeline) - 1 else subprocess.PIPE,
                    stderr=log,
                    # With no PATH, no tool can find another LLVM or CUDA.
                    env={
                        "PATH": "/nonexistent",
                        "TMPDIR": str(self.output.parent),
                        **self.environment,
                    },
                )
            )
            if source:
                source.close()
        statuses = [program.wait() for program in started]
        return not any(statuses)
