"""Reads what a compiler has made with the vendors' tools, so that two can be compared."""

import re
import struct

from tests.support import tools

_ELF = b"\x7fELF"
_BUNDLE = b"__CLANG_OFFLOAD_BUNDLE__"
_EM_CUDA, _EM_AMDGPU = 190, 224

# What a compiler itself names anew in each run or each folder.
_NAMES = [
    # A module's id, and the lengths in front of the mangled names that hold it.
    (r"\d*(_GLOBAL__N_|_INTERNAL|__nv_static_\d+_)?_[0-9a-f]{8}_\d+_\w+?_cu_\w*", "ID"),
    (r"(__hip_\w+?_|static[._]+|intern[._]+|__nv_)[0-9a-f]{12,}", r"\1ID"),
    (r"_Z+\d+__device_stub__", "STUB"),
    (r"\S*(tmpxft_\S+|tmp\d+\.\w+)", "TEMPORARY"),
]


def _neutral(text):
    for pattern, name in _NAMES:
        text = re.sub(pattern, name, text)
    return text


def _machine(binary):
    return struct.unpack_from("<H", binary, 18)[0] if binary.startswith(_ELF) else 0


def _bundled(binary):
    start = binary.index(_BUNDLE)
    place = start + len(_BUNDLE) + 8
    for _ in range(struct.unpack_from("<Q", binary, place - 8)[0]):
        offset, size, name_size = struct.unpack_from("<QQQ", binary, place)
        place += 24 + name_size
        if size:
            yield binary[start + offset :][:size]


def device_code(binary):
    """Of an object, a container, a binary or PTX."""
    if _machine(binary) == _EM_AMDGPU:
        return _neutral(tools.objdump(binary, "-d", "--no-leading-addr"))
    if _BUNDLE + b"hip" in binary:
        # Relocatable code is bitcode.
        code = binary[binary.index(b"BC\xc0\xde") :]
        return str(sorted(set(re.findall(rb"_Z\w+?Pf", code))))
    if _BUNDLE in binary:
        return "".join(map(device_code, _bundled(binary)))
    if binary.startswith(b"//"):
        return _neutral(binary.decode())
    if b".llvm.offloading" in binary and _machine(binary) != _EM_CUDA:
        start = binary.index(b"\x10\xff\x10\xad")
        return device_code(binary[binary.index(_ELF, start) :])
    text = tools.cuobjdump(binary, "-sass", "-ptx", "-res-usage")
    return _neutral(re.sub(r"\n\s*\.\.\.+\n", "\n", text))


def host_code(binary):
    """The instructions and the symbols, without those of the module's name."""
    if _machine(binary) in (0, _EM_CUDA, _EM_AMDGPU):
        return ""
    code = tools.objdump(binary, "-d", "--no-leading-addr")
    table = tools.readelf(binary, "--symbols", "--wide")
    symbols = re.findall(r"^ *\d+: \w+ +\w+ (\w+ +\w+ +\w+) +\w+ (.*)$", _neutral(table), re.M)
    return _neutral(code) + "\n".join(sorted(map(" ".join, symbols)))


def module_ids(binary):
    """What the names of its static kernels are made unique with."""
    return set(re.findall(rb"_GLOBAL__N__\w+?_cu_\w{8}|__hip_cuid_\w+", binary))


def debug_paths(binary):
    """The folders and the sources in the host's debug information."""
    text = tools.read_back(tools.llvm("llvm-dwarfdump"), binary, "--show-sources")
    return {line for line in text.splitlines() if line.endswith((".cu", ".cuh"))}
