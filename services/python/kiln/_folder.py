"""The cache's folder, as docs/cache.md has it. A failure to read or write it is a miss."""

import contextlib
import hashlib
import os
import re
import secrets
from pathlib import Path

_BLOCK_BYTES = 4096
_FORMAT = b"KILN\1\0\0\0"


def find() -> Path | None:
    if own := os.environ.get("KILN_CACHE_DIR"):
        return Path(own)
    for variable, rest in [("XDG_CACHE_HOME", "kiln"), ("HOME", ".cache/kiln")]:
        if (base := Path(os.environ.get(variable, ""))).is_absolute():
            return base / rest
    return None


class Entries:
    """The results in a folder that `kiln` shares."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / "results-v1"

    def get(self, key: bytes) -> bytes | None:
        with contextlib.suppress(OSError):
            entry = self._path(key).read_bytes()
            value = entry[len(_encode(key, b"")) :]
            if entry == _encode(key, value):
                return value
        return None

    def touch(self, key: bytes) -> bool:
        """Marks the entry as used, if it is there."""
        with contextlib.suppress(OSError):
            os.utime(self._path(key))
            return True
        return False

    def put(self, key: bytes, value: bytes) -> None:
        entry, path, limit = _encode(key, value), self._path(key), _limit_bytes() // _BLOCK_BYTES
        trimmed = limit - limit // 5
        if _blocks(len(entry)) > trimmed:
            return
        with contextlib.suppress(OSError):
            path.parent.mkdir(parents=True, exist_ok=True)
            flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT | os.O_NOFOLLOW | os.O_NONBLOCK
            with open(os.open(self._folder / "usage", flags, 0o666), "ab", buffering=0) as usage:
                is_uncounted = usage.tell() == 0
                usage.write(bytes(_blocks(len(entry))))
                part = path.with_suffix(f".{secrets.token_hex(8)}.part")
                part.write_bytes(entry)
                part.replace(path)
                if is_uncounted or usage.tell() > limit:
                    usage.truncate(self._trim(trimmed))

    def _path(self, key: bytes) -> Path:
        return self._folder / key[:1].hex() / key.hex()

    def _trim(self, most_blocks: int) -> int:
        """Returns how many blocks are left."""
        files = []
        for path in self._folder.glob("[0-9a-f][0-9a-f]/*"):
            with contextlib.suppress(OSError):
                if re.match("[0-9a-f]{64}", path.name) and not path.parent.is_symlink():
                    status = path.lstat()
                    files.append((status.st_mtime_ns, _blocks(status.st_size), path))
        blocks = sum(size for _, size, _ in files)
        for _, size, path in sorted(files):
            if blocks <= most_blocks:
                break
            path.unlink(missing_ok=True)
            blocks -= size
        return blocks


def _encode(key: bytes, value: bytes) -> bytes:
    return _FORMAT + key + hashlib.sha256(value).digest() + value


def _blocks(size: int) -> int:
    return -(-size // _BLOCK_BYTES)


def _limit_bytes() -> int:
    """0 for what is no size, so that nothing is stored."""
    text = (os.environ.get("KILN_CACHE_SIZE") or "5G").upper()
    size = re.fullmatch(r"(\d+\.?\d*|\.\d+)([KMGT]?)I?B?", text)
    return int(float(size[1]) * (1 << 10 * " KMGT".index(size[2] or " "))) if size else 0
