"""Launches of modules in LLVM IR. Expected values come from Python, never from a compiler."""

import math
import struct
from pathlib import Path

from tests.gpu import porting
from tests.gpu.case import Buffer, Case, Value, output
from tests.gpu.chip import Chip

MODULES = "tests/gpu/modules/"
F32_ULP = 2.0**-23
F64_ULP = 2.0**-52


def f32(value: float) -> float:
    return float(struct.unpack("f", struct.pack("f", value))[0])


def libdevice() -> Case:
    # The last two take the slow path of the argument's reduction, with its table and stack.
    x = [f32(0.1 + 0.37 * i) for i in range(62)] + [f32(1e6), f32(3e12)]
    arguments = [
        Buffer("f", x),
        output("f", [math.sin(each) for each in x], relative_tolerance=3 * F32_ULP),
        output("f", [math.log(each) for each in x], relative_tolerance=2 * F32_ULP),
        output("d", [each**1.5 for each in x], relative_tolerance=3 * F64_ULP),
    ]
    return Case("libdevice", MODULES + "libdevice.ll", "functions", arguments, (64, 1, 1))


def legalized() -> Case:
    # Dividing and multiplying back would give -524288 for the remainder of the last.
    inputs = [0.3, 2.75, 17.5, 1e6 + 0.25, 1e22]
    expected: list[float] = []
    for i, x in enumerate(inputs):
        expected += [math.fmod(x, 3), math.log(x), x**i, math.sin(x), math.cos(x), math.modf(x)[0]]
        expected += [math.erf(x), float(int(x) + 1), math.frexp(f32(x))[1], float(i == 0)]
    arguments = [Buffer("d", inputs), output("d", expected, relative_tolerance=4 * F64_ULP)]
    return Case("legalized", MODULES + "legalized.ll", "legalized", arguments, (len(inputs), 1, 1))


def precision(ulps: int, *options: str) -> Case:
    x = [f32(1.0 + 7.31 * i) for i in range(128)]
    y = [f32(3.0 + 0.173 * i) for i in range(128)]
    # Rounding the double to f32 gives the correctly rounded quotient and root.
    quotients = [a / b for a, b in zip(x, y, strict=True)]
    arguments = [
        Buffer("f", x),
        Buffer("f", y),
        output("f", quotients, relative_tolerance=ulps * F32_ULP),
        output("f", [math.sqrt(a) for a in x], relative_tolerance=ulps * F32_ULP),
    ]
    case = Case("precision", MODULES + "floats.ll", "divide_and_root", arguments, (128, 1, 1))
    return case.variant(*options)


def multiply_add(name: str, x: float, y: float, z: float, result: float, *options: str) -> Case:
    arguments = [Value("f", [x]), Value("f", [y]), Value("f", [z]), output("f", [result])]
    case = Case(name, MODULES + "floats.ll", "multiply_add", arguments, (1, 1, 1))
    return case.variant(*options)


def denormal(result: float, *options: str) -> Case:
    return multiply_add("denormal", 2.0**-120, 2.0**-10, 0.0, result, *options)


def contraction(result: float, *options: str) -> Case:
    # The product is 1 - 2^-26, which alone rounds to 1.
    return multiply_add("contraction", 1 + 2.0**-13, 1 - 2.0**-13, -1.0, result, *options)


def parameters() -> Case:
    arguments = [
        Value("b", [-3]),
        Value("d", [0.125]),
        Value("h", [-300]),
        Value("4f", [1.0, 2.0, 3.0, 4.0]),
        Value("b", [9]),
        Value("b7xdi4x", [5, 6.5, -70000]),
        Value("q", [1 << 40]),
        output("d", [-3, 0.125, -300, 4.0, 9, 5, 6.5, -70000, 1 << 40]),
    ]
    return Case("parameters", MODULES + "parameters.ll", "unpack", arguments, (1, 1, 1))


def shared_memory() -> Case:
    values = [i * i for i in range(256)]
    expected = [
        values[start + 127 - i] + 3 * values[start + (i + 1) % 128]
        for start in [0, 128]
        for i in range(128)
    ]
    return Case(
        "short pointers",
        MODULES + "short_pointers.ll",
        "exchange",
        [Buffer("i", values, expected), output("i", [4])],
        block=(128, 1, 1),
        grid=(2, 1, 1),
        dynamic_shared_bytes=512,
    )


def linked() -> Case:
    x = [i / 8 for i in range(32)]
    expected = [math.exp(each) * [2, 3, 5, 7][i % 4] for i, each in enumerate(x)]
    arguments = [Buffer("f", x, expected, relative_tolerance=4 * F32_ULP)]
    link = [MODULES + "callee.ll"]
    return Case("linked", MODULES + "caller.ll", "apply", arguments, (32, 1, 1), link=link)


def cut(kernel: str) -> Case:
    x = [i * i for i in range(32)]
    expected = {
        "first": x[::-1],
        "second": [y - own for y, own in zip(x[::-1], x, strict=True)],
        "add": [1000 + sum(x)] * 32,
    }
    arguments = [Buffer("i", x, expected[kernel])]
    return Case(f"cut {kernel}", MODULES + "cut.ll", kernel, arguments, (32, 1, 1))


def large_copy(kernel: str) -> Case:
    row = 2100
    x = [i * i for i in range(3 * row)]
    expected = {
        "overlapping": [*x[1:row], x[row + 1], x[row - 1], *x[row + 1 :]],
        "changing": [0] * row + x[:row] * 2,
        "filling": [0x01010101] * row + x[:row] + [7] * row,
    }
    arguments = [Buffer("i", x, expected[kernel])]
    return Case(f"{kernel} rows", MODULES + "large_copies.ll", kernel, arguments, (1, 1, 1))


def llvm7() -> Case:
    pairs = [(i - 20, float(i * i)) for i in range(64)]
    expected = [weight * math.sqrt(value) for weight, value in reversed(pairs)]
    arguments = [Buffer("if", [field for pair in pairs for field in pair]), output("f", expected)]
    return Case("LLVM 7 bitcode", "tests/e2e/llvm7/nvvm.bc", "reverse", arguments, (64, 1, 1))


def llvm7_for_amd() -> Case:
    arguments = [Buffer("f", [i * i for i in range(64)]), output("f", list(range(63, -1, -1)))]
    return Case("LLVM 7 bitcode", "tests/e2e/llvm7/amdgpu.bc", "reverse", arguments, (64, 1, 1))


def llvm7_struct() -> Case:
    arguments = [Value("if", [1, 2.5]), output("f", [2.5])]
    return Case("LLVM 7 byval", "tests/e2e/llvm7/old_syntax.bc", "unpack", arguments, (1, 1, 1))


def debug_info() -> Case:
    arguments = [Buffer("f", list(range(32)), [3.0 * i for i in range(32)])]
    return Case("debug info", MODULES + "debug_info.ll", "triple", arguments, (32, 1, 1))


def _precisions(name: str) -> list[str]:
    return ["--div-precision", name, "--sqrt-precision", name]


def _plain() -> list[Case]:
    return [libdevice(), parameters(), shared_memory(), linked(), cut("second")]


def _portable() -> list[Case]:
    return [
        *_plain(),
        parameters().variant("--codegen-only"),
        libdevice().variant("--max-registers", "24"),
        cut("first"),
        cut("add"),
        *map(large_copy, ["overlapping", "changing", "filling"]),
        legalized(),
        precision(0),
        precision(0, *_precisions("ieee")),
        precision(0, "--fast-math", *_precisions("ieee")),
        precision(3, *_precisions("relaxed")),
        precision(4, *_precisions("approximate")),
        precision(4, "--fast-math"),
        denormal(2.0**-130),
        denormal(2.0**-130, "--no-ftz"),
        denormal(0.0, "--ftz"),
        denormal(0.0, "--fast-math"),
        contraction(0.0),
        contraction(0.0, "--no-fma"),
        contraction(0.0, "--fast-math", "--no-fma"),
        contraction(-(2.0**-26), "--fma"),
        debug_info(),
        debug_info().variant("--line-info"),
        debug_info().variant("-g"),
    ]


def cases(chip: Chip, folder: Path) -> list[Case]:
    found = [porting.for_chip(each, chip, folder) for each in _portable()]
    if not chip.is_nvidia:
        return [*found, llvm7_for_amd()]
    bitcode = [llvm7(), llvm7_struct()]
    # The old assembler and the old PTX version know nothing after sm_90.
    if int(chip.arch.removeprefix("sm_").rstrip("af")) <= 90:
        found += [each.variant("--assembler", "old") for each in _plain() + bitcode]
        found.append(parameters().variant("--ptx-version", "7.8"))
    return found + bitcode
