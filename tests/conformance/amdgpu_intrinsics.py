"""A call of each llvm.amdgcn.* intrinsic, made from LLVM's own definitions."""

import dataclasses
import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

from tests.support import process, tools

T = TypeVar("T")

# What only LLVM's own passes write, or only a graphics shader's calling convention allows.
LEFT_OUT = (
    r"if|else|loop|if.break|end.cf|unreachable|dead|cs.chain|call.whole.wave|init\..*|"
    r"set.inactive.chain.arg|reloc.constant|implicit.buffer.ptr|lds.kernel.id|"
    # No operands of these are valid on every generation.
    r"ds.ordered.*"
)

# Images come in hundreds of forms, which differ in their coordinates.
IMAGES = r"image\.(bvh.*|msaa.load.*|(atomic\..*|\w+|sample\.(lz|cd|d|c)|gather4\.(lz|b))\.2d)"

# The types of an overloaded intrinsic, in the order of its name's suffix, with "|" between
# forms. The first row that matches counts. Types that no row gives are i32, f32 or p1.
# "@32" or "@64" limits a form to one wave size.
OVERLOADS = {
    r"addrspacecast.nonnull": "p0 p3",
    r"make.buffer.rsrc": "p8 p1",
    r"ballot|inverse.ballot|[if]cmp": "i32|i64",
    r"bitop3": "i32|i16",
    r"class|div.fixup|fract|frexp.mant": "f32|f16|f64",
    r"rcp|rsq|sqrt": "f32|f16|f64|bf16",
    r"sin|cos|exp2|log|tanh": "f32|f16|bf16",
    r"fmed3|fmad.ftz": "f32|f16",
    r"trig.preop": "f64|f32",
    r"lds.direct.load|wave.reduce.f.*": "f32",
    r"div.fmas|div.scale|rsq.clamp": "f32|f64",
    r"ds.append|ds.consume": "p3",
    r"exp.compr": "v2f16",
    r"flat.atomic.*": "f32 p0",
    r".*tr16.b64": "v4i16",
    r".*tr16.b128": "v8i16",
    r"global.load.tr.b128": "v8i16 @32|v4i16 @64",
    r"global.load.tr.b64": "v2i32 @32|i32 @64",
    r".*\.b64": "v2i32",
    r".*\.b96": "v3i32",
    r".*\.b128": "v4i32",
    r"update.dpp|mov.dpp8?|permlane(x?16|64)|read(first)?lane|writelane": "i32|i64",
    r"s.prefetch.data": "p4",
    r"image.bvh.intersect.ray": "i32 v3f32",
    r"image.atomic.pk.add.f16.*": "v2f16 i32 v8i32",
    r"image.atomic.pk.add.bf16.*": "v2bf16 i32 v8i32",
    r"image.atomic\.(f|.*flt).*": "f32 i32 v8i32",
    r"image.atomic.*": "i32 i32 v8i32",
    r"image.(sample.c?d|gather4.b).2d": "v4f32 f32 f32 v8i32 v4i32",
    r"image.(sample|gather4|getlod).*": "v4f32 f32 v8i32 v4i32",
    r"image.*": "v4f32 i32 v8i32",
    r".*buffer.atomic.fadd": "f32|f64|v2f16|v2bf16",
    r".*buffer.atomic.fm(in|ax)": "f32|f64",
    r".*buffer.atomic.(add|cmpswap)": "i32|i64",
    r"mfma.scale.*": "v8i32 v8i32",
    r"wmma.f32.16x16x16.f16": "v8f32 v16f16 @32|v8f32 v8f16 @32|v4f32 v16f16 @64|v4f32 v4f16 @64",
    r"wmma.f32.16x16x16.bf16": "v8f32 v16i16 @32|v8f32 v8i16 @32|v4f32 v16i16 @64|v4f32 v4i16 @64",
    r"wmma.f16.16x16x16.f16.tied": "v16f16 v16f16 @32|v8f16 v16f16 @64",
    r"wmma.bf16.16x16x16.bf16.tied": "v16i16 v16i16 @32|v8i16 v16i16 @64",
    r"wmma.f16.16x16x16.f16": "v16f16 v16f16 @32|v8f16 v8f16 @32|v8f16 v16f16 @64|v4f16 v4f16 @64",
    r"wmma.bf16.16x16x16.*": "v16i16 v16i16 @32|v8i16 v8i16 @32|v8i16 v16i16 @64|v4i16 v4i16 @64",
    r"wmma.i32.16x16x16.iu8": "v8i32 v4i32 @32|v8i32 v2i32 @32|v4i32 v4i32 @64|v4i32 i32 @64",
    r"wmma.i32.16x16x16.iu4": "v8i32 v2i32 @32|v8i32 i32 @32|v4i32 v2i32 @64|v4i32 i32 @64",
    r"wmma.i32.16x16x32.iu4": "v8i32 v2i32 @32|v4i32 i32 @64",
    r"wmma.f32.16x16x16.*": "v8f32 v2i32 @32|v4f32 i32 @64",
    r"wmma.f32.16x16x4.f32": "v8f32 v2f32",
    r"wmma.f32.16x16x32.f16": "v8f32 v16f16",
    r"wmma.f32.16x16x32.bf16": "v8f32 v16bf16",
    r"wmma.f16.16x16x32.f16": "v8f16 v16f16",
    r"wmma.bf16.16x16x32.bf16": "v8bf16 v16bf16",
    r"wmma.bf16f32.*": "v8bf16 v16bf16 v8f32",
    r"wmma.*f8f6f4": "v8f32 v16i32 v16i32",
    r"wmma.*\.f4": "v16f32 v16i32 v8i32",
    r"wmma.f32.16x16x64.*": "v8f32 v8i32",
    r"wmma.f16.16x16x64.*": "v8f16 v8i32",
    r"wmma.i32.16x16x64.*": "v8i32 v8i32",
    r"wmma.f32.16x16x128.*": "v8f32 v16i32",
    r"wmma.f16.16x16x128.*": "v8f16 v16i32",
    r"swmmac.f32.16x16x32.f16": "v8f32 v8f16 v16f16 @32|v4f32 v4f16 v8f16 @64",
    r"swmmac.f32.16x16x32.bf16": "v8f32 v8i16 v16i16 @32|v4f32 v4i16 v8i16 @64",
    r"swmmac.f16.16x16x32.f16": "v8f16 v8f16 v16f16 @32|v4f16 v4f16 v8f16 @64",
    r"swmmac.bf16.16x16x32.bf16": "v8i16 v8i16 v16i16 @32|v4i16 v4i16 v8i16 @64",
    r"swmmac.f32.16x16x32.*": "v8f32 v2i32 v4i32 @32|v4f32 i32 v2i32 @64",
    r"swmmac.i32.16x16x32.iu4": "v8i32 i32 v2i32 @32|v4i32 i32 i32 @64",
    r"swmmac.i32.16x16x(32|64).*": "v8i32 v2i32 v4i32 @32|v4i32 i32 v2i32 @64",
    r"swmmac.f32.16x16x64.f16": "v8f32 v16f16 v32f16",
    r"swmmac.(bf16)?f32.16x16x64.bf16": "v8f32 v16bf16 v32bf16",
    r"swmmac.f16.16x16x64.f16": "v8f16 v16f16 v32f16",
    r"swmmac.bf16.16x16x64.bf16": "v8bf16 v16bf16 v32bf16",
    r"swmmac.f32.16x16x128.*": "v8f32 v8i32 v16i32 i64",
    r"swmmac.f16.16x16x128.*": "v8f16 v8i32 v16i32 i64",
    r"swmmac.i32.16x16x128.*": "v8i32 v8i32 v16i32 i64",
}

# Immediate operands that cannot be 0, by their position.
IMMEDIATES: dict[str, dict[int, int]] = {
    r"icmp": {2: 32},
    r"fcmp": {2: 1},
    r"bitop3": {3: 0x1A},
    r"mov.dpp": {1: 1, 2: 15, 3: 15},
    r"update.dpp": {2: 1, 3: 15, 4: 15},
    r".*load(.to)?.lds": {2: 4},
    r"image.gather4.*|image.msaa.*": {0: 1},
    r"image.store.*": {1: 15},
    r"image.(load|sample|get).*": {0: 15},
    r"s.sendmsg.rtn": {0: 128},
    r"s.barrier.(signal|wait|signal.isfirst)": {0: -1},
}


@dataclasses.dataclass(frozen=True)
class Call:
    """A kernel of one line, which stores what the intrinsic returns."""

    # Without "llvm.amdgcn.", and with the overloaded types.
    name: str
    kernel: str


def _row(table: dict[str, T], name: str, default: T) -> T:
    return next((row for key, row in table.items() if re.fullmatch(key, name)), default)


def _spelled(short: str) -> str:
    """LLVM's text for a type such as v4f32 or p3."""
    if vector := re.fullmatch(r"v(\d+)(.*)", short):
        return f"<{vector[1]} x {_spelled(vector[2])}>"
    if short.startswith("p"):
        return f"ptr addrspace({short[1:]})"
    return {"f16": "half", "bf16": "bfloat", "f32": "float", "f64": "double"}.get(short, short)


def _call(records: dict[str, Any], record: dict[str, Any], name: str, given: list[str]) -> Call:
    overloads: list[str] = []

    def resolve(reference: dict[str, str]) -> str:
        kind = records[reference["def"]]
        value_type: str = kind["VT"]["def"]
        if "LLVMMatchType" in kind["!superclasses"]:
            return overloads[int(kind["Number"])]
        if kind["isAny"]:
            default = {"fAny": "f32", "pAny": "p1"}.get(value_type, "i32")
            overloads.append(given[len(overloads)] if len(overloads) < len(given) else default)
            return overloads[-1]
        if value_type == "iPTR":
            return f"p{kind['Sig'][1] if len(kind['Sig']) > 1 else 0}"
        return value_type

    results = [_spelled(resolve(each)) for each in record["RetTypes"]]
    properties = [records[each["def"]] for each in record["IntrProperties"]]
    immediate = {each["ArgNo"] - 1 for each in properties if "ImmArg" in each["!superclasses"]}
    none: dict[int, int] = {}
    constants = _row(IMMEDIATES, name, none)
    parameters, operands = ["ptr addrspace(1) %out"], []
    for index, each in enumerate(record["ParamTypes"]):
        spelled = _spelled(resolve(each))
        if spelled == "MetadataVT":
            operands.append('metadata !{!"agent"}')
        elif index in immediate:
            operands.append(f"{spelled} {constants.get(index, 0)}")
        else:
            parameters.append(f"{spelled} %a{index}")
            operands.append(parameters[-1])
    full = ".".join([name, *overloads])
    result = "{" + ", ".join(results) + "}" if len(results) > 1 else "".join(results) or "void"
    body = f"call {result} @llvm.amdgcn.{full}({', '.join(operands)})"
    if results:
        body = f"%r = {body} store {result} %r, ptr addrspace(1) %out"
    head = f"define amdgpu_kernel void @k.{full}({', '.join(parameters)})"
    return Call(full, f"{head} {{ {body} ret void }}")


def definitions() -> dict[str, Any]:
    """TableGen's records of the intrinsics and their types."""
    tblgen = tools.llvm("llvm-tblgen")
    include = tblgen.parents[1] / "include"
    command: list[process.Argument] = [
        tblgen,
        "--dump-json",
        "-I",
        include,
        include / "llvm/IR/Intrinsics.td",
    ]
    records: dict[str, Any] = json.loads(process.run(command).check().output)
    return records


def calls(records: dict[str, Any], wave_size: int) -> Iterator[Call]:
    for key, record in records.items():
        if not key.startswith("int_amdgcn_"):
            continue
        name = (record["LLVMName"] or key.replace("_", ".")).partition(".amdgcn.")[2]
        if re.fullmatch(LEFT_OUT, name):
            continue
        if name.startswith("image.") and not re.fullmatch(IMAGES, name):
            continue
        made = set()
        for form in _row(OVERLOADS, name, "").split("|"):
            types, _, wave = form.partition("@")
            call = _call(records, record, name, types.split())
            if wave in ("", str(wave_size)) and call.name not in made:
                made.add(call.name)
                yield call
