"""The two ways to wait, so that each call is written once, as a coroutine."""

import threading
from collections.abc import Callable, Coroutine
from concurrent.futures import CancelledError, Future
from typing import Any, Protocol, TypeVar

T = TypeVar("T")


class Waiter(Protocol):
    async def result(self, future: Future[T]) -> T:
        """Cancels the future if the wait is interrupted."""

    async def sleep(self, seconds: float) -> None: ...

    async def block_on(self, work: Callable[[], T]) -> T: ...


class Suspending:
    """Waits on the running event loop. asyncio is slow to import, so only its users do."""

    async def result(self, future: Future[T]) -> T:
        import asyncio

        return await asyncio.wrap_future(future)

    async def sleep(self, seconds: float) -> None:
        import asyncio

        await asyncio.sleep(seconds)

    async def block_on(self, work: Callable[[], T]) -> T:
        import asyncio

        return await asyncio.to_thread(work)


class Blocking:
    """Blocks the thread. Several threads may share one, to be cancelled together."""

    def __init__(self) -> None:
        self._cancelled = threading.Event()
        self._awaited: set[Future[Any]] = set()

    async def result(self, future: Future[T]) -> T:
        self._awaited.add(future)
        try:
            if self._cancelled.is_set():
                raise CancelledError
            return future.result()
        finally:
            future.cancel()
            self._awaited.discard(future)

    async def sleep(self, seconds: float) -> None:
        if self._cancelled.wait(seconds):
            raise CancelledError

    async def block_on(self, work: Callable[[], T]) -> T:
        return work()

    def cancel(self) -> None:
        self._cancelled.set()
        for future in self._awaited.copy():
            future.cancel()


def run_blocking(coroutine: Coroutine[Any, Any, T]) -> T:
    """A coroutine that waits only through `Blocking` never suspends, so it needs no loop."""
    try:
        coroutine.send(None)
    except StopIteration as end:
        result: T = end.value
        return result
    raise AssertionError("a blocking call was suspended")
