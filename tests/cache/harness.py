"""The base of the cache's tests: an empty cache folder, and commands and servers that use it."""

import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from kiln.v1 import compiler_pb2

from tests.e2e.harness import Compiled, KilnTest, Source, as_bytes, responses
from tests.support import install, process
from tests.support.server import Server

MISS = compiler_pb2.CACHE_OUTCOME_MISS
HIT = compiler_pb2.CACHE_OUTCOME_HIT
JOINED = compiler_pb2.CACHE_OUTCOME_JOINED


def tool(name: str) -> str:
    path = shutil.which(name)
    assert path, f"{name} is missing"
    return path


class CacheTest(KilnTest):
    def setUp(self) -> None:
        super().setUp()
        self.cache = self.folder / "cache"

    def serve(self, *flags: process.Argument, workers: int = 1) -> Server:
        server = Server("--cache-dir", self.cache, *flags, workers=workers, cache=True)
        return self.enterContext(server)

    def entries(self, pattern: str = "?" * 64) -> list[Path]:
        return sorted(self.cache.glob(f"results-v1/??/{pattern}"))

    def embedded(
        self,
        source: Source,
        *flags: process.Argument,
        arch: str = "gfx942",
        name: str = "k.ll",
        under: Sequence[process.Argument] = (),
        status: int = 0,
    ) -> Compiled:
        """Runs `kiln compile` on the cache's folder, as the end of the command `under`."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        (folder / name).write_bytes(as_bytes(source))
        command = [*under, self.install.program("kiln"), "compile", name, "--arch", arch, "--json"]
        environment = install.environment({"KILN_CACHE_DIR": str(self.cache)})
        finished = process.run([*command, *flags], cwd=folder, env=environment).check(status)
        if not finished.stdout:
            return Compiled(compiler_pb2.CompileResult(), {}, finished.stderr)
        [[result]] = [response.results for response in responses(finished)]
        files = {
            each.kind: next(folder.glob(f"*.{arch}.{each.file_extension}")).read_bytes()
            for each in result.artifacts
        }
        return Compiled(result, files, finished.stderr)

    def outcome(self, source: Source, *flags: process.Argument, arch: str = "gfx942") -> int:
        return int(self.embedded(source, *flags, arch=arch).result.cache_outcome)
