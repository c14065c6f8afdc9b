"""The base of the tests of one server under load."""

import grpc
from kiln.v1 import compiler_pb2

from tests.e2e import modules
from tests.e2e.harness import KilnTest, request
from tests.e2e.modules import AMD
from tests.farm.replicas import status
from tests.support import process
from tests.support.server import Server

HANGS = request(modules.HANGS, AMD.arch, no_cache=True)
HINT = "grpc-retry-pushback-ms"


def sound(number: int = 0, padding: int = 0) -> compiler_pb2.CompileRequest:
    return request(AMD.simple(number) + ";" * padding, AMD.arch)


def await_jobs(server: Server, busy: int, queued: int = 0) -> None:
    def has_them() -> bool:
        workers = status(server).workers
        return (workers.busy, workers.queued_jobs) == (busy, queued)

    process.wait_for("the jobs to arrive", has_them)


class FarmTest(KilnTest):
    def start(self, *flags: process.Argument, **more) -> Server:
        return self.enterContext(Server(*flags, cache=True, **more))

    def block(self, server: Server) -> grpc.Future:
        """Keeps the server's one worker busy, until the result is cancelled."""
        call = server.stub.Compile.future(HANGS)
        self.addCleanup(call.cancel)
        await_jobs(server, busy=1)
        return call

    def assert_fails(self, call, code: grpc.StatusCode, words: str) -> grpc.Call:
        error = call.exception()
        self.assertEqual(error.code(), code)
        self.assertIn(words, error.details())
        return error

    def compile_command(self, *flags: process.Argument) -> process.Finished:
        self.write("k.ll", AMD.simple())
        return self.kiln("compile", "k.ll", "--arch", AMD.arch, *flags)
