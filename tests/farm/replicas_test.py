"""Three replicas and one Redis, behind nginx or gRPC's own load balancing."""

import random
import threading
from concurrent.futures import ThreadPoolExecutor

import grpc
from kiln.v1 import compiler_pb2, compiler_pb2_grpc

from tests.e2e.harness import request
from tests.e2e.modules import AMD
from tests.farm.certificates import Authority
from tests.farm.replicas import LONG_LEASE, PATIENT, ReplicasTest, redis_tier, simple, status
from tests.support import junit, process
from tests.support.redis import Redis
from tests.support.server import token

CLIENTS = 64
MODULES = 24


class FarmTest(ReplicasTest):
    def start(self, *flags: process.Argument, tls: bool = True) -> None:
        redis = self.enterContext(Redis())
        self.replicas = [
            self.replica(redis.url, *PATIENT, *LONG_LEASE, *flags, tls=tls) for _ in range(3)
        ]

    def assert_each_module_is_compiled_once(self, target: str, balancing: str) -> None:
        expected = self.reference(MODULES)
        together = threading.Barrier(CLIENTS)

        def build(seed: int, stub: compiler_pb2_grpc.CompilerStub) -> list[bytes]:
            order = random.Random(seed).sample(range(MODULES), MODULES)
            together.wait()
            # When many of its channels connect at once, gRPC 1.51 may fail one's first attempt.
            patience = {"timeout": process.PATIENCE_SECONDS, "wait_for_ready": True}
            got = {i: stub.Compile(simple(i), **patience) for i in order}
            return [self.binary_of(got[i].results[0]) for i in range(MODULES)]

        stubs = [self.client(target, balancing) for _ in range(CLIENTS)]
        with ThreadPoolExecutor(CLIENTS) as clients:
            for binaries in clients.map(build, range(CLIENTS), stubs):
                self.assertTrue(binaries == expected)

        statuses = [status(each) for each in self.replicas]
        self.assertEqual(sum(each.workers.jobs for each in statuses), MODULES)
        self.assertEqual(sum(each.results.misses for each in statuses), MODULES)
        shared = [each.results.hits + each.results.joined for each in statuses]
        self.assertEqual(sum(shared), (CLIENTS - 1) * MODULES)
        self.assertNotIn(0, shared)
        self.assertEqual([redis_tier(each).errors for each in self.replicas], [0, 0, 0])

    def test_each_module_is_compiled_once_behind_nginx(self) -> None:
        self.start()
        self.assert_each_module_is_compiled_once(self.nginx(self.replicas).address, "pick_first")

    def test_each_module_is_compiled_once_with_round_robin(self) -> None:
        self.start(tls=False)
        target = "ipv4:" + ",".join(each.address for each in self.replicas)
        self.assert_each_module_is_compiled_once(target, "round_robin")

    def test_nginx_sends_nothing_to_a_replica_that_it_cannot_verify(self) -> None:
        self.start()
        self.authority = Authority(self.folder, "another")
        refused = self.client(self.nginx(self.replicas).address).Compile.future(simple(0))
        self.assertEqual(refused.code(), grpc.StatusCode.UNAVAILABLE)
        self.assertEqual([status(each).workers.jobs for each in self.replicas], [0, 0, 0])

    def test_nginx_passes_over_dead_replicas(self) -> None:
        self.start()
        stub = self.client(self.nginx(self.replicas).address)
        for replica in self.replicas[:2]:
            self.kill(replica)
        binaries = [self.binary_of(stub.Compile(simple(i)).results[0]) for i in range(6)]
        self.assertEqual(binaries, self.reference(6))
        self.kill(self.replicas[2])
        refused = stub.Compile.future(simple(0))
        self.assertEqual(refused.code(), grpc.StatusCode.UNAVAILABLE)
        self.assertEqual(refused.details(), "no replica answered")

    def test_nginx_leaves_the_size_of_a_request_to_the_replicas(self) -> None:
        self.start("--max-request-size", "4M")
        stub = self.client(self.nginx(self.replicas).address)
        large = request(AMD.simple() + ";" * (3 << 20), AMD.arch)
        stream = [compiler_pb2.CompileStreamRequest(id=i, request=large) for i in range(4)]
        answers = stub.CompileStream(iter(stream), timeout=process.PATIENCE_SECONDS)
        binaries = [self.binary_of(each.response.results[0]) for each in answers]
        self.assertEqual(binaries, [self.binary_of(stub.Compile(large).results[0])] * 4)
        refused = stub.Compile.future(request(";" * (5 << 20), AMD.arch))
        self.assertEqual(refused.code(), grpc.StatusCode.RESOURCE_EXHAUSTED, refused.details())

    def test_nginx_passes_a_requests_id_on_or_makes_one(self) -> None:
        self.start()
        stub = self.client(self.nginx(self.replicas).address)
        for metadata, pattern in [([("x-request-id", "mine")], "mine"), ([], "[0-9a-f]{32}")]:
            _, call = stub.Compile.with_call(simple(0), metadata=metadata)
            name = dict(call.trailing_metadata())["x-request-id"]
            self.assertRegex(name, f"^{pattern}$")

    def test_the_command_reaches_nginx_with_tls_and_a_token(self) -> None:
        file = self.write("token", token("red") + "\n")
        self.start("--tokens", file)
        address = self.nginx(self.replicas).tls_address
        command = ["compile", str(self.write("k.ll", AMD.simple(0))), "--arch", AMD.arch, "-o", "-"]
        command += ["--server", address, "--tls-ca", str(self.authority.certificate)]
        self.assertIn("token", self.kiln(*command).stderr)
        binary = self.kiln(*command, "--token-file", file).check().output
        self.assertEqual([binary], self.reference(1))


if __name__ == "__main__":
    junit.main()
