"""The calls, with their retries."""

import dataclasses
import functools
import itertools
import math
import os
import random
import time
import warnings
from collections.abc import Iterable
from pathlib import Path

from kiln import _process, _request, _silence, _source
from kiln._errors import CompileError, ServiceError
from kiln._kept import Kept
from kiln._result import KINDS, Result
from kiln._servers import Server, Settings, switch
from kiln._transport import Attempt, Reply
from kiln._waiters import Waiter
from kiln.v1 import compiler_pb2 as api

# The global generator is the program's, which may have seeded it.
_random = random.SystemRandom()

# How long a private server stands in before the named ones are tried again.
_FALLBACK_SECONDS = 30

# A longer timeout is none. gRPC's deadline would overflow.
_LONGEST_TIMEOUT_SECONDS = 1e8

_CONTAINERS = {"fatbin": api.CONTAINER_FATBIN, "bundle": api.CONTAINER_BUNDLE}


@dataclasses.dataclass
class Replicas:
    """The servers of one client. They are looked up with its first call."""

    settings: Settings
    overload_patience_seconds: float
    outage_patience_seconds: float
    fallback_local: bool | None
    have_been_reached: bool = False
    # By time.monotonic().
    avoided_until: float = -math.inf
    _named: list[Server] | None = None

    def named(self) -> list[Server]:
        if self._named is None:
            servers = self.settings.servers()
            has_another_way = len(servers) > 1 or self.may_fall_back(servers)
            self._named = [
                dataclasses.replace(each, is_dispensable=has_another_way) for each in servers
            ]
        return self._named

    def may_fall_back(self, named: list[Server]) -> bool:
        return bool(named) and switch("KILN_FALLBACK_LOCAL", self.fallback_local)


class Calls:
    """Calls that share a deadline."""

    def __init__(self, replicas: Replicas, waiter: Waiter, timeout: float | None) -> None:
        self._replicas = replicas
        self._waiter = waiter
        if timeout is not None and not timeout > 0:
            raise ValueError(f"a timeout has to be above 0 seconds, or None, not {timeout}")
        self._deadline = None
        if timeout is not None and timeout < _LONGEST_TIMEOUT_SECONDS:
            self._deadline = time.monotonic() + timeout

    async def compile(self, request: _request.Request) -> Result:
        whole = _request.to_message(request)
        abridged = _request.with_digests(whole)
        kept = Kept(self._replicas.named())
        try:
            for message in filter(None, [abridged, whole]):
                reply, is_from_named = await self._reach("Compile", message.SerializeToString())
                response = api.CompileResponse.FromString(reply)
                if not response.missing_digests:
                    break
            if is_from_named and response.results[0].outcome == api.OUTCOME_SUCCEEDED:
                kept.keep(abridged or whole, response)
        except ServiceError as error:
            is_lost = error.status in ("UNAVAILABLE", "RESOURCE_EXHAUSTED")
            if not is_lost or (found := kept.find(abridged or whole)) is None:
                raise
            warnings.warn(
                f"answering from this machine's cache: {error}", RuntimeWarning, stacklevel=1
            )
            response = found
        [result] = response.results
        if result.outcome != api.OUTCOME_SUCCEEDED:
            texts = _source.texts_of(whole)
            raise CompileError(result.outcome, result.diagnostics, result.architecture, texts)
        return Result(result, response.toolchain)

    async def pack(self, results: Iterable[Result], container: str) -> bytes:
        if container not in _CONTAINERS:
            raise ValueError(f"{container!r} is no container; there are: {', '.join(_CONTAINERS)}")
        request = api.PackRequest(container=_CONTAINERS[container])
        kinds = [KINDS["binary"], KINDS["object"], *[KINDS["asm"]] * (container == "fatbin")]
        for result in results:
            for each in result.message.artifacts:
                if each.kind in kinds:
                    image = request.images.add(kind=each.kind, data=each.data)
                    image.architecture = result.architecture
        response = api.PackResponse.FromString(
            await self._call("Pack", request.SerializeToString())
        )
        if response.outcome != api.OUTCOME_SUCCEEDED:
            raise CompileError(response.outcome, response.diagnostics)
        data: bytes = response.data
        return data

    async def inspect(
        self, binary: bytes | os.PathLike[str], block_size: int, dynamic_shared_bytes: int
    ) -> api.InspectResponse:
        if not isinstance(binary, bytes | os.PathLike):
            raise TypeError(f"a binary is bytes or a Path, not {type(binary).__name__}")
        request = api.InspectRequest(
            name="<binary>" if isinstance(binary, bytes) else str(binary),
            data=binary if isinstance(binary, bytes) else Path(binary).read_bytes(),
            threads_per_block=block_size,
            dynamic_shared_bytes=dynamic_shared_bytes,
        )
        response = api.InspectResponse()
        response.ParseFromString(await self._call("Inspect", request.SerializeToString()))
        if response.outcome != api.OUTCOME_SUCCEEDED:
            raise CompileError(response.outcome, response.diagnostics)
        return response

    async def targets(self) -> api.ListTargetsResponse:
        response = api.ListTargetsResponse()
        response.ParseFromString(await self._call("ListTargets", b""))
        return response

    async def status(self) -> api.GetStatusResponse:
        response = api.GetStatusResponse()
        response.ParseFromString(await self._call("GetStatus", b""))
        return response

    async def _call(self, method: str, payload: bytes) -> bytes:
        return (await self._reach(method, payload))[0]

    async def _reach(self, method: str, payload: bytes) -> tuple[bytes, bool]:
        """The answer, and whether it is a named server's."""
        replicas = self._replicas
        named, patience = replicas.named(), replicas.overload_patience_seconds
        if replicas.may_fall_back(named) and method != "GetStatus":
            if time.monotonic() >= replicas.avoided_until:
                reply = Reply(
                    "UNAVAILABLE", "every server was silent within the last minute", reached=False
                )
                if not all(map(_silence.is_silent, named)):
                    patience_seconds = replicas.outage_patience_seconds
                    reply = await self._retry(named, method, payload, patience_seconds)
                if reply.code == "OK":
                    return reply.payload, True
                # So that the next attempt does not wait out the outage again.
                replicas.have_been_reached = reply.reached
                replicas.avoided_until = time.monotonic() + _FALLBACK_SECONDS
                warnings.warn(f"compiling here: {reply.message}", RuntimeWarning, stacklevel=1)
            named = []
        reply = await self._retry(named, method, payload, patience)
        if reply.code != "OK":
            raise ServiceError(reply.code, reply.message)
        return reply.payload, bool(named)

    async def _retry(
        self, named: list[Server], method: str, payload: bytes, overload_patience_seconds: float
    ) -> Reply:
        """Tries each server in turn, and then all again with backoff, while that may help."""
        replicas = self._replicas
        started = time.monotonic()
        last_overload = None
        lost = None
        for round_ in itertools.count(1):
            servers = sorted(_random.sample(named, len(named)), key=_silence.is_silent)
            servers = servers or [await self._private_server(lost)]
            failures = []
            for server in servers:
                reply = await self._attempt(Attempt(server, method, payload, self._time_left()))
                replicas.have_been_reached |= reply.reached and server in named
                if named and (reply.code == "OK" or reply.is_silent):
                    _silence.note(server, has_answered=not reply.is_silent)
                if reply.code == "OK":
                    return reply
                lost = None if reply.reached else server
                failures.append(reply)

            # As long as one server is there to refuse, it is no outage.
            cause = max(failures, key=lambda each: each.retry_after_seconds is not None)
            now = time.monotonic()
            if cause.retry_after_seconds is not None:
                last_overload = now
                is_over = now - started >= overload_patience_seconds
            else:
                last_overload = last_overload or now
                is_over = now - last_overload >= replicas.outage_patience_seconds
            is_over |= replicas.may_fall_back(named) and all(each.is_silent for each in failures)
            # At random, so that clients which were refused together do not return together.
            pause = max(cause.retry_after_seconds or 0, 0.025 * 2 ** min(round_, 6))
            pause *= _random.uniform(1, 2)
            left = self._time_left()
            if is_over or (named and not replicas.have_been_reached) or (left or pause * 2) < pause:
                break
            await self._waiter.sleep(pause)
        return cause

    async def _attempt(self, attempt: Attempt) -> Reply:
        """Raises a failure that no other attempt would mend."""
        reply = await self._waiter.result(_process.transport().start(attempt))
        if reply.code not in ("OK", "UNAVAILABLE") and reply.retry_after_seconds is None:
            raise ServiceError(reply.code, reply.message)
        return reply

    async def _private_server(self, lost: Server | None) -> Server:
        return await self._waiter.block_on(functools.partial(_process.private_server, lost))

    def _time_left(self) -> float | None:
        return None if self._deadline is None else self._deadline - time.monotonic()
