from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Mapping as _Mapping, Optional as _Optional, Union as _Union

DEBUG_INFO_FULL: DebugInfo
DEBUG_INFO_LINES: DebugInfo
DEBUG_INFO_NONE: DebugInfo
DEBUG_INFO_UNSPECIFIED: DebugInfo
DESCRIPTOR: _descriptor.FileDescriptor
PRECISION_APPROXIMATE: Precision
PRECISION_IEEE: Precision
PRECISION_RELAXED: Precision
PRECISION_UNSPECIFIED: Precision
PRINTF_KIND_BUFFERED: PrintfKind
PRINTF_KIND_HOSTCALL: PrintfKind
PRINTF_KIND_UNSPECIFIED: PrintfKind
SPLIT_AUTO: Split
SPLIT_BINARY_PER_KERNEL: Split
SPLIT_NONE: Split
SPLIT_UNSPECIFIED: Split

class AmdgpuOptions(_message.Message):
    __slots__ = ["code_object_version", "no_true16", "printf_kind", "wave_size"]
    CODE_OBJECT_VERSION_FIELD_NUMBER: _ClassVar[int]
    NO_TRUE16_FIELD_NUMBER: _ClassVar[int]
    PRINTF_KIND_FIELD_NUMBER: _ClassVar[int]
    WAVE_SIZE_FIELD_NUMBER: _ClassVar[int]
    code_object_version: int
    no_true16: bool
    printf_kind: PrintfKind
    wave_size: int
    def __init__(self, wave_size: _Optional[int] = ..., code_object_version: _Optional[int] = ..., printf_kind: _Optional[_Union[PrintfKind, str]] = ..., no_true16: bool = ...) -> None: ...

class CompileOptions(_message.Message):
    __slots__ = ["amdgpu", "codegen_only", "debug_info", "division_precision", "fast_math", "flush_to_zero", "fma_contraction", "host_runs_constructors", "max_registers", "nvptx", "optimization_level", "relocatable", "spills_are_errors", "split", "sqrt_precision", "via_assembly"]
    AMDGPU_FIELD_NUMBER: _ClassVar[int]
    CODEGEN_ONLY_FIELD_NUMBER: _ClassVar[int]
    DEBUG_INFO_FIELD_NUMBER: _ClassVar[int]
    DIVISION_PRECISION_FIELD_NUMBER: _ClassVar[int]
    FAST_MATH_FIELD_NUMBER: _ClassVar[int]
    FLUSH_TO_ZERO_FIELD_NUMBER: _ClassVar[int]
    FMA_CONTRACTION_FIELD_NUMBER: _ClassVar[int]
    HOST_RUNS_CONSTRUCTORS_FIELD_NUMBER: _ClassVar[int]
    MAX_REGISTERS_FIELD_NUMBER: _ClassVar[int]
    NVPTX_FIELD_NUMBER: _ClassVar[int]
    OPTIMIZATION_LEVEL_FIELD_NUMBER: _ClassVar[int]
    RELOCATABLE_FIELD_NUMBER: _ClassVar[int]
    SPILLS_ARE_ERRORS_FIELD_NUMBER: _ClassVar[int]
    SPLIT_FIELD_NUMBER: _ClassVar[int]
    SQRT_PRECISION_FIELD_NUMBER: _ClassVar[int]
    VIA_ASSEMBLY_FIELD_NUMBER: _ClassVar[int]
    amdgpu: AmdgpuOptions
    codegen_only: bool
    debug_info: DebugInfo
    division_precision: Precision
    fast_math: bool
    flush_to_zero: bool
    fma_contraction: bool
    host_runs_constructors: bool
    max_registers: int
    nvptx: NvptxOptions
    optimization_level: int
    relocatable: bool
    spills_are_errors: bool
    split: Split
    sqrt_precision: Precision
    via_assembly: bool
    def __init__(self, optimization_level: _Optional[int] = ..., codegen_only: bool = ..., fast_math: bool = ..., flush_to_zero: bool = ..., division_precision: _Optional[_Union[Precision, str]] = ..., sqrt_precision: _Optional[_Union[Precision, str]] = ..., fma_contraction: bool = ..., max_registers: _Optional[int] = ..., debug_info: _Optional[_Union[DebugInfo, str]] = ..., relocatable: bool = ..., nvptx: _Optional[_Union[NvptxOptions, _Mapping]] = ..., amdgpu: _Optional[_Union[AmdgpuOptions, _Mapping]] = ..., spills_are_errors: bool = ..., split: _Optional[_Union[Split, str]] = ..., via_assembly: bool = ..., host_runs_constructors: bool = ...) -> None: ...

class NvptxOptions(_message.Message):
    __slots__ = ["assembler", "cuda_atomics", "mad_wide", "ptx", "ptx_version", "triton_register_allocation"]
    ASSEMBLER_FIELD_NUMBER: _ClassVar[int]
    CUDA_ATOMICS_FIELD_NUMBER: _ClassVar[int]
    MAD_WIDE_FIELD_NUMBER: _ClassVar[int]
    PTX_FIELD_NUMBER: _ClassVar[int]
    PTX_VERSION_FIELD_NUMBER: _ClassVar[int]
    TRITON_REGISTER_ALLOCATION_FIELD_NUMBER: _ClassVar[int]
    assembler: str
    cuda_atomics: bool
    mad_wide: bool
    ptx: PtxOptions
    ptx_version: str
    triton_register_allocation: bool
    def __init__(self, ptx_version: _Optional[str] = ..., assembler: _Optional[str] = ..., mad_wide: bool = ..., ptx: _Optional[_Union[PtxOptions, _Mapping]] = ..., cuda_atomics: bool = ..., triton_register_allocation: bool = ...) -> None: ...

class PtxOptions(_message.Message):
    __slots__ = ["assembler_log", "merge_debug_blocks", "suppress_debug_info"]
    ASSEMBLER_LOG_FIELD_NUMBER: _ClassVar[int]
    MERGE_DEBUG_BLOCKS_FIELD_NUMBER: _ClassVar[int]
    SUPPRESS_DEBUG_INFO_FIELD_NUMBER: _ClassVar[int]
    assembler_log: bool
    merge_debug_blocks: bool
    suppress_debug_info: bool
    def __init__(self, assembler_log: bool = ..., suppress_debug_info: bool = ..., merge_debug_blocks: bool = ...) -> None: ...

class Split(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Precision(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class DebugInfo(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class PrintfKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
