"""A server whose installation changes under it."""

import os
import shutil
import signal
import time
from pathlib import Path

import grpc

from tests.e2e.harness import SERVICE_AT_FAULT, request
from tests.e2e.modules import AMD, HANGS, NVIDIA
from tests.farm.one_server import sound
from tests.farm.replicas import HIT, LONG_LEASE, MISS, PATIENT, ReplicasTest
from tests.support import junit, process
from tests.support.install import Install
from tests.support.redis import Redis
from tests.support.server import Server

SERVING, NOT_SERVING = b"\x08\x01", b"\x08\x02"
MLIR = "gpu.module @m { gpu.func @k() kernel { gpu.return } }"


def append_to(file: Path) -> None:
    """In place, where a warm worker may still read it."""
    file.chmod(0o644)
    with file.open("ab") as stream:
        stream.write(bytes(4))


class HealthTest(ReplicasTest):
    def setUp(self) -> None:
        super().setUp()
        self.install = self.install.copy(self.folder / "kiln")
        self.lib = self.install.root / "lib/kiln"

    def start(self, *flags: process.Argument) -> Server:
        return self.enterContext(Server(*flags, install=self.install, cache=True))

    def watch(self, server: Server) -> grpc.Call:
        states = server.channel.unary_stream("/grpc.health.v1.Health/Watch")(b"")
        self.assertEqual(next(states), SERVING)
        return states

    def test_a_changed_toolchain_ends_it_and_nothing_is_kept(self) -> None:
        redis = self.enterContext(Redis())
        server = self.replica(redis.url, *PATIENT, *LONG_LEASE, install=self.install)
        states = self.watch(server)
        append_to(self.lib / "plugins/amdgpu/ocml.bc")
        call = server.stub.Compile.future(sound())
        self.assertEqual(next(states), NOT_SERVING)
        self.assertEqual(call.code(), grpc.StatusCode.UNAVAILABLE)
        self.assertIn("toolchain on disk has changed", call.details())
        self.assertEqual(server.await_exit(), SERVICE_AT_FAULT)
        self.assertEqual(redis.run("KEYS", "*"), [])

    def test_it_holds_no_lease_and_stays_while_files_are_still_changing(self) -> None:
        redis = self.enterContext(Redis())
        server = self.replica(redis.url, *PATIENT, *LONG_LEASE, install=self.install)
        states = self.watch(server)
        calls = [server.stub.Compile.future(request(HANGS, AMD.arch))]
        process.wait_for("the lease", lambda: redis.run("KEYS", "*"))
        (self.lib / "kiln-worker").rename(self.folder / "worker")
        self.assertEqual(next(states), NOT_SERVING)
        calls.append(server.stub.Compile.future(sound()))
        for _ in range(10):
            (self.lib / "plugins/new").write_text("more")
            time.sleep(0.5)
            self.assertEqual(redis.run("KEYS", "*"), [])
        calls[0].cancel()
        (self.folder / "worker").rename(self.lib / "kiln-worker")
        self.binary_of(calls[1].result().results[0])

    def test_a_missing_worker_ends_it_even_with_no_request(self) -> None:
        server = self.start()
        states = self.watch(server)
        (self.lib / "kiln-worker").unlink()
        self.assertEqual(next(states), NOT_SERVING)
        self.assertEqual(server.await_exit(), SERVICE_AT_FAULT)
        self.assertRegex(server.log(), "error: cannot start .*kiln-worker")
        self.assertEqual(server.log().count("warning: cannot compile"), 1)

    def test_the_same_files_again_harm_no_request(self) -> None:
        server = self.start()
        server.stub.Compile(sound())
        fresh = Install().copy(self.folder / "fresh")
        states = self.watch(server)
        self.lib.rename(self.folder / "old")
        call = server.stub.Compile.future(request(MLIR, AMD.arch))
        self.assertEqual(next(states), NOT_SERVING)
        (fresh.root / "lib/kiln").rename(self.lib)
        self.assertEqual(next(states), SERVING)
        self.binary_of(call.result().results[0])

    def test_a_warm_worker_is_not_left_with_files_that_it_cannot_open(self) -> None:
        server = self.start()
        server.stub.Compile(sound())
        shutil.copytree(self.lib / "inputs", self.folder / "inputs")
        # So that the request comes before the server has looked.
        os.kill(server.pid, signal.SIGSTOP)
        shutil.rmtree(self.lib / "inputs")
        (self.folder / "inputs").rename(self.lib / "inputs")
        call = server.stub.Compile.future(request(MLIR, AMD.arch))
        os.kill(server.pid, signal.SIGCONT)
        self.binary_of(call.result().results[0])

    def test_entries_outlast_changes_that_do_not_concern_them(self) -> None:
        def outcomes() -> list[int]:
            with self.start("--cache-dir", self.folder / "cache") as server:
                asked = [request(each.simple(), each.arch) for each in [NVIDIA, AMD]]
                return [server.stub.Compile(each).results[0].cache_outcome for each in asked]

        fatbin = self.lib / "plugins/nvptx/libnvfatbin.so.13"
        fatbin.rename(self.folder / fatbin.name)
        self.assertEqual(outcomes(), [MISS, MISS])
        (self.folder / fatbin.name).rename(fatbin)
        self.assertEqual(outcomes(), [HIT, HIT])
        append_to(self.lib / "plugins/amdgpu/ocml.bc")
        self.assertEqual(outcomes(), [HIT, MISS])
        (self.lib / "plugins/nvptx/mlir.so").unlink()
        self.assertEqual(outcomes(), [MISS, HIT])


if __name__ == "__main__":
    junit.main()
