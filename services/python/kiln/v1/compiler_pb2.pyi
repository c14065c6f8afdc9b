from kiln.v1 import diagnostic_pb2 as _diagnostic_pb2
from kiln.v1 import ir_pb2 as _ir_pb2
from kiln.v1 import kernel_pb2 as _kernel_pb2
from kiln.v1 import options_pb2 as _options_pb2
from kiln.v1 import status_pb2 as _status_pb2
from kiln.v1 import toolchain_pb2 as _toolchain_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

ARTIFACT_KIND_ASSEMBLY: ArtifactKind
ARTIFACT_KIND_BINARY: ArtifactKind
ARTIFACT_KIND_BITCODE: ArtifactKind
ARTIFACT_KIND_LLVM_IR: ArtifactKind
ARTIFACT_KIND_OBJECT: ArtifactKind
ARTIFACT_KIND_UNSPECIFIED: ArtifactKind
CACHE_OUTCOME_HIT: CacheOutcome
CACHE_OUTCOME_JOINED: CacheOutcome
CACHE_OUTCOME_MISS: CacheOutcome
CACHE_OUTCOME_PARTIAL: CacheOutcome
CACHE_OUTCOME_UNSPECIFIED: CacheOutcome
CONTAINER_BUNDLE: Container
CONTAINER_FATBIN: Container
CONTAINER_UNSPECIFIED: Container
DESCRIPTOR: _descriptor.FileDescriptor
DIGEST_ALGORITHM_SHA256: DigestAlgorithm
DIGEST_ALGORITHM_UNSPECIFIED: DigestAlgorithm
LANGUAGE_CUDA: Language
LANGUAGE_HIP: Language
LANGUAGE_OPENCL: Language
LANGUAGE_UNSPECIFIED: Language
OUTCOME_COMPILER_FAILED: Outcome
OUTCOME_INVALID_INPUT: Outcome
OUTCOME_INVALID_OPTIONS: Outcome
OUTCOME_LIMIT_EXCEEDED: Outcome
OUTCOME_SUCCEEDED: Outcome
OUTCOME_UNSPECIFIED: Outcome

class Artifact(_message.Message):
    __slots__ = ["data", "file_extension", "kernel", "kind"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    FILE_EXTENSION_FIELD_NUMBER: _ClassVar[int]
    KERNEL_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    file_extension: str
    kernel: str
    kind: ArtifactKind
    def __init__(self, kind: _Optional[_Union[ArtifactKind, str]] = ..., data: _Optional[bytes] = ..., file_extension: _Optional[str] = ..., kernel: _Optional[str] = ...) -> None: ...

class Builtin(_message.Message):
    __slots__ = ["name", "overloaded", "parameters", "required_features", "result", "result_fields", "signature"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OVERLOADED_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FEATURES_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELDS_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    SIGNATURE_FIELD_NUMBER: _ClassVar[int]
    name: str
    overloaded: bool
    parameters: _containers.RepeatedCompositeFieldContainer[BuiltinParameter]
    required_features: str
    result: _ir_pb2.Type
    result_fields: _containers.RepeatedCompositeFieldContainer[_ir_pb2.Type]
    signature: str
    def __init__(self, name: _Optional[str] = ..., result: _Optional[_Union[_ir_pb2.Type, _Mapping]] = ..., parameters: _Optional[_Iterable[_Union[BuiltinParameter, _Mapping]]] = ..., required_features: _Optional[str] = ..., result_fields: _Optional[_Iterable[_Union[_ir_pb2.Type, _Mapping]]] = ..., signature: _Optional[str] = ..., overloaded: bool = ...) -> None: ...

class BuiltinParameter(_message.Message):
    __slots__ = ["immediate", "type"]
    IMMEDIATE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    immediate: bool
    type: _ir_pb2.Type
    def __init__(self, type: _Optional[_Union[_ir_pb2.Type, _Mapping]] = ..., immediate: bool = ...) -> None: ...

class ClearCacheRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ClearCacheResponse(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class CompileRequest(_message.Message):
    __slots__ = ["architectures", "link_modules", "module", "no_cache", "options", "outputs", "required_fingerprint"]
    ARCHITECTURES_FIELD_NUMBER: _ClassVar[int]
    LINK_MODULES_FIELD_NUMBER: _ClassVar[int]
    MODULE_FIELD_NUMBER: _ClassVar[int]
    NO_CACHE_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    OUTPUTS_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    architectures: _containers.RepeatedScalarFieldContainer[str]
    link_modules: _containers.RepeatedCompositeFieldContainer[Module]
    module: Module
    no_cache: bool
    options: _options_pb2.CompileOptions
    outputs: _containers.RepeatedScalarFieldContainer[ArtifactKind]
    required_fingerprint: str
    def __init__(self, module: _Optional[_Union[Module, _Mapping]] = ..., link_modules: _Optional[_Iterable[_Union[Module, _Mapping]]] = ..., architectures: _Optional[_Iterable[str]] = ..., options: _Optional[_Union[_options_pb2.CompileOptions, _Mapping]] = ..., outputs: _Optional[_Iterable[_Union[ArtifactKind, str]]] = ..., required_fingerprint: _Optional[str] = ..., no_cache: bool = ...) -> None: ...

class CompileResponse(_message.Message):
    __slots__ = ["missing_digests", "results", "toolchain"]
    MISSING_DIGESTS_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOOLCHAIN_FIELD_NUMBER: _ClassVar[int]
    missing_digests: _containers.RepeatedCompositeFieldContainer[Digest]
    results: _containers.RepeatedCompositeFieldContainer[CompileResult]
    toolchain: _toolchain_pb2.Toolchain
    def __init__(self, results: _Optional[_Iterable[_Union[CompileResult, _Mapping]]] = ..., toolchain: _Optional[_Union[_toolchain_pb2.Toolchain, _Mapping]] = ..., missing_digests: _Optional[_Iterable[_Union[Digest, _Mapping]]] = ...) -> None: ...

class CompileResult(_message.Message):
    __slots__ = ["architecture", "artifacts", "assembler_log", "cache_outcome", "compiled_parts", "diagnostics", "kernels", "mangled_names", "oldest_driver", "outcome", "parts", "timings"]
    class MangledNamesEntry(_message.Message):
        __slots__ = ["key", "value"]
        KEY_FIELD_NUMBER: _ClassVar[int]
        VALUE_FIELD_NUMBER: _ClassVar[int]
        key: str
        value: str
        def __init__(self, key: _Optional[str] = ..., value: _Optional[str] = ...) -> None: ...
    ARCHITECTURE_FIELD_NUMBER: _ClassVar[int]
    ARTIFACTS_FIELD_NUMBER: _ClassVar[int]
    ASSEMBLER_LOG_FIELD_NUMBER: _ClassVar[int]
    CACHE_OUTCOME_FIELD_NUMBER: _ClassVar[int]
    COMPILED_PARTS_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    KERNELS_FIELD_NUMBER: _ClassVar[int]
    MANGLED_NAMES_FIELD_NUMBER: _ClassVar[int]
    OLDEST_DRIVER_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    PARTS_FIELD_NUMBER: _ClassVar[int]
    TIMINGS_FIELD_NUMBER: _ClassVar[int]
    architecture: str
    artifacts: _containers.RepeatedCompositeFieldContainer[Artifact]
    assembler_log: str
    cache_outcome: CacheOutcome
    compiled_parts: int
    diagnostics: _containers.RepeatedCompositeFieldContainer[_diagnostic_pb2.Diagnostic]
    kernels: _containers.RepeatedCompositeFieldContainer[_kernel_pb2.Kernel]
    mangled_names: _containers.ScalarMap[str, str]
    oldest_driver: str
    outcome: Outcome
    parts: int
    timings: _containers.RepeatedCompositeFieldContainer[StageTiming]
    def __init__(self, architecture: _Optional[str] = ..., outcome: _Optional[_Union[Outcome, str]] = ..., artifacts: _Optional[_Iterable[_Union[Artifact, _Mapping]]] = ..., diagnostics: _Optional[_Iterable[_Union[_diagnostic_pb2.Diagnostic, _Mapping]]] = ..., kernels: _Optional[_Iterable[_Union[_kernel_pb2.Kernel, _Mapping]]] = ..., timings: _Optional[_Iterable[_Union[StageTiming, _Mapping]]] = ..., oldest_driver: _Optional[str] = ..., cache_outcome: _Optional[_Union[CacheOutcome, str]] = ..., parts: _Optional[int] = ..., compiled_parts: _Optional[int] = ..., assembler_log: _Optional[str] = ..., mangled_names: _Optional[_Mapping[str, str]] = ...) -> None: ...

class CompileStreamRequest(_message.Message):
    __slots__ = ["id", "request"]
    ID_FIELD_NUMBER: _ClassVar[int]
    REQUEST_FIELD_NUMBER: _ClassVar[int]
    id: int
    request: CompileRequest
    def __init__(self, id: _Optional[int] = ..., request: _Optional[_Union[CompileRequest, _Mapping]] = ...) -> None: ...

class CompileStreamResponse(_message.Message):
    __slots__ = ["error", "id", "response"]
    ERROR_FIELD_NUMBER: _ClassVar[int]
    ID_FIELD_NUMBER: _ClassVar[int]
    RESPONSE_FIELD_NUMBER: _ClassVar[int]
    error: RequestError
    id: int
    response: CompileResponse
    def __init__(self, id: _Optional[int] = ..., response: _Optional[_Union[CompileResponse, _Mapping]] = ..., error: _Optional[_Union[RequestError, _Mapping]] = ...) -> None: ...

class Digest(_message.Message):
    __slots__ = ["algorithm", "hash", "size_bytes"]
    ALGORITHM_FIELD_NUMBER: _ClassVar[int]
    HASH_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    algorithm: DigestAlgorithm
    hash: bytes
    size_bytes: int
    def __init__(self, algorithm: _Optional[_Union[DigestAlgorithm, str]] = ..., hash: _Optional[bytes] = ..., size_bytes: _Optional[int] = ...) -> None: ...

class GetStatusRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class GetStatusResponse(_message.Message):
    __slots__ = ["cache", "results", "toolchain", "uptime_seconds", "version", "workers"]
    CACHE_FIELD_NUMBER: _ClassVar[int]
    RESULTS_FIELD_NUMBER: _ClassVar[int]
    TOOLCHAIN_FIELD_NUMBER: _ClassVar[int]
    UPTIME_SECONDS_FIELD_NUMBER: _ClassVar[int]
    VERSION_FIELD_NUMBER: _ClassVar[int]
    WORKERS_FIELD_NUMBER: _ClassVar[int]
    cache: _containers.RepeatedCompositeFieldContainer[_status_pb2.CacheTier]
    results: _status_pb2.ResultCounts
    toolchain: _toolchain_pb2.Toolchain
    uptime_seconds: int
    version: str
    workers: _status_pb2.WorkerStatus
    def __init__(self, version: _Optional[str] = ..., toolchain: _Optional[_Union[_toolchain_pb2.Toolchain, _Mapping]] = ..., uptime_seconds: _Optional[int] = ..., workers: _Optional[_Union[_status_pb2.WorkerStatus, _Mapping]] = ..., results: _Optional[_Union[_status_pb2.ResultCounts, _Mapping]] = ..., cache: _Optional[_Iterable[_Union[_status_pb2.CacheTier, _Mapping]]] = ...) -> None: ...

class Header(_message.Message):
    __slots__ = ["digest", "name", "text"]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    digest: Digest
    name: str
    text: bytes
    def __init__(self, name: _Optional[str] = ..., text: _Optional[bytes] = ..., digest: _Optional[_Union[Digest, _Mapping]] = ...) -> None: ...

class Image(_message.Message):
    __slots__ = ["architecture", "data", "kind"]
    ARCHITECTURE_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    architecture: str
    data: bytes
    kind: ArtifactKind
    def __init__(self, architecture: _Optional[str] = ..., kind: _Optional[_Union[ArtifactKind, str]] = ..., data: _Optional[bytes] = ...) -> None: ...

class ImageDescription(_message.Message):
    __slots__ = ["architecture", "kernels", "kind", "size_bytes"]
    ARCHITECTURE_FIELD_NUMBER: _ClassVar[int]
    KERNELS_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    architecture: str
    kernels: _containers.RepeatedCompositeFieldContainer[_kernel_pb2.Kernel]
    kind: ArtifactKind
    size_bytes: int
    def __init__(self, architecture: _Optional[str] = ..., kind: _Optional[_Union[ArtifactKind, str]] = ..., size_bytes: _Optional[int] = ..., kernels: _Optional[_Iterable[_Union[_kernel_pb2.Kernel, _Mapping]]] = ...) -> None: ...

class InspectRequest(_message.Message):
    __slots__ = ["data", "dynamic_shared_bytes", "name", "threads_per_block"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DYNAMIC_SHARED_BYTES_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    THREADS_PER_BLOCK_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    dynamic_shared_bytes: int
    name: str
    threads_per_block: int
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ..., threads_per_block: _Optional[int] = ..., dynamic_shared_bytes: _Optional[int] = ...) -> None: ...

class InspectResponse(_message.Message):
    __slots__ = ["container", "diagnostics", "images", "outcome"]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    container: Container
    diagnostics: _containers.RepeatedCompositeFieldContainer[_diagnostic_pb2.Diagnostic]
    images: _containers.RepeatedCompositeFieldContainer[ImageDescription]
    outcome: Outcome
    def __init__(self, outcome: _Optional[_Union[Outcome, str]] = ..., diagnostics: _Optional[_Iterable[_Union[_diagnostic_pb2.Diagnostic, _Mapping]]] = ..., container: _Optional[_Union[Container, str]] = ..., images: _Optional[_Iterable[_Union[ImageDescription, _Mapping]]] = ...) -> None: ...

class ListBuiltinsRequest(_message.Message):
    __slots__ = ["architecture", "options"]
    ARCHITECTURE_FIELD_NUMBER: _ClassVar[int]
    OPTIONS_FIELD_NUMBER: _ClassVar[int]
    architecture: str
    options: _options_pb2.CompileOptions
    def __init__(self, architecture: _Optional[str] = ..., options: _Optional[_Union[_options_pb2.CompileOptions, _Mapping]] = ...) -> None: ...

class ListBuiltinsResponse(_message.Message):
    __slots__ = ["builtins"]
    BUILTINS_FIELD_NUMBER: _ClassVar[int]
    builtins: _containers.RepeatedCompositeFieldContainer[Builtin]
    def __init__(self, builtins: _Optional[_Iterable[_Union[Builtin, _Mapping]]] = ...) -> None: ...

class ListTargetsRequest(_message.Message):
    __slots__ = []
    def __init__(self) -> None: ...

class ListTargetsResponse(_message.Message):
    __slots__ = ["targets", "toolchain"]
    TARGETS_FIELD_NUMBER: _ClassVar[int]
    TOOLCHAIN_FIELD_NUMBER: _ClassVar[int]
    targets: _containers.RepeatedCompositeFieldContainer[_toolchain_pb2.Target]
    toolchain: _toolchain_pb2.Toolchain
    def __init__(self, targets: _Optional[_Iterable[_Union[_toolchain_pb2.Target, _Mapping]]] = ..., toolchain: _Optional[_Union[_toolchain_pb2.Toolchain, _Mapping]] = ...) -> None: ...

class Module(_message.Message):
    __slots__ = ["data", "digest", "kiln_ir", "name", "source"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DIGEST_FIELD_NUMBER: _ClassVar[int]
    KILN_IR_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SOURCE_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    digest: Digest
    kiln_ir: _ir_pb2.IrModule
    name: str
    source: Source
    def __init__(self, name: _Optional[str] = ..., data: _Optional[bytes] = ..., kiln_ir: _Optional[_Union[_ir_pb2.IrModule, _Mapping]] = ..., digest: _Optional[_Union[Digest, _Mapping]] = ..., source: _Optional[_Union[Source, _Mapping]] = ...) -> None: ...

class PackRequest(_message.Message):
    __slots__ = ["container", "images", "no_cache", "required_fingerprint"]
    CONTAINER_FIELD_NUMBER: _ClassVar[int]
    IMAGES_FIELD_NUMBER: _ClassVar[int]
    NO_CACHE_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_FINGERPRINT_FIELD_NUMBER: _ClassVar[int]
    container: Container
    images: _containers.RepeatedCompositeFieldContainer[Image]
    no_cache: bool
    required_fingerprint: str
    def __init__(self, container: _Optional[_Union[Container, str]] = ..., images: _Optional[_Iterable[_Union[Image, _Mapping]]] = ..., required_fingerprint: _Optional[str] = ..., no_cache: bool = ...) -> None: ...

class PackResponse(_message.Message):
    __slots__ = ["data", "diagnostics", "file_extension", "outcome"]
    DATA_FIELD_NUMBER: _ClassVar[int]
    DIAGNOSTICS_FIELD_NUMBER: _ClassVar[int]
    FILE_EXTENSION_FIELD_NUMBER: _ClassVar[int]
    OUTCOME_FIELD_NUMBER: _ClassVar[int]
    data: bytes
    diagnostics: _containers.RepeatedCompositeFieldContainer[_diagnostic_pb2.Diagnostic]
    file_extension: str
    outcome: Outcome
    def __init__(self, outcome: _Optional[_Union[Outcome, str]] = ..., diagnostics: _Optional[_Iterable[_Union[_diagnostic_pb2.Diagnostic, _Mapping]]] = ..., data: _Optional[bytes] = ..., file_extension: _Optional[str] = ...) -> None: ...

class RequestError(_message.Message):
    __slots__ = ["code", "message", "retry_after_milliseconds"]
    CODE_FIELD_NUMBER: _ClassVar[int]
    MESSAGE_FIELD_NUMBER: _ClassVar[int]
    RETRY_AFTER_MILLISECONDS_FIELD_NUMBER: _ClassVar[int]
    code: int
    message: str
    retry_after_milliseconds: int
    def __init__(self, code: _Optional[int] = ..., message: _Optional[str] = ..., retry_after_milliseconds: _Optional[int] = ...) -> None: ...

class Source(_message.Message):
    __slots__ = ["approximate_functions", "headers", "language", "macros", "name_expressions", "no_sdk", "standard", "text"]
    APPROXIMATE_FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    HEADERS_FIELD_NUMBER: _ClassVar[int]
    LANGUAGE_FIELD_NUMBER: _ClassVar[int]
    MACROS_FIELD_NUMBER: _ClassVar[int]
    NAME_EXPRESSIONS_FIELD_NUMBER: _ClassVar[int]
    NO_SDK_FIELD_NUMBER: _ClassVar[int]
    STANDARD_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    approximate_functions: bool
    headers: _containers.RepeatedCompositeFieldContainer[Header]
    language: Language
    macros: _containers.RepeatedScalarFieldContainer[str]
    name_expressions: _containers.RepeatedScalarFieldContainer[str]
    no_sdk: bool
    standard: str
    text: bytes
    def __init__(self, language: _Optional[_Union[Language, str]] = ..., text: _Optional[bytes] = ..., headers: _Optional[_Iterable[_Union[Header, _Mapping]]] = ..., macros: _Optional[_Iterable[str]] = ..., standard: _Optional[str] = ..., name_expressions: _Optional[_Iterable[str]] = ..., approximate_functions: bool = ..., no_sdk: bool = ...) -> None: ...

class StageTiming(_message.Message):
    __slots__ = ["stage", "wall_microseconds"]
    STAGE_FIELD_NUMBER: _ClassVar[int]
    WALL_MICROSECONDS_FIELD_NUMBER: _ClassVar[int]
    stage: str
    wall_microseconds: int
    def __init__(self, stage: _Optional[str] = ..., wall_microseconds: _Optional[int] = ...) -> None: ...

class Language(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class DigestAlgorithm(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class ArtifactKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class CacheOutcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Outcome(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Container(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
