"""The base of the tests of several servers that share a Redis."""

import functools
import os
import signal
from typing import Any

import grpc
from kiln.v1 import compiler_pb2, compiler_pb2_grpc, status_pb2

from tests.e2e.harness import KilnTest, request
from tests.e2e.modules import AMD
from tests.farm.certificates import Authority
from tests.support import daemon, process
from tests.support.nginx import Nginx
from tests.support.server import Server

MISS = compiler_pb2.CACHE_OUTCOME_MISS
HIT = compiler_pb2.CACHE_OUTCOME_HIT
JOINED = compiler_pb2.CACHE_OUTCOME_JOINED

# For tests that count compiles, so that a loaded machine does not pass for a lost Redis.
PATIENT = ("--redis-timeout", process.PATIENCE_SECONDS)
LONG_LEASE = ("--redis-lease", process.PATIENCE_SECONDS)


def simple(value: int) -> compiler_pb2.CompileRequest:
    return request(AMD.simple(value), AMD.arch)


def status(server: Server) -> compiler_pb2.GetStatusResponse:
    return server.stub.GetStatus(compiler_pb2.GetStatusRequest())


def redis_tier(server: Server) -> status_pb2.CacheTier:
    [tier] = [each for each in status(server).cache if each.name == "redis"]
    return tier


class ReplicasTest(KilnTest):
    @functools.cached_property
    def authority(self) -> Authority:
        return Authority(self.folder, "farm")

    def replica(self, url: str, *flags: process.Argument, tls: bool = False, **more: Any) -> Server:
        """With one worker and no disk tier. nginx needs `tls`."""
        if tls:
            flags = (*flags, *self.authority.issue("kilnd").flags)
            more["trust"] = self.authority.certificate
        return self.enterContext(
            Server("--cache-dir", "", "--redis", url, *flags, cache=True, **more)
        )

    def kill(self, replica: Server) -> None:
        os.kill(replica.pid, signal.SIGKILL)
        os.waitid(os.P_PID, replica.pid, os.WEXITED | os.WNOWAIT)
        # Clients go on trying its port.
        self.addCleanup(daemon.Port(int(replica.address.rpartition(":")[2])).close)

    def nginx(self, replicas: list[Server]) -> Nginx:
        identity = self.authority.issue("nginx")
        addresses = [each.address for each in replicas]
        return self.enterContext(
            Nginx(addresses, identity.certificate, identity.key, self.authority.certificate)
        )

    def client(self, target: str, balancing: str = "pick_first") -> compiler_pb2_grpc.CompilerStub:
        """With connections of its own."""
        options = [
            ("grpc.enable_http_proxy", 0),
            ("grpc.use_local_subchannel_pool", 1),
            ("grpc.lb_policy_name", balancing),
        ]
        channel = self.enterContext(grpc.insecure_channel(target, options))
        return compiler_pb2_grpc.CompilerStub(channel)

    def reference(self, count: int) -> list[bytes]:
        """The binary of each simple(value), from a server with no cache."""
        with Server() as server:
            results = [server.stub.Compile(simple(value)).results[0] for value in range(count)]
        binaries = [self.binary_of(result) for result in results]
        self.assertEqual(len(set(binaries)), count)
        return binaries
