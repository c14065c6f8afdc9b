from kiln.v1 import diagnostic_pb2 as _diagnostic_pb2
from kiln.v1 import kernel_pb2 as _kernel_pb2
from google.protobuf.internal import containers as _containers
from google.protobuf.internal import enum_type_wrapper as _enum_type_wrapper
from google.protobuf import descriptor as _descriptor
from google.protobuf import message as _message
from typing import ClassVar as _ClassVar, Iterable as _Iterable, Mapping as _Mapping, Optional as _Optional, Union as _Union

AXIS_UNSPECIFIED: Axis
AXIS_X: Axis
AXIS_Y: Axis
AXIS_Z: Axis
DESCRIPTOR: _descriptor.FileDescriptor
ENCODING_E4M3: Encoding
ENCODING_E4M3_FNUZ: Encoding
ENCODING_E5M2: Encoding
ENCODING_E5M2_FNUZ: Encoding
ENCODING_SIGNED: Encoding
ENCODING_UNSIGNED: Encoding
ENCODING_UNSPECIFIED: Encoding
MATRIX_ROLE_A: MatrixRole
MATRIX_ROLE_ACCUMULATOR: MatrixRole
MATRIX_ROLE_B: MatrixRole
MATRIX_ROLE_UNSPECIFIED: MatrixRole
OP_ABS: Op
OP_ACOS: Op
OP_ADD: Op
OP_ALLOCATE: Op
OP_AND: Op
OP_ASIN: Op
OP_ASSEMBLY: Op
OP_ATAN: Op
OP_ATAN2: Op
OP_ATOMIC: Op
OP_BARRIER: Op
OP_BITCAST: Op
OP_BLOCK_ID: Op
OP_BLOCK_SIZE: Op
OP_BRANCH: Op
OP_BRANCH_IF: Op
OP_BRANCH_IF_TARGET: Op
OP_BUILD: Op
OP_BUILTIN: Op
OP_CALL: Op
OP_CBRT: Op
OP_CEIL: Op
OP_CLOCK: Op
OP_COMPARE_EXCHANGE: Op
OP_CONSTANT: Op
OP_CONVERT: Op
OP_CONVERT_S: Op
OP_CONVERT_U: Op
OP_COPY_COMMIT: Op
OP_COPY_SIGN: Op
OP_COPY_START: Op
OP_COPY_WAIT: Op
OP_COS: Op
OP_COSH: Op
OP_COUNT_LEADING_ZEROS: Op
OP_COUNT_ONES: Op
OP_COUNT_TRAILING_ZEROS: Op
OP_DIV: Op
OP_DIV_S: Op
OP_DIV_U: Op
OP_ELEMENT: Op
OP_EQ: Op
OP_ERF: Op
OP_EXCHANGE: Op
OP_EXP: Op
OP_EXP2: Op
OP_EXPM1: Op
OP_EXTRACT: Op
OP_EXTRACT_BITS_S: Op
OP_EXTRACT_BITS_U: Op
OP_FENCE: Op
OP_FIELD: Op
OP_FLOOR: Op
OP_FMA: Op
OP_FUNNEL_SHL: Op
OP_FUNNEL_SHR: Op
OP_GE: Op
OP_GE_S: Op
OP_GE_U: Op
OP_GRID_SIZE: Op
OP_GT: Op
OP_GT_S: Op
OP_GT_U: Op
OP_INSERT: Op
OP_INSERT_BITS: Op
OP_LANE_ID: Op
OP_LE: Op
OP_LE_S: Op
OP_LE_U: Op
OP_LOAD: Op
OP_LOG: Op
OP_LOG10: Op
OP_LOG1P: Op
OP_LOG2: Op
OP_LT: Op
OP_LT_S: Op
OP_LT_U: Op
OP_MATRIX_LOAD: Op
OP_MATRIX_MULTIPLY: Op
OP_MATRIX_STORE: Op
OP_MAX: Op
OP_MAX_S: Op
OP_MAX_U: Op
OP_MIN: Op
OP_MIN_S: Op
OP_MIN_U: Op
OP_MUL: Op
OP_MUL_HIGH_S: Op
OP_MUL_HIGH_U: Op
OP_MUL_WIDE_S: Op
OP_MUL_WIDE_U: Op
OP_NE: Op
OP_NEG: Op
OP_NOT: Op
OP_OR: Op
OP_PERMUTE_BYTES: Op
OP_POW: Op
OP_PRINT: Op
OP_REDUCE: Op
OP_REM: Op
OP_REM_S: Op
OP_REM_U: Op
OP_RETURN: Op
OP_REVERSE_BITS: Op
OP_ROUND: Op
OP_ROUND_EVEN: Op
OP_RSQRT: Op
OP_SELECT: Op
OP_SHL: Op
OP_SHR_S: Op
OP_SHR_U: Op
OP_SHUFFLE: Op
OP_SIN: Op
OP_SINH: Op
OP_SQRT: Op
OP_STORE: Op
OP_SUB: Op
OP_SWITCH: Op
OP_TAN: Op
OP_TANH: Op
OP_THREAD_ID: Op
OP_TRAP: Op
OP_TRUNC: Op
OP_UNREACHABLE: Op
OP_UNSPECIFIED: Op
OP_WAVE_ALL: Op
OP_WAVE_ANY: Op
OP_WAVE_BALLOT: Op
OP_WAVE_BARRIER: Op
OP_WAVE_REDUCE: Op
OP_WAVE_SCAN: Op
OP_WAVE_SHUFFLE: Op
OP_WAVE_SHUFFLE_DOWN: Op
OP_WAVE_SHUFFLE_UP: Op
OP_WAVE_SHUFFLE_XOR: Op
OP_WAVE_SIZE: Op
OP_XOR: Op
ORDERING_ACQUIRE: Ordering
ORDERING_ACQUIRE_RELEASE: Ordering
ORDERING_RELAXED: Ordering
ORDERING_RELEASE: Ordering
ORDERING_SEQUENTIAL: Ordering
ORDERING_UNSPECIFIED: Ordering
SCALAR_BF16: Scalar
SCALAR_F16: Scalar
SCALAR_F32: Scalar
SCALAR_F64: Scalar
SCALAR_I1: Scalar
SCALAR_I128: Scalar
SCALAR_I16: Scalar
SCALAR_I32: Scalar
SCALAR_I64: Scalar
SCALAR_I8: Scalar
SCALAR_UNSPECIFIED: Scalar
SCOPE_BLOCK: Scope
SCOPE_DEVICE: Scope
SCOPE_SYSTEM: Scope
SCOPE_UNSPECIFIED: Scope
SPACE_CONSTANT: Space
SPACE_GENERIC: Space
SPACE_GLOBAL: Space
SPACE_PRIVATE: Space
SPACE_SHARED: Space
SPACE_UNSPECIFIED: Space

class Access(_message.Message):
    __slots__ = ["alignment_bytes", "ordering", "read_only", "scope", "volatile"]
    ALIGNMENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    ORDERING_FIELD_NUMBER: _ClassVar[int]
    READ_ONLY_FIELD_NUMBER: _ClassVar[int]
    SCOPE_FIELD_NUMBER: _ClassVar[int]
    VOLATILE_FIELD_NUMBER: _ClassVar[int]
    alignment_bytes: int
    ordering: Ordering
    read_only: bool
    scope: Scope
    volatile: bool
    def __init__(self, alignment_bytes: _Optional[int] = ..., volatile: bool = ..., read_only: bool = ..., ordering: _Optional[_Union[Ordering, str]] = ..., scope: _Optional[_Union[Scope, str]] = ...) -> None: ...

class ArrayType(_message.Message):
    __slots__ = ["element", "length"]
    ELEMENT_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    element: Type
    length: int
    def __init__(self, element: _Optional[_Union[Type, _Mapping]] = ..., length: _Optional[int] = ...) -> None: ...

class Assembly(_message.Message):
    __slots__ = ["constraints", "pure", "text"]
    CONSTRAINTS_FIELD_NUMBER: _ClassVar[int]
    PURE_FIELD_NUMBER: _ClassVar[int]
    TEXT_FIELD_NUMBER: _ClassVar[int]
    constraints: str
    pure: bool
    text: str
    def __init__(self, text: _Optional[str] = ..., constraints: _Optional[str] = ..., pure: bool = ...) -> None: ...

class Block(_message.Message):
    __slots__ = ["name", "operations", "parameters"]
    NAME_FIELD_NUMBER: _ClassVar[int]
    OPERATIONS_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    name: str
    operations: _containers.RepeatedCompositeFieldContainer[Operation]
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    def __init__(self, name: _Optional[str] = ..., parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., operations: _Optional[_Iterable[_Union[Operation, _Mapping]]] = ...) -> None: ...

class Constant(_message.Message):
    __slots__ = ["bits", "data", "integer", "list", "real", "symbol", "undefined"]
    BITS_FIELD_NUMBER: _ClassVar[int]
    DATA_FIELD_NUMBER: _ClassVar[int]
    INTEGER_FIELD_NUMBER: _ClassVar[int]
    LIST_FIELD_NUMBER: _ClassVar[int]
    REAL_FIELD_NUMBER: _ClassVar[int]
    SYMBOL_FIELD_NUMBER: _ClassVar[int]
    UNDEFINED_FIELD_NUMBER: _ClassVar[int]
    bits: str
    data: bytes
    integer: int
    list: ConstantList
    real: float
    symbol: str
    undefined: bool
    def __init__(self, integer: _Optional[int] = ..., real: _Optional[float] = ..., bits: _Optional[str] = ..., symbol: _Optional[str] = ..., list: _Optional[_Union[ConstantList, _Mapping]] = ..., data: _Optional[bytes] = ..., undefined: bool = ...) -> None: ...

class ConstantList(_message.Message):
    __slots__ = ["elements"]
    ELEMENTS_FIELD_NUMBER: _ClassVar[int]
    elements: _containers.RepeatedCompositeFieldContainer[Constant]
    def __init__(self, elements: _Optional[_Iterable[_Union[Constant, _Mapping]]] = ...) -> None: ...

class Edge(_message.Message):
    __slots__ = ["args", "block", "cases"]
    ARGS_FIELD_NUMBER: _ClassVar[int]
    BLOCK_FIELD_NUMBER: _ClassVar[int]
    CASES_FIELD_NUMBER: _ClassVar[int]
    args: _containers.RepeatedScalarFieldContainer[str]
    block: str
    cases: _containers.RepeatedScalarFieldContainer[int]
    def __init__(self, block: _Optional[str] = ..., args: _Optional[_Iterable[str]] = ..., cases: _Optional[_Iterable[int]] = ...) -> None: ...

class Function(_message.Message):
    __slots__ = ["blocks", "exported", "kernel", "launch_bounds", "name", "no_inline", "parameters", "position", "result"]
    BLOCKS_FIELD_NUMBER: _ClassVar[int]
    EXPORTED_FIELD_NUMBER: _ClassVar[int]
    KERNEL_FIELD_NUMBER: _ClassVar[int]
    LAUNCH_BOUNDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NO_INLINE_FIELD_NUMBER: _ClassVar[int]
    PARAMETERS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    blocks: _containers.RepeatedCompositeFieldContainer[Block]
    exported: bool
    kernel: bool
    launch_bounds: _kernel_pb2.LaunchBounds
    name: str
    no_inline: bool
    parameters: _containers.RepeatedCompositeFieldContainer[Parameter]
    position: _diagnostic_pb2.SourcePosition
    result: Type
    def __init__(self, name: _Optional[str] = ..., kernel: bool = ..., parameters: _Optional[_Iterable[_Union[Parameter, _Mapping]]] = ..., result: _Optional[_Union[Type, _Mapping]] = ..., blocks: _Optional[_Iterable[_Union[Block, _Mapping]]] = ..., launch_bounds: _Optional[_Union[_kernel_pb2.LaunchBounds, _Mapping]] = ..., exported: bool = ..., no_inline: bool = ..., position: _Optional[_Union[_diagnostic_pb2.SourcePosition, _Mapping]] = ...) -> None: ...

class Global(_message.Message):
    __slots__ = ["alignment_bytes", "dynamic", "exported", "initializer", "name", "space", "type"]
    ALIGNMENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    DYNAMIC_FIELD_NUMBER: _ClassVar[int]
    EXPORTED_FIELD_NUMBER: _ClassVar[int]
    INITIALIZER_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    SPACE_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    alignment_bytes: int
    dynamic: bool
    exported: bool
    initializer: Constant
    name: str
    space: Space
    type: Type
    def __init__(self, name: _Optional[str] = ..., space: _Optional[_Union[Space, str]] = ..., type: _Optional[_Union[Type, _Mapping]] = ..., initializer: _Optional[_Union[Constant, _Mapping]] = ..., alignment_bytes: _Optional[int] = ..., exported: bool = ..., dynamic: bool = ...) -> None: ...

class IrModule(_message.Message):
    __slots__ = ["functions", "globals", "structs"]
    FUNCTIONS_FIELD_NUMBER: _ClassVar[int]
    GLOBALS_FIELD_NUMBER: _ClassVar[int]
    STRUCTS_FIELD_NUMBER: _ClassVar[int]
    functions: _containers.RepeatedCompositeFieldContainer[Function]
    globals: _containers.RepeatedCompositeFieldContainer[Global]
    structs: _containers.RepeatedCompositeFieldContainer[Struct]
    def __init__(self, functions: _Optional[_Iterable[_Union[Function, _Mapping]]] = ..., globals: _Optional[_Iterable[_Union[Global, _Mapping]]] = ..., structs: _Optional[_Iterable[_Union[Struct, _Mapping]]] = ...) -> None: ...

class MatrixType(_message.Message):
    __slots__ = ["columns", "element", "encoding", "role", "rows"]
    COLUMNS_FIELD_NUMBER: _ClassVar[int]
    ELEMENT_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    ROLE_FIELD_NUMBER: _ClassVar[int]
    ROWS_FIELD_NUMBER: _ClassVar[int]
    columns: int
    element: Scalar
    encoding: Encoding
    role: MatrixRole
    rows: int
    def __init__(self, role: _Optional[_Union[MatrixRole, str]] = ..., element: _Optional[_Union[Scalar, str]] = ..., encoding: _Optional[_Union[Encoding, str]] = ..., rows: _Optional[int] = ..., columns: _Optional[int] = ...) -> None: ...

class Operation(_message.Message):
    __slots__ = ["access", "args", "assembly", "axis", "builtin", "column_major", "combine", "condition", "constant", "edges", "encoding", "format", "indices", "no_overflow", "op", "pending_groups", "position", "result", "type"]
    ACCESS_FIELD_NUMBER: _ClassVar[int]
    ARGS_FIELD_NUMBER: _ClassVar[int]
    ASSEMBLY_FIELD_NUMBER: _ClassVar[int]
    AXIS_FIELD_NUMBER: _ClassVar[int]
    BUILTIN_FIELD_NUMBER: _ClassVar[int]
    COLUMN_MAJOR_FIELD_NUMBER: _ClassVar[int]
    COMBINE_FIELD_NUMBER: _ClassVar[int]
    CONDITION_FIELD_NUMBER: _ClassVar[int]
    CONSTANT_FIELD_NUMBER: _ClassVar[int]
    EDGES_FIELD_NUMBER: _ClassVar[int]
    ENCODING_FIELD_NUMBER: _ClassVar[int]
    FORMAT_FIELD_NUMBER: _ClassVar[int]
    INDICES_FIELD_NUMBER: _ClassVar[int]
    NO_OVERFLOW_FIELD_NUMBER: _ClassVar[int]
    OP_FIELD_NUMBER: _ClassVar[int]
    PENDING_GROUPS_FIELD_NUMBER: _ClassVar[int]
    POSITION_FIELD_NUMBER: _ClassVar[int]
    RESULT_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    access: Access
    args: _containers.RepeatedScalarFieldContainer[str]
    assembly: Assembly
    axis: Axis
    builtin: str
    column_major: bool
    combine: Op
    condition: TargetCondition
    constant: Constant
    edges: _containers.RepeatedCompositeFieldContainer[Edge]
    encoding: Encoding
    format: str
    indices: _containers.RepeatedScalarFieldContainer[int]
    no_overflow: bool
    op: Op
    pending_groups: int
    position: _diagnostic_pb2.SourcePosition
    result: str
    type: Type
    def __init__(self, result: _Optional[str] = ..., op: _Optional[_Union[Op, str]] = ..., args: _Optional[_Iterable[str]] = ..., type: _Optional[_Union[Type, _Mapping]] = ..., constant: _Optional[_Union[Constant, _Mapping]] = ..., indices: _Optional[_Iterable[int]] = ..., edges: _Optional[_Iterable[_Union[Edge, _Mapping]]] = ..., axis: _Optional[_Union[Axis, str]] = ..., combine: _Optional[_Union[Op, str]] = ..., access: _Optional[_Union[Access, _Mapping]] = ..., no_overflow: bool = ..., format: _Optional[str] = ..., builtin: _Optional[str] = ..., assembly: _Optional[_Union[Assembly, _Mapping]] = ..., condition: _Optional[_Union[TargetCondition, _Mapping]] = ..., position: _Optional[_Union[_diagnostic_pb2.SourcePosition, _Mapping]] = ..., encoding: _Optional[_Union[Encoding, str]] = ..., column_major: bool = ..., pending_groups: _Optional[int] = ...) -> None: ...

class Parameter(_message.Message):
    __slots__ = ["alignment_bytes", "by_address", "name", "no_alias", "type"]
    ALIGNMENT_BYTES_FIELD_NUMBER: _ClassVar[int]
    BY_ADDRESS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    NO_ALIAS_FIELD_NUMBER: _ClassVar[int]
    TYPE_FIELD_NUMBER: _ClassVar[int]
    alignment_bytes: int
    by_address: bool
    name: str
    no_alias: bool
    type: Type
    def __init__(self, name: _Optional[str] = ..., type: _Optional[_Union[Type, _Mapping]] = ..., no_alias: bool = ..., by_address: bool = ..., alignment_bytes: _Optional[int] = ...) -> None: ...

class Struct(_message.Message):
    __slots__ = ["fields", "name"]
    FIELDS_FIELD_NUMBER: _ClassVar[int]
    NAME_FIELD_NUMBER: _ClassVar[int]
    fields: _containers.RepeatedCompositeFieldContainer[Type]
    name: str
    def __init__(self, name: _Optional[str] = ..., fields: _Optional[_Iterable[_Union[Type, _Mapping]]] = ...) -> None: ...

class TargetCondition(_message.Message):
    __slots__ = ["architectures", "features", "target", "wave_size"]
    ARCHITECTURES_FIELD_NUMBER: _ClassVar[int]
    FEATURES_FIELD_NUMBER: _ClassVar[int]
    TARGET_FIELD_NUMBER: _ClassVar[int]
    WAVE_SIZE_FIELD_NUMBER: _ClassVar[int]
    architectures: _containers.RepeatedScalarFieldContainer[str]
    features: _containers.RepeatedScalarFieldContainer[str]
    target: str
    wave_size: int
    def __init__(self, target: _Optional[str] = ..., architectures: _Optional[_Iterable[str]] = ..., features: _Optional[_Iterable[str]] = ..., wave_size: _Optional[int] = ...) -> None: ...

class Type(_message.Message):
    __slots__ = ["array", "matrix", "pointer", "scalar", "struct", "vector"]
    ARRAY_FIELD_NUMBER: _ClassVar[int]
    MATRIX_FIELD_NUMBER: _ClassVar[int]
    POINTER_FIELD_NUMBER: _ClassVar[int]
    SCALAR_FIELD_NUMBER: _ClassVar[int]
    STRUCT_FIELD_NUMBER: _ClassVar[int]
    VECTOR_FIELD_NUMBER: _ClassVar[int]
    array: ArrayType
    matrix: MatrixType
    pointer: Space
    scalar: Scalar
    struct: str
    vector: VectorType
    def __init__(self, scalar: _Optional[_Union[Scalar, str]] = ..., pointer: _Optional[_Union[Space, str]] = ..., vector: _Optional[_Union[VectorType, _Mapping]] = ..., array: _Optional[_Union[ArrayType, _Mapping]] = ..., struct: _Optional[str] = ..., matrix: _Optional[_Union[MatrixType, _Mapping]] = ...) -> None: ...

class VectorType(_message.Message):
    __slots__ = ["element", "length"]
    ELEMENT_FIELD_NUMBER: _ClassVar[int]
    LENGTH_FIELD_NUMBER: _ClassVar[int]
    element: Scalar
    length: int
    def __init__(self, element: _Optional[_Union[Scalar, str]] = ..., length: _Optional[int] = ...) -> None: ...

class Scalar(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Space(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class MatrixRole(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Encoding(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Axis(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Ordering(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Scope(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []

class Op(int, metaclass=_enum_type_wrapper.EnumTypeWrapper):
    __slots__ = []
