"""Limits, fairness and the drain."""

import os
import queue
import signal

import grpc
from kiln.v1 import compiler_pb2, compiler_pb2_grpc

from tests.e2e.harness import SERVICE_AT_FAULT, request
from tests.e2e.modules import AMD
from tests.farm.one_server import HANGS, HINT, FarmTest, await_jobs, sound
from tests.farm.replicas import status
from tests.support import junit, process
from tests.support.server import Server, bearer, tokens


class LimitTest(FarmTest):
    def test_request_size_also_after_decompression(self) -> None:
        server = self.start("--max-request-size", "1M")
        for compression in grpc.Compression:
            with self.subTest(compression):
                fits = server.stub.Compile(sound(padding=1_000_000), compression=compression)
                self.binary_of(fits.results[0])
                call = server.stub.Compile.future(sound(padding=1_100_000), compression=compression)
                error = self.assert_fails(call, grpc.StatusCode.RESOURCE_EXHAUSTED, "1048576")
                self.assertNotIn(HINT, dict(error.trailing_metadata()))

    def test_a_compressed_request_is_not_inflated_past_the_limit(self) -> None:
        server = self.start("--max-request-size", "1M")
        call = server.stub.Compile.future(
            sound(padding=200 << 20), compression=grpc.Compression.Gzip
        )
        self.assert_fails(call, grpc.StatusCode.RESOURCE_EXHAUSTED, "1048576")
        self.assertLess(server.figure("VmHWM"), 100_000)

    def test_the_command_names_the_size_limit(self) -> None:
        finished = self.compile_command("--server", self.start("--max-request-size", "50").address)
        self.assertIn("--max-request-size", finished.check(SERVICE_AT_FAULT).stderr)

    def test_architectures(self) -> None:
        stub = self.start("--max-architectures", 2).stub
        self.assertEqual(len(stub.Compile(request(AMD.simple(), "gfx942", "gfx90a")).results), 2)
        call = stub.Compile.future(request(AMD.simple(), "gfx942", "gfx90a", "gfx950"))
        self.assert_fails(
            call, grpc.StatusCode.INVALID_ARGUMENT, "limit is 2 (--max-architectures)"
        )

    def test_a_full_queue_refuses_misses_with_a_hint_and_serves_hits(self) -> None:
        for flags in [["--max-queue", 1], ["--max-queue-size", "200K"]]:
            server = self.start(*flags)
            server.stub.Compile(sound())
            blocker = self.block(server)
            waiting = server.stub.Compile.future(sound(1, padding=40_000))
            await_jobs(server, busy=1, queued=1)
            extra = sound(2, padding=40_000)
            error = self.assert_fails(
                server.stub.Compile.future(extra),
                grpc.StatusCode.RESOURCE_EXHAUSTED,
                f"({flags[0]})",
            )
            self.assertGreater(int(dict(error.trailing_metadata())[HINT]), 0)
            [answer] = server.stub.CompileStream(
                iter([compiler_pb2.CompileStreamRequest(request=extra)])
            )
            self.assertGreater(answer.error.retry_after_milliseconds, 0)
            self.binary_of(server.stub.Compile(sound()).results[0])
            blocker.cancel()
            self.binary_of(waiting.result().results[0])
            self.binary_of(server.stub.Compile(extra).results[0])

    def test_a_request_takes_one_place_for_all_its_architectures(self) -> None:
        server = self.enterContext(Server("--max-queue-size", "1M", "--max-queue", 0, workers=2))
        source = AMD.simple() + ";" * 600_000
        for result in server.stub.Compile(request(source, "gfx942", "gfx90a", "gfx950")).results:
            self.binary_of(result)

    def test_a_stranger_is_refused_before_the_request_is_parsed(self) -> None:
        server = self.start("--tokens", self.write("tokens", tokens("red")))
        raw = server.channel.unary_unary("/kiln.v1.Compiler/Compile")
        # Each pair of bytes would become a message.
        call = raw.future(b"\x12\x00" * 5_000_000, compression=grpc.Compression.Gzip)
        self.assert_fails(call, grpc.StatusCode.UNAUTHENTICATED, "token")
        self.assertLess(server.figure("VmHWM"), 100_000)
        call = raw.future(b"\xff", metadata=[bearer("red")])
        self.assert_fails(call, grpc.StatusCode.INVALID_ARGUMENT, "not valid protobuf")
        process.wait_for("its line in the log", lambda: "not valid protobuf" in server.log())


class FairnessTest(FarmTest):
    def test_a_tenants_many_clients_leave_room_for_another_tenant(self) -> None:
        server = self.start("--max-queue", 16, "--tokens", self.write("tokens", tokens("a", "b")))
        calls = [
            server.stub.Compile.future(HANGS, metadata=[bearer("a"), ("kiln-client", str(i))])
            for i in range(30)
        ]
        process.wait_for("the refusals", lambda: sum(call.done() for call in calls) == 15)
        calls.append(server.stub.Compile.future(HANGS, metadata=[bearer("b")]))
        ask = compiler_pb2.GetStatusRequest()
        process.wait_for(
            "it to run",
            lambda: server.stub.GetStatus(ask, metadata=[bearer("b")]).workers.busy == 2,
        )
        self.assertFalse(calls[-1].done())
        for call in calls:
            call.cancel()

    def test_a_tenants_long_jobs_do_not_hold_up_another_tenant(self) -> None:
        file = self.write("tokens", tokens("a", "b"))
        server = self.start("--tokens", file, workers=2)
        calls = [server.stub.Compile.future(HANGS, metadata=[bearer("a")]) for _ in range(3)]
        ask = compiler_pb2.GetStatusRequest()
        process.wait_for(
            "the workers to be taken",
            lambda: server.stub.GetStatus(ask, metadata=[bearer("b")]).workers.queued_jobs,
        )
        for number in range(3):
            response = server.stub.Compile(sound(number), process.PATIENCE_SECONDS, [bearer("b")])
            self.binary_of(response.results[0])
        self.assertTrue(all(call.cancel() for call in calls))

    def test_a_worker_serves_one_tenant_unless_they_share_a_cache(self) -> None:
        def worker_of(server: Server, tenant: str) -> int:
            """The one that is ended when its job is cancelled."""
            before = set(server.workers())
            call = server.stub.Compile.future(HANGS, metadata=[bearer(tenant)])
            ask = compiler_pb2.GetStatusRequest()
            process.wait_for(
                "the job",
                lambda: server.stub.GetStatus(ask, metadata=[bearer(tenant)]).workers.busy,
            )
            call.cancel()
            [worker] = process.wait_for("its end", lambda: before - set(server.workers()))
            return worker

        file = self.write("tokens", tokens("a", "b"))
        for flags in [[], ["--may-read", "b=a"], ["--share-cache"]]:
            server = self.start("--tokens", file, *flags)
            [first] = server.workers()
            self.binary_of(server.stub.Compile(sound(), metadata=[bearer("a")]).results[0])
            self.assertEqual(worker_of(server, "b") == first, flags == ["--share-cache"])
            if flags != ["--share-cache"]:
                self.assertEqual(worker_of(server, "a"), first)

    def test_a_header_tells_the_clients_of_one_connection_apart(self) -> None:
        server = self.start("--max-queue", 16)
        blocker = self.block(server)
        flood = [
            server.stub.Compile.future(sound(i), metadata=[("kiln-client", "flood")])
            for i in range(20)
        ]
        # The last quarter of the queue is for others.
        await_jobs(server, busy=1, queued=12)
        one = server.stub.Compile.future(HANGS, metadata=[("kiln-client", "one")])
        self.addCleanup(one.cancel)
        await_jobs(server, busy=1, queued=13)
        blocker.cancel()
        # One job of the flood has its turn, and then the other client's holds the worker.
        await_jobs(server, busy=1, queued=11)
        self.assertEqual(status(server).results.misses, 1)
        for call in flood:
            call.cancel()

    def test_a_hit_overtakes_the_misses_on_its_stream(self) -> None:
        server = self.start()
        server.stub.Compile(sound())
        self.block(server)
        requests = [*(sound(i) for i in range(1, 50)), sound()]
        stream = server.stub.CompileStream(
            compiler_pb2.CompileStreamRequest(id=i, request=each) for i, each in enumerate(requests)
        )
        self.assertEqual(next(stream).id, 49)
        stream.cancel()


class DrainTest(FarmTest):
    def await_closed(self, server: Server) -> None:
        def refuses() -> bool:
            with grpc.insecure_channel(
                server.address, [("grpc.use_local_subchannel_pool", 1)]
            ) as channel:
                stub = compiler_pb2_grpc.CompilerStub(channel)
                return (
                    stub.GetStatus.future(compiler_pb2.GetStatusRequest()).exception() is not None
                )

        process.wait_for("the port to close", refuses)

    def test_accepted_requests_finish(self) -> None:
        server = self.start()
        [worker] = server.workers()
        blocker = self.block(server)
        unary = server.stub.Compile.future(sound(1))
        outbox = queue.Queue()
        self.addCleanup(outbox.put, None)
        stream = server.stub.CompileStream(iter(outbox.get, None))
        outbox.put(compiler_pb2.CompileStreamRequest(id=1, request=sound(2)))
        await_jobs(server, busy=1, queued=2)
        os.kill(server.pid, signal.SIGTERM)
        self.await_closed(server)

        outbox.put(compiler_pb2.CompileStreamRequest(id=2, request=sound(3)))
        late = next(stream)
        self.assertEqual((late.id, late.error.code), (2, grpc.StatusCode.UNAVAILABLE.value[0]))
        blocker.cancel()
        self.binary_of(unary.result().results[0])
        self.binary_of(next(stream).response.results[0])
        # The stream is still open, and does not keep the server.
        self.assertEqual(stream.exception().code(), grpc.StatusCode.UNAVAILABLE)
        self.assertEqual(server.stop(), 0)
        self.assertFalse(os.path.exists(f"/proc/{worker}"))

    def test_the_time_limit_or_a_second_signal_ends_it(self) -> None:
        for flags, signals in [(["--drain-timeout", 0.1], 1), (["--drain-timeout", 1000], 2)]:
            server = self.start(*flags)
            call = self.block(server)
            for _ in range(signals):
                os.kill(server.pid, signal.SIGTERM)
                self.await_closed(server)
            self.assert_fails(call, grpc.StatusCode.UNAVAILABLE, "stopping")
            self.assertEqual(server.stop(), 0)


if __name__ == "__main__":
    junit.main()
