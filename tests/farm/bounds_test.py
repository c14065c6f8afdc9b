"""Threads, memory and descriptors stay bounded, whatever the load."""

import hashlib
import os
import resource
import shutil
import signal
import socket
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import grpc
from kiln.v1 import compiler_pb2, ir_pb2

from tests.e2e.harness import request
from tests.e2e.modules import AMD
from tests.farm.one_server import HINT, FarmTest, await_jobs, sound
from tests.farm.replicas import status
from tests.farm.stalling import StalledUpload
from tests.support import junit, process
from tests.support.server import Server

MIB = 1 << 20
CHIPS = ["gfx90a", "gfx942", "gfx950", "gfx1030", "gfx1100", "gfx1201"]


def many_kernels(number: int, padding: int = 0) -> str:
    """A module that is cut. Each kernel has `padding` bytes."""
    body = f'call void asm sideeffect "; {"x" * padding}", ""()\n ret void'
    return "".join(f"define amdgpu_kernel void @k{number}_{i}() {{ {body} }}\n" for i in range(40))


class BoundsTest(FarmTest):
    def limited(self, *flags: process.Argument, queue_mib: int = 64, **more) -> Server:
        """Its memory is checked when the test ends."""
        server = self.start(
            "--max-queue-size", f"{queue_mib}M", "--cache-memory", "8M", *flags, **more
        )
        limit_kib = (queue_mib + 8) * 1024 + 200_000_000 // 1024

        def check() -> None:
            print(f"{self.id()}: {server.figure('VmHWM')} of {limit_kib} KiB")
            self.assertLess(server.figure("VmHWM"), limit_kib)

        self.addCleanup(check)
        return server

    def assert_served_or_hinted(self, calls: list[grpc.Future]) -> None:
        refused = [call for call in calls if call.exception() is not None]
        for call in refused:
            self.assertEqual(call.code(), grpc.StatusCode.RESOURCE_EXHAUSTED, call.details())
            self.assertIn(HINT, dict(call.trailing_metadata()), call.details())
        self.assertLess(len(refused), len(calls))


class ThreadsTest(BoundsTest):
    def test_ten_thousand_waiting_requests(self) -> None:
        server = self.limited(
            "--max-queue", 20_000, "--log", "", "--cache-dir", self.folder, queue_mib=700
        )
        server.stub.Compile(sound())
        self.block(server)
        idle_kib = server.figure("VmRSS")
        calls = [server.stub.Compile.future(sound(i + 1)) for i in range(10_000)]
        await_jobs(server, busy=1, queued=10_000)
        self.assertLessEqual(server.figure("Threads"), 64)
        # No more than each is counted for.
        self.assertLess(server.figure("VmRSS") - idle_kib, 10_000 * 48)
        self.binary_of(server.stub.Compile(sound()).results[0])
        for call in calls:
            call.cancel()
        await_jobs(server, busy=1)

    def test_many_files_of_many_kernels_for_many_chips(self) -> None:
        server = self.start(workers=2)
        names = [self.write(f"k{i}.ll", many_kernels(i % 4) + ";" * i).name for i in range(64)]
        flags = ["--arch", ",".join(CHIPS), "--server", server.address]
        with ThreadPoolExecutor() as threads:
            command = threads.submit(self.kiln, "compile", *names, *flags)
            counts = []
            process.wait_for(
                "its end", lambda: counts.append(server.figure("Threads")) or command.done()
            )
        command.result().check()
        self.assertLessEqual(max(counts), 64)
        self.assertEqual(len(self.listing()), 64 * 7)

    def test_the_command_under_a_limit_of_sixteen_tasks(self) -> None:
        # The limit counts all of a user's tasks, and root is above it.
        alone = ["unshare", "--user"]
        if os.geteuid() == 0:
            alone = ["setpriv", "--reuid=54321", "--regid=54321", "--clear-groups"]
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(dir="/tmp")))
        folder.chmod(0o777)
        kiln = self.install.copy(folder / "kiln").program("kiln")
        for i in range(8):
            (folder / f"k{i}.ll").write_text(many_kernels(0) + ";" * i)
        command = [*alone, "prlimit", "--nproc=16", kiln, "compile", *folder.glob("*.ll")]
        command += ["--arch", ",".join(CHIPS), "--cache-dir", "cache"]
        process.run(command, cwd=folder).check()
        self.assertEqual(len(list(folder.glob("*.hsaco"))), 8 * len(CHIPS))


class MemoryTest(BoundsTest):
    def test_kiln_ir_is_held_once_and_unparsed(self) -> None:
        server = self.start()
        self.block(server)
        function = ir_pb2.Function(name="k", kernel=True)
        function.blocks.add().operations.extend([ir_pb2.Operation(op=ir_pb2.OP_RETURN)] * 1000)
        piece = ir_pb2.IrModule(functions=[function]).SerializeToString()
        module = _field(3, piece * (15 * MIB // len(piece)))
        asked = compiler_pb2.CompileRequest(architectures=[f"sm_{i}" for i in range(16)])
        before_kib = server.figure("VmHWM")
        raw = server.channel.unary_unary("/kiln.v1.Compiler/Compile")
        call = raw.future(asked.SerializeToString() + _field(1, module))
        self.addCleanup(call.cancel)
        await_jobs(server, busy=1, queued=1)
        self.assertLess(server.figure("VmHWM") - before_kib, 25 * 1024)

    def test_a_flood_of_large_requests(self) -> None:
        server = self.limited(workers=2)
        calls = [server.stub.Compile.future(sound(i, padding=8 * MIB)) for i in range(100)]
        self.assert_served_or_hinted(calls)
        self.binary_of(server.stub.Compile(sound(100, padding=8 * MIB)).results[0])

    def test_the_parts_of_many_clients_modules(self) -> None:
        server = self.limited(workers=2)
        asked = request(many_kernels(0, padding=50_000), *CHIPS[:2])
        calls = []
        for i in range(20):
            asked.module.data += b";"
            calls.append(server.stub.Compile.future(asked, metadata=[("kiln-client", str(i))]))
        self.assert_served_or_hinted(calls)
        results = [call.result().results[1] for call in calls if call.exception() is None]
        self.assertEqual({each.parts for each in results}, {40})
        self.assertEqual(len({self.binary_of(each) for each in results}), 1)

    def test_uploads_in_progress_count(self) -> None:
        server = self.limited()
        asked = sound(padding=32 * MIB)
        uploads = [StalledUpload(server.address, asked, 30 * MIB) for _ in range(20)]
        for upload in uploads:
            self.addCleanup(upload.close)
        process.wait_for("the uploads to stop", lambda: all(each.has_stopped() for each in uploads))
        refused = [each.call for each in uploads if each.call.done()]
        self.assertGreater(len(refused), 10)
        for call in refused:
            self.assertIn(HINT, dict(call.trailing_metadata()), call.details())
        self.write("k.ll", asked.module.data)
        self.kiln("compile", "k.ll", "--arch", AMD.arch, "--server", server.address).check()

    def test_an_idle_server_takes_one_request_beyond_its_queues_size(self) -> None:
        server = self.start("--max-queue-size", "1M", "--cache-memory", "1M")
        self.binary_of(server.stub.Compile(sound(padding=150 * MIB)).results[0])

    def test_a_stalled_upload_ends(self) -> None:
        server = self.start("--stall-timeout", 2)
        upload = StalledUpload(server.address, sound(padding=2 * MIB), MIB)
        self.addCleanup(upload.close)
        self.assert_fails(upload.call, grpc.StatusCode.UNAVAILABLE, "--stall-timeout")

    def test_a_slow_reader_of_large_hits(self) -> None:
        asked = request(many_kernels(0, padding=75_000), AMD.arch)
        asked.outputs.append(compiler_pb2.ARTIFACT_KIND_LLVM_IR)
        server = self.limited()
        server.stub.Compile(asked)
        data = asked.module.data
        asked.module.digest.algorithm = compiler_pb2.DIGEST_ALGORITHM_SHA256
        asked.module.digest.hash = hashlib.sha256(data).digest()
        asked.module.digest.size_bytes = len(data)
        stream = server.stub.CompileStream(
            iter([compiler_pb2.CompileStreamRequest(request=asked)] * 256)
        )
        time.sleep(2)
        self.assertEqual(sum(len(each.response.results) for each in stream), 256)

    def test_answers_that_nobody_takes_end_their_stream(self) -> None:
        server = self.start("--stall-timeout", 2, "--drain-timeout", 3600)
        asked = request(many_kernels(0, padding=50_000), AMD.arch)
        asked.outputs.append(compiler_pb2.ARTIFACT_KIND_LLVM_IR)
        options = [("grpc.enable_http_proxy", 0), ("grpc.http2.bdp_probe", 0)]
        channel = self.enterContext(grpc.insecure_channel(server.address, options))
        message = compiler_pb2.CompileStreamRequest(request=asked).SerializeToString()
        stream = channel.stream_stream("/kiln.v1.Compiler/CompileStream")(iter([message] * 3))
        self.addCleanup(stream.cancel)
        process.wait_for("the answers", lambda: server.log().count("CompileStream") == 3)
        # They would hold the drain up for an hour.
        os.kill(server.pid, signal.SIGTERM)
        self.assertEqual(server.await_exit(), 0)


class DescriptorsTest(FarmTest):
    def test_the_soft_limit_is_raised(self) -> None:
        server = self.start(launcher=[shutil.which("prlimit"), "--nofile=100:2000"])
        self.assertEqual(resource.prlimit(server.pid, resource.RLIMIT_NOFILE), (2000, 2000))

    def test_more_clients_than_descriptors(self) -> None:
        resource.setrlimit(
            resource.RLIMIT_NOFILE, (2000, resource.getrlimit(resource.RLIMIT_NOFILE)[1])
        )
        server = self.start(
            "--cache-dir", self.folder, launcher=[shutil.which("prlimit"), "--nofile=1024"]
        )
        status(server)
        host, _, port = server.address.rpartition(":")
        clients = [socket.create_connection((host, int(port))) for _ in range(1100)]
        self.assertEqual(clients[-1].recv(1), b"")
        # There are still some for a new worker.
        self.block(server).cancel()
        self.binary_of(server.stub.Compile(sound(1)).results[0])
        for client in clients:
            client.close()
        process.wait_for(
            "a new client", lambda: self.compile_command("--server", server.address).status == 0
        )


def _field(number: int, content: bytes) -> bytes:
    """In protobuf's binary form."""
    return bytes([number << 3 | 2]) + compiler_pb2.Module(data=content).SerializeToString()[1:]


if __name__ == "__main__":
    junit.main()
