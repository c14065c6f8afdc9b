"""Aborts, dead workers, deadlines and cancellation: one request suffers, and the work stops."""

import os
import signal
import subprocess

import grpc
from kiln.v1 import compiler_pb2

from tests.e2e import modules
from tests.e2e.harness import (
    INPUT_AT_FAULT,
    SERVICE_AT_FAULT,
    STACK_DUMP,
    KilnTest,
    errors,
    request,
    responses,
)
from tests.e2e.modules import AMD
from tests.support import install, junit, process
from tests.support.server import Server

SOUND = request(AMD.simple(), "gfx942")
HANGING = request(modules.HANGS, "gfx942")


def spinning_workers(parent: int, count: int = 1) -> list[int]:
    """Waits until `count` children of `parent` have used far more CPU than starting takes."""
    before = {pid: process.cpu_seconds(pid) for pid in process.children(parent)}

    def probe() -> list[int] | None:
        workers = process.children(parent)
        busy = [pid for pid in workers if process.cpu_seconds(pid) > before.get(pid, 0) + 0.4]
        return busy if len(busy) >= count else None

    return process.wait_for(f"{count} busy workers", probe)


def wait_for_end(workers: list[int]) -> None:
    process.wait_for("the work to stop", lambda: not any(map(process.is_alive, workers)))


class ServerFaultTest(KilnTest):
    def start(self, workers: int = 1) -> Server:
        return self.enterContext(Server(workers=workers))

    def assert_serves(self, server: Server) -> None:
        self.binary_of(server.stub.Compile(SOUND, timeout=process.PATIENCE_SECONDS).results[0])
        self.assertNotRegex(server.log(), STACK_DUMP)

    def test_abort_in_llvm_is_one_diagnostic(self) -> None:
        server = self.start()
        aborting = request(modules.ABORTS, "gfx942")
        calls = [server.stub.Compile.future(each) for each in [SOUND, aborting] * 3]
        for sound, aborted in zip(calls[::2], calls[1::2], strict=True):
            self.binary_of(sound.result().results[0])
            [result] = aborted.result().results
            self.assertEqual(result.outcome, compiler_pb2.OUTCOME_INVALID_INPUT)
            [error] = errors(result)
            self.assertEqual(error.code, "llvm-error")
            self.assertIn(modules.ABORT_MESSAGE, error.message)
            self.assertNotRegex(error.message, STACK_DUMP)
        self.assert_serves(server)

    def test_dead_worker_fails_only_its_request(self) -> None:
        server = self.start()
        for cause in [signal.SIGKILL, signal.SIGSEGV, signal.SIGABRT]:
            with self.subTest(cause.name):
                doomed = server.stub.Compile.future(HANGING, timeout=process.PATIENCE_SECONDS)
                [worker] = spinning_workers(server.pid)
                waiting = server.stub.Compile.future(SOUND)
                os.kill(worker, cause)
                [result] = doomed.result().results
                self.assertEqual(result.outcome, compiler_pb2.OUTCOME_COMPILER_FAILED)
                [error] = errors(result)
                self.assertEqual(error.code, "worker-crashed")
                self.assertNotRegex(error.message, STACK_DUMP)
                self.binary_of(waiting.result().results[0])
        self.assert_serves(server)

    def test_dead_worker_leaves_the_others_job_running(self) -> None:
        server = self.start(workers=2)
        first = server.stub.Compile.future(HANGING)
        [victim] = spinning_workers(server.pid)
        second = server.stub.Compile.future(request(modules.HANGS, "gfx90a"))
        [survivor] = set(spinning_workers(server.pid, 2)) - {victim}
        os.kill(victim, signal.SIGKILL)
        self.assertEqual(errors(first.result().results[0])[0].code, "worker-crashed")
        self.assert_serves(server)
        self.assertTrue(process.is_alive(survivor))
        self.assertTrue(second.cancel())

    def test_worker_that_dies_while_idle_costs_no_request(self) -> None:
        server = self.start()
        self.assert_serves(server)
        [worker] = server.workers()
        os.kill(worker, signal.SIGKILL)
        wait_for_end([worker])
        self.assert_serves(server)

    def test_deadline_stops_the_work(self) -> None:
        server = self.start()
        self.assert_serves(server)
        workers = server.workers()
        with self.assertRaises(grpc.RpcError) as caught:
            server.stub.Compile(HANGING, timeout=1)
        self.assertEqual(caught.exception.code(), grpc.StatusCode.DEADLINE_EXCEEDED)
        wait_for_end(workers)
        self.assert_serves(server)

    def test_cancellation_stops_parallel_and_queued_architectures(self) -> None:
        server = self.start(workers=2)
        architectures = ["gfx942", "gfx90a", "gfx908", "gfx906"]
        call = server.stub.Compile.future(request(modules.HANGS, *architectures))
        workers = spinning_workers(server.pid, 2)
        call.cancel()
        wait_for_end(workers)
        self.assert_serves(server)

    def test_cancelled_stream_stops_running_and_queued_requests(self) -> None:
        server = self.start()
        requests = [compiler_pb2.CompileStreamRequest(id=i, request=HANGING) for i in range(3)]
        stream = server.stub.CompileStream(iter(requests))
        workers = spinning_workers(server.pid)
        stream.cancel()
        wait_for_end(workers)
        self.assert_serves(server)

    def test_workers_do_not_outlive_a_killed_server(self) -> None:
        server = self.start()
        call = server.stub.Compile.future(HANGING)
        workers = spinning_workers(server.pid)
        os.kill(server.pid, signal.SIGKILL)
        wait_for_end(workers)
        self.assertEqual(call.exception().code(), grpc.StatusCode.UNAVAILABLE)


class CommandFaultTest(KilnTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("hangs.ll", modules.HANGS)
        self.write("sound.ll", AMD.simple())

    def start(self, *arguments: str) -> subprocess.Popen[str]:
        kiln = self.enterContext(
            subprocess.Popen(
                [self.install.program("kiln"), "compile", "--arch", "gfx942", *arguments],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                text=True,
                cwd=self.folder,
                env=install.environment(),
                # A shell's background job, which a test may be, inherits an ignored SIGINT.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        )
        self.addCleanup(kiln.kill)
        return kiln

    def test_abort_in_llvm(self) -> None:
        self.write("aborts.ll", modules.ABORTS)
        finished = self.kiln("compile", "aborts.ll", "sound.ll", "--arch", "gfx942", "-j", 1)
        self.assertRegex(finished.check(INPUT_AT_FAULT).stderr, r"aborts\.ll.* error: ")
        self.assertEqual(
            self.listing(), ["aborts.ll", "hangs.ll", "sound.gfx942.hsaco", "sound.ll"]
        )

    def test_killed_worker(self) -> None:
        kiln = self.start("hangs.ll", "sound.ll", "-j", "1")
        os.kill(spinning_workers(kiln.pid)[0], signal.SIGKILL)
        _, stderr = kiln.communicate(timeout=process.PATIENCE_SECONDS)
        self.assertEqual(kiln.returncode, SERVICE_AT_FAULT)
        self.assertRegex(stderr, r"hangs\.ll.* error: ")
        self.assertNotRegex(stderr, STACK_DUMP)
        self.assertIn("sound.gfx942.hsaco", self.listing())

    def test_job_timeout(self) -> None:
        flags = ["--arch", "gfx942", "--job-timeout", "2", "-j", "1", "--json"]
        finished = self.kiln("compile", "hangs.ll", "sound.ll", *flags).check(SERVICE_AT_FAULT)
        hung, sound = (response.results[0] for response in responses(finished))
        self.assertEqual(hung.outcome, compiler_pb2.OUTCOME_LIMIT_EXCEEDED)
        self.assertEqual(errors(hung)[0].code, "time-limit")
        self.assertEqual(sound.outcome, compiler_pb2.OUTCOME_SUCCEEDED)

    def test_timeout_embedded_and_remote(self) -> None:
        server = self.enterContext(Server())
        for mode in [[], ["--server", server.address]]:
            with self.subTest(mode=mode):
                command = ["compile", "--arch", "gfx942", *mode, "--timeout"]
                finished = self.kiln(*command, 1, "hangs.ll").check(SERVICE_AT_FAULT)
                self.assertRegex(finished.stderr, "(?i)deadline|time")
                # The server has one worker, so this shows that the work has stopped.
                self.kiln(*command, 100, "sound.ll").check()

    def test_files_run_in_parallel_and_an_interrupt_stops_the_work(self) -> None:
        server = self.enterContext(Server(workers=2))
        output = self.folder / "sound.gfx942.hsaco"
        for mode in [["-j", "2"], ["--server", server.address]]:
            with self.subTest(mode[0]):
                kiln = self.start("hangs.ll", "sound.ll", *mode)
                workers = spinning_workers(server.pid if "--server" in mode else kiln.pid)
                process.wait_for("the later file's output", output.exists)
                kiln.send_signal(signal.SIGINT)
                self.assertNotEqual(kiln.wait(process.PATIENCE_SECONDS), 0)
                wait_for_end(workers)
                output.unlink()
                self.assertEqual(self.listing(), ["hangs.ll", "sound.ll"])


if __name__ == "__main__":
    junit.main()
