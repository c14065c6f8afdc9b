"""The blocking client, and the one for asyncio."""

import os
from collections.abc import Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from typing import Literal, overload

from kiln._calls import Calls, Replicas
from kiln._errors import KilnError
from kiln._request import Module, Request
from kiln._result import Result
from kiln._servers import File, Settings
from kiln._waiters import Blocking, Suspending, run_blocking
from kiln.v1 import compiler_pb2 as api
from kiln.v1.options_pb2 import CompileOptions

# Enough to fill a large server, whose size the client does not know.
_MOST_AT_ONCE = 64


class _BaseClient:
    def __init__(
        self,
        server: str | None = None,
        *,
        tls: bool | None = None,
        tls_ca: File | None = None,
        tls_cert: File | None = None,
        tls_key: File | None = None,
        token: str | None = None,
        token_file: File | None = None,
        fallback_local: bool | None = None,
        overload_patience: float = 600,
        outage_patience: float = 3,
    ) -> None:
        """Connects with the first call, and needs no closing.

        Args:
          server: HOST[:PORT], [IPV6][:PORT] or unix:PATH, or several with commas between. The
            default is $KILN_SERVER. If it is empty, a private server is started.
          tls: Speaks TLS. Each of the next three implies it. The default is $KILN_TLS.
          tls_ca: Who signed the server's certificate, or $KILN_TLS_CA, or the system's roots.
          tls_cert: This client's certificate, or $KILN_TLS_CERT.
          tls_key: Its key, or $KILN_TLS_KEY.
          token: A bearer token, which is sent only over TLS or to this machine.
          token_file: Holds that token. The default is $KILN_TOKEN_FILE.
          fallback_local: Uses a private server, with a warning, if the named ones cannot be reached
            or stay overloaded for `outage_patience`. The default is $KILN_FALLBACK_LOCAL.
          overload_patience: For how many seconds a call is repeated while servers are overloaded.
          outage_patience: The same, after a server that has been reached is lost.
        """
        settings = Settings(server, tls, tls_ca, tls_cert, tls_key, token, token_file)
        self._replicas = Replicas(settings, overload_patience, outage_patience, fallback_local)
        if server is not None:
            # A fault is best reported where it was made.
            self._replicas.named()


class Client(_BaseClient):
    """Calls one or more replicas of kilnd. It is thread-safe, and survives fork and pickling.

    Each call takes a `timeout` in seconds, which also stops the work on the server, and raises
    CompileError or ServiceError.
    """

    def compile(
        self,
        module: Module,
        architecture: str,
        options: CompileOptions | None = None,
        *,
        emit: Sequence[str] = (),
        link: Sequence[Module] = (),
        name: str = "",
        no_cache: bool = False,
        required_fingerprint: str = "",
        timeout: float | None = None,
    ) -> Result:
        """Compiles one module.

        Args:
          module: LLVM IR, MLIR, PTX or Kiln IR: as text, bytes or a Path, or a kiln.ir.Module.
          architecture: Such as "sm_90" or "gfx942".
          options: See kiln/v1/options.proto.
          emit: Any of "binary" (the default), "object", "asm", "llvm-ir" and "bitcode".
          link: Modules to link with it.
          name: What diagnostics call it.
          no_cache: Compiles afresh, and stores nothing.
          required_fingerprint: Fails unless the server's toolchain has this one.
        """
        request = Request(
            module,
            architecture,
            options,
            emit=emit,
            link=link,
            name=name,
            no_cache=no_cache,
            required_fingerprint=required_fingerprint,
        )
        return run_blocking(self._calls(timeout).compile(request))

    @overload
    def compile_many(
        self, requests: Iterable[Request], *, timeout: float | None = None
    ) -> list[Result]: ...

    @overload
    def compile_many(
        self,
        requests: Iterable[Request],
        *,
        return_exceptions: Literal[True],
        timeout: float | None = None,
    ) -> list[Result | KilnError]: ...

    def compile_many(
        self,
        requests: Iterable[Request],
        *,
        return_exceptions: bool = False,
        timeout: float | None = None,
    ) -> Sequence[Result | KilnError]:
        """Compiles all at once, and returns the results in order.

        The first failure cancels the rest, unless `return_exceptions` puts it among the results.
        """
        waiter = Blocking()
        calls = Calls(self._replicas, waiter, timeout)
        with ThreadPoolExecutor(_MOST_AT_ONCE) as threads:
            try:
                futures = [
                    threads.submit(lambda r: run_blocking(_try(calls, r, return_exceptions)), each)
                    for each in requests
                ]
                for future in as_completed(futures):
                    future.result()
                return [future.result() for future in futures]
            finally:
                threads.shutdown(wait=False, cancel_futures=True)
                waiter.cancel()

    def pack(
        self, results: Iterable[Result], container: str, *, timeout: float | None = None
    ) -> bytes:
        """Puts the machine code of `results` into a "fatbin", with any PTX, or into a "bundle"."""
        return run_blocking(self._calls(timeout).pack(results, container))

    def inspect(
        self,
        binary: bytes | os.PathLike[str],
        *,
        block_size: int = 0,
        dynamic_shared_bytes: int = 0,
        timeout: float | None = None,
    ) -> api.InspectResponse:
        """Describes the kernels in anyone's cubin, hsaco, fatbin or bundle."""
        return run_blocking(self._calls(timeout).inspect(binary, block_size, dynamic_shared_bytes))

    def targets(self, *, timeout: float | None = None) -> api.ListTargetsResponse:
        """The architectures, and the toolchain's versions and fingerprint."""
        return run_blocking(self._calls(timeout).targets())

    def status(self, *, timeout: float | None = None) -> api.GetStatusResponse:
        """The workers, results and cache of one of the servers."""
        return run_blocking(self._calls(timeout).status())

    def _calls(self, timeout: float | None) -> Calls:
        return Calls(self._replicas, Blocking(), timeout)


class AsyncClient(_BaseClient):
    """`Client` for asyncio, on any loop. Cancelling a task stops its work on the server."""

    async def compile(
        self,
        module: Module,
        architecture: str,
        options: CompileOptions | None = None,
        *,
        emit: Sequence[str] = (),
        link: Sequence[Module] = (),
        name: str = "",
        no_cache: bool = False,
        required_fingerprint: str = "",
        timeout: float | None = None,
    ) -> Result:
        """For many at once, use `asyncio.gather`."""
        request = Request(
            module,
            architecture,
            options,
            emit=emit,
            link=link,
            name=name,
            no_cache=no_cache,
            required_fingerprint=required_fingerprint,
        )
        return await self._calls(timeout).compile(request)

    async def pack(
        self, results: Iterable[Result], container: str, *, timeout: float | None = None
    ) -> bytes:
        return await self._calls(timeout).pack(results, container)

    async def inspect(
        self,
        binary: bytes | os.PathLike[str],
        *,
        block_size: int = 0,
        dynamic_shared_bytes: int = 0,
        timeout: float | None = None,
    ) -> api.InspectResponse:
        return await self._calls(timeout).inspect(binary, block_size, dynamic_shared_bytes)

    async def targets(self, *, timeout: float | None = None) -> api.ListTargetsResponse:
        return await self._calls(timeout).targets()

    async def status(self, *, timeout: float | None = None) -> api.GetStatusResponse:
        return await self._calls(timeout).status()

    def _calls(self, timeout: float | None) -> Calls:
        return Calls(self._replicas, Suspending(), timeout)


async def _try(calls: Calls, request: Request, return_exceptions: bool) -> Result | KilnError:
    try:
        return await calls.compile(request)
    except KilnError as error:
        if return_exceptions:
            return error
        raise
