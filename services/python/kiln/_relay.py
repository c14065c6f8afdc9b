"""The transport that keeps gRPC out of the program: another interpreter makes its calls.

A process that has used gRPC cannot safely fork. gRPC's handlers give up while a thread is in a
call, and the child hangs. When they do run, the child's gRPC closes its sockets and later writes
to their numbers, which by then are other files.
"""

import itertools
import os
import queue
import socket
import subprocess
import sys
import threading
from concurrent.futures import Future
from functools import partial
from multiprocessing.connection import Connection

from kiln._transport import Attempt, Reply, settle


class Relay:
    """Sends (number, attempt) to start a call, and (number, None) to cancel it."""

    def __init__(self) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self._process = subprocess.Popen(
                _command(),
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                # Out of reach of the terminal's Ctrl-C.
                start_new_session=True,
            )
        self._connection = Connection(ours.detach())
        self._numbers = itertools.count()
        self._pending: dict[int, Future[Reply]] = {}
        self._outbox: queue.SimpleQueue[tuple[int, Attempt | None]] = queue.SimpleQueue()
        self.is_lost = False
        # An interrupt of the caller must not cut a message in half.
        threading.Thread(target=self._send, daemon=True).start()
        threading.Thread(target=self._receive, daemon=True).start()

    def start(self, attempt: Attempt) -> Future[Reply]:
        number = next(self._numbers)
        future = self._pending[number] = Future()
        future.add_done_callback(partial(self._forget, number))
        self._outbox.put((number, attempt))
        if self.is_lost:
            self._fail_all()
        return future

    def disown(self) -> None:
        """For a forked child, which would else keep the other end alive."""
        self._connection.close()

    def _forget(self, number: int, future: Future[Reply]) -> None:
        del self._pending[number]
        if future.cancelled():
            self._outbox.put((number, None))

    def _send(self) -> None:
        try:
            while True:
                self._connection.send(self._outbox.get())
        except OSError:
            return

    def _receive(self) -> None:
        try:
            while True:
                number, reply = self._connection.recv()
                if future := self._pending.get(number):
                    settle(future, reply)
        except (EOFError, OSError):
            self._process.wait()
            self.is_lost = True
            self._fail_all()

    def _fail_all(self) -> None:
        message = f"the process that relays calls has ended with status {self._process.returncode}"
        for future in list(self._pending.values()):
            settle(future, Reply("UNAVAILABLE", message, reached=False))


def _command() -> list[str]:
    """Starts an interpreter that imports from where this one does, and not from its own folder."""
    settings = {
        "-B": sys.dont_write_bytecode,
        "-E": sys.flags.ignore_environment,
        "-s": sys.flags.no_user_site,
    }
    program = "import sys; sys.path[:] = sys.argv[1:]; import kiln._relay; kiln._relay.serve()"
    flags = [flag for flag, is_set in settings.items() if is_set]
    return [sys.executable, *flags, "-c", program, *(os.path.abspath(each) for each in sys.path)]


def serve() -> None:
    """The other end. It stops when its standard input closes."""
    from kiln._channels import Channels

    channels = Channels()
    connection = Connection(0)
    lock = threading.Lock()
    calls: dict[int, Future[Reply]] = {}

    def answer(number: int, future: Future[Reply]) -> None:
        del calls[number]
        if not future.cancelled():
            with lock:
                connection.send((number, future.result()))

    try:
        while True:
            number, attempt = connection.recv()
            if attempt is not None:
                calls[number] = channels.start(attempt)
                calls[number].add_done_callback(partial(answer, number))
            elif call := calls.get(number):
                call.cancel()
    except (EOFError, OSError):
        os._exit(0)
