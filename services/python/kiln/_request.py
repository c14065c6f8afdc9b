"""What to compile, and its message."""

import dataclasses
import hashlib
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

from kiln import _source, ir
from kiln._result import kind_named
from kiln.v1 import compiler_pb2, ir_pb2
from kiln.v1.options_pb2 import CompileOptions

#: A file's text or bytes, a path, Kiln IR, or source code.
Module: TypeAlias = str | bytes | os.PathLike[str] | ir.Module | ir_pb2.IrModule | _source.Source

# Below this a second call costs more than the upload.
_LEAST_ABRIDGED_BYTES = 64 << 10


@dataclasses.dataclass(frozen=True)
class Request:
    """One module for one architecture. The fields are the arguments of `Client.compile`."""

    module: Module
    architecture: str
    options: CompileOptions | None = None
    _: dataclasses.KW_ONLY
    emit: Sequence[str] = ()
    link: Sequence[Module] = ()
    name: str = ""
    no_cache: bool = False
    required_fingerprint: str = ""


def to_message(request: Request) -> compiler_pb2.CompileRequest:
    if not isinstance(request, Request):
        raise TypeError(f"a request is a kiln.Request, not {type(request).__name__}")
    if not isinstance(request.architecture, str):
        raise TypeError("a request has one architecture, such as 'sm_90'; see compile_many")
    if isinstance(request.link, str | bytes | os.PathLike):
        raise TypeError("link takes a list of modules")
    kinds = request.emit.split(",") if isinstance(request.emit, str) else request.emit
    message = compiler_pb2.CompileRequest(
        architectures=[request.architecture],
        options=request.options,
        outputs=[kind_named(kind) for kind in kinds],
        no_cache=request.no_cache,
        required_fingerprint=request.required_fingerprint,
    )
    _fill(message.module, request.module, "<module>")
    message.module.name = request.name or message.module.name
    for index, source in enumerate(request.link):
        _fill(message.link_modules.add(), source, f"<link[{index}]>")
    for module in [message.module, *message.link_modules]:
        language = _source.LANGUAGE_BY_ENDING.get(os.path.splitext(module.name)[1].lower())
        if language and module.HasField("data"):
            module.source.CopyFrom(_source.to_message(_source.Source(module.data, language)))
    return message


def with_digests(request: compiler_pb2.CompileRequest) -> compiler_pb2.CompileRequest | None:
    """The request with digests for its large modules or headers, if that may save their upload."""
    if request.no_cache or not any(map(_is_large, [request.module, *request.link_modules])):
        return None
    abridged = compiler_pb2.CompileRequest()
    abridged.CopyFrom(request)
    for module in filter(_is_large, [abridged.module, *abridged.link_modules]):
        if module.HasField("source"):
            for header in module.source.headers:
                header.digest.CopyFrom(_digest_of(header.text))
        elif module.HasField("kiln_ir"):
            module.digest.CopyFrom(_digest_of(module.kiln_ir.SerializeToString()))
        else:
            module.digest.CopyFrom(_digest_of(module.data))
    return abridged


def _is_large(module: compiler_pb2.Module) -> bool:
    # The text of source code is always sent.
    size: int = module.ByteSize() - len(module.source.text)
    return size >= _LEAST_ABRIDGED_BYTES


def _digest_of(data: bytes) -> compiler_pb2.Digest:
    return compiler_pb2.Digest(
        algorithm=compiler_pb2.DIGEST_ALGORITHM_SHA256,
        hash=hashlib.sha256(data).digest(),
        size_bytes=len(data),
    )


def _fill(module: compiler_pb2.Module, source: Module, default_name: str) -> None:
    module.name = default_name
    if isinstance(source, os.PathLike):
        path = Path(source)
        module.name = os.fsencode(path).decode(errors="replace")
        module.data = path.read_bytes()
    elif isinstance(source, str):
        if "\n" not in source and (re.fullmatch(r"\S+\.\w+", source) or os.path.isfile(source)):
            raise ValueError(f"a str is the module's text; for the file, pass Path({source!r})")
        module.data = source.encode()
    elif isinstance(source, bytes | bytearray | memoryview):
        module.data = bytes(source)
    elif isinstance(source, ir.Module | ir_pb2.IrModule):
        module.kiln_ir.CopyFrom(source.message if isinstance(source, ir.Module) else source)
    elif isinstance(source, _source.Source):
        module.source.CopyFrom(_source.to_message(source))
    else:
        kinds = "text, bytes, a path, Kiln IR or a kiln.Source"
        raise TypeError(f"a module is {kinds}, not {type(source).__name__}")
