"""MLIR's errata for each type, mode, width and kind of wave."""

import math
from collections.abc import Callable

from tests.errata.mlir import arithmetic, reductions
from tests.errata.mlir.modules import CHIPS, GFX9, GFX11, NVIDIA, WIDE_GFX11, Chip, Module, x_of
from tests.errata.samples import Entry
from tests.support.install import REPOSITORY

_SHARED = "#gpu.address_space<workgroup>"
# What a lane stores if its shuffle is not valid.
_NONE = 7777


_SOURCES: dict[str, Callable[[int, int], int]] = {
    "xor": int.__xor__,
    "up": int.__sub__,
    "down": int.__add__,
    "idx": lambda _, offset: offset,
}


def _add_shuffle(module: Module, mode: str, offset: int, width: int, known: bool = True) -> None:
    def expected(lane: int) -> int:
        source = _SOURCES[mode](lane, offset)
        return x_of(source) if 0 <= source < width else _NONE

    body = f"""%offset = arith.constant {offset} : i32
        %width = arith.constant {width} : i32
        %none = arith.constant {_NONE} : i32
        %y, %valid = gpu.shuffle {mode} %x, %offset, {"%width" if known else "%n"} : i32
        %r = arith.select %valid, %y, %none : i32"""
    module.kernel(body, width, expected, width)


def _shuffles(chip: Chip) -> list[Entry]:
    up, odd, whole = (Module(f"shuffle-{name}", chip) for name in ["up", "width", "wave"])
    for width in [4, 16, 32]:
        _add_shuffle(up, "up", 1, width)
    for mode in _SOURCES:
        for width in [3, 7, 21, chip.lanes - 16]:
            _add_shuffle(odd, mode, 2, width, known=width == 7)
        for offset in [1, 16, chip.lanes // 2, chip.lanes - 3]:
            _add_shuffle(whole, mode, offset, chip.lanes, known=offset != 1)
    return [
        up.entry("mlir-shuffle-up", [NVIDIA, GFX9]),
        odd.entry("mlir-shuffle-width", [GFX9]),
        whole.entry(),
    ]


def _single_shuffles() -> list[Entry]:
    swap, halves = Module("lane-swap", WIDE_GFX11), Module("halves", WIDE_GFX11)
    _add_shuffle(swap, "xor", 16, 64)
    _add_shuffle(halves, "down", 5, 64)
    return [
        swap.entry("mlir-lane-swap", [WIDE_GFX11]),
        halves.entry("mlir-shuffle-halves", [WIDE_GFX11]),
    ]


def _casts(kind: str, bits: int) -> tuple[str, str]:
    """What makes %v of the integer %wide, and what makes the integer %back of %w."""
    whole = f"i{bits}"
    if kind.startswith("vector"):
        one = f"vector<1x{whole}>"
        return (
            f"""%one = vector.broadcast %wide : {whole} to {one}
                %v = vector.bitcast %one : {one} to {kind}""",
            f"""%other = vector.bitcast %w : {kind} to {one}
                %back = vector.extract %other[0] : {whole} from {one}""",
        )
    there, back = {
        "index": ["arith.index_cast"] * 2,
        "!llvm.ptr": ["llvm.inttoptr", "llvm.ptrtoint"],
    }.get(kind, ["arith.bitcast"] * 2)
    return f"%v = {there} %wide : {whole} to {kind}", f"%back = {back} %w : {kind} to {whole}"


def _add_typed(
    module: Module, kind: str, bits: int, operation: str, source: Callable[[int], int]
) -> None:
    """Spreads %x over all bits of %v, and folds all of the %w that `operation` makes into %r."""
    factor = int("9e3779b97f4a7c15f39cc0605cedc835", 16) % 2**126 | 1

    def expected(lane: int) -> int:
        number = x_of(source(lane)) * factor % 2**bits
        return sum(number >> shift for shift in range(0, 128, 32)) % 2**32

    there, back = _casts(kind, bits)
    body = f"""%long = arith.extui %x : i32 to i160
        %factor = arith.constant {factor} : i160
        %product = arith.muli %long, %factor : i160
        %wide = arith.trunci %product : i160 to i{bits}
        {there}
        %one_lane = arith.constant 1 : i32
        %lanes = arith.constant 32 : i32
        {operation} : {kind}
        {back}
        %all = arith.extui %back : i{bits} to i160
        %array = vector.broadcast %all : i160 to vector<1xi160>
        %words = vector.bitcast %array : vector<1xi160> to vector<5xi32>
        %r = vector.reduction <add>, %words : vector<5xi32> into i32"""
    module.kernel(body, 32, expected)


def _types(chip: Chip) -> list[Entry]:
    numbers = {"i1": 1, "i8": 8, "f8E5M2": 8, "bf16": 16, "i48": 48, "f64": 64, "i128": 128}
    numbers |= {"vector<3xi8>": 24, "vector<2xf16>": 32, "vector<3xf32>": 96, "vector<1xi64>": 64}
    shuffles, broadcasts = Module("shuffle-type", chip), Module("broadcast-type", chip)
    for kind, bits in numbers.items():
        operation = "%w, %valid = gpu.shuffle xor %v, %one_lane, %lanes"
        _add_typed(shuffles, kind, bits, operation, lambda lane: lane ^ 1)
    for kind, bits in (numbers | {"index": 64, "!llvm.ptr": 64}).items():
        operation = "%w = gpu.subgroup_broadcast %v, specific_lane %one_lane"
        _add_typed(broadcasts, kind, bits, operation, lambda _: 1)
    return [shuffles.entry("mlir-shuffle-type", [NVIDIA]), broadcasts.entry()]


def _subgroups(chip: Chip) -> list[Entry]:
    lanes = chip.lanes
    module = Module("subgroups", chip)
    for threads in [1, lanes, lanes + 1, 200]:
        for query, answer in {
            "num_subgroups": lambda _, threads=threads: math.ceil(threads / lanes),
            "subgroup_size": lambda _: lanes,
            "subgroup_id": lambda t: t // lanes,
        }.items():
            body = f"%i = gpu.{query} : index\n%r = arith.index_cast %i : index to i32"
            module.kernel(body, threads, answer)
    body = "%r = gpu.subgroup_broadcast %x, specific_lane %n : i32"
    module.kernel(body, 2 * lanes, lambda t: x_of(t | (lanes - 1)), lanes - 1)
    # The inner one has other active lanes than the outer one.
    body = """%outer = gpu.subgroup_broadcast %x, first_active_lane : i32
        %late = arith.cmpi uge, %t, %n : i32
        %r = scf.if %late -> i32 {
          %inner = gpu.subgroup_broadcast %x, first_active_lane : i32
          %sum = arith.addi %inner, %outer : i32
          scf.yield %sum : i32
        } else {
          scf.yield %outer : i32
        }"""
    module.kernel(
        body, lanes - 2, lambda t: x_of(0) + x_of(lanes - 9) * (t >= lanes - 9), lanes - 9
    )
    for width in [8, lanes]:
        body = f"%r, %valid = gpu.rotate %x, 5, {width} : i32"
        module.kernel(body, width, lambda t, width=width: x_of((t + 5) % width))
    return [module.entry("mlir-subgroup-operations", [NVIDIA, GFX9])]


def _softmax(chip: Chip) -> Entry:
    row = [(i * 37 % 101) / 16 for i in range(1024)]
    total = sum(map(math.exp, row))
    expected = [math.exp(x) / total for x in row]

    def memref(buffer: Entry) -> list[Entry]:
        sizes = [{"type": "u64", "value": each} for each in [0, 1, 1024, 1024, 1]]
        return [{"type": "u64", "value": 0}, {"type": "f32"} | buffer, *sizes]

    arguments = memref({"buffer": row})
    arguments += memref({"buffer": [0] * 1024, "expected": expected, "tolerance": 1e-5})
    return {
        "file": f"softmax.{chip.arch}.mlir",
        "text": (REPOSITORY / "examples/softmax.mlir").read_text(),
        "arch": chip.arch,
        "flags": chip.flags,
        "launch": {"kernel": "softmax", "threads": 256, "arguments": arguments},
    }


def _exchange(memory: str) -> str:
    """Neighbours swap their values through the memref %s, of the type `memory`."""
    return f"""%one = arith.constant 1 : index
        %neighbour = arith.xori %thread, %one : index
        memref.store %x, %s[%thread] : {memory}
        gpu.barrier
        %r = memref.load %s[%neighbour] : {memory}"""


def _conversions(chip: Chip) -> list[Entry]:
    memory = f"memref<8xi32, {_SHARED}>"
    found = []
    for allocation in ["alloc", "alloca"]:
        module = Module(allocation, chip)
        module.kernel(
            f"%s = memref.{allocation}() : {memory}\n{_exchange(memory)}", 8, lambda t: x_of(t ^ 1)
        )
        found.append(module.entry("mlir-workgroup-allocation", [NVIDIA, GFX9]))

    module = Module("dynamic-shared", chip)
    body = f"""%bytes = gpu.dynamic_shared_memory : memref<?xi8, {_SHARED}>
        %byte = memref.load %bytes[%thread] : memref<?xi8, {_SHARED}>
        %r = arith.extui %byte : i8 to i32"""
    module.kernel(body, 1, x_of)
    entry = module.entry("mlir-dynamic-shared", [NVIDIA])
    del entry["launch"]
    found += [entry | {"assembly": {"has": [r"\.extern \.shared"]}}] * (chip == NVIDIA)

    module = Module("assert", chip)
    body = """%holds = arith.cmpi ne, %x, %n : i32
        cf.assert %holds, "x is n"
        %r = arith.addi %x, %x : i32"""
    module.kernel(body, 4, lambda t: 2 * x_of(t))
    stops = {"assembly": {"has": ["s_trap|__assertfail"]}}
    found.append(module.entry("mlir-assert", [GFX9]) | stops)

    module = Module(
        "narrow-index", chip, "attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}"
    )
    body = """%block = gpu.block_dim x
        %grid = gpu.grid_dim y
        %sum = arith.addi %block, %grid : index
        %r = arith.index_cast %sum : index to i32"""
    module.kernel(body, 5, lambda _: 6)
    found.append(module.entry("mlir-narrow-dimensions", [GFX9]))

    name = "__nv_abs" if chip == NVIDIA else "__ockl_popcount_u32"
    module = Module("declaration", chip, rest=f"func.func private @{name}(i32) -> i32")
    expected = x_of if chip == NVIDIA else lambda t: x_of(t).bit_count()
    module.kernel(f"%r = func.call @{name}(%x) : (i32) -> i32", 4, expected)
    return [*found, module.entry("mlir-c-interface", [NVIDIA, GFX9])]


def _float8() -> list[Entry]:
    operations = {
        "trunc": "amdgpu.packed_trunc_2xfp8 %x, %x into undef[word 1] : f32 to vector<4x{}>",
        "stochastic": "amdgpu.packed_stoch_round_fp8 %x + %n into undef[1] : f32 to vector<4x{}>",
    }
    found = []
    for name, operation in operations.items():
        for kind, has, lacks in [
            ("f8E5M2FNUZ", ["gfx942"], ["gfx950", "gfx1201", "gfx90a", "gfx1100"]),
            ("f8E5M2", ["gfx950", "gfx1201"], ["gfx942", "gfx9-4-generic"]),
        ]:
            text = f"""gpu.module @m {{
              gpu.func @k(%x: f32, %n: i32, %out: memref<vector<4x{kind}>>) kernel {{
                %v = {operation.format(kind)}
                memref.store %v, %out[] : memref<vector<4x{kind}>>
                gpu.return
              }}
            }}"""
            common = {"file": f"{name}-{kind}.mlir", "text": text}
            found.append(common | {"arch": has, "assembly": {"has": ["v_cvt_(pk|sr)_bf8_f32"]}})
            found.append(common | {"arch": lacks, "error": [kind, "not available"]})
    return found


def entries() -> list[Entry]:
    found = [*_single_shuffles(), *_float8(), *arithmetic.entries(), *reductions.entries()]
    for chip in CHIPS:
        found += [*_shuffles(chip), *_subgroups(chip), _softmax(chip)]
    for chip in [NVIDIA, GFX9, GFX11]:
        found += _types(chip) + _conversions(chip)
    return found
