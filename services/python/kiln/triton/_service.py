"""Kiln's servers, and what Triton's cache remembers of them for when they are down."""

import contextlib
import hashlib
from pathlib import Path
from typing import Any

from google.protobuf.message import DecodeError
from triton.runtime.cache import get_cache_manager

from kiln._client import Client
from kiln._errors import ServiceError
from kiln._result import Result
from kiln._servers import switch
from kiln._version import __version__
from kiln.v1.compiler_pb2 import ListTargetsResponse
from kiln.v1.options_pb2 import CompileOptions

# How long a silent server may hold up what could be a hit.
_PATIENCE_SECONDS = 3

_FILE = "kiln-targets.binpb"


class Service:
    def __init__(self, client: Client) -> None:
        self._client = client
        self._listing: ListTargetsResponse | None = None
        self._is_lost = False

    @property
    def may_fall_back(self) -> bool:
        return switch("KILN_FALLBACK_LOCAL", self._client._replicas.fallback_local)

    def listing(self) -> ListTargetsResponse:
        """The servers', or else the one with which Triton's cache was last filled."""
        if self._listing is None:
            remembered = _remembered()
            try:
                self._listing = self._client.targets(timeout=remembered and _PATIENCE_SECONDS)
            except ServiceError:
                if remembered is None:
                    raise
                self._listing, self._is_lost = remembered, True
        return self._listing

    def prepare_for_miss(self, listing: ListTargetsResponse) -> None:
        """If the servers are still lost, this raises before Triton has done its part in vain."""
        if self._is_lost:
            self._listing, self._is_lost = self._client.targets(), False
        if listing != _remembered():
            _entry().put(listing.SerializeToString(), _FILE, binary=True)

    def compile(
        self, text: str, name: str, architecture: str, options: CompileOptions, emit: list[str]
    ) -> Result:
        try:
            result = self._client.compile(text, architecture, options, emit=emit, name=name)
        except ServiceError:
            self._is_lost = True
            raise
        # The server has been upgraded. Its code is as good, but later kernels get another key.
        if self._listing and result.toolchain.fingerprint != self._listing.toolchain.fingerprint:
            self._listing = None
        return result


def _entry() -> Any:
    """It lies beside the kernels, so whoever shares those has it too."""
    return get_cache_manager(hashlib.sha256(f"kiln-{__version__}".encode()).hexdigest())


def _remembered() -> ListTargetsResponse | None:
    with contextlib.suppress(OSError, DecodeError):
        if path := _entry().get_file(_FILE):
            listing: ListTargetsResponse = ListTargetsResponse.FromString(Path(path).read_bytes())
            return listing if listing.toolchain.fingerprint else None
    return None
