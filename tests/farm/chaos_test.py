"""10,000 mixed requests through nginx, while workers, replicas, their files and Redis fail.

They come in rounds, each with one fault in its midst. So no job loses its worker twice, which the
pool would report as the compiler's failure. CHAOS_REQUESTS asks for a multiple of that number.
"""

import collections
import contextlib
import functools
import hashlib
import itertools
import os
import random
import resource
import shutil
import signal
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import grpc
from kiln.v1 import compiler_pb2, compiler_pb2_grpc

from tests.e2e import modules
from tests.e2e.harness import request
from tests.e2e.modules import AMD
from tests.farm.replicas import ReplicasTest, redis_tier, simple, status
from tests.farm.stalling import StalledUpload
from tests.support import daemon, junit, process
from tests.support.redis import Redis
from tests.support.server import Server

Stub = compiler_pb2_grpc.CompilerStub
Errand = Callable[[Stub], None]

CLIENTS = 16
CYCLE = 20
ROUNDS = CYCLE * int(os.environ.get("CHAOS_REQUESTS", "10000")) // 10_000
POPULAR = 32
STREAM_LENGTH = 10
# The requests of a round.
HITS, MISSES, DIGESTS, STREAMED, FAULTY, CANCELLED = MIX = 330, 15, 60, 60, 20, 15

RETRIED = [grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED]


def retrying(attempt: Callable[[], bool]) -> None:
    """Until `attempt` is true. A call that hangs ends in DEADLINE_EXCEEDED, and fails the test."""

    def once() -> bool:
        try:
            return attempt()
        except grpc.RpcError as error:
            # nginx resets the stream if it loses a replica in the middle of an answer.
            if error.code() in RETRIED or "RST_STREAM" in error.details():
                return False
            raise

    process.wait_for("an answer", once)


def call(stub: Stub, asked: compiler_pb2.CompileRequest) -> compiler_pb2.CompileResponse:
    answers = []

    def attempt() -> bool:
        answers.append(stub.Compile(asked, timeout=process.PATIENCE_SECONDS))
        return True

    retrying(attempt)
    return answers[0]


def usage(server: Server) -> collections.Counter[str]:
    return collections.Counter(
        kibibytes=server.figure("RssAnon"),
        descriptors=len(os.listdir(f"/proc/{server.pid}/fd")),
    )


class ChaosTest(ReplicasTest):
    def setUp(self) -> None:
        super().setUp()
        self.random = random.Random(1)
        self.expected = self.reference(POPULAR + ROUNDS * MISSES)
        self.unseen = itertools.count(POPULAR)
        self.unwanted = itertools.count(len(self.expected))
        self.redis = self.enterContext(Redis())
        self.own_install = self.install.copy(self.folder / "kiln")
        # The first two stay. The last is killed, or ends by itself, and is started again.
        self.replicas = [self.start(), self.start(), self.start(install=self.own_install)]
        address = self.address = self.nginx(self.replicas).address
        self.stubs = [self.client(address) for _ in range(CLIENTS)]

    def start(self, **more) -> Server:
        # Too little memory for the popular results, so that Redis stays in use.
        flags = ["--cache-memory", "100K", "--max-queue", 8, "--stall-timeout", 5, "--log", ""]
        return self.replica(self.redis.url, *flags, tls=True, **more)

    def check(self, value: int, response: compiler_pb2.CompileResponse) -> None:
        self.assertTrue(self.binary_of(response.results[0]) == self.expected[value], value)

    def inline(self, value: int, stub: Stub) -> None:
        self.check(value, call(stub, simple(value)))

    def by_digest(self, value: int, stub: Stub) -> None:
        asked = simple(value)
        data = asked.module.data
        asked.module.digest.algorithm = compiler_pb2.DIGEST_ALGORITHM_SHA256
        asked.module.digest.hash = hashlib.sha256(data).digest()
        asked.module.digest.size_bytes = len(data)
        response = call(stub, asked)
        self.check(value, call(stub, simple(value)) if response.missing_digests else response)

    def streamed(self, values: list[int], stub: Stub) -> None:
        unanswered = dict(enumerate(values))

        def attempt() -> bool:
            asked = [
                compiler_pb2.CompileStreamRequest(id=i, request=simple(value))
                for i, value in unanswered.items()
            ]
            for answer in stub.CompileStream(iter(asked), timeout=process.PATIENCE_SECONDS):
                if answer.HasField("error"):
                    self.assertIn(answer.error.code, [code.value[0] for code in RETRIED])
                else:
                    self.check(unanswered.pop(answer.id), answer.response)
            return not unanswered

        retrying(attempt)

    def faulty(self, value: int, stub: Stub) -> None:
        [result] = call(stub, request(AMD.kernel(f"  nonsense {value}"), AMD.arch)).results
        self.assertEqual(result.outcome, compiler_pb2.OUTCOME_INVALID_INPUT, result.diagnostics)

    def cancelled(self, value: int, stub: Stub) -> None:
        future = stub.Compile.future(simple(value))
        time.sleep(value % 5 / 1000)
        future.cancel()

    def errands(self) -> list[Errand]:
        def popular(count: int) -> list[int]:
            return self.random.choices(range(POPULAR), k=count)

        kinds = [
            (self.inline, [*popular(HITS), *itertools.islice(self.unseen, MISSES)]),
            (self.by_digest, popular(DIGESTS)),
            (self.faulty, popular(FAULTY)),
            # Some share a compile with a caller that stays.
            (self.cancelled, [*popular(CANCELLED - 3), *itertools.islice(self.unwanted, 3)]),
        ]
        errands: list[Errand] = [
            functools.partial(kind, value) for kind, values in kinds for value in values
        ]
        for _ in range(STREAMED // STREAM_LENGTH):
            errands.append(functools.partial(self.streamed, popular(STREAM_LENGTH)))
        self.random.shuffle(errands)
        return errands

    def run_round(self, fault: Callable[[], object]) -> None:
        errands = self.errands()
        errands.insert(len(errands) // 3, lambda _: fault())
        with ThreadPoolExecutor(CLIENTS) as clients:
            list(
                clients.map(lambda errand, stub: errand(stub), errands, itertools.cycle(self.stubs))
            )

    def kill_workers(self) -> None:
        for worker in [pid for replica in self.replicas for pid in replica.workers()]:
            with contextlib.suppress(ProcessLookupError):
                os.kill(worker, signal.SIGKILL)

    def restart(self) -> None:
        self.replicas[2].await_exit()
        self.replicas[2] = self.start(install=self.own_install, listen=self.replicas[2].address)

    def kill_replica(self) -> None:
        os.kill(self.replicas[2].pid, signal.SIGKILL)
        self.restart()

    def freeze_replica(self) -> None:
        os.kill(self.replicas[1].pid, signal.SIGSTOP)
        time.sleep(1)
        os.kill(self.replicas[1].pid, signal.SIGCONT)

    def reinstall(self) -> None:
        inputs = self.own_install.root / "lib/kiln/inputs"
        inputs.rename(self.folder / "inputs")
        shutil.copytree(self.folder / "inputs", inputs)
        shutil.rmtree(self.folder / "inputs")

    def lose_worker_program(self) -> None:
        program = self.own_install.root / "lib/kiln/kiln-worker"
        program.rename(self.folder / "worker")
        self.replicas[2].await_exit()
        (self.folder / "worker").rename(program)
        self.restart()

    def use_up_descriptors(self) -> None:
        resource.prlimit(self.replicas[0].pid, resource.RLIMIT_NOFILE, (256, 256))
        host, _, port = self.replicas[0].address.rpartition(":")
        for each in [socket.create_connection((host, int(port))) for _ in range(300)]:
            each.close()

    def stall_uploads(self) -> None:
        asked = request(";" * (2 << 20), AMD.arch)
        for _ in range(4):
            self.addCleanup(StalledUpload(self.address, asked, 1 << 20).close)

    def flood(self) -> None:
        calls = [
            self.stubs[0].Compile.future(request(modules.HANGS, AMD.arch, no_cache=True))
            for _ in range(60)
        ]
        process.wait_for("a refusal", lambda: any(call.done() for call in calls))
        for each in calls:
            each.cancel()

    def reload(self) -> None:
        for replica in self.replicas:
            os.kill(replica.pid, signal.SIGHUP)

    def settled_usage(self) -> list[collections.Counter[str]]:
        def is_idle(server: Server) -> bool:
            workers = status(server).workers
            return bool(workers.busy == workers.queued_jobs == 0)

        process.wait_for("idle replicas", lambda: all(map(is_idle, self.replicas)))
        return [usage(each) for each in self.replicas[:2]]

    def test_every_valid_request_ends_with_the_right_bytes(self) -> None:
        self.assertEqual(CYCLE * sum(MIX), 10_000)
        nowhere = daemon.Port()
        self.addCleanup(nowhere.close)
        faults: dict[int, Callable[[], object]] = {
            1: self.redis.kill,
            2: self.redis.start,
            3: self.flood,
            4: self.stall_uploads,
            5: self.kill_replica,
            6: self.use_up_descriptors,
            8: lambda: os.kill(self.redis.pid, signal.SIGSTOP),
            9: lambda: os.kill(self.redis.pid, signal.SIGCONT),
            10: self.reinstall,
            11: self.freeze_replica,
            12: self.lose_worker_program,
            14: lambda: self.redis.run("REPLICAOF", "127.0.0.1", nowhere.number),
            15: lambda: self.redis.run("REPLICAOF", "NO", "ONE"),
            16: self.reload,
        }
        history = []
        for number in range(ROUNDS):
            self.run_round(faults.get(number % CYCLE, self.kill_workers))
            history.append(self.settled_usage())

        # From when the two have taken the whole load, in the last cycle. The bursts at the start of
        # each cycle raise the memory in steps, which grow rare.
        for replica, before, after in zip(self.replicas[:2], history[-8], history[-1], strict=True):
            print(f"{replica.address}: from {dict(before)} to {dict(after)}")
            # Idle connections, from nginx and to Redis, come and go.
            self.assertLessEqual(after["descriptors"], before["descriptors"] + CLIENTS + 8)
            self.assertLess(after["kibibytes"], before["kibibytes"] + 2 * 1024)
            self.assertGreater(status(replica).workers.restarts, 0)
            self.assertGreater(redis_tier(replica).errors, 0)
            self.assertGreater(redis_tier(replica).hits, 0)
        process.wait_for("leases to end", lambda: not self.redis.run("KEYS", "kiln:v1:lease:*"))


if __name__ == "__main__":
    junit.main()
