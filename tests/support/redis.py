"""A Redis of one's own, on a free port of the loopback interface."""

import socket
import tempfile
from pathlib import Path
from typing import BinaryIO

from tests.support import daemon, process, tools


def _read_reply(stream: BinaryIO) -> list[bytes]:
    line = stream.readline().removesuffix(b"\r\n")
    kind, rest = line[:1], line[1:]
    if kind == b"*":
        return [word for _ in range(int(rest)) for word in _read_reply(stream)]
    if kind == b"$":
        return [] if rest == b"-1" else [stream.read(int(rest) + 2)[:-2]]
    if kind not in (b"+", b":"):
        raise AssertionError(f"Redis answered {line!r}")
    return [rest]


class Redis:
    """Listens once constructed, and keeps nothing on disk. Use it in a `with` statement."""

    def __init__(self, *flags: process.Argument, password: str = "", settings: str = "") -> None:
        self._folder = tempfile.TemporaryDirectory()
        self._port = daemon.Port()
        self._password = password
        file = Path(self._folder.name, "redis.conf")
        file.write_text(settings)
        self._flags: list[process.Argument] = [file, "--bind", "127.0.0.1", "--save", ""]
        self._flags += ["--port", self._port.number]
        self._flags += ["--dir", self._folder.name, "--requirepass", password, *flags]
        self.port = self._port.number
        self.address = self._port.address
        self.url = f"redis://{self.address}"
        self.start()

    def __enter__(self) -> "Redis":
        return self

    def __exit__(self, *exception: object) -> None:
        self.kill()
        self._port.close()
        self._folder.cleanup()

    @property
    def pid(self) -> int:
        return self._process.pid

    def start(self) -> None:
        """After kill(): on the same port, and empty."""
        log = Path(self._folder.name, "redis.log")
        command: list[process.Argument] = [tools.redis_server(), *self._flags]
        self._process = daemon.start(command, self._port, log)

    def kill(self) -> None:
        self._process.kill()
        self._process.wait()

    def run(self, *command: str | bytes | int, database: int = 0) -> list[bytes]:
        """The strings and numbers in the reply."""
        commands = [("AUTH", self._password)] if self._password else []
        address = ("127.0.0.1", self._port.number)
        with socket.create_connection(address, process.PATIENCE_SECONDS) as connection:
            stream = connection.makefile("rb")
            for each in [*commands, *[("SELECT", database)] * (database != 0), command]:
                words = [word if isinstance(word, bytes) else str(word).encode() for word in each]
                strings = b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in words)
                connection.sendall(b"*%d\r\n%s" % (len(words), strings))
                reply = _read_reply(stream)
            stream.close()
        return reply
