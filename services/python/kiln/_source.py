"""CUDA, HIP or OpenCL C in a request."""

import dataclasses
from collections.abc import Mapping, Sequence

from kiln.v1 import compiler_pb2

_LANGUAGES = {
    "cuda": compiler_pb2.LANGUAGE_CUDA,
    "hip": compiler_pb2.LANGUAGE_HIP,
    "opencl": compiler_pb2.LANGUAGE_OPENCL,
}

LANGUAGE_BY_ENDING = {".cu": "cuda", ".hip": "hip", ".cl": "opencl"}


@dataclasses.dataclass(frozen=True)
class Source:
    """Source code, with all that it reads besides Kiln's headers and the server's SDKs.

    The fields are those of `kiln.v1.Source`. A macro whose value is None is defined as 1.
    """

    text: str | bytes
    language: str = "cuda"
    _: dataclasses.KW_ONLY
    headers: Mapping[str, str | bytes] = dataclasses.field(default_factory=dict)
    macros: Mapping[str, object] = dataclasses.field(default_factory=dict)
    standard: str = ""
    name_expressions: Sequence[str] = ()
    approximate_functions: bool = False
    no_sdk: bool = False


def to_message(source: Source) -> compiler_pb2.Source:
    if source.language not in _LANGUAGES:
        raise ValueError(f"{source.language!r} is not one of {', '.join(_LANGUAGES)}")
    if isinstance(source.name_expressions, str):
        raise TypeError("name_expressions takes a list of names")
    for field in ["headers", "macros"]:
        if not isinstance(getattr(source, field), Mapping):
            raise TypeError(f"{field} takes a dict, whose keys are the names")
    return compiler_pb2.Source(
        language=_LANGUAGES[source.language],
        text=_encoded(source.text),
        headers=[
            compiler_pb2.Header(name=name, text=_encoded(text))
            for name, text in source.headers.items()
        ],
        macros=[_definition(name, value) for name, value in source.macros.items()],
        standard=source.standard,
        name_expressions=source.name_expressions,
        approximate_functions=source.approximate_functions,
        no_sdk=source.no_sdk,
    )


def texts_of(request: compiler_pb2.CompileRequest) -> dict[str, bytes]:
    """Of all source code and headers, by the names that diagnostics have for them."""
    modules = [each for each in [request.module, *request.link_modules] if each.HasField("source")]
    headers = {header.name: header.text for each in modules for header in each.source.headers}
    return headers | {each.name: each.source.text for each in modules}


def _definition(name: str, value: object) -> str:
    if value is None:
        return name
    # C++ does not know Python's spelling, and `#if True` would be false.
    return f"{name}={int(value) if isinstance(value, bool) else value}"


def _encoded(text: str | bytes) -> bytes:
    if not isinstance(text, str | bytes):
        raise TypeError(f"source code is a str or bytes, not {type(text).__name__}")
    return text.encode() if isinstance(text, str) else text
