"""What some servers have compiled, for when none of them can be reached."""

import hashlib

from kiln import _folder
from kiln._servers import Server
from kiln.v1 import compiler_pb2 as api


class Kept:
    """The results of the toolchain that the servers had last."""

    def __init__(self, servers: list[Server]) -> None:
        folder = _folder.find()
        self._entries = _folder.Entries(folder) if folder and servers else None
        owner = " ".join(["python", *sorted(each.address for each in servers)])
        self._owner = hashlib.sha256(owner.encode()).digest()

    def keep(self, request: api.CompileRequest, response: api.CompileResponse) -> None:
        if self._entries is None or request.no_cache:
            return
        fingerprint = response.toolchain.fingerprint.encode()
        if self._entries.get(self._owner) != fingerprint:
            self._entries.put(self._owner, fingerprint)
        key = self._key(request, fingerprint)
        if not self._entries.touch(key):
            self._entries.put(key, response.SerializeToString())

    def find(self, request: api.CompileRequest) -> api.CompileResponse | None:
        if self._entries is None:
            return None
        fingerprint = self._entries.get(self._owner)
        value = fingerprint and self._entries.get(self._key(request, fingerprint))
        if not value:
            return None
        response: api.CompileResponse = api.CompileResponse.FromString(value)
        response.results[0].cache_outcome = api.CACHE_OUTCOME_HIT
        return response

    def _key(self, request: api.CompileRequest, fingerprint: bytes) -> bytes:
        key = hashlib.sha256(self._owner + hashlib.sha256(fingerprint).digest())
        key.update(request.SerializeToString(deterministic=True))
        return key.digest()
