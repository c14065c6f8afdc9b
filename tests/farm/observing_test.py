"""The metrics, the log and `kiln status`."""

import json
import os
import re
import signal
import urllib.request

from kiln.v1 import compiler_pb2

from tests.e2e import modules
from tests.e2e.harness import KilnTest, request
from tests.e2e.modules import AMD
from tests.support import junit, process
from tests.support.server import Server, bearer, tokens

SOUND = request(AMD.simple(), AMD.arch)
HOSTILE = 'a"\\\n\x1b[31m\t} x{y="\u2028'


def scrape(server: Server) -> dict[str, float]:
    address = re.search(r"^kilnd: metrics on (\S+)", server.log(), re.MULTILINE)[1]
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://{address}/metrics") as response:
        lines = [line for line in response.read().decode().splitlines() if line[0] != "#"]
    return {line.rpartition(" ")[0]: float(line.rpartition(" ")[2]) for line in lines}


def log_lines(server: Server, count: int) -> list[dict]:
    def complete() -> list[str] | None:
        lines = re.findall(r"^\{.*\n", server.log(), re.MULTILINE)
        return lines if len(lines) >= count else None

    return [json.loads(line) for line in process.wait_for("the log", complete)]


class ObservingTest(KilnTest):
    def start(self, *flags: process.Argument) -> Server:
        return self.enterContext(Server("--metrics-listen", "127.0.0.1:0", *flags, cache=True))

    def test_metrics(self) -> None:
        server = self.start("--cache-dir", self.folder, "--job-timeout", 2)
        for each in [SOUND, SOUND, request("nonsense", AMD.arch), request(modules.HANGS, AMD.arch)]:
            server.stub.Compile(each)
        server.stub.Compile.future(compiler_pb2.CompileRequest()).exception()
        expected = {
            'kiln_requests_total{code="OK",rpc="Compile"}': 4,
            'kiln_requests_total{code="INVALID_ARGUMENT",rpc="Compile"}': 1,
            'kiln_results_total{cache="miss",outcome="succeeded"}': 1,
            'kiln_results_total{cache="hit",outcome="succeeded"}': 1,
            'kiln_results_total{cache="miss",outcome="invalid_input"}': 1,
            'kiln_results_total{cache="miss",outcome="limit_exceeded"}': 1,
            'kiln_request_seconds_count{rpc="Compile"}': 5,
            'kiln_stage_seconds_count{stage="codegen"}': 1,
            "kiln_queue_seconds_count": 3,
            'kiln_cache_hits_total{tier="memory"}': 1,
            'kiln_cache_hits_total{tier="disk"}': 0,
            "kiln_worker_restarts_total": 1,
            "kiln_workers_busy": 0,
        }
        found = scrape(server)
        self.assertEqual({name: found.get(name) for name in expected}, expected)
        status = self.kiln("status", "--server", server.address).check().stdout
        self.assertRegex(status, r"(?s)1 restarts.*sandbox +on.*1 hits")

    def test_metrics_tell_the_tenants_apart(self) -> None:
        server = self.start("--tokens", self.write("tokens", tokens("red", 'b"lue')))
        for tenant in ["red", "red", 'b"lue']:
            server.stub.Compile(SOUND, metadata=[bearer(tenant)])
        found = scrape(server)
        self.assertEqual(found['kiln_requests_total{code="OK",rpc="Compile",tenant="red"}'], 2)
        self.assertEqual(found[r'kiln_queue_seconds_count{tenant="b\"lue"}'], 1)

    def test_kiln_ptxas_is_logged_with_its_file_and_kernel(self) -> None:
        server = self.start()
        self.write(
            "my.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.entry mine() { ret; }"
        )
        command = [self.install.program("kiln-ptxas"), "-arch=sm_90", "my.ptx"]
        process.run(command, cwd=self.folder, env={"KILN_SERVER": server.address}).check()
        [line] = log_lines(server, 1)
        self.assertEqual((line["module"], line["results"][0]["kernel"]), ("my.ptx", "mine"))

    def test_a_line_for_each_request_with_its_id(self) -> None:
        server = self.start()
        _, call = server.stub.Compile.with_call(SOUND)
        streamed = compiler_pb2.CompileStreamRequest(id=7, request=request("nonsense", AMD.arch))
        list(server.stub.CompileStream(iter([streamed]), metadata=[("x-request-id", "build-12")]))
        first, second = log_lines(server, 2)
        self.assertEqual(first["id"], dict(call.trailing_metadata())["x-request-id"])
        self.assertEqual((first["rpc"], first["code"], first["module"]), ("Compile", "OK", "k.ll"))
        self.assertEqual(
            first["results"],
            [
                {
                    "architecture": AMD.arch,
                    "outcome": "succeeded",
                    "cache": "miss",
                    "kernel": "probe",
                }
            ],
        )
        self.assertEqual(
            (second["id"], second["results"][0]["outcome"]), ("build-12/7", "invalid_input")
        )

    def test_sighup_reopens_the_log(self) -> None:
        log = self.folder / "log"
        server = self.start("--log", log)
        log.rename(self.folder / "rotated")
        os.kill(server.pid, signal.SIGHUP)
        process.wait_for("a new file", log.exists)
        server.stub.Compile(SOUND)
        self.assertEqual(server.stop(), 0)
        self.assertEqual(json.loads(log.read_text())["code"], "OK")

    def test_a_symbol_adds_no_line_to_the_terminal(self) -> None:
        source = AMD.calling('"u\\1B[31m\\0Ax\u202e\u2067"')
        stderr = self.assert_refused(source, AMD.arch, code="undefined-symbol").stderr
        self.assertRegex(stderr, r"\A[ -~]*\n\Z")
        finished = self.kiln("compile", self.write("k.ll", source), "--arch", AMD.arch, "--json")
        self.assertRegex(finished.stdout, r"\A[ -~]*\n\Z")

    def test_names_stay_text(self) -> None:
        server = self.start()
        hostile = request(AMD.simple(), HOSTILE)
        hostile.module.name = HOSTILE + "x" * 10_000
        server.stub.Compile(hostile)
        [line] = log_lines(server, 1)
        self.assertTrue(line["module"].startswith('a"\\'), line)
        self.assertLess(len(line["module"]), 400)
        self.assertNotIn("\x1b", server.log())
        self.assertNotIn("31m", "".join(scrape(server)))

    def test_a_log_that_nobody_reads_holds_no_request_up(self) -> None:
        os.mkfifo(self.folder / "log")
        self.addCleanup(os.close, os.open(self.folder / "log", os.O_RDONLY | os.O_NONBLOCK))
        server = self.start("--log", self.folder / "log")
        server.stub.Compile(SOUND)
        wordy = request(AMD.simple(), *[AMD.arch] * 128)
        for _ in range(700):
            server.stub.Compile(wordy)
        self.assertGreater(scrape(server)["kiln_log_dropped_lines_total"], 0)
        self.assertEqual(server.stop(), 0)


if __name__ == "__main__":
    junit.main()
