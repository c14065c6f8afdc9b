"""Times the stages that take Kiln IR to LLVM IR."""

import collections
from collections.abc import Callable, Sequence
from statistics import median
from typing import Any

from kiln.v1 import compiler_pb2, ir_pb2

from tests.bench import table
from tests.bench.recipe import CompileError
from tests.support.install import REPOSITORY
from tests.support.server import Server

SIZES = [100_000, 1_000_000]
_STAGES = ["read", "validate", "lower"]
_I32 = ir_pb2.Type(scalar=ir_pb2.SCALAR_I32)


def _function(module: ir_pb2.IrModule) -> ir_pb2.Function:
    """Exported, so that it is lowered though nothing calls it."""
    function = module.functions.add(name=f"f{len(module.functions)}", exported=True, result=_I32)
    function.parameters.add(name="v0", type=_I32)
    return function


def _add_sums(module: ir_pb2.IrModule, operations: int) -> None:
    add = _function(module).blocks.add(name="entry").operations.add
    for i in range(1, operations):
        add(result=f"v{i}", op=ir_pb2.OP_ADD, args=[f"v{i - 1}", "v0"])
    add(op=ir_pb2.OP_RETURN, args=[f"v{operations - 1}"])


def _add_blocks(module: ir_pb2.IrModule, operations: int) -> None:
    """Each block goes on to the next, or back to the start of its group of eight."""
    function = _function(module)
    count = operations // 4
    for i in range(count):
        add = function.blocks.add(name=f"b{i}").operations.add
        add(result=f"s{i}", op=ir_pb2.OP_ADD, args=[f"v{i}", "v0"])
        add(result=f"v{i + 1}", op=ir_pb2.OP_XOR, args=[f"s{i}", "v0"])
        add(result=f"c{i}", op=ir_pb2.OP_EQ, args=[f"v{i + 1}", "v0"])
        edges = [{"block": f"b{i + 1}"}, {"block": f"b{max(1, i - i % 8)}"}]
        add(op=ir_pb2.OP_BRANCH_IF, args=[f"c{i}"], edges=edges)
    function.blocks.add(name=f"b{count}").operations.add(op=ir_pb2.OP_RETURN, args=[f"v{count}"])


def _add_functions(module: ir_pb2.IrModule, operations: int) -> None:
    for _ in range(operations // 20):
        _add_sums(module, 20)


_SHAPES: dict[str, Callable[[ir_pb2.IrModule, int], None]] = {
    "one block": _add_sums,
    "many blocks": _add_blocks,
    "many functions": _add_functions,
}


def _milliseconds(server: Server, request: Any, rounds: int) -> dict[str, float]:
    """The median of each stage, and of their "total"."""
    samples = []
    for _ in range(rounds):
        result = server.stub.Compile(request).results[0]
        if result.outcome != compiler_pb2.OUTCOME_SUCCEEDED:
            raise CompileError("\n".join(each.message for each in result.diagnostics))
        stages: dict[str, float] = collections.defaultdict(float)
        for timing in result.timings:
            stages[timing.stage] += timing.wall_microseconds / 1000
        samples.append({**stages, "total": sum(stages.values())})
    return {stage: median(sample[stage] for sample in samples) for stage in samples[0]}


def scaling_table(sizes: Sequence[int], rounds: int) -> str:
    """For modules in the binary form, with no optimization and no code generation."""
    rows = []
    with Server() as server:
        for shape, fill in _SHAPES.items():
            for size in sizes:
                module = ir_pb2.IrModule()
                fill(module, size)
                request = compiler_pb2.CompileRequest(
                    module={"data": module.SerializeToString()},
                    architectures=["sm_90"],
                    options={"optimization_level": 0, "codegen_only": True},
                    outputs=[compiler_pb2.ARTIFACT_KIND_BITCODE],
                )
                times = _milliseconds(server, request, rounds)
                rows.append([shape, f"{size:,}", *(f"{times[s]:.1f}" for s in _STAGES)])
    return table.render(["shape", "operations", *_STAGES], rows)


def examples_table(rounds: int) -> str:
    rows = []
    with Server() as server:
        for path in sorted((REPOSITORY / "examples").glob("*.txtpb")):
            for architecture in ["sm_90", "gfx942"]:
                request = compiler_pb2.CompileRequest(
                    module={"data": path.read_bytes()}, architectures=[architecture]
                )
                _milliseconds(server, request, rounds=1)
                times = _milliseconds(server, request, rounds)
                cells = [f"{times[stage]:.2f}" for stage in [*_STAGES, "total"]]
                share = f"{times['lower'] / times['total']:.1%}"
                rows.append([path.stem, architecture, *cells, share])
    return table.render(["example", "architecture", *_STAGES, "whole compile", "lower"], rows)
