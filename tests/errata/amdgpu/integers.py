"""Divisions, products, carries and bytes."""

import itertools
import operator
from collections.abc import Callable, Iterable, Sequence

from tests.errata.amdgpu.modes import everywhere
from tests.errata.samples import Entry
from tests.errata.writing import AMD, Sweep, buffer, output

_WORDS = [0, 1, 0x7F80_FF01, 0x8123_C5E7, 0xFE7F_9A80, 0xFFFF_FFFF]
_WORD = 2**32


def _signed(number: int, width: int) -> int:
    return (number + (1 << width - 1)) % (1 << width) - (1 << width - 1)


def _quotient(x: int, y: int) -> int:
    return abs(x) // abs(y) * (-1 if (x < 0) != (y < 0) else 1)


def _divide(operation: str, width: int, x: int, y: int) -> int:
    if operation[0] == "u":
        x, y = x % (1 << width), y % (1 << width)
    return _quotient(x, y) if operation.endswith("div") else x - y * _quotient(x, y)


def _packed(width: int, elements: Iterable[int]) -> int:
    return sum(each % (1 << width) << width * i for i, each in enumerate(elements))


def _of_words(sweep: Sweep, body: str, right: Callable[[int, int, int], int]) -> None:
    rows = [(a, b, c, right(a, b, c)) for a, b in itertools.product(_WORDS, _WORDS) for c in [~b]]
    sweep.function(["i32"] * 3, "i32", body.replace(";", "\n"), rows)


def _extended_division(
    sweep: Sweep, operation: str, extend: str, bits: int, width: int, pairs: Sequence[Sequence[int]]
) -> None:
    body = f"""%x = {extend} i{bits} %a to i{width}
               %y = {extend} i{bits} %b to i{width}
               %r = {operation} i{width} %x, %y"""
    rows = [(x, y, _divide(operation, width, x, y)) for x, y in pairs]
    sweep.function([f"i{bits}"] * 2, f"i{width}", body, rows)


def _divisions_of_24_bits() -> list[Entry]:
    sweep = Sweep("division-of-24-bits", AMD)
    pairs = [(16777214, 3), (16777213, 7), (16777209, 5), (8388605, 3), (100, 7), (5, 16777215)]
    for operation in ("udiv", "urem"):
        rows = [(x, y, _divide(operation, 24, x, y)) for x, y in pairs]
        sweep.function(["i24"] * 2, "i24", f"%r = {operation} i24 %a, %b", rows)
        for width in (32, 40, 64):
            _extended_division(sweep, operation, "zext", 24, width, pairs)
        body = f"%x = zext i24 %a to i64\n%r = {operation} i64 %x, 3"
        sweep.function(["i24"], "i64", body, [(x, _divide(operation, 64, x, 3)) for x, _ in pairs])
    signed = [(8388605, 3), (-8388605, 3), (8388601, -7), (-8388608, -1), (-100, 7)]
    for operation, width in itertools.product(("sdiv", "srem"), (32, 64)):
        _extended_division(sweep, operation, "sext", 24, width, signed)
    # Only one element is narrow.
    body = """%x = and <2 x i32> %a, <i32 -1, i32 16777215>
              %y = and <2 x i32> %b, <i32 -1, i32 16777215>
              %r = udiv <2 x i32> %x, %y"""
    rows = [[_packed(32, [each] * 2) for each in (x, y, x // y)] for x, y in pairs]
    sweep.function(["<2 x i32>"] * 2, "<2 x i32>", body, rows)
    body = """%both = or i32 %a, %b
              %small = icmp ult i32 %both, 16777216
              call void @llvm.assume(i1 %small)
              %a.small = icmp ult i32 %a, 16777216
              call void @llvm.assume(i1 %a.small)
              %b.small = icmp ult i32 %b, 16777216
              call void @llvm.assume(i1 %b.small)
              %r = udiv i32 %a, %b"""
    sweep.function(["i32"] * 2, "i32", body, [(x, y, x // y) for x, y in pairs])
    return everywhere(sweep, "division-of-24-bits")


def _divisions_of_minimum() -> list[Entry]:
    sweep = Sweep("division-of-minimum", AMD)
    for bits, width in [(2, 8), (8, 16), (8, 32), (16, 32), (16, 64), (23, 32), (32, 33), (32, 64)]:
        least = -(1 << bits - 1)
        pairs = [(least, -1), (least, 1), (~least, -1), (least, least), (-1, least), (1, -2)]
        for operation in ("sdiv", "srem"):
            _extended_division(sweep, operation, "sext", bits, width, pairs)
    body = """%x = sext <2 x i8> %a to <2 x i32>
              %y = sext <2 x i8> %b to <2 x i32>
              %r = sdiv <2 x i32> %x, %y"""
    row = (_packed(8, [-128, 100]), _packed(8, [-1, -7]), _packed(32, [128, -14]))
    sweep.function(["<2 x i8>"] * 2, "<2 x i32>", body, [row])
    # The second division is narrow only once the first has been expanded.
    body = """%x = sext i8 %a to i32
              %y = sext i8 %b to i32
              %z = sext i8 %c to i32
              br label %first
              second:
              %r = sdiv i32 %q, %z
              br label %end
              first:
              %q = sdiv i32 %x, %y
              br label %second
              end:"""
    sweep.function(["i8"] * 3, "i32", body, [(-128, 1, -1, 128), (-128, -1, -1, -128)])
    return everywhere(sweep, "division-of-minimum")


def _divisions_in_selection() -> list[Entry]:
    prelude = """define i32 @third(i32 %x) minsize noinline {
                   %y = ashr i32 %x, 16
                   %r = udiv i32 %y, 3
                   ret i32 %r
                 }"""
    sweep = Sweep("division-in-selection", AMD, prelude)
    pairs = [(-1, 1), (-128, 3), (100, 7), (5, -1), (-1, -2)]
    for operation, width in itertools.product(("udiv", "urem"), (16, 23, 32, 64)):
        _extended_division(sweep, operation, "sext", 8, width, pairs)
    rows = [(x << 16, x % _WORD // 3) for x, _ in pairs]
    sweep.function(["i32"], "i32", "%r = call i32 @third(i32 %a)", rows)
    # Only selection knows the range of this intrinsic.
    body = """%a.field = call i32 @llvm.amdgcn.sbfe.i32(i32 %a, i32 8, i32 8)
              %b.field = call i32 @llvm.amdgcn.sbfe.i32(i32 %b, i32 8, i32 8)
              %x = sext i32 %a.field to i64
              %y = sext i32 %b.field to i64
              %r = sdiv i64 %x, %y"""
    sweep.function(["i32"] * 2, "i64", body, [(0x8000, 0xFF00, 128), (0x6400, 0x0700, 14)])
    return everywhere(sweep, "division-in-selection", "-O0")


def _masked_products() -> list[Entry]:
    sweep = Sweep("masked-multiply-add", AMD)
    product = """%a.low = and i32 %a, 16777215
                 %b.low = and i32 %b, 16777215
                 %x = zext i32 %a.low to {0}
                 %y = zext i32 %b.low to {0}
                 %p = mul {0} %x, %y
              """
    inputs = [(a, b, 2**40 + 5) for a, b in itertools.product(_WORDS, _WORDS)]
    products = [(a, b, c, (a & 0xFFFFFF) * (b & 0xFFFFFF)) for a, b, c in inputs]
    uses = {"add": operator.add, "sub": operator.sub, "xor": operator.xor}
    for kind, (name, use) in itertools.product(("i48", "i64"), uses.items()):
        rows = [(a, b, c, use(p, c)) for a, b, c, p in products]
        body = product.format(kind) + f"%r = {name} {kind} %p, %c"
        sweep.function(["i32", "i32", kind], kind, body, rows)
    rows = [(a, b, c, p + c) for a, b, c, p in products]
    address = """%base = inttoptr i64 %c to ptr addrspace(1)
                 %moved = getelementptr i8, ptr addrspace(1) %base, i64 %p
                 %r = ptrtoint ptr addrspace(1) %moved to i64"""
    direct = "%p = call i64 @llvm.amdgcn.mul.u24.i64(i32 %a, i32 %b)\n%r = add i64 %p, %c"
    for body in (product.format("i64") + address, direct):
        sweep.function(["i32", "i32", "i64"], "i64", body, rows)
    body = """%low = and <2 x i32> %a, splat (i32 16777215)
              %x = zext <2 x i32> %low to <2 x i64>
              %p = mul <2 x i64> %x, %x
              %r = add <2 x i64> %p, %b"""
    row = (_packed(32, [0xFF000003, 0x01000005]), _packed(64, [1, 2]), _packed(64, [10, 27]))
    sweep.function(["<2 x i32>", "<2 x i64>"], "<2 x i64>", body, [row])
    return everywhere(sweep, "masked-multiply-add")


def _carries_out() -> list[Entry]:
    sweep = Sweep("carry-out", AMD)
    inputs = list(itertools.product([0, 1, _WORD - 2, _WORD - 1], repeat=3))
    for name, combine in {"add": operator.add, "sub": operator.sub}.items():
        call = f"call {{i32, i1}} @llvm.u{name}.with.overflow.i32"
        body = f"""%first = {call}(i32 %c, i32 %b)
                   %carry = extractvalue {{i32, i1}} %first, 1
                   %in = zext i1 %carry to i32
                   %sum = {name} i32 %a, %b
                   %second = {call}(i32 %sum, i32 %in)
                   %r = extractvalue {{i32, i1}} %second, 1"""
        rows = [
            (a, b, c, not 0 <= combine(combine(a, b) % _WORD, carry) < _WORD)
            for a, b, c in inputs
            for carry in [not 0 <= combine(c, b) < _WORD]
        ]
        sweep.function(["i32"] * 3, "i1", body, rows)
        halves = f"""%sum = {name} i32 %a, %b
                     %low = insertelement <2 x i32> poison, i32 %b, i32 0
                     %both = insertelement <2 x i32> %low, i32 %sum, i32 1
                     %x = bitcast <2 x i32> %both to i64
                     %y = zext i32 %c to i64
                  """
        exact = [(a, b, c, combine(_packed(32, [b, combine(a, b)]), c)) for a, b, c in inputs]
        compare = f"""%z = {name} i64 %x, %y
                      %wrapped = icmp {"ult" if name == "add" else "ugt"} i64 %z, %x
                      %r = select i1 %wrapped, i64 7, i64 %z"""
        rows = [(a, b, c, z if 0 <= z < 2**64 else 7) for a, b, c, z in exact]
        sweep.function(["i32"] * 3, "i64", halves + compare, rows)
        saturate = f"%r = call i64 @llvm.u{name}.sat.i64(i64 %x, i64 %y)"
        rows = [(a, b, c, min(max(z, 0), 2**64 - 1)) for a, b, c, z in exact]
        sweep.function(["i32"] * 3, "i64", halves + saturate, rows)
    return everywhere(sweep, "carry-out")


def _carries_from_uniform_halves() -> list[Entry]:
    sweep = Sweep("carry-from-uniform-half", AMD)
    highs = [0, 1, 2**31]
    for width, (name, combine), is_converted in itertools.product(
        (96, 128, 256), {"add": operator.add, "sub": operator.sub}.items(), (False, True)
    ):
        kind, slot = f"i{width}", "i128" if width <= 128 else "i256"
        # What the vector unit has converted is uniform too, but not in a scalar register.
        convert = "%f = uitofp i64 %given to double\n%low = fptoui double %f to i64"
        body = f"""{convert if is_converted else "%low = freeze i64 %given"}
                   %at = getelementptr {slot}, ptr addrspace(1) %p, i32 %t
                   %slot = load {slot}, ptr addrspace(1) %at
                   %word = trunc {slot} %slot to i32
                   %high = zext i32 %word to {kind}
                   %raised = shl {kind} %high, 64
                   %wide = zext i64 %low to {kind}
                   %x = or {kind} %raised, %wide
                   %y = sext i64 %other to {kind}
                   %r = {name} {kind} %x, %y
                   store {kind} %r, ptr addrspace(1) %at"""
        for low, other in [(2**63, -5), (2**62, 5)]:
            results = [combine(high << 64 | low, other) for high in highs]
            arguments = [
                buffer(kind, highs, results),
                {"type": "u64", "value": low},
                {"type": "s64", "value": other},
            ]
            sweep.kernel("ptr addrspace(1) %p, i64 %given, i64 %other", body, arguments, len(highs))
    body = """%high = zext i32 %t to i128
              %raised = shl i128 %high, 64
              %wide = zext i64 %low to i128
              %x = or i128 %raised, %wide
              %r = sub i128 0, %x
              %at = getelementptr i128, ptr addrspace(1) %p, i32 %t
              store i128 %r, ptr addrspace(1) %at"""
    arguments = [output("i128", [-3, -(2**64) - 3]), {"type": "u64", "value": 3}]
    sweep.kernel("ptr addrspace(1) %p, i64 %low", body, arguments, 2)
    return everywhere(sweep, "carry-from-uniform-half")


def _sign_bytes() -> list[Entry]:
    sweep = Sweep("permuted-sign-bytes", AMD)
    for shift in (8, 16, 24):
        end = f"%y = shl i32 %b, {32 - shift}; %r = or i32 %x, %y"
        sources = [
            f"%x = ashr i32 %a, {shift}",
            f"%s = lshr i32 %a, {shift}; %n = trunc i32 %s to i{32 - shift};"
            f"%x = sext i{32 - shift} %n to i32",
            "%w = zext i32 %a to i64; %h = shl i64 %w, 32;"
            f"%s = ashr i64 %h, {32 + shift}; %x = trunc i64 %s to i32",
        ]
        for source in sources:

            def right(a: int, b: int, _: int, shift: int = shift) -> int:
                return _signed(a, 32) >> shift | b << 32 - shift

            _of_words(sweep, f"{source}; {end}", right)
    _of_words(
        sweep,
        "%v = bitcast i32 %a to <4 x i8>; %e = extractelement <4 x i8> %v, i32 3;"
        "%x = sext i8 %e to i32; %y = shl i32 %b, 8; %r = or i32 %x, %y",
        lambda a, b, _: _signed(a, 32) >> 24 | b << 8,
    )
    _of_words(
        sweep,
        "%s = lshr i32 %a, 8; %n = trunc i32 %s to i16; %x = sext i16 %n to i32;"
        "%y = shl i32 %b, 16; %r = or i32 %y, %x",
        lambda a, b, _: _signed(a >> 8, 16) | b << 16,
    )
    _of_words(
        sweep,
        "%x = sdiv i32 %a, 65536; %y = shl i32 %b, 16; %r = or i32 %x, %y",
        lambda a, b, _: _quotient(_signed(a, 32), 65536) | b << 16,
    )
    return everywhere(sweep, "permuted-sign-bytes")


def _dot_products() -> list[Entry]:
    tops = "%u = lshr i32 %a, 24; %v = lshr i32 %b, 24; %n = mul i32 %u, %v; %y = and i32 %b, 255;"
    end = "%m = mul i32 %x, %y; %r = add i32 %m, %o"

    def right(
        factor: Callable[[int], int], link: Callable[[int, int], int]
    ) -> Callable[[int, int, int], int]:
        return lambda a, b, c: factor(a) * (b & 255) + link((a >> 24) * (b >> 24), c % _WORD)

    sweep = Sweep("false-dot-product", AMD)
    links: dict[str, Callable[[int, int], int]] = {
        "xor i32 %n, %c": operator.xor,
        "sub i32 %c, %n": lambda n, c: c - n,
        "or disjoint i32 %n, -2147483648": lambda n, _: n | 2**31,
        "lshr i32 %n, 3": lambda n, _: n >> 3,
        "call i32 @llvm.umin.i32(i32 %n, i32 %c)": min,
    }
    for text, link in links.items():
        body = f"{tops} %x = and i32 %a, 255; %o = {text}; {end}"
        _of_words(sweep, body, right(lambda a: a & 255, link))
    factors: dict[str, Callable[[int], int]] = {
        "%x = and i32 %a, 4095": lambda a: a & 0xFFF,
        "%x = and i32 %a, 16711935": lambda a: a & 0xFF00FF,
        "%e = trunc i32 %a to i8; %s = sext i8 %e to i16; %x = zext i16 %s to i32": (
            lambda a: _signed(a, 8) & 0xFFFF
        ),
        "%e = trunc i32 %a to i16; %s = sext i16 %e to i32; %x = lshr i32 %s, 8": (
            lambda a: _signed(a, 16) % _WORD >> 8
        ),
        "%l = and i32 %a, 255; %h = shl i32 %a, 16; %x = or i32 %l, %h": (
            lambda a: a & 255 | a << 16
        ),
    }
    for text, factor in factors.items():
        _of_words(sweep, f"{tops} {text}; %o = add i32 %n, %c; {end}", right(factor, operator.add))
        swapped = end.replace("%m, %o", "%n, %m")
        _of_words(sweep, f"{tops} {text}; {swapped}", right(factor, lambda n, _: n))
    true = Sweep("true-dot-product", AMD)
    body = f"{tops} %x = and i32 %a, 255; %o = add i32 %n, %c; {end}"
    _of_words(true, body, right(lambda a: a & 255, operator.add))
    return [*everywhere(sweep, "false-dot-product"), true.entries(assembly={"has": ["v_dot4"]})[0]]


def _bit_fields() -> list[Entry]:
    sweep = Sweep("bit-field-extract", AMD)
    _of_words(
        sweep,
        "%x = ashr i32 %a, 28; %r = call i32 @llvm.amdgcn.ubfe.i32(i32 %x, i32 0, i32 8)",
        lambda a, _b, _c: _signed(a, 32) >> 28 & 255,
    )
    _of_words(
        sweep,
        "%x = call i32 @llvm.amdgcn.sbfe.i32(i32 %a, i32 4, i32 48);"
        "%r = call i32 @llvm.amdgcn.sbfe.i32(i32 %x, i32 0, i32 8)",
        lambda a, _b, _c: _signed(a >> 4, 8),
    )
    return everywhere(sweep, "bit-field-extract", "--codegen-only")


def _sdwa_operands() -> list[Entry]:
    sweep = Sweep("sign-of-sdwa-operand", AMD)
    short = "%h = trunc i32 %a to i16; %q = mul i16 %h, %h; %s = ashr i16 %q, 8;"
    uses: dict[str, Callable[[int, int], int]] = {
        "add i32 %x, %b": operator.add,
        "xor i32 %x, %b": operator.xor,
        "call i32 @llvm.umax.i32(i32 %x, i32 %b)": max,
    }
    for text, use in uses.items():

        def right(a: int, b: int, _: int, use: Callable[[int, int], int] = use) -> int:
            return use(_signed(a * a, 16) >> 8 & 0xFFFF, b)

        _of_words(sweep, f"{short} %x = zext i16 %s to i32; %r = {text}", right)
    body = "%x = ashr i32 %a, 16\n%f = bitcast i32 %x to float\n%r = fcmp uno float %f, %b"
    sweep.function(["i32", "float"], "i1", body, [(0x8000_0000, 1, 1), (0x7000_0000, 1, 0)])
    return everywhere(sweep, "sign-of-sdwa-operand", chips=["gfx942", "gfx900", "gfx1030"])


def _shared_logic() -> list[Entry]:
    sweep = Sweep("shared-logic-operand", AMD)
    for kind in ("i16", "i32", "i64", "<2 x i32>"):
        body = f"""%shared = xor {kind} %c, %b
                   %o = or {kind} %shared, %a
                   %u = and {kind} %o, %shared
                   %n = xor {kind} %u, {"splat (i32 -1)" if "x" in kind else -1}
                   %p = or {kind} %n, %shared
                   %r = xor {kind} %u, %p"""
        sweep.function([kind] * 3, kind, body, [(0xF0, 0xCC, 0xAA, ~(0xCC ^ 0xAA))])
    return everywhere(sweep, "shared-logic-operand", "-O0", chips=["gfx950"])


def _ors_with_ones() -> list[Entry]:
    sweep = Sweep("or-with-ones", AMD)
    for lane, operands in itertools.product((0, 1), ("%x, %b", "%b, %x")):
        start = f"%v = insertelement <2 x i32> splat (i32 -1), i32 %a, i32 {lane}\n"
        rows = [(1, 2 << 32 | 4, (-1 << 32 | 5, 3 << 32 | _WORD - 1)[lane])]
        for kind in ("i64", "<2 x i32>"):
            body = f"%x = bitcast <2 x i32> %v to {kind}\n%r = or {kind} {operands}"
            sweep.function(["i32", kind], kind, start + body, rows)
    return everywhere(sweep, "or-with-ones", "--codegen-only")


def _absolute_differences() -> list[Entry]:
    sweep = Sweep("absolute-difference", AMD)
    body = """%loaded = load volatile <4 x i32>, ptr addrspace(1) %p
              %x = mul <4 x i32> %loaded, %loaded
              %d = sub <4 x i32> %x, %y
              %r = call <4 x i32> @llvm.abs(<4 x i32> %d, i1 false)
              store <4 x i32> %r, ptr addrspace(1) %p"""
    arguments = [buffer("i32", [1, 2, 3, 4], [4, 1, 4, 11]), {"type": "u32", "value": [5] * 4}]
    sweep.kernel("ptr addrspace(1) %p, <4 x i32> %y", body, arguments)
    return everywhere(sweep, "absolute-difference", "-O0")


def _odd_extensions() -> list[Entry]:
    sweep = Sweep("odd-vector-extension", AMD)
    for count, width, extend in itertools.product((3, 5, 12), (4, 20), ("sext", "zext")):
        words, fields = f"<{count} x i32>", f"<{count} x i{width}>"
        body = f"""%x = load {words}, ptr addrspace(1) %p, align 4
                   %y = trunc {words} %x to {fields}
                   %z = sdiv {fields} %y, splat (i{width} 3)
                   %r = {extend} {fields} %z to {words}
                   store {words} %r, ptr addrspace(1) %p, align 4"""
        numbers = [i - 7 for i in range(count)]
        right = [_quotient(x, 3) % (_WORD if extend == "sext" else 1 << width) for x in numbers]
        sweep.kernel("ptr addrspace(1) %p", body, [buffer("i32", numbers, right)])
    for extend, first in (("sext", -2), ("zext", 0xFE)):
        body = f"""%x = load <3 x i24>, ptr addrspace(1) %p, align 16
                   %y = trunc <3 x i24> %x to <3 x i8>
                   %r = {extend} <3 x i8> %y to <3 x i32>
                   store <3 x i32> %r, ptr addrspace(1) %p, align 16"""
        given = buffer("i32", [0x0511_11FE, 0x1107_1111, 0x11, 0], [first, 5, 7, 0])
        sweep.kernel("ptr addrspace(1) %p", body, [given])
    return everywhere(sweep, "odd-vector-conversion", "--codegen-only")


def _leading_zeros() -> list[Entry]:
    sweep = Sweep("leading-zeros-or-minus-one", AMD)
    for width in (8, 15, 16):
        body = f"""%n = call i{width} @llvm.ctlz(i{width} %a, i1 false)
                   %any = icmp ne i{width} %a, 0
                   %r = select i1 %any, i{width} %n, i{width} -1"""
        sweep.function([f"i{width}"], f"i{width}", body, [(0, -1), (1, width - 1), (-1, 0)])
    return everywhere(sweep, "leading-zeros-or-minus-one")


def entries() -> list[Entry]:
    return [
        *_divisions_of_24_bits(),
        *_divisions_of_minimum(),
        *_divisions_in_selection(),
        *_masked_products(),
        *_carries_out(),
        *_carries_from_uniform_halves(),
        *_sign_bytes(),
        *_dot_products(),
        *_bit_fields(),
        *_sdwa_operands(),
        *_shared_logic(),
        *_ors_with_ones(),
        *_absolute_differences(),
        *_odd_extensions(),
        *_leading_zeros(),
    ]
