"""Runs a kernel that the CPU plugin has compiled, in a process of its own."""

import dataclasses
import signal
import tempfile
from pathlib import Path

from tests.gpu.case import Buffer, Case
from tests.gpu.runner import Description, parameter_block
from tests.support import process, tools
from tests.support.install import REPOSITORY

ARCHITECTURES = ("cpu", "cpu-wave64")

_DEADLOCK_STATUS = 1
_POINTER_BYTES = 8


@dataclasses.dataclass(frozen=True)
class Result:
    # The final content of each Buffer argument, in order.
    buffers: list[bytes]
    printed: str
    # The kernel did not run to its end.
    trapped: bool
    # If so: "trap", the name of a fault's signal, or a line that starts with "deadlock".
    reason: str = ""


def _built(path: str) -> Path:
    """In Bazel's runfiles, or else where `./dev bazel build //tests/cpu:runner` leaves it."""
    in_runfiles = REPOSITORY / path
    return in_runfiles if in_runfiles.exists() else REPOSITORY / "bazel-bin" / path


def plugin_path() -> Path:
    """For kiln's `--plugin`."""
    return _built("tests/cpu/cpu.so")


def _reason(finished: process.Finished) -> str:
    if finished.status == -signal.SIGILL:
        return "trap"
    if finished.status < 0:
        return signal.Signals(-finished.status).name
    if finished.status != _DEADLOCK_STATUS:
        finished.check()
    return finished.stderr.strip()


def run(binary: Path, kernel: Description, case: Case) -> Result:
    """Launches `kernel`, as `kiln compile --json` describes it, with the case's arguments."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        library = folder / "kernels.so"
        process.run([tools.llvm("ld.lld"), "-shared", "--threads=1", binary, "-o", library]).check()

        arguments = [
            bytes(_POINTER_BYTES) if isinstance(each, Buffer) else each.pack()
            for each in case.arguments
        ]
        (folder / "parameters").write_bytes(parameter_block(kernel, arguments))
        command = [_built("tests/cpu/runtime/launch"), library, kernel["name"], kernel["waveSize"]]
        command.append(kernel["sharedBytes"] + case.dynamic_shared_bytes)
        command += [*case.grid, *case.block, folder / "parameters"]
        files = []
        for index, argument in enumerate(case.arguments):
            if isinstance(argument, Buffer):
                files.append(folder / f"buffer{index}")
                files[-1].write_bytes(argument.pack())
                command += [kernel["parameters"][index]["offsetBytes"], files[-1]]

        finished = process.run(command)
        buffers = [file.read_bytes() for file in files]
        return Result(buffers, finished.stdout, finished.status != 0, _reason(finished))
