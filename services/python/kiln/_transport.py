"""One attempt at one call, in bytes."""

import contextlib
import dataclasses
from concurrent.futures import Future, InvalidStateError
from typing import Protocol

from kiln._servers import Server


@dataclasses.dataclass(frozen=True)
class Attempt:
    server: Server
    method: str
    payload: bytes
    timeout_seconds: float | None


@dataclasses.dataclass(frozen=True)
class Reply:
    # The name of a gRPC status.
    code: str
    message: str = ""
    payload: bytes = b""
    # Whether there was a connection.
    reached: bool = True
    # Whether it has cost a wait, as a frozen or unplugged server does.
    is_silent: bool = False
    # Set if the server is overloaded.
    retry_after_seconds: float | None = None


class Transport(Protocol):
    def start(self, attempt: Attempt) -> Future[Reply]:
        """Thread-safe. Cancelling the future stops the work on the server."""


def settle(future: Future[Reply], reply: Reply) -> None:
    # It may have been cancelled a moment ago.
    with contextlib.suppress(InvalidStateError):
        future.set_result(reply)
