"""Arithmetic that MLIR does not convert: small floats, powers of integers, atomic updates."""

import itertools
import math
import struct

from tests.errata.mlir.modules import GFX9, GFX11, NVIDIA, Chip, Module
from tests.errata.mlir.small_floats import FORMATS, Format
from tests.errata.samples import Entry

_NAN = 0x7FC00000
_MODES = ["to_nearest_even", "to_nearest_away", "toward_zero", "upward", "downward"]
# What a kernel for AMD may have by default.
_THREADS = 256

# Makes %r of the f32 %f, with one code for all NaNs.
_RESULT = f"""%is_nan = arith.cmpf uno, %f, %f : f32
    %nan = arith.constant {_NAN} : i32
    %f_bits = arith.bitcast %f : f32 to i32
    %r = arith.select %is_nan, %nan, %f_bits : i32"""


def _bits(number: float) -> int:
    return _NAN if math.isnan(number) else int.from_bytes(struct.pack("<f", number), "little")


def _number(bits: int) -> float:
    return float(struct.unpack("<f", bits.to_bytes(4, "little"))[0])


def _decoding(name: str) -> str:
    """Makes the small float %s of the low bits of %x."""
    whole = f"i{name[1]}"
    return f"""%code = arith.trunci %x : i32 to {whole}
        %s = arith.bitcast %code : {whole} to {name}"""


def _add_extension(module: Module, small: Format, wide: str) -> None:
    back = {"f32": "bitcast", "f64": "truncf"}.get(wide, "extf")
    body = f"""{_decoding(small.name)}
        %w = arith.extf %s : {small.name} to {wide}
        %f = arith.{back} %w : {wide} to f32
        {_RESULT}"""
    module.function(body, [(code, _bits(small.value(code))) for code in range(2**small.bits)])


def _add_truncation(module: Module, small: Format, mode: str) -> None:
    """Values and ties at each end of the range, with their neighbours."""
    ties = [(a + b) / 2 for a, b in itertools.pairwise(small.sizes)]
    points = sorted([*small.sizes[1:], *ties])
    codes = [_bits(each) + step for each in points[:18] + points[-18:] for step in (-1, 0, 1)]
    codes += [0, 1, 0x7FFFFF, 0x7F7FFFFF, 0x7F800000]
    codes += [0x7F800001, 0x7FFFFFFF] * (small.bits == 8)
    codes += [each | 1 << 31 for each in codes]
    body = f"""%w = arith.bitcast %x : i32 to f32
        %s = arith.truncf %w {mode} : f32 to {small.name}
        %f = arith.extf %s : {small.name} to f32
        {_RESULT}"""
    module.function(body, [(code, _bits(small.rounded(_number(code), mode))) for code in codes])


def _add_operations(module: Module, small: Format) -> None:
    name, other = small.name, FORMATS[-1]
    vector = f"vector<2x2x{name}>"
    for operations, compute in [
        (f"%k = arith.constant 1.5 : {name}\n%u = arith.mulf %s, %k : {name}", lambda v: v * 1.5),
        (f"%u = math.absf %s : {name}", abs),
        (
            f"""%v = vector.broadcast %s : {name} to {vector}
                %k = arith.constant dense<[[0.0, 0.0], [0.0, 3.0]]> : {vector}
                %sum = arith.addf %v, %k : {vector}
                %u = vector.extract %sum[1, 1] : {name} from {vector}""",
            lambda v: v + 3,
        ),
        (
            f"""%k = arith.constant 2.0 : {name}
                %less = arith.cmpf olt, %s, %k : {name}
                %u = arith.sitofp %less : i1 to {name}""",
            lambda v: -1.0 if v < 2 else 0.0,
        ),
        # By way of f32 this would lose the little that breaks each tie.
        (
            f"""%w = arith.extf %s : {name} to f64
                %k = arith.constant {1.25 + 2**-40} : f64
                %more = arith.mulf %w, %k : f64
                %u = arith.truncf %more : f64 to {name}""",
            lambda v: v * (1.25 + 2**-40),
        ),
        (
            f"""%w = arith.extf %s : {name} to f16
                %k = arith.constant 0.125 : f16
                %less = arith.mulf %w, %k : f16
                %u = arith.truncf %less : f16 to {name}""",
            lambda v: v / 8,
        ),
        (
            f"""%tiny = arith.truncf %s : {name} to {other.name}
                %u = arith.extf %tiny : {other.name} to {name}""",
            other.rounded,
        ),
    ]:
        body = f"{_decoding(name)}\n{operations}\n%f = arith.extf %u : {name} to f32\n{_RESULT}"
        values = {code: small.value(code) for code in range(_THREADS)}
        # The smallest format has nothing to make of a NaN.
        codes = [c for c, v in values.items() if other.name not in body or not math.isnan(v)]
        module.function(body, [(c, _bits(small.rounded(compute(values[c])))) for c in codes])


def _small_floats(chip: Chip) -> Entry:
    module = Module("small-floats", chip)
    for small in FORMATS:
        _add_extension(module, small, "f32")
        for mode in _MODES if small in FORMATS[:3] else _MODES[:1]:
            _add_truncation(module, small, mode)
    for small in FORMATS[:3]:
        _add_extension(module, small, "bf16")
        _add_operations(module, small)
    body = f"{_decoding('f8E8M0FNU')}\n%f = arith.extf %s : f8E8M0FNU to f32\n{_RESULT}"
    module.function(body, [*((c, _bits(2.0 ** (c - 127))) for c in range(255)), (255, _NAN)])
    return module.entry("mlir-small-floats", [NVIDIA, GFX9])


def _powers(chip: Chip) -> Entry:
    module = Module("powers", chip)
    pairs = itertools.product([-3, -1, 0, 1, 2, 7], [-128, -3, -2, 0, 1, 2, 5, 31, 127])
    rows = [
        (base % 256 | exponent % 256 << 8, int(base**exponent))
        for base, exponent in pairs
        if base != 0 or exponent >= 0
    ]
    for kind, bits in [("i16", 16), ("i32", 32), ("i64", 64), ("vector<2xi32>", 32)]:
        element = f"i{bits}"
        spread, pick = f"vector.broadcast {{}} : {element} to {kind}", f"[1] : i32 from {kind}"
        if kind == element:
            spread = f"arith.bitcast {{}} : {kind} to {kind}"
        back = {16: "extui", 32: "bitcast", 64: "trunci"}[bits]
        body = f"""%eight = arith.constant 8 : i32
            %high = arith.shrui %x, %eight : i32
            %b8 = arith.trunci %x : i32 to i8
            %e8 = arith.trunci %high : i32 to i8
            %b = arith.extsi %b8 : i8 to {element}
            %e = arith.extsi %e8 : i8 to {element}
            %bs = {spread.format("%b")}
            %es = {spread.format("%e")}
            %ps = math.ipowi %bs, %es : {kind}
            %power = {spread.format("%ps") if kind == element else f"vector.extract %ps{pick}"}
            %r = arith.{back} %power : {element} to i32"""
        module.function(body, [(x, power % 2**bits) for x, power in rows])
    module.function("%r = math.ipowi %x, %n : i32", [(3, pow(3, 2**31 - 1, 2**32))], 2**31 - 1)
    return module.entry("mlir-integer-power", [NVIDIA, GFX9])


def _add_update(module: Module, kind: str, update: str) -> None:
    """Each of 70 threads updates a 1 with %v, which is 2 for five of them and else 1."""
    memory = f"memref<4x{kind}, #gpu.address_space<workgroup>>"
    there, back = ("uitofp", "fptoui") if "f" in kind else ("trunci", "extui")
    body = f"""%s = memref.alloc() : {memory}
        %i = arith.constant 1 : index
        %one = arith.constant 1{".0" * ("f" in kind)} : {kind}
        memref.store %one, %s[%i] : {memory}
        gpu.barrier
        %long = arith.extui %x : i32 to i128
        %v = arith.{there} %long : i128 to {kind}
        %old = {update.format(kind=kind, memory=memory)}
        gpu.barrier
        %all = memref.load %s[%i] : {memory}
        %back = arith.{back} %all : {kind} to i128
        %r = arith.trunci %back : i128 to i32"""
    module.function(body, [(2 if t % 16 == 3 else 1, 32) for t in range(70)])


def _atomics(chip: Chip) -> list[Entry]:
    module, looping = Module("atomics", chip), Module("loop-in-atomic", chip)
    for kind in ["f32", "f64", "f16", "bf16", "i8", "i64"]:
        product = "mulf" if "f" in kind else "muli"
        update = f"memref.atomic_rmw {product} %v, %s[%i] : ({{kind}}, {{memory}}) -> {{kind}}"
        _add_update(module, kind, update)
    generic = """memref.generic_atomic_rmw %s[%i] : {memory} {{
        ^bb0(%current: {kind}):
          %next = OPERATION %current, %v : {kind}
          memref.atomic_yield %next : {kind}
        }}"""
    _add_update(module, "f32", generic.replace("OPERATION", "arith.mulf"))
    _add_update(looping, "i64", generic.replace("OPERATION", "math.ipowi"))
    # It returns what was there. A NaN equals nothing, and must not keep the loop going.
    memory = "memref<2xf32, #gpu.address_space<workgroup>>"
    body = f"""%s = memref.alloc() : {memory}
        %v = arith.bitcast %x : i32 to f32
        memref.store %v, %s[%thread] : {memory}
        %f = memref.atomic_rmw mulf %v, %s[%thread] : (f32, {memory}) -> f32
        {_RESULT}"""
    module.function(body, [(_bits(3), _bits(3)), (_NAN, _NAN)])
    refusal = looping.entry() | {"error": ["generic_atomic_rmw", r"\.mlir:\d+"]}
    return [module.entry("mlir-atomic-update", [NVIDIA, GFX9]), refusal]


def entries() -> list[Entry]:
    chips = [NVIDIA, GFX9, GFX11]
    return [e for chip in chips for e in [_small_floats(chip), _powers(chip), *_atomics(chip)]]
