from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

DESCRIPTOR: _descriptor.FileDescriptor
OCCUPANCY_LIMIT_BARRIERS: OccupancyLimit
OCCUPANCY_LIMIT_BLOCKS: OccupancyLimit
OCCUPANCY_LIMIT_BLOCK_SIZE: OccupancyLimit
OCCUPANCY_LIMIT_REGISTERS: OccupancyLimit
OCCUPANCY_LIMIT_SCALAR_REGISTERS: OccupancyLimit
OCCUPANCY_LIMIT_SHARED_MEMORY: OccupancyLimit
OCCUPANCY_LIMIT_UNSPECIFIED: OccupancyLimit
OCCUPANCY_LIMIT_WAVES: OccupancyLimit
PARAMETER_KIND_BFLOAT: ParameterKind
PARAMETER_KIND_FLOAT: ParameterKind
PARAMETER_KIND_INTEGER: ParameterKind
PARAMETER_KIND_OTHER: ParameterKind
PARAMETER_KIND_POINTER: ParameterKind
PARAMETER_KIND_UNSPECIFIED: ParameterKind

class Kernel(_message.Message):
    __slots__ = ["accumulator_registers", "dynamic_shared", "dynamic_stack", "launch_bounds", "name", "occupancy", "parameter_bytes", "parameters", "registers", "scalar_registers", "shared_bytes", "spill_load_bytes", "spill_store_bytes", "spilled_registers", "spilled_scalar_registers", "stack_bytes", "wave_size"]
    ACCUMULATOR_REGISTERS_FIELD_NUMBER: _ClassVar[int]
    DYNAMIC_SHARED_FIELD_NUMBER: _ClassVar[int]
    DYNAMIC_STACK_FIELD_NUMBER: _ClassVar[int]
    LAUNCH_BOUNDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OCCUPANCY_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    PARAMETER_BYTES_FIELD_NUMBER: _ClassVar[int]
    REGISTERS_FIELD_NUMBER: _ClassVar[int]
    SCALAR_REGISTERS_FIELD_NUMBER: _ClassVar[int]
    SHARED_BYTES_FIELD_NUMBER: _ClassVar[int]
    SPILLED_REGISTERS_FIELD_NUMBER: _ClassVar[int]
    SPILLED_SCALAR_REGISTERS_FIELD_NUMBER: _ClassVar[int]
    SPILL_LOAD_BYTES_FIELD_NUMBER: _ClassVar[int]
    SPILL_STORE_BYTES_FIELD_NUMBER: _ClassVar[int]
    STACK_BYTES_FIELD_NUMBER: _ClassVar[int]
    WAVE_SIZE_FIELD_NUMBER: _ClassVar[int]
    accumulator_registers: int
    dynamic_shared: bool
    dynamic_stack: bool
    launch_bounds: LaunchBounds
    name: str
    occupancy: Occupancy
    parameter_bytes: int
    parameters: _containers.RepeatedCompositeFieldContainer[KernelParameter]
    registers: int
    scalar_registers: int
    shared_bytes: int
    spill_load_bytes: int
    spill_store_bytes: int
    spilled_registers: int
    spilled_scalar_registers: int
    stack_bytes: int
    wave_size: int
    def __init__(self, name: _Optional[str] = ..., parameters: _Optional[_Iterable[_Union[KernelParameter, _Mapping]]] = ..., parameter_bytes: _Optional[int] = ..., registers: _Optional[int] = ..., scalar_registers: _Optional[int] = ..., accumulator_registers: _Optional[int] = ..., spill_store_bytes: _Optional[int] = ..., spill_load_bytes: _Optional[int] = ..., spilled_registers: _Optional[int] = ..., spilled_scalar_registers: _Optional[int] = ..., shared_bytes: _Optional[int] = ..., stack_bytes: _Optional[int] = ..., dynamic_stack: bool = ..., wave_size: _Optional[int] = ..., launch_bounds: _Optional[_Union[LaunchBounds, _Mapping]] = ..., occupancy: _Optional[_Union[Occupancy, _Mapping]] = ..., dynamic_shared: bool = ...) -> None: ...

class KernelParameter(_message.Message):
    __slots__ = ["alignment_bytes", "kind", "name", "offset_bytes", "size_bytes"]
    ALIGNMENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    KIND_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OFFSET_BYTES_FIELD_NUMBER: _ClassVar[int]
    SIZE_BYTES_FIELD_NUMBER: _ClassVar[int]
    alignment_bytes: int
    kind: ParameterKind
    name: str
    offset_bytes: int
    size_bytes: int
    def __init__(self, name: _Optional[str] = ..., offset_bytes: _Optional[int] = ..., size_bytes: _Optional[int] = ..., alignment_bytes: _Optional[int] = ..., kind: _Optional[_Union[ParameterKind, str]] = ...) -> None: ...

class LaunchBounds(_message.Message):
    __slots__ = ["max_threads_per_block", "min_blocks_per_multiprocessor", "required_block_size", "required_cluster_size"]
    MAX_THREADS_PER_BLOCK_FIELD_NUMBER: _ClassVar[int]
    MIN_BLOCKS_PER_MULTIPROCESSOR_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_BLOCK_SIZE_FIELD_NUMBER: _ClassVar[int]
    REQUIRED_CLUSTER_SIZE_FIELD_NUMBER: _ClassVar[int]
    max_threads_per_block: int
    min_blocks_per_multiprocessor: int
    required_block_size: _containers.RepeatedScalarFieldContainer[int]
    required_cluster_size: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, max_threads_per_block: _Optional[int] = ..., required_block_size: _Optional[_Iterable[int]] = ..., min_blocks_per_multiprocessor: _Optional[int] = ..., required_cluster_size: _Optional[_Iterable[int]] = ...) -> None: ...

class Occupancy(_message.Message):
    __slots__ = ["active_blocks", "active_waves", "dynamic_shared_bytes", "limits", "max_waves", "threads_per_block"]
    ACTIVE_BLOCKS_FIELD_NUMBER: _ClassVar[int]
    ACTIVE_WAVES_FIELD_NUMBER: _ClassVar[int]
    DYNAMIC_SHARED_BYTES_FIELD_NUMBER: _ClassVar[int]
    LIMITS_FIELD_NUMBER: _ClassVar[int]
    MAX_WAVES_FIELD_NUMBER: _ClassVar[int]
    THREADS_PER_BLOCK_FIELD_NUMBER: _ClassVar[int]
    active_blocks: int
    active_waves: int
    dynamic_shared_bytes: int
    limits: _containers.RepeatedScalarFieldContainer[OccupancyLimit]
    max_waves: int
    threads_per_block: int
    def __init__(self, threads_per_block: _Optional[int] = ..., dynamic_shared_bytes: _Optional[int] = ..., active_blocks: _Optional[int] = ..., active_waves: _Optional[int] = ..., max_waves: _Optional[int] = ..., limits: _Optional[_Iterable[_Union[OccupancyLimit, str]]] = ...) -> None: ...

class ParameterKind(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class OccupancyLimit(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
