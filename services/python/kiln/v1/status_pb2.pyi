from google.protobuf.internal import containers as _containers
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Optional as _Optional

DESCRIPTOR: _descriptor.FileDescriptor

class CacheTier(_message.Message):
    __slots__ = ["entries", "errors", "hits", "limit_bytes", "location", "name", "size_bytes"]
    ENTRIES_FIELD_NUMBER: _ClassVar[int]
    ERRORS_FIELD_NUMBER: _ClassVar[int]
    HITS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_BYTES_FIELD_NUMBER: _ClassVar[int]
    LOCATION_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    entries: int
    errors: int
    hits: int
    limit_bytes: int
    location: str
    name: str
    size_bytes: int
    def __init__(self, name: _Optional[str] = ..., location: _Optional[str] = ..., entries: _Optional[int] = ..., size_bytes: _Optional[int] = ..., limit_bytes: _Optional[int] = ..., hits: _Optional[int] = ..., errors: _Optional[int] = ...) -> None: ...

class ResultCounts(_message.Message):
    __slots__ = ["hits", "joined", "misses", "partial"]
    HITS_FIELD_NUMBER: _ClassVar[int]
    JOINED_FIELD_NUMBER: _ClassVar[int]
    MISSES_FIELD_NUMBER: _ClassVar[int]
    PARTIAL_FIELD_NUMBER: _ClassVar[int]
    hits: int
    joined: int
    misses: int
    partial: int
    def __init__(self, misses: _Optional[int] = ..., hits: _Optional[int] = ..., partial: _Optional[int] = ..., joined: _Optional[int] = ...) -> None: ...

class WorkerStatus(_message.Message):
    __slots__ = ["busy", "jobs", "limit", "missing_sandbox", "queued_jobs", "restarts"]
    BUSY_FIELD_NUMBER: _ClassVar[int]
    JOBS_FIELD_NUMBER: _ClassVar[int]
    LIMIT_FIELD_NUMBER: _ClassVar[int]
    MISSING_SANDBOX_FIELD_NUMBER: _ClassVar[int]
    QUEUED_JOBS_FIELD_NUMBER: _ClassVar[int]
    RESTARTS_FIELD_NUMBER: _ClassVar[int]
    busy: int
    jobs: int
    limit: int
    missing_sandbox: _containers.RepeatedScalarFieldContainer[str]
    queued_jobs: int
    restarts: int
    def __init__(self, limit: _Optional[int] = ..., busy: _Optional[int] = ..., queued_jobs: _Optional[int] = ..., jobs: _Optional[int] = ..., restarts: _Optional[int] = ..., missing_sandbox: _Optional[_Iterable[str]] = ...) -> None: ...
