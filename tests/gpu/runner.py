"""Runs a prepared folder on the GPU. Needs Python's standard library and the driver, not Kiln."""

import concurrent.futures
import contextlib
import ctypes
import dataclasses
import functools
import gzip
import json
import multiprocessing
import os
import struct
import tempfile
from collections.abc import Iterator, Sequence
from ctypes import c_void_p
from pathlib import Path
from typing import IO, Any

from tests.gpu.case import Buffer, Case
from tests.gpu.driver import Attribute, Device, DriverError, TrapError

MANIFEST = "manifest.json.gz"

# A kiln.v1.Kernel in protobuf's JSON form.
Description = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class Prepared:
    case: Case
    cubin: bytes
    kernel: Description
    # From kiln.Launch, with zeros for the addresses of the buffers.
    parameters: bytes
    # What the PTX interpreter left in each buffer.
    interpreted: Sequence[bytes]


@dataclasses.dataclass(frozen=True)
class Verdict:
    # What is wrong with the description or the results.
    problems: list[str]
    # Where the GPU and the interpreter differ. Both can be right: an approximation, the order of
    # atomics and an undefined value are each one's own.
    differences: Sequence[str] = ()


def read_folder(folder: Path) -> list[Prepared]:
    return [
        Prepared(
            Case.from_json(each["case"]),
            (folder / each["binary"]).read_bytes(),
            each["kernel"],
            bytes.fromhex(each["parameters"]),
            [bytes.fromhex(text) for text in each["interpreted"]],
        )
        for each in json.loads(gzip.decompress((folder / MANIFEST).read_bytes()))["entries"]
    ]


def _description_problems(device: Device, function: c_void_p, kernel: Description) -> list[str]:
    parameters = [(each["offsetBytes"], each["sizeBytes"]) for each in kernel.get("parameters", [])]
    attribute = functools.partial(device.attribute, function)
    pairs = {
        "parameters": (parameters, device.parameters(function)),
        "registers": (kernel.get("registers"), attribute(Attribute.NUM_REGS)),
        "shared bytes": (kernel.get("sharedBytes"), attribute(Attribute.SHARED_SIZE_BYTES)),
    }
    if not kernel.get("dynamicStack"):
        pairs["stack bytes"] = (kernel.get("stackBytes"), attribute(Attribute.LOCAL_SIZE_BYTES))
    bounds = kernel.get("launchBounds", {})
    # The driver enforces a required block size, but leaves it out of this attribute.
    if (limit := bounds.get("maxThreadsPerBlock")) and "requiredBlockSize" not in bounds:
        pairs["threads per block"] = (limit, attribute(Attribute.MAX_THREADS_PER_BLOCK))
    return [
        f"{name}: Kiln says {described}, the driver {actual}"
        for name, (described, actual) in pairs.items()
        if described != actual
    ]


@contextlib.contextmanager
def _standard_output_to(file: IO[bytes]) -> Iterator[None]:
    """The driver prints a kernel's text through C's stdout."""
    original = os.dup(1)
    os.dup2(file.fileno(), 1)
    try:
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(original, 1)
        os.close(original)


def _differences(contents: Sequence[bytes], interpreted: Sequence[bytes]) -> Iterator[str]:
    for index, (real, model) in enumerate(zip(contents, interpreted, strict=True)):
        if real != model:
            offsets = [i for i in range(len(real)) if real[i] != model[i]]
            where = f"{len(offsets)} bytes from {offsets[0]}"
            yield f"buffer {index} is not the interpreter's in {where}"


def check(device: Device, prepared: Prepared) -> Verdict:
    """Launches one case."""
    case = prepared.case
    function = device.load(prepared.cubin, case.kernel)
    problems = _description_problems(device, function, prepared.kernel)

    buffers = {i: each for i, each in enumerate(case.arguments) if isinstance(each, Buffer)}
    addresses = {i: device.upload(buffer.pack()) for i, buffer in buffers.items()}
    block = bytearray(prepared.parameters)
    for index, address in addresses.items():
        struct.pack_into("<Q", block, prepared.kernel["parameters"][index]["offsetBytes"], address)
    with tempfile.TemporaryFile() as file:
        try:
            with _standard_output_to(file):
                device.launch(
                    function, case.grid, case.block, case.dynamic_shared_bytes, bytes(block)
                )
        except TrapError:
            if not case.traps:
                raise
            return Verdict(problems)
        file.seek(0)
        printed = file.read().decode(errors="replace")
    contents = [device.download(addresses[i], len(each.pack())) for i, each in buffers.items()]
    problems += case.problems(contents, printed, trapped=False)
    return Verdict(problems, list(_differences(contents, prepared.interpreted)))


_device = functools.cache(Device)


def _check_on_gpu(prepared: Prepared) -> Verdict:
    return check(_device(), prepared)


def _new_process() -> concurrent.futures.ProcessPoolExecutor:
    return concurrent.futures.ProcessPoolExecutor(1, multiprocessing.get_context("spawn"))


def run(folder: Path) -> bool:
    """Prints a line for each case and the totals. Raises NoGpuError if there is no GPU."""
    print(_device().summary())
    cases = read_folder(folder)
    failed = different = 0
    # A kernel's fault spoils its process's context for good, so the next case gets a new process.
    child = _new_process()
    for prepared in cases:
        spoiled = prepared.case.traps
        try:
            verdict = child.submit(_check_on_gpu, prepared).result()
        except (DriverError, ValueError, concurrent.futures.BrokenExecutor) as error:
            verdict, spoiled = Verdict([str(error)]), True
        if spoiled:
            child.shutdown()
            child = _new_process()
        failed += bool(verdict.problems)
        different += bool(verdict.differences)
        line = f"{'FAILED' if verdict.problems else 'ok':6} {prepared.case.name}"
        print(line, *verdict.problems, *verdict.differences, sep="\n         ", flush=True)
    child.shutdown()
    print(f"{len(cases) - failed} passed, {failed} failed; {different} differ from the interpreter")
    return bool(cases) and not failed
