"""Times the compile of a cached module after one of its kernels has changed."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from tests.bench import generate, kiln_calls, stock, table, timing
from tests.bench.corpus import Module
from tests.support.server import Server

_SPLITS = {"one binary": "SPLIT_AUTO", "a binary for each kernel": "SPLIT_BINARY_PER_KERNEL"}


class _Client:
    """Compiles versions of one module, on a server that no other client fills."""

    def __init__(self, server: Server, split: str, original: Module) -> None:
        self._server, self._split, self._module = server, split, original
        self._original = self._latest = kiln_calls.rpc(original, server, split)

    def prepare(self, module: Module) -> None:
        self._module = module

    def run(self) -> None:
        self._latest = kiln_calls.rpc(self._module, self._server, self._split)

    def check(self) -> None:
        kiln_calls.expect_work(self._module, self._latest, "PARTIAL", compiled_parts=1)
        pairs = zip(self._original.artifacts, self._latest.artifacts, strict=True)
        changed = sum(old.data != new.data for old, new in pairs)
        kiln_calls.expect(f"{self._module.name}: changed binaries", changed, 1)


def _rows(module: Module, servers: Sequence[Server], scratch: Path, rounds: int) -> list[list[str]]:
    outputs = list(_SPLITS)[: 2 if module.is_nvidia else 1]
    clients = {o: _Client(s, _SPLITS[o], module) for o, s in zip(outputs, servers, strict=False)}
    samples = []
    for edit in range(1, rounds + 1):
        edited = generate.edited(module, edit, scratch)
        peer = stock.peers(edited, scratch).stock
        for client in clients.values():
            client.prepare(edited)
        samples.append(timing.one_round({"stock": peer.run} | {o: clients[o].run for o in outputs}))
        for client in clients.values():
            client.check()
    times = timing.medians(samples)
    before = times["stock"]
    return [
        [module.name, o, f"{before:.0f}", f"{times[o]:.1f}", f"{before / times[o]:.2f}x"]
        for o in outputs
    ]


def times_table(modules: Sequence[Module], rounds: int) -> str:
    chosen = [m for m in modules if "many_kernels" in m.name and m.path.suffix == ".ll"]
    if not chosen:
        return "There is no many_kernels.ARCH.ll among these modules."
    with (
        tempfile.TemporaryDirectory() as folder,
        Server("--cache-dir", Path(folder, "a"), workers=timing.CORES, cache=True) as first,
        Server("--cache-dir", Path(folder, "b"), workers=timing.CORES, cache=True) as second,
    ):
        rows = [row for m in chosen for row in _rows(m, [first, second], Path(folder), rounds)]
    return table.render(["module", "output", "stock tools", "RPC", "gain"], rows)
