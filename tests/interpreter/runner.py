"""Runs PTX or an hsaco on its interpreter."""

import atexit
import dataclasses
import functools
import os
import struct
import subprocess
import threading

import kiln
from google.protobuf import json_format
from kiln.v1 import kernel_pb2

from tests.gpu.case import Buffer, Case
from tests.gpu.runner import Description
from tests.support.install import REPOSITORY

_PROGRAM = "tests/interpreter/interpret"


class Fault(Exception):
    """The kernel faulted (ABORTED), or has what the interpreter does not know (UNIMPLEMENTED)."""


@dataclasses.dataclass(frozen=True)
class Result:
    # The final content of each Buffer argument, in order.
    buffers: list[bytes]
    printed: str
    # The kernel ran a trap, or failed an assertion.
    trapped: bool


def _encode(field: int | bytes) -> bytes:
    return struct.pack("<I", field) if isinstance(field, int) else _encode(len(field)) + field


class _Interpreter:
    """The process of main.cc, which describes the messages."""

    def __init__(self) -> None:
        # In Bazel's runfiles, or else where `./dev bazel build //tests/interpreter:runner` puts it.
        path = REPOSITORY / _PROGRAM
        path = path if path.exists() else REPOSITORY / "bazel-bin" / _PROGRAM
        self._process = subprocess.Popen([path], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self._lock = threading.Lock()
        atexit.register(self._process.kill)

    def _read(self, size: int) -> bytes:
        assert self._process.stdout
        content = self._process.stdout.read(size)
        if len(content) < size:
            _interpreter.cache_clear()
            raise Fault(f"the interpreter ended with status {self._process.wait()}")
        return content

    def _number(self) -> int:
        return int.from_bytes(self._read(4), "little")

    def _bytes(self) -> bytes:
        return self._read(self._number())

    def ask(self, request: list[int | bytes], buffers: int) -> Result:
        assert self._process.stdin
        with self._lock:
            self._process.stdin.write(b"".join(map(_encode, request)))
            self._process.stdin.flush()
            if error := self._bytes():
                raise Fault(error.decode(errors="replace"))
            trapped, printed = bool(self._number()), self._bytes().decode(errors="replace")
            return Result([self._bytes() for _ in range(buffers)], printed, trapped)


@functools.cache
def _interpreter(_pid: int) -> _Interpreter:
    """A forked process gets its own."""
    return _Interpreter()


def launch(kernel: Description, case: Case) -> kiln.Launch:
    """The addresses of the buffers are left as zeros."""
    arguments = [bytes(8) if isinstance(each, Buffer) else each.pack() for each in case.arguments]
    described = json_format.ParseDict(kernel, kernel_pb2.Kernel())
    return kiln.Launch(described, case.grid, case.block, arguments, case.dynamic_shared_bytes)


def run(code: bytes, kernel: Description, case: Case) -> Result:
    """Launches `kernel`, as `kiln compile --json` describes it, with the case's arguments."""
    packed = launch(kernel, case)
    offsets = [each["offsetBytes"] for each in kernel.get("parameters", [])]
    request: list[int | bytes] = [code, kernel["name"].encode(), *packed.grid, *packed.block]
    request += [packed.dynamic_shared_bytes, packed.parameters, len(offsets), *offsets]
    buffers = {i: each for i, each in enumerate(case.arguments) if isinstance(each, Buffer)}
    request.append(len(buffers))
    for index, buffer in buffers.items():
        request += [offsets[index], buffer.pack()]
    return _interpreter(os.getpid()).ask(request, len(buffers))
