"""TLS, tokens and tenants."""

import hashlib
import os
import queue
import signal

import grpc
from kiln.v1 import compiler_pb2

from tests.e2e.harness import COMMAND_LINE_AT_FAULT, SERVICE_AT_FAULT, KilnTest, request, responses
from tests.e2e.modules import AMD
from tests.farm.certificates import Authority, Identity
from tests.support import junit, process
from tests.support.server import Server, bearer, token, tokens

HIT = compiler_pb2.CACHE_OUTCOME_HIT
MISS = compiler_pb2.CACHE_OUTCOME_MISS


class AccessTest(KilnTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("k.ll", AMD.simple())
        r1, r2, b1, alone = map(token, ["r1", "r2", "b1", "alone"])
        text = f"# Two teams.\nred {r1}\nred {r2}\r\nblue {b1} # More to come.\r\r{alone} #ci\n"
        self.tokens = self.write("tokens", text)

    def start(self, *flags: process.Argument) -> Server:
        return self.enterContext(Server(*flags, cache=True))

    def run_on(self, address: str, *flags: process.Argument) -> process.Finished:
        return self.kiln(
            "compile", "k.ll", "--arch", AMD.arch, "--json", "--server", address, *flags
        )

    def outcome(self, server: Server, *flags: process.Argument) -> int:
        return responses(self.run_on(server.address, *flags).check())[0].results[0].cache_outcome

    def token(self, name: str) -> list[process.Argument]:
        return ["--token-file", self.write("token", token(name) + "\n")]

    def refusal_of_kilnd(self, *flags: process.Argument) -> str:
        command = [self.install.program("kilnd"), "--workers", 1, "--listen", "127.0.0.1:0", *flags]
        return process.run(command).check(COMMAND_LINE_AT_FAULT).stderr


class TlsTest(AccessTest):
    def setUp(self) -> None:
        super().setUp()
        self.authority = Authority(self.folder)
        self.identity = self.authority.issue("server")
        self.trust = ["--tls-ca", self.authority.certificate]

    def assert_no_connection(self, server: Server, *flags: process.Argument) -> None:
        stderr = self.run_on(server.address, *flags).check(SERVICE_AT_FAULT).stderr
        self.assertRegex(stderr, r"\Akiln: error: cannot connect.*TLS.*\n\Z")

    def test_the_client_checks_the_server(self) -> None:
        server = self.start(*self.identity.flags)
        self.assertEqual(self.outcome(server, *self.trust), MISS)
        self.run_on(server.address.replace("127.0.0.1", "localhost"), *self.trust).check()
        self.assert_no_connection(server)
        self.assert_no_connection(server, "--tls")
        self.assert_no_connection(server, "--tls-ca", Authority(self.folder, "other").certificate)
        elsewhere = self.start(*self.authority.issue("elsewhere", "DNS:elsewhere.invalid").flags)
        self.assert_no_connection(elsewhere, *self.trust)

    def test_a_certificates_name_is_its_tenant(self) -> None:
        server = self.start(*self.identity.flags, "--tls-client-ca", self.authority.certificate)
        red, blue = (self.authority.issue(name).flags for name in ["red", "blue"])
        outcomes = [self.outcome(server, *self.trust, *flags) for flags in [red, red, blue]]
        self.assertEqual(outcomes, [MISS, HIT, MISS])
        self.assert_no_connection(server, *self.trust)
        self.assert_no_connection(
            server, *self.trust, *Authority(self.folder, "other").issue("red").flags
        )

    def test_a_certificate_or_a_token_will_do(self) -> None:
        both = ["--tls-client-ca", self.authority.certificate, "--tokens", self.tokens]
        server = self.start(*self.identity.flags, *both)
        self.assertEqual(
            self.outcome(server, *self.trust, *self.authority.issue("red").flags), MISS
        )
        self.assertEqual(self.outcome(server, *self.trust, *self.token("r1")), HIT)
        self.assertIn(
            "needs a token", self.run_on(server.address, *self.trust).check(SERVICE_AT_FAULT).stderr
        )

    def test_the_environment_stands_for_the_flags(self) -> None:
        server = self.start(*self.identity.flags, "--tokens", self.tokens)
        env = {"KILN_SERVER": server.address, "KILN_TLS_CA": str(self.authority.certificate)}
        self.install.kiln("status", env=env).check(SERVICE_AT_FAULT)
        self.install.kiln("status", env=env | {"KILN_TOKEN_FILE": str(self.token("b1")[1])}).check()

    def test_bad_files_are_named(self) -> None:
        certificate, other = self.identity.certificate, self.authority.issue("other")
        for flags, words in [
            (["--tls-cert", certificate], "need each other"),
            (["--tls-cert", certificate, "--tls-key", other.key], "is not the key of"),
            (["--tls-cert", self.tokens, "--tls-key", other.key], "tokens holds no certificate"),
            (["--tls-cert", certificate, "--tls-key", certificate], "no private key"),
            (["--tls-client-ca", certificate], "needs --tls-cert"),
        ]:
            self.assertIn(words, self.refusal_of_kilnd(*flags))


class TokenTest(AccessTest):
    def test_every_call_needs_a_known_token(self) -> None:
        stub = self.start("--tokens", self.tokens).stub
        sound = request(AMD.simple(), AMD.arch)
        streamed = compiler_pb2.CompileStreamRequest(request=sound)
        packed = compiler_pb2.PackRequest(container=compiler_pb2.CONTAINER_BUNDLE)
        packed.images.add(architecture=AMD.arch, kind=compiler_pb2.ARTIFACT_KIND_BINARY)
        calls = {
            "Compile": lambda **k: stub.Compile(sound, **k),
            "CompileStream": lambda **k: list(stub.CompileStream(iter([streamed]), **k)),
            "Pack": lambda **k: stub.Pack(packed, **k),
            "Inspect": lambda **k: stub.Inspect(compiler_pb2.InspectRequest(), **k),
            "ListTargets": lambda **k: stub.ListTargets(compiler_pb2.ListTargetsRequest(), **k),
            "ListBuiltins": lambda **k: stub.ListBuiltins(
                compiler_pb2.ListBuiltinsRequest(architecture=AMD.arch), **k
            ),
            "GetStatus": lambda **k: stub.GetStatus(compiler_pb2.GetStatusRequest(), **k),
            "ClearCache": lambda **k: stub.ClearCache(compiler_pb2.ClearCacheRequest(), **k),
        }
        self.assertCountEqual(
            calls, compiler_pb2.DESCRIPTOR.services_by_name["Compiler"].methods_by_name
        )
        for name, call in calls.items():
            for header in [None, "Bearer #ci", "Bearer ", token("r1"), "Bearer red"]:
                with self.subTest(name, header=header), self.assertRaises(grpc.RpcError) as refused:
                    call(metadata=[("authorization", header)] if header else [])
                self.assertEqual(refused.exception.code(), grpc.StatusCode.UNAUTHENTICATED)
            if name != "ClearCache":
                self.assertTrue(call(metadata=[bearer("r1")]))

    def test_tenants_have_their_own_entries_unless_joined(self) -> None:
        for flags, expected in [
            ([], [MISS, HIT, MISS, MISS]),
            (["--share-cache"], [MISS, HIT, HIT, HIT]),
            (["--may-read", "blue=red"], [MISS, HIT, HIT, MISS]),
            (["--may-read", "red=blue"], [MISS, HIT, MISS, MISS]),
        ]:
            server = self.start("--tokens", self.tokens, *flags)
            outcomes = [
                self.outcome(server, *self.token(each)) for each in ["r1", "r2", "b1", "alone"]
            ]
            self.assertEqual(outcomes, expected)
            self.assertNotRegex(server.log(), "|".join(map(token, ["r1", "b1", "alone"])))

    def test_a_digest_tells_nothing_of_another_tenant(self) -> None:
        server = self.start("--tokens", self.tokens)
        self.outcome(server, *self.token("r1"))
        data = AMD.simple().encode()
        abridged = request("", AMD.arch)
        abridged.module.digest.algorithm = compiler_pb2.DIGEST_ALGORITHM_SHA256
        abridged.module.digest.hash = hashlib.sha256(data).digest()
        abridged.module.digest.size_bytes = len(data)
        for name, missing in [("r2", 0), ("b1", 1)]:
            response = server.stub.Compile(abridged, metadata=[bearer(name)])
            self.assertEqual(len(response.missing_digests), missing)

    def test_a_tenant_cannot_clear_the_cache(self) -> None:
        server = self.start("--tokens", self.tokens)
        self.outcome(server, *self.token("r1"))
        self.kiln("cache", "clear", "--server", server.address, *self.token("b1")).check(
            SERVICE_AT_FAULT
        )
        self.assertEqual(self.outcome(server, *self.token("r1")), HIT)

    def test_a_faulty_file_of_tokens_is_refused(self) -> None:
        for text, words in [
            ("# None.\n", "no token"),
            ("a b c\n", "bad:1:"),
            (f"a {token('a')}\nb {token('a')}", "bad:2:"),
            (f"a {token('a')}\ngreen \n", "bad:2: the token is missing"),
        ]:
            stderr = self.refusal_of_kilnd("--tokens", self.write("bad", text))
            self.assertIn(words, stderr)
            self.assertNotIn(token("a"), stderr)

    def test_what_a_reader_compiles_stays_its_own(self) -> None:
        server = self.start("--tokens", self.tokens, "--may-read", "blue=red")
        self.assertEqual(
            [self.outcome(server, *self.token(each)) for each in ["b1", "r1"]], [MISS, MISS]
        )

    def test_a_token_does_not_leave_the_machine_in_the_clear(self) -> None:
        # Refused before anything is resolved or sent.
        finished = self.run_on("farm.invalid", *self.token("r1"))
        self.assertIn("unencrypted", finished.check(COMMAND_LINE_AT_FAULT).stderr)

    def test_a_log_that_cannot_be_opened_stops_the_server(self) -> None:
        stderr = self.refusal_of_kilnd("--log", self.folder / "missing/log")
        self.assertIn("cannot open the log", stderr)


class ReloadTest(AccessTest):
    def reload(self, server: Server, answer: str = "kilnd: reloaded") -> None:
        before = server.log().count(answer)
        os.kill(server.pid, signal.SIGHUP)
        process.wait_for("the reload", lambda: server.log().count(answer) > before)

    def test_tokens_also_for_an_open_stream(self) -> None:
        server = self.start("--tokens", self.write("tokens", tokens("old")))
        outbox = queue.Queue()
        self.addCleanup(outbox.put, None)
        stream = server.stub.CompileStream(iter(outbox.get, None), metadata=[bearer("old")])
        streamed = compiler_pb2.CompileStreamRequest(request=request(AMD.simple(), AMD.arch))
        outbox.put(streamed)
        self.binary_of(next(stream).response.results[0])

        self.write("tokens", tokens("new") + "half")
        self.reload(server, "keeping the old tokens and certificates")
        self.assertEqual(self.outcome(server, *self.token("old")), HIT)

        self.write("tokens", tokens("new"))
        self.reload(server)
        self.assertEqual(self.outcome(server, *self.token("new")), MISS)
        self.run_on(server.address, *self.token("old")).check(SERVICE_AT_FAULT)
        outbox.put(streamed)
        self.assertEqual(stream.exception().code(), grpc.StatusCode.UNAUTHENTICATED)

    def test_the_last_token_can_be_withdrawn(self) -> None:
        server = self.start("--tokens", self.write("tokens", tokens("old")))
        self.write("tokens", "# Nobody.\n")
        self.reload(server)
        self.run_on(server.address, *self.token("old")).check(SERVICE_AT_FAULT)
        self.run_on(server.address).check(SERVICE_AT_FAULT)

    def test_an_expired_certificate_replaces_none(self) -> None:
        authority = Authority(self.folder)
        server = self.start(*authority.issue("server").flags)
        authority.issue_expired("server")
        self.reload(server, "server.crt has expired")

    def test_certificates_and_the_clients_authority(self) -> None:
        def renew() -> list[process.Argument]:
            """In the same files. Returns a client's flags, whose files stay."""
            authority = Authority(self.folder)
            authority.issue("server")
            name = f"client{len(self.listing())}"
            trust = self.write(f"{name}.ca", authority.certificate.read_bytes())
            return ["--tls-ca", trust, *authority.issue(name).flags]

        old = renew()
        own = Identity(self.folder / "server.crt", self.folder / "server.key")
        server = self.start(*own.flags, "--tls-client-ca", self.folder / "authority.crt")
        new = renew()
        self.run_on(server.address, *old).check()
        self.run_on(server.address, *new).check(SERVICE_AT_FAULT)
        self.reload(server)
        self.run_on(server.address, *new).check()
        self.run_on(server.address, *new[:2], *old[2:]).check(SERVICE_AT_FAULT)


if __name__ == "__main__":
    junit.main()
