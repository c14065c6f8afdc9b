"""Reads a binary's instructions and resource use with the vendor's tools, and compares them."""

import dataclasses
import itertools
import re

from tests.support import tools

# NVIDIA's binaries do not record spills apart: they are part of the stack.
_NVIDIA_RESOURCES = r"\b(REG|STACK|SHARED|LOCAL):(\d+)"
_AMD_RESOURCES = r"\.([asv]gpr_(?:spill_)?count|(?:private|group)_segment_fixed_size): +(\d+)"
_SHARED_MEMORY = {"SHARED", "group_segment_fixed_size"}


@dataclasses.dataclass(frozen=True)
class Function:
    # Each with its encoding, which on NVIDIA also holds the scheduling.
    instructions: list[str]
    resources: dict[str, int]


MachineCode = dict[str, Function]


def _sections(heading: str, text: str) -> dict[str, str]:
    """The text after each match of `heading`, by the match's group."""
    parts = re.split(heading, text, flags=re.MULTILINE)
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def _function(instructions: list[tuple[str, ...]], pattern: str, usage: str) -> Function:
    return Function(
        [" ".join(" ".join(parts).split()) for parts in instructions],
        {name: int(value) for name, value in re.findall(pattern, usage)},
    )


def read_cubin(cubin: bytes) -> MachineCode:
    usage = _sections(r"^ *Function (\S+):$", tools.cuobjdump(cubin, "-res-usage"))
    listing = _sections(r"^\s*Function : (\S+)$", tools.cuobjdump(cubin, "-sass"))
    instruction = r"/\*[0-9a-f]{4,}\*/(.*?)/\* (0x\w+) \*/\s*/\* (0x\w+) \*/"
    return {
        name: _function(re.findall(instruction, body), _NVIDIA_RESOURCES, usage.get(name, ""))
        for name, body in listing.items()
    }


def read_hsaco(hsaco: bytes) -> MachineCode:
    usage = {
        symbol[1]: entry
        for entry in re.split(r"^  - ", tools.readelf(hsaco, "--notes"), flags=re.MULTILINE)
        if (symbol := re.search(r"\.symbol: +'?(\S+)\.kd\b", entry))
    }
    listing = _sections(r"^[0-9a-f]+ <(.+)>:$", tools.objdump(hsaco, "--disassemble"))
    instruction = r"\t(.*?)// [0-9A-F]+:((?: [0-9A-F]{8})+)"
    return {
        name: _function(re.findall(instruction, body), _AMD_RESOURCES, usage.get(name, ""))
        for name, body in listing.items()
    }


def differences(kiln: MachineCode, stock: MachineCode) -> list[str]:
    """A line for each function that one lacks, each resource and each first other instruction."""
    found = [f"{name}: only from Kiln" for name in kiln if name not in stock]
    for name, theirs in stock.items():
        ours = kiln.get(name)
        if not ours:
            found.append(f"{name}: only from the stock tools")
            continue
        for resource in sorted(ours.resources | theirs.resources):
            amounts = ours.resources.get(resource), theirs.resources.get(resource)
            if amounts[0] != amounts[1]:
                found.append(f"{name}: {resource} is {amounts[0]}, stock {amounts[1]}")
        pairs = itertools.zip_longest(ours.instructions, theirs.instructions, fillvalue="nothing")
        if unlike := [(i, a, b) for i, (a, b) in enumerate(pairs) if a != b]:
            index, our_text, their_text = unlike[0]
            found.append(
                f"{name}: {len(unlike)} of {len(ours.instructions)} instructions differ (stock has "
                f"{len(theirs.instructions)}); number {index} is `{our_text}`, stock `{their_text}`"
            )
    return found


def growth(split: MachineCode, whole: MachineCode) -> list[str]:
    """A line for each kernel that `split` lacks, or gives more registers, spills or stack."""
    found = []
    for name, before in whole.items():
        after = split[name].resources if name in split else {}
        if before.resources and not after:
            found.append(f"{name}: lost when split")
        found += [
            f"{name}: {resource} is {after[resource]} when split, {amount} whole"
            for resource, amount in before.resources.items()
            if resource not in _SHARED_MEMORY and after.get(resource, 0) > amount
        ]
    return found
