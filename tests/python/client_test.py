"""The Python client, against real servers."""

import asyncio
import json
import os
import pickle
import signal
import unittest.mock
from concurrent.futures import ThreadPoolExecutor

import kiln
from kiln.v1 import compiler_pb2

from tests.e2e import modules
from tests.e2e.harness import KilnTest, warm_server
from tests.e2e.modules import AMD, NVIDIA, VENDORS
from tests.farm.certificates import Authority
from tests.support import binaries, daemon, junit, process, tools
from tests.support.server import Server, token, tokens

HANGS = kiln.Request(modules.HANGS, AMD.arch)


def await_busy(server, count):
    client = kiln.Client(server.address)
    process.wait_for(f"{count} busy workers", lambda: client.status().workers.busy == count)


class ClientTest(KilnTest):
    def setUp(self):
        super().setUp()
        self.client = kiln.Client(warm_server().address)

    def test_gives_the_commands_bytes_for_each_kind_of_module(self):
        for vendor in VENDORS:
            text = vendor.library_call()
            expected = self.compile(text, vendor.arch)
            for module in [text, text.encode(), self.write("k.ll", text)]:
                result = self.client.compile(module, vendor.arch, emit=["binary", "asm"])
                self.assertEqual(result.binary, expected.binary)
                self.assertEqual(result.assembly, expected.assembly)
                self.assertEqual(result.kernels, list(expected.result.kernels))

    def test_kept_results_answer_for_a_lost_server(self):
        cache = self.folder / "cache"
        settings = {"KILN_CACHE_DIR": str(cache), "KILN_CACHE_SIZE": "40K"}
        self.enterContext(unittest.mock.patch.dict("os.environ", settings))
        with Server() as server:
            client = kiln.Client(server.address, outage_patience=0)
            made = [client.compile(AMD.simple(i), AMD.arch).binary for i in range(12)]
        with self.assertWarnsRegex(RuntimeWarning, "this machine's cache"):
            self.assertEqual(client.compile(AMD.simple(11), AMD.arch).binary, made[11])
        for trimmed_or_new in [(AMD.simple(0), AMD.arch), (AMD.simple(11), "gfx90a")]:
            self.assertRaises(kiln.ServiceError, client.compile, *trimmed_or_new)
        other = kiln.Client(f"unix:{self.folder}/other")
        self.assertRaises(kiln.ServiceError, other.compile, AMD.simple(11), AMD.arch)
        self.assertLessEqual((cache / "results-v1/usage").stat().st_size, 10)
        self.kiln("cache", "clear", "--cache-dir", cache).check()
        self.assertRaises(kiln.ServiceError, client.compile, AMD.simple(11), AMD.arch)

    def test_a_frozen_replica_is_noted_for_other_processes(self):
        self.enterContext(unittest.mock.patch.dict("os.environ", KILN_CACHE_DIR=str(self.folder)))
        frozen = self.enterContext(Server())
        os.kill(frozen.pid, signal.SIGSTOP)
        self.addCleanup(os.kill, frozen.pid, signal.SIGCONT)
        both = f"{frozen.address},{warm_server().address}"
        client = kiln.Client(both)
        # It starts with either.
        for _ in range(30):
            client.targets()
        os.kill(frozen.pid, signal.SIGCONT)
        names = [self.write(f"k{i}.ll", AMD.simple(i)).name for i in range(2)]
        self.kiln(
            "compile", *names, "--arch", AMD.arch, "--server", both, "--cache-dir", "."
        ).check()
        self.assertEqual(kiln.Client(frozen.address).status().results.misses, 0)

    def test_options_and_linking(self):
        library = NVIDIA.module("define float @f(float %x) { ret float 4.0 }")
        options = kiln.CompileOptions(max_registers=40)
        result = self.client.compile(
            NVIDIA.calling("f"), "sm_90", options, link=[library], emit=["asm"]
        )
        self.assertIn(".maxnreg 40", result.assembly)
        with self.assertRaisesRegex(ValueError, "emit="):
            _ = result.binary

    def test_an_error_carries_the_diagnostics_also_when_pickled(self):
        with self.assertRaises(kiln.CompileError) as caught:
            self.client.compile(NVIDIA.kernel("  frobnicate"), "sm_90", name="mine.ll")
        for error in [caught.exception, pickle.loads(pickle.dumps(caught.exception))]:
            self.assertEqual(error.outcome, compiler_pb2.OUTCOME_INVALID_INPUT)
            self.assertEqual(error.code, "syntax-error")
            self.assertEqual(error.diagnostics[0].position.line, 3)
            self.assertRegex(str(error), r"(?s)\Amine.ll:3:3: error: .*\[syntax-error\]")

    def test_wrong_arguments_are_explained(self):
        for arguments, keywords, words in [
            ([str(self.write("k.ll", "")), "sm_90"], {}, r"Path\("),
            ([kiln.Source("", "fortran"), "sm_90"], {}, "cuda, hip, opencl"),
            (["", ["sm_90"]], {}, "compile_many"),
            (["absent.ll", "sm_90"], {}, r"Path\("),
            ([kiln.Source("", name_expressions="k"), "sm_90"], {}, "a list"),
            (["", "sm_90"], {"timeout": 0}, "above 0"),
            ([3, "sm_90"], {}, "not int"),
            (["", "sm_90"], {"emit": ["cubin"]}, "binary"),
        ]:
            with self.assertRaisesRegex((ValueError, TypeError), words):
                self.client.compile(*arguments, **keywords)
        with self.assertRaisesRegex(ValueError, "HOST:PORT"):
            kiln.Client("http://localhost")
        with self.assertRaisesRegex(TypeError, "kiln.Request"):
            self.client.compile_many([("", "sm_90")])
        with self.assertRaisesRegex(TypeError, "Path"):
            self.client.inspect("k.cubin")

    def test_an_optimization_level_is_its_number(self):
        for level in range(4):
            options = kiln.CompileOptions(optimization_level=level)
            result = self.client.compile(AMD.library_call(), AMD.arch, options)
            expected = self.compile(AMD.library_call(), AMD.arch, f"-O{level}")
            self.assertEqual(result.binary, expected.binary)
        with self.assertRaisesRegex(kiln.CompileError, "0, 1, 2 or 3"):
            self.client.compile(AMD.simple(), AMD.arch, kiln.CompileOptions(optimization_level=4))

    def test_a_switch_in_the_environment_is_never_ignored(self):
        for value, words in [("true", "UNAVAILABLE"), ("sure", "KILN_TLS has to be 1 or 0")]:
            with (
                unittest.mock.patch.dict("os.environ", KILN_TLS=value),
                self.assertRaisesRegex((kiln.ServiceError, ValueError), words),
            ):
                kiln.Client(warm_server().address).targets()

    def test_many_at_once(self):
        requests = [kiln.Request(AMD.simple(0x1000 + i), AMD.arch) for i in range(8)]
        for i, result in enumerate(self.client.compile_many(requests)):
            self.assertIn(hex(0x1000 + i), binaries.instructions(result.binary))
        faulty = kiln.Request("nonsense", AMD.arch)
        results = self.client.compile_many([faulty, requests[0]], return_exceptions=True)
        self.assertEqual([type(each) for each in results], [kiln.CompileError, kiln.Result])
        with self.assertRaises(kiln.CompileError):
            self.client.compile_many([HANGS, faulty])
        await_busy(warm_server(), 0)

    def test_pack_inspect_and_targets(self):
        results = [self.client.compile(NVIDIA.simple(), arch) for arch in ["sm_80", "sm_90"]]
        fatbin = self.client.pack(results, "fatbin")
        self.assertRegex(tools.cuobjdump(fatbin, "-lelf"), r"(?s)sm_80.*sm_90")
        self.assertRegex(str(self.client.inspect(fatbin)), r"(?s)sm_80.*probe.*sm_90.*probe")
        with self.assertRaises(kiln.CompileError):
            self.client.inspect(fatbin[:100])
        self.assertEqual(self.client.targets().toolchain, results[0].toolchain)

    def test_a_timeout_stops_the_work(self):
        with self.assertRaises(kiln.ServiceError) as caught:
            self.client.compile(modules.HANGS, AMD.arch, timeout=0.3)
        self.assertEqual(caught.exception.status, "DEADLINE_EXCEEDED")
        await_busy(warm_server(), 0)
        self.assertTrue(self.client.targets(timeout=float("inf")).targets)

    def test_another_toolchain_is_refused(self):
        with self.assertRaisesRegex(kiln.ServiceError, "FAILED_PRECONDITION"):
            self.client.compile(AMD.simple(), AMD.arch, required_fingerprint="0" * 16)

    def test_asyncio(self):
        client = kiln.AsyncClient(warm_server().address)

        async def main():
            hanging = asyncio.create_task(client.compile(modules.HANGS, AMD.arch))
            results = await asyncio.gather(*(client.compile(v.simple(), v.arch) for v in VENDORS))
            self.assertFalse(hanging.done())
            hanging.cancel()
            return results

        # A client outlives its first loop.
        for _ in range(2):
            names = [binaries.kernel_names(each.binary) for each in asyncio.run(main())]
            self.assertEqual(names, [["probe"]] * 2)
            await_busy(warm_server(), 0)


class ServerTest(KilnTest):
    def test_a_large_module_is_uploaded_once(self):
        log = self.folder / "log"
        with Server("--log", log, cache=True) as server:
            client = kiln.Client(server.address)
            module = AMD.simple() + ";" * 100_000
            results = [client.compile(module, AMD.arch) for _ in range(2)]
        self.assertEqual([each.cached for each in results], [False, True])
        self.assertEqual(results[0].binary, results[1].binary)
        # The digest in vain, the content, and the digest alone.
        calls = [json.loads(line) for line in log.read_text().splitlines()]
        self.assertEqual([len(call["results"]) for call in calls], [0, 1, 1])

    def test_a_dead_replica_is_passed_over(self):
        nobody = daemon.Port()
        self.addCleanup(nobody.close)
        with self.assertRaisesRegex(kiln.ServiceError, f"cannot connect to {nobody.address}"):
            kiln.Client(nobody.address).targets()
        client = kiln.Client(f"{nobody.address},{warm_server().address}")
        for _ in range(8):
            self.assertTrue(client.compile(AMD.simple(), AMD.arch).binary)

    def test_a_restart_is_waited_out(self):
        address = f"unix:{self.folder}/socket"
        client = kiln.Client(address, outage_patience=process.PATIENCE_SECONDS)
        with Server(listen=address):
            client.targets()
        with ThreadPoolExecutor() as threads:
            call = threads.submit(client.compile, AMD.simple(), AMD.arch)
            with Server(listen=address):
                self.assertTrue(call.result().binary)

    def test_overload_is_waited_out(self):
        with Server("--max-queue", 1) as server:
            requests = [kiln.Request(AMD.simple(i), AMD.arch) for i in range(12)]
            self.assertEqual(len(kiln.Client(server.address).compile_many(requests)), 12)
            self.assertIn("RESOURCE_EXHAUSTED", server.log())
            impatient = kiln.Client(server.address, overload_patience=0)
            with self.assertRaisesRegex(kiln.ServiceError, "RESOURCE_EXHAUSTED"):
                impatient.compile_many([HANGS] * 12)

    def test_tls(self):
        authority = Authority(self.folder)
        ca, own = authority.certificate, authority.issue("client")
        with Server(*authority.issue("server").flags, "--tls-client-ca", ca) as server:
            identity = {"tls_cert": own.certificate, "tls_key": own.key}
            self.assertTrue(kiln.Client(server.address, tls_ca=ca, **identity).targets().targets)
            variables = {"KILN_SERVER": server.address, "KILN_TLS_CA": str(ca)}
            with unittest.mock.patch.dict("os.environ", variables):
                self.assertTrue(kiln.Client(**identity).targets().targets)
            stranger = Authority(self.folder, "other").certificate
            for settings in [{}, {"tls_ca": ca}, {"tls_ca": stranger, **identity}]:
                with self.assertRaisesRegex(kiln.ServiceError, "UNAVAILABLE"):
                    kiln.Client(server.address, **settings).targets()

    def test_tokens(self):
        with Server("--tokens", self.write("tokens", tokens("red"))) as server:
            own = self.write("own", token("red") + "\r\n")
            for settings in [{"token": token("red")}, {"token_file": own}]:
                self.assertTrue(kiln.Client(server.address, **settings).targets().targets)
            for settings in [{}, {"token": "wrong"}]:
                with self.assertRaisesRegex(kiln.ServiceError, "UNAUTHENTICATED"):
                    kiln.Client(server.address, **settings).targets()
        with self.assertRaisesRegex(ValueError, "unencrypted"):
            kiln.Client("farm.invalid", token="secret")


if __name__ == "__main__":
    junit.main()
