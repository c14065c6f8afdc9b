"""The Redis tier and its leases, with a real Redis."""

import itertools
import os
import re
import signal

import grpc
from kiln.v1 import compiler_pb2

from tests.e2e.harness import COMMAND_LINE_AT_FAULT, request
from tests.e2e.modules import AMD
from tests.farm.certificates import Authority
from tests.farm.replicas import (
    HIT,
    JOINED,
    LONG_LEASE,
    MISS,
    PATIENT,
    ReplicasTest,
    redis_tier,
    simple,
    status,
)
from tests.support import daemon, junit, process
from tests.support.redis import Redis
from tests.support.server import Server, bearer, tokens

RESULTS = "kiln:v1:result:*"
LEASES = "kiln:v1:lease:*"


class RedisTest(ReplicasTest):
    def result(self, server: Server, value: int = 0, token: str = "") -> compiler_pb2.CompileResult:
        metadata = [bearer(token)] if token else []
        response = server.stub.Compile(
            simple(value), timeout=process.PATIENCE_SECONDS, metadata=metadata
        )
        self.binary_of(response.results[0])
        return response.results[0]

    def outcome(self, server: Server, value: int = 0, token: str = "") -> int:
        return int(self.result(server, value, token).cache_outcome)


class TierTest(RedisTest):
    def setUp(self) -> None:
        super().setUp()
        self.redis = self.enterContext(Redis())

    def pair(self, *flags: process.Argument) -> list[Server]:
        return [self.replica(self.redis.url, *PATIENT, *flags) for _ in range(2)]

    def assert_uses_redis_again(self, server: Server) -> None:
        values = itertools.count(100)
        process.wait_for(
            "an entry in Redis",
            lambda: self.result(server, next(values)) and self.redis.run("KEYS", RESULTS),
        )

    def test_one_replicas_result_is_anothers_hit(self) -> None:
        first, second = self.pair("--redis-ttl", 1000)
        miss = self.result(first)
        [name] = self.redis.run("KEYS", "*")
        self.assertIn(int(self.redis.run("TTL", name)[0]), range(1, 1001))
        self.redis.run("PERSIST", name)
        hit = self.result(second)
        self.assertEqual([miss.cache_outcome, hit.cache_outcome], [MISS, HIT])
        self.assertEqual((hit.artifacts, hit.kernels), (miss.artifacts, miss.kernels))
        self.assertIn(int(self.redis.run("TTL", name)[0]), range(1, 1001))
        self.assertEqual(status(second).workers.jobs, 0)
        self.assertEqual(self.outcome(second), HIT)
        tier = redis_tier(second)
        self.assertEqual((tier.location, tier.hits, tier.errors), (f"{self.redis.url}/0", 1, 0))

    def test_clearing_a_replica_leaves_redis(self) -> None:
        server = self.replica(self.redis.url, *PATIENT)
        self.result(server)
        server.stub.ClearCache(compiler_pb2.ClearCacheRequest())
        self.assertEqual(self.outcome(server), HIT)
        self.assertEqual(redis_tier(server).hits, 1)

    def test_a_failure_leaves_nothing(self) -> None:
        server = self.replica(self.redis.url, *PATIENT, *LONG_LEASE)
        [result] = server.stub.Compile(request("define nonsense", AMD.arch)).results
        self.assertEqual(result.outcome, compiler_pb2.OUTCOME_INVALID_INPUT)
        self.assertEqual(self.redis.run("KEYS", "*"), [])

    def test_a_damaged_entry_is_a_miss_and_is_replaced(self) -> None:
        server = self.replica(self.redis.url, *PATIENT, "--cache-memory", 0)
        self.result(server, 1)
        [others] = self.redis.run("GET", *self.redis.run("KEYS", RESULTS))
        self.redis.run("FLUSHALL")
        binary = self.binary_of(self.result(server))
        [name] = self.redis.run("KEYS", RESULTS)
        [entry] = self.redis.run("GET", name)
        damages = {
            "flipped": ("SET", entry[:500] + bytes([entry[500] ^ 1]) + entry[501:]),
            "cut": ("SET", entry[:-1]),
            "empty": ("SET", b""),
            "another key's": ("SET", others),
            "too long": ("SET", bytes(65 << 20)),
            "a list": ("LPUSH", entry),
        }
        for what, (command, value) in damages.items():
            with self.subTest(what):
                errors = redis_tier(server).errors
                self.redis.run("DEL", name)
                self.redis.run(command, name, value)
                result = self.result(server)
                self.assertEqual((result.cache_outcome, self.binary_of(result)), (MISS, binary))
                self.assertGreater(redis_tier(server).errors, errors)
                self.assertEqual(self.outcome(server), HIT)

    def test_tenants_stay_apart_unless_joined(self) -> None:
        access = ["--tokens", self.write("tokens", tokens("r", "b"))]
        first, second = self.pair(*access)
        self.assertEqual(self.outcome(first, token="r"), MISS)
        self.assertEqual([self.outcome(second, token=each) for each in "br"], [MISS, HIT])
        first, second = self.pair(*access, "--share-cache")
        self.assertEqual([self.outcome(first, 1, "r"), self.outcome(second, 1, "b")], [MISS, HIT])

    def test_a_slow_redis_costs_no_compile(self) -> None:
        server = self.replica(self.redis.url, "--redis-timeout", 0.3)
        os.kill(self.redis.pid, signal.SIGSTOP)
        self.assertEqual([self.outcome(server, value) for value in [0, 1, 0]], [MISS, MISS, HIT])
        self.assertGreater(redis_tier(server).errors, 0)
        self.assertIn("no answer in time", self.replica(self.redis.url).log())
        os.kill(self.redis.pid, signal.SIGCONT)
        self.assert_uses_redis_again(server)

    def test_a_full_redis_still_gives_hits(self) -> None:
        first, second = self.pair()
        self.result(first)
        self.redis.run("CONFIG", "SET", "maxmemory", 1, "maxmemory-policy", "noeviction")
        self.assertEqual([self.outcome(second, 1), self.outcome(second)], [MISS, HIT])
        self.assertEqual(len(self.redis.run("KEYS", "*")), 1)
        self.assertGreater(redis_tier(second).errors, 0)

    def test_a_lost_redis_costs_no_compile(self) -> None:
        early = self.replica(self.redis.url, *PATIENT)
        self.redis.kill()
        late = self.replica(self.redis.url, *PATIENT)
        for server in [early, late]:
            self.assertEqual([self.outcome(server), self.outcome(server)], [MISS, HIT])
        self.redis.start()
        for server in [early, late]:
            self.redis.run("FLUSHALL")
            self.assert_uses_redis_again(server)
            self.assertEqual(server.log().count(f"warning: cannot use {self.redis.url}"), 1)
            self.assertEqual(server.log().count(f"{self.redis.url}/0 works again"), 1)

    def test_a_redis_that_has_become_a_replica_is_left(self) -> None:
        server = self.replica(self.redis.url, *PATIENT)
        nowhere = daemon.Port()
        self.addCleanup(nowhere.close)
        self.redis.run("REPLICAOF", "127.0.0.1", nowhere.number)
        self.assertEqual(self.outcome(server), MISS)
        self.assertIn("it is a replica", server.log())
        # A new connection may lead elsewhere.
        self.assertEqual(self.redis.run("CLIENT", "KILL", "TYPE", "normal"), [b"0"])
        self.redis.run("REPLICAOF", "NO", "ONE")
        self.assert_uses_redis_again(server)

    def test_a_connection_that_redis_has_closed_is_no_error(self) -> None:
        first, second = self.pair()
        self.result(first)
        self.assertEqual(self.redis.run("CLIENT", "KILL", "TYPE", "normal"), [b"2"])
        self.assertEqual(self.outcome(second), HIT)
        self.assertEqual(redis_tier(second).errors, 0)


class LeaseTest(RedisTest):
    def contend(self, *holders_flags: process.Argument) -> tuple[grpc.Future, grpc.Future]:
        """One call that holds the lease on a stopped worker, and one on another replica."""
        self.redis = self.enterContext(Redis())
        self.holder = self.replica(self.redis.url, *PATIENT, *holders_flags)
        self.waiter = self.replica(self.redis.url, *PATIENT)
        [self.worker] = self.holder.workers()
        os.kill(self.worker, signal.SIGSTOP)
        holding = self.holder.stub.Compile.future(simple(0), timeout=process.PATIENCE_SECONDS)
        [self.lease] = process.wait_for("the lease", lambda: self.redis.run("KEYS", LEASES))
        waiting = self.waiter.stub.Compile.future(simple(0), timeout=process.PATIENCE_SECONDS)
        process.wait_for("the waiter to poll", lambda: self.lookups() >= 8)
        return holding, waiting

    def lookups(self) -> int:
        [statistics] = self.redis.run("INFO", "commandstats")
        return int(re.findall(rb"cmdstat_getex:calls=(\d+)", statistics)[0])

    def test_a_waiter_gets_the_holders_result(self) -> None:
        calls = self.contend(*LONG_LEASE)
        os.kill(self.worker, signal.SIGCONT)
        held, joined = (call.result().results[0] for call in calls)
        self.assertEqual([held.cache_outcome, joined.cache_outcome], [MISS, JOINED])
        self.assertEqual(self.binary_of(joined), self.binary_of(held))
        self.assertEqual(status(self.waiter).workers.jobs, 0)
        self.assertEqual(self.redis.run("KEYS", LEASES), [])

    def test_a_lease_is_renewed_and_a_dead_holders_runs_out(self) -> None:
        holding, waiting = self.contend()
        end = self.redis.run("PEXPIRETIME", self.lease)
        process.wait_for("a renewal", lambda: self.redis.run("PEXPIRETIME", self.lease) > end)
        self.assertFalse(waiting.done())
        self.kill(self.holder)
        self.assertEqual(holding.code(), grpc.StatusCode.UNAVAILABLE)
        [result] = waiting.result().results
        self.assertEqual(result.cache_outcome, MISS)
        self.assertTrue(self.binary_of(result))

    def test_a_holder_that_gives_up_lets_go(self) -> None:
        holding, waiting = self.contend("--redis-lease", 3600)
        holding.cancel()
        [result] = waiting.result().results
        self.assertEqual(result.cache_outcome, MISS)
        self.assertTrue(self.binary_of(result))

    def test_a_holder_releases_no_lease_but_its_own(self) -> None:
        calls = self.contend(*LONG_LEASE)
        self.redis.run("SET", self.lease, 42)
        os.kill(self.worker, signal.SIGCONT)
        self.assertEqual([call.result().results[0].cache_outcome for call in calls], [MISS, JOINED])
        self.assertEqual(self.redis.run("GET", self.lease), [b"42"])

    def test_a_waiter_that_loses_redis_compiles(self) -> None:
        calls = self.contend(*LONG_LEASE)
        self.redis.kill()
        alone = self.binary_of(calls[1].result().results[0])
        os.kill(self.worker, signal.SIGCONT)
        self.assertEqual(self.binary_of(calls[0].result().results[0]), alone)


class TopologyTest(RedisTest):
    def refusal(self, url: str) -> str:
        kilnd = [self.install.program("kilnd"), "--workers", 1, "--listen", "127.0.0.1:0"]
        finished = process.run([*kilnd, "--cache-dir", "", "--redis", url, *PATIENT])
        return finished.check(COMMAND_LINE_AT_FAULT).stderr

    def test_a_cluster_is_refused_by_name(self) -> None:
        bus = daemon.Port()
        self.addCleanup(bus.close)
        node = self.enterContext(Redis("--cluster-enabled", "yes", "--cluster-port", bus.number))
        self.assertIn("Redis Cluster", self.refusal(node.url))

    def test_the_sentinels_are_followed_to_a_new_primary(self) -> None:
        first = self.enterContext(Redis("--repl-diskless-sync-delay", 0, password="secret"))
        following = ["--replicaof", "127.0.0.1", first.port, "--masterauth", "secret"]
        second = self.enterContext(Redis(*following, password="secret"))
        process.wait_for("the replica", lambda: b"connected" in second.run("ROLE"))
        settings = (
            f"sentinel monitor main 127.0.0.1 {first.port} 1\nsentinel auth-pass main secret\n"
        )
        settings += "sentinel down-after-milliseconds main 500\n"
        sentinel = self.enterContext(Redis("--sentinel", settings=settings))
        self.assertIn("redis+sentinel://", self.refusal(sentinel.url))
        lost = daemon.Port()
        self.addCleanup(lost.close)

        url = f"redis+sentinel://:secret@{lost.address},{sentinel.address}/main"
        server = self.replica(url, *PATIENT, "--cache-memory", 0)
        self.assertEqual([self.outcome(server), self.outcome(server)], [MISS, HIT])
        process.wait_for("the copy", lambda: second.run("KEYS", RESULTS))
        process.wait_for(
            "the sentinel to see it", lambda: b"ok" in sentinel.run("SENTINEL", "REPLICAS", "main")
        )
        first.kill()
        process.wait_for("a hit", lambda: self.outcome(server) == HIT)
        self.assertEqual(second.run("ROLE")[0], b"master")
        self.assertIn("knows no primary", self.replica(url.replace("main", "other")).log())


class LoginTest(RedisTest):
    def visit(self, url: str, *flags: process.Argument, outcome: int, warning: str = "") -> None:
        """Compiles one module on a new replica. Every password here has "secret" in it."""
        with self.replica(url, *PATIENT, *flags) as server:
            self.assertEqual(self.outcome(server), outcome)
            self.assertEqual(redis_tier(server).errors > 0, bool(warning), server.log())
            self.assertIn(warning, server.log())
            self.assertNotIn("secret", server.log() + str(status(server)))

    def test_passwords_users_and_databases(self) -> None:
        redis = self.enterContext(Redis(password="secret@/%"))
        commands = ["+ping", "+select", "+get", "+getex", "+set", "+del", "+pexpire", "+eval"]
        redis.run("ACL", "SETUSER", "kiln", "on", ">secret2", "~kiln:*", *commands)
        file = ["--redis-password-file", self.write("password", "secret@/%\n")]
        self.visit(f"redis://kiln:secret2@{redis.address}/3", outcome=MISS)
        self.assertEqual(len(redis.run("KEYS", "*", database=3)), 1)
        self.visit(f"redis://:secret%40%2F%25@{redis.address}/3", outcome=HIT)
        self.visit(f"{redis.url}/3", *file, outcome=HIT)
        self.visit(
            f"redis://:secret3@{redis.address}/3", outcome=MISS, warning="refuses the password"
        )
        self.visit(f"{redis.url}/99", *file, outcome=MISS, warning="no such database")
        self.visit(redis.url, outcome=MISS, warning="NOAUTH")

    def test_a_changed_password_needs_no_restart(self) -> None:
        redis = self.enterContext(Redis(password="secret"))
        redis.run("ACL", "SETUSER", "kiln", "on", ">old", "~*", "+@all")
        file = ["--redis-password-file", self.write("password", "old")]
        server = self.replica(f"redis://kiln:@{redis.address}", *PATIENT, *file)
        self.write("password", "new")
        redis.run("ACL", "SETUSER", "kiln", "resetpass", ">new")
        redis.run("CLIENT", "KILL", "USER", "kiln")
        self.assertEqual(self.outcome(server), MISS)
        process.wait_for("the entry alone", lambda: len(redis.run("KEYS", "*")) == 1)
        self.assertNotIn("warning", server.log())

    def test_a_redis_that_quotes_the_password_is_not_repeated(self) -> None:
        redis = self.enterContext(Redis("--rename-command", "AUTH", ""))
        with self.assertRaisesRegex(AssertionError, "secret"):
            redis.run("AUTH", "secret")
        self.visit(f"redis://:secret@{redis.address}", outcome=MISS, warning="refuses the password")

    def serve_tls(self, authority: Authority, hosts: str) -> int:
        identity = authority.issue("redis", hosts)
        port = daemon.Port()
        self.addCleanup(port.close)
        flags = ["--tls-port", str(port.number), "--tls-auth-clients", "no"]
        flags += ["--tls-cert-file", str(identity.certificate), "--tls-key-file", str(identity.key)]
        self.enterContext(Redis(*flags, password="secret"))
        process.wait_for("Redis's TLS port", port.is_served)
        return port.number

    def test_tls_checks_the_authority_and_the_host(self) -> None:
        authority = Authority(self.folder)
        trust: list[process.Argument] = ["--redis-ca", authority.certificate]
        port = self.serve_tls(authority, "DNS:localhost,IP:127.0.0.1")
        url = f"rediss://:secret@127.0.0.1:{port}"
        self.visit(url, *trust, outcome=MISS)
        self.visit(f"rediss://:secret@localhost:{port}", *trust, outcome=HIT)
        self.visit(url, outcome=MISS, warning="TLS: ")
        other = Authority(self.folder, "other").certificate
        self.visit(url, "--redis-ca", other, outcome=MISS, warning="TLS: ")
        self.visit(url.replace("rediss", "redis"), outcome=MISS, warning="cannot use")
        port = self.serve_tls(authority, "DNS:elsewhere.invalid")
        for host in ["127.0.0.1", "localhost"]:
            self.visit(f"rediss://:secret@{host}:{port}", *trust, outcome=MISS, warning="mismatch")

    def test_faulty_flags_stop_the_server(self) -> None:
        redis = self.enterContext(Redis())
        file = self.write("password", "secret\n")
        url = f"redis://:secret@{redis.address}"
        cases: dict[str, list[process.Argument]] = {
            "use redis[s]://": ["--redis", f"{url}/first"],
            "here or in": ["--redis", url, "--redis-password-file", file],
            "no password": ["--redis", redis.url, "--redis-password-file", self.write("empty", "")],
            "needs rediss://": ["--redis", url, "--redis-ca", file],
            "no certificate": ["--redis", f"rediss://{redis.address}", "--redis-ca", file],
        }
        kilnd = [self.install.program("kilnd"), "--workers", 1, "--listen", "127.0.0.1:0"]
        for words, flags in cases.items():
            with self.subTest(words):
                finished = process.run([*kilnd, "--cache-dir", "", *flags])
                self.assertIn(words, finished.check(COMMAND_LINE_AT_FAULT).stderr)
                self.assertNotIn("secret", finished.stderr)


if __name__ == "__main__":
    junit.main()
