"""Times many distinct small modules on one CompileStream."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from kiln.v1 import compiler_pb2

from tests.bench import generate, kiln_calls, stock, table, timing
from tests.bench.recipe import CompileError, Recipe
from tests.support.server import Server


def times_table(count: int, rounds: int) -> str:
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("--cache-dir", Path(folder, "cache"), workers=timing.CORES, cache=True) as server,
        ThreadPoolExecutor(timing.CORES) as pool,
    ):
        modules = generate.small_modules(count, Path(folder))
        recipes = list(
            pool.map(lambda m: stock.peers(m, Path(tempfile.mkdtemp(dir=folder))).stock, modules)
        )

        def stream() -> None:
            answers = list(
                server.stub.CompileStream(
                    compiler_pb2.CompileStreamRequest(id=i, request=kiln_calls.request(module))
                    for i, module in enumerate(modules)
                )
            )
            kiln_calls.expect("answers", len({answer.id for answer in answers}), count)
            for answer in answers:
                if answer.HasField("error"):
                    raise CompileError(answer.error.message)
                module = modules[answer.id]
                result = kiln_calls.result_of(module, answer.response)
                kiln_calls.expect_work(module, result, "MISS", compiled_parts=0)

        stream()
        ways: timing.Ways = {"stock": lambda: list(pool.map(Recipe.run, recipes)), "Kiln": stream}
        samples = []
        for _ in range(rounds):
            server.stub.ClearCache(compiler_pb2.ClearCacheRequest())
            samples.append(timing.one_round(ways))
    times = timing.medians(samples)
    row = [str(count), *(f"{times[w]:.0f}" for w in ways), f"{times['stock'] / times['Kiln']:.2f}x"]
    header = ["modules", f"stock tools, {timing.CORES} at a time", "one stream", "gain"]
    return table.render(header, [row])
