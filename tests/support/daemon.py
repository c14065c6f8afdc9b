"""What it takes to run another project's server on the loopback interface."""

import socket
import subprocess
from collections.abc import Sequence
from pathlib import Path

from tests.support import process


class Port:
    """Refuses connections until a server binds it by number, and is handed to nobody else."""

    def __init__(self, number: int = 0) -> None:
        self._socket = socket.socket()
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        self._socket.bind(("127.0.0.1", number))
        self.number: int = self._socket.getsockname()[1]
        self.address = f"127.0.0.1:{self.number}"

    def close(self) -> None:
        self._socket.close()

    def is_served(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.number)) == 0


def start(command: Sequence[process.Argument], port: Port, log: Path) -> "subprocess.Popen[bytes]":
    """Returns once the program listens on `port`."""
    with log.open("wb") as output:
        words = [str(word) for word in command]
        daemon = subprocess.Popen(words, stdin=subprocess.DEVNULL, stdout=output, stderr=output)
    try:
        process.wait_for(words[0], lambda: daemon.poll() is not None or port.is_served())
        if daemon.returncode is not None:
            raise AssertionError(f"{words[0]} ended with {daemon.returncode}:\n{log.read_text()}")
    except BaseException:
        daemon.kill()
        raise
    return daemon
