"""A kilnd of one's own, on a free port of the loopback interface."""

import hashlib
import re
import subprocess
import tempfile
from collections.abc import Sequence
from pathlib import Path

import grpc
from kiln.v1 import compiler_pb2, compiler_pb2_grpc, status_pb2

from tests.support import process
from tests.support.install import Install, environment

_CHANNEL_OPTIONS = [
    ("grpc.enable_http_proxy", 0),
    ("grpc.max_receive_message_length", -1),
    ("grpc.max_send_message_length", -1),
]


def token(name: str) -> str:
    """One that a server takes, and that the test knows by `name`."""
    return hashlib.sha256(name.encode()).hexdigest()[:32]


def tokens(*tenants: str) -> str:
    """A file of tokens, in which each tenant has the token of its name."""
    return "".join(f"{tenant} {token(tenant)}\n" for tenant in tenants)


def bearer(name: str) -> tuple[str, str]:
    return "authorization", f"Bearer {token(name)}"


class Server:
    """Listens once constructed. Use it in a `with` statement, or call stop().

    It has no cache unless asked to, so that a test which compiles twice does so.
    """

    def __init__(
        self,
        *arguments: process.Argument,
        workers: int = 1,
        install: Install | None = None,
        cache: bool = False,
        listen: str = "127.0.0.1:0",
        trust: Path | None = None,
        launcher: Sequence[process.Argument] = (),
    ) -> None:
        """With `trust`, the authority of its certificate, `stub` speaks TLS."""
        kilnd = (install or Install()).program("kilnd")
        command = [*launcher, kilnd, "--listen", listen, "--workers", workers, *arguments]
        command += [] if cache else ["--no-cache"]
        # A file, not a pipe: nobody has to drain it.
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name) / "kilnd.log"
        with self._log.open("wb") as log:
            self._process = subprocess.Popen(
                [str(word) for word in command],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                env=environment(),
            )
        try:
            self.address = process.wait_for("kilnd to listen", self._announced_address)
        except BaseException:
            self._end()
            raise
        self.channel = grpc.insecure_channel(self.address, _CHANNEL_OPTIONS)
        if trust is not None:
            credentials = grpc.ssl_channel_credentials(trust.read_bytes())
            self.channel = grpc.secure_channel(self.address, credentials, _CHANNEL_OPTIONS)
        self.stub = compiler_pb2_grpc.CompilerStub(self.channel)

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *exception: object) -> None:
        self.stop()

    @property
    def pid(self) -> int:
        return self._process.pid

    def log(self) -> str:
        """What the server and its workers have printed."""
        return self._log.read_text(errors="replace")

    def workers(self) -> list[int]:
        """The process ids of the living workers."""
        return process.children(self.pid)

    def figure(self, name: str) -> int:
        """From the kernel's account of the process, such as "Threads", or "VmHWM" in KiB."""
        return int(re.findall(rf"{name}:\s*(\d+)", Path(f"/proc/{self.pid}/status").read_text())[0])

    def counts(self, metadata: Sequence[tuple[str, str]] = ()) -> status_pb2.ResultCounts:
        """Its results so far, by their outcome in the cache."""
        counts: status_pb2.ResultCounts = self.stub.GetStatus(
            compiler_pb2.GetStatusRequest(), metadata=metadata
        ).results
        return counts

    def await_exit(self) -> int:
        return self._process.wait(process.PATIENCE_SECONDS)

    def stop(self) -> int:
        """Sends SIGTERM and returns the exit status. May be called again."""
        self.channel.close()
        return self._end()

    def _announced_address(self) -> str | None:
        if found := re.search(r"^kilnd: listening on (\S+).*\n", self.log(), re.MULTILINE):
            return found[1]
        if self._process.poll() is not None:
            raise AssertionError(f"kilnd ended with {self._process.returncode}:\n{self.log()}")
        return None

    def _end(self) -> int:
        self._process.terminate()
        try:
            return self._process.wait(process.PATIENCE_SECONDS)
        finally:
            self._process.kill()
            self._folder.cleanup()
