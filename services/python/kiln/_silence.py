"""Which servers have lately failed to answer at all. It shares its notes with `kiln`."""

import contextlib
import hashlib
import time
from pathlib import Path

from kiln import _folder
from kiln._servers import Server

_MEMORY_SECONDS = 60

# By address. For when there is no folder.
_noted: dict[str, float] = {}


def _file(server: Server) -> Path | None:
    folder = _folder.find()
    return (
        folder and folder / "silent-servers" / hashlib.sha256(server.address.encode()).hexdigest()
    )


def is_silent(server: Server) -> bool:
    if not server.is_dispensable:
        return False
    if server.address not in _noted:
        _noted[server.address] = 0
        with contextlib.suppress(OSError):
            if file := _file(server):
                _noted[server.address] = file.stat().st_mtime
    return abs(time.time() - _noted[server.address]) < _MEMORY_SECONDS


def note(server: Server, has_answered: bool) -> None:
    if has_answered and not _noted.get(server.address):
        return
    _noted[server.address] = 0 if has_answered else time.time()
    with contextlib.suppress(OSError):
        if file := _file(server):
            file.unlink(missing_ok=True)
            if not has_answered:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.touch(exist_ok=False)
