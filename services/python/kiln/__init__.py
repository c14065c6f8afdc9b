"""Compiles kernels to GPU binaries, through a Kiln server.

    cubin = kiln.compile(Path("saxpy.ll"), "sm_90").binary

The functions here are the methods of a `Client` with the settings of the environment.
"""

from kiln._client import AsyncClient, Client
from kiln._errors import CompileError, KilnError, ServiceError
from kiln._launch import Launch
from kiln._request import Request
from kiln._result import Result
from kiln._source import Source
from kiln._version import __version__
from kiln.v1.options_pb2 import CompileOptions

_client = Client()
compile = _client.compile
compile_many = _client.compile_many
inspect = _client.inspect
pack = _client.pack
status = _client.status
targets = _client.targets

__all__ = [
    "AsyncClient",
    "Client",
    "CompileError",
    "CompileOptions",
    "KilnError",
    "Launch",
    "Request",
    "Result",
    "ServiceError",
    "Source",
    "__version__",
    "compile",
    "compile_many",
    "inspect",
    "pack",
    "status",
    "targets",
]
