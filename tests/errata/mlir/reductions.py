"""Reductions over the lanes of a wave and the threads of a block."""

import functools
import operator
from collections.abc import Callable

from tests.errata.mlir.modules import CHIPS, GFX9, NVIDIA, WIDE_GFX11, Chip, Module, x_of
from tests.errata.samples import Entry

_KINDS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add,
    "mul": operator.mul,
    "minsi": min,
    "maxui": max,
    "and": operator.and_,
    "or": operator.or_,
    "xor": operator.xor,
}


def _reductions(chip: Chip) -> list[Entry]:
    module, looping = Module("reductions", chip), Module("reduce-in-loop", chip)
    for kind, there, back in [
        ("i32", "bitcast", "bitcast"),
        ("i64", "extui", "trunci"),
        ("i16", "trunci", "extui"),
        ("f64", "uitofp", "fptoui"),
    ]:
        for operation, threads in [
            ("all_reduce add %v uniform {}", 77),
            ("subgroup_reduce add %v", chip.lanes),
        ]:
            body = f"""%v = arith.{there} %x : i32 to {kind}
                %w = gpu.{operation} : ({kind}) -> {kind}
                %r = arith.{back} %w : {kind} to i32"""
            total = sum(map(x_of, range(threads)))
            module.kernel(body, threads, lambda _, total=total: total)
    body = """%zero = arith.constant 0 : i32
        %one = arith.constant 1 : i32
        %r = scf.for %i = %zero to %n step %one iter_args(%so_far = %zero) -> i32 : i32 {
          %v = arith.addi %x, %i : i32
          %w = gpu.all_reduce add %v uniform {} : (i32) -> i32
          %sum = arith.addi %so_far, %w : i32
          scf.yield %sum : i32
        }"""
    looping.kernel(body, 192, lambda _: sum(x_of(t) + i for t in range(192) for i in range(3)), 3)
    return [module.entry(), looping.entry("mlir-all-reduce-in-loop", [GFX9])]


def _racing_store() -> Entry:
    """Of three lanes only the second stores a wrong sum, and no interpreter lets that one win."""
    module = Module("reduce-store", NVIDIA)
    body = "%r = gpu.all_reduce add %x uniform {} : (i32) -> i32"
    module.kernel(body, 96, lambda _: sum(map(x_of, range(96))))
    to_one_address = {"assembly": {"lacks": [r"st\.shared\S*\s+\[__wg"]}}
    return module.entry("mlir-all-reduce-store", [NVIDIA]) | to_one_address


def _add_reduction(
    module: Module, lanes: int, threads: int, kind: str, cluster: tuple[int, int], skipped: int = 0
) -> None:
    """`cluster` is a size and a stride. With `skipped`, every so many lanes stay out."""
    size, stride = cluster
    body = f"%r = gpu.subgroup_reduce {kind} %x cluster(size = {size}, stride = {stride})"
    body += " : (i32) -> i32"
    if skipped:
        body = f"""%rest = arith.remui %t, %n : i32
            %zero = arith.constant 0 : i32
            %joins = arith.cmpi ne, %rest, %zero : i32
            %r = scf.if %joins -> i32 {{
              {body.replace("%r", "%inner")}
              scf.yield %inner : i32
            }} else {{
              scf.yield %x : i32
            }}"""
    joining = [t for t in range(threads) if not skipped or t % skipped]

    def place(t: int) -> tuple[int, int, int]:
        return t // lanes, t // (size * stride), t % stride

    def expected(t: int) -> int:
        together = [u for u in joining if place(u) == place(t)] if t in joining else [t]
        return functools.reduce(_KINDS[kind], map(x_of, together))

    module.kernel(body, threads, expected, skipped)


def _lanes(chip: Chip) -> Entry:
    """Whole waves, the last wave of a block, and lanes that stay out."""
    lanes, module = chip.lanes, Module("reduce-lanes", chip)
    for kind in _KINDS:
        _add_reduction(module, lanes, lanes + 21, kind, (lanes, 1))
    for cluster in [(lanes, 1), (4, 1), (8, 2), (2, lanes // 2), (1, 1)]:
        _add_reduction(module, lanes, 2 * lanes - 11, "add", cluster)
        # The second wave is whole.
        _add_reduction(module, lanes, 2 * lanes, "add", cluster, skipped=200)
    _add_reduction(module, lanes, lanes, "minsi", (lanes, 1), skipped=3)
    return module.entry("mlir-subgroup-reduce", [NVIDIA, GFX9, WIDE_GFX11])


def _types(chip: Chip) -> Entry:
    module, threads = Module("reduce-types", chip), chip.lanes + 5
    for element, count, kind, there, back in [
        ("f16", 3, "maximumf", "uitofp", "fptoui"),
        ("f32", 1, "maxnumf", "uitofp", "fptoui"),
        ("i8", 5, "maxui", "trunci", "extui"),
        ("i64", 4, "maxsi", "extui", "trunci"),
        ("i128", 1, "maxui", "extui", "trunci"),
    ]:
        vector = f"vector<{count}x{element}>"
        body = f"""%e = arith.{there} %x : i32 to {element}
            %v = vector.broadcast %e : {element} to {vector}
            %w = gpu.subgroup_reduce {kind} %v uniform : ({vector}) -> {vector}
            %last = vector.extract %w[{count - 1}] : {element} from {vector}
            %r = arith.{back} %last : {element} to i32"""
        module.kernel(body, threads, lambda t: x_of(min(t | (chip.lanes - 1), threads - 1)))
    return module.entry()


def _refusals() -> list[Entry]:
    plain, inner, wide = (Module(name, NVIDIA) for name in ["plain", "inner", "wide"])
    reduction = "gpu.all_reduce add %x {} : (i32) -> i32"
    plain.kernel(f"%r = {reduction}", 40, lambda _: sum(map(x_of, range(40))))
    body = f"""%some = arith.cmpi ult, %t, %n : i32
        %r = scf.if %some -> i32 {{
          %sum = {reduction}
          scf.yield %sum : i32
        }} else {{
          scf.yield %x : i32
        }}"""
    inner.kernel(body, 1, x_of)
    _add_reduction(wide, 64, 64, "add", (64, 1))
    return [
        plain.entry("mlir-all-reduce-uniform", [NVIDIA]),
        inner.entry() | {"error": ["mark it `uniform`", r"\.mlir:\d+"]},
        wide.entry() | {"error": ["64 lanes", "wave of 32", r"\.mlir:\d+"]},
    ]


def _call(chip: Chip) -> Entry:
    """The call must not sink into the branch that uses its result."""
    function = """func.func private @first(%x: i32) -> i32 attributes {no_inline} {
        %y = rocdl.readfirstlane %x : i32
        return %y : i32
      }"""
    module = Module("convergent-call", chip, rest=function)
    body = """%first = func.call @first(%x) : (i32) -> i32
        %late = arith.cmpi uge, %t, %n : i32
        %r = scf.if %late -> i32 {
          llvm.store volatile %first, %at : i32, !llvm.ptr
          scf.yield %first : i32
        } else {
          scf.yield %x : i32
        }"""
    module.kernel(body, 8, lambda t: x_of(0 if t >= 4 else t), 4)
    return module.entry()


def entries() -> list[Entry]:
    found = [_racing_store(), *_refusals(), _call(GFX9), *map(_types, [NVIDIA, GFX9, WIDE_GFX11])]
    for chip in CHIPS:
        found += [*_reductions(chip), _lanes(chip)]
    return found
