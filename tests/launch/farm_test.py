"""kiln-launch with a server, and beside other callers."""

import collections
import os
import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.launch import compilers, objects
from tests.launch.harness import KERNEL, LaunchTest
from tests.support import junit, process, server, tools
from tests.support.daemon import Port
from tests.support.install import Install
from tests.support.server import Server

COMPILE = ["-c", "k.cu"]
NVCC_STEPS = ["cicc", "cudafe++", "fatbinary", "host", "ptxas"]
REMOTE = "from a server"


class FarmTest(LaunchTest):
    def serve(self, *programs, flags=()):
        offers = [f"--toolchain={program}" for program in programs]
        launcher = [tools.system("env"), f"PATH={self.variables['PATH']}"]
        flags = [*offers, "--cache-dir", self.top / "served", *flags]
        kilnd = self.enterContext(Server(*flags, workers=2, cache=True, launcher=launcher))
        self.variables["KILN_SERVER"] = kilnd.address
        return kilnd

    def doctor(self, *flags):
        return Install().kiln("doctor", *flags, env=self.variables).check().stdout

    def test_each_step_runs_on_the_server_and_a_fresh_machine_hits(self):
        kilnd = self.serve(tools.old_nvcc(), tools.newest_nvcc(), tools.llvm("clang++"))
        for compiler in compilers.every():
            with self.subTest(compiler.name):
                outcome = self.assert_as_plain(compiler, "-O2", *COMPILE, chips=2)
                self.assertEqual(outcome.steps(), [])
                self.assertGreaterEqual(len(outcome.steps(REMOTE)), 5)
                first, counts = self.read(), kilnd.counts()
                self.launch(
                    compiler, "-O2", *COMPILE, chips=2, KILN_CACHE_DIR=str(self.top / "fresh")
                )
                self.assertEqual((self.read(), kilnd.counts().misses), (first, counts.misses))

    def test_a_server_makes_the_bytes_that_the_caller_would(self):
        here = {"KILN_CACHE_DIR": str(self.top / "here"), "KILN_SERVER": ""}
        self.serve(tools.newest_nvcc(), tools.llvm("clang++"))
        for compiler in compilers.one_of_each_driver():
            for flags in [[], ["-g"]]:
                with self.subTest(compiler.name, flags=flags):
                    self.launch(compiler, *flags, *COMPILE, **here)
                    local = self.read()
                    self.assertEqual(self.launch(compiler, *flags, *COMPILE).steps(), [])
                    self.assertEqual(self.read(), local)

    def test_other_programs_run_here_and_the_doctor_says_why(self):
        self.serve(tools.old_nvcc())
        outcome = self.assert_as_plain(compilers.nvcc13(), *COMPILE)
        self.assertEqual(outcome.steps(REMOTE), ["host"])
        self.assertEqual(outcome.steps(), ["cicc", "cudafe++", "fatbinary", "ptxas"])
        self.assertRegex(self.doctor(), r"missing +kiln-launch +\S+/cicc .* has other contents")
        offered = self.doctor("--toolchain", tools.old_nvcc())
        self.assertRegex(offered, r"ok +kiln-launch +\S+/cicc .* runs on the server")

    def test_an_offer_that_is_no_compiler_stops_the_server(self):
        for program in ["/nonexistent/nvcc", tools.system("make")]:
            command = [Install().program("kilnd"), "--listen=127.0.0.1:0", "--toolchain", program]
            self.assertIn(str(program), process.run(command, env=self.variables).check(2).stderr)

    def test_tenants_do_not_share_steps(self):
        (self.top / "tokens").write_text(server.tokens("a", "b"))
        kilnd = self.serve(tools.newest_nvcc(), flags=["--tokens", self.top / "tokens"])
        for tenant in ["a", "b"]:
            (self.top / "token").write_text(server.token(tenant))
            files = {"KILN_TOKEN_FILE": self.top / "token", "KILN_CACHE_DIR": self.top / tenant}
            self.launch(compilers.nvcc13(), *COMPILE, **{k: str(v) for k, v in files.items()})
        self.assertEqual(kilnd.counts(metadata=[server.bearer("a")]).misses, 2 * len(NVCC_STEPS))
        outcome = self.launch(compilers.nvcc13(), *COMPILE)
        self.assertEqual(outcome.steps(), NVCC_STEPS)
        self.assertEqual(outcome.stderr.count("kiln-launch: warning: compiling here"), 1)

    def test_a_step_cannot_read_the_servers_files(self):
        (self.top / "secret").write_text("1")
        text = f'const char secret[] = {{\n#embed "{self.top}/secret"\n}};'
        self.write("k.cu", KERNEL + text)
        self.serve(tools.llvm("clang++"))
        outcome = self.launch(
            compilers.clang_hip(), "-w", *COMPILE, expect="passed on, compile errors"
        )
        self.assertRegex(outcome.events[-1][1], "secret.* not found|cannot open file")
        self.assertEqual(outcome.status, 0)

    def test_a_step_past_a_limit_costs_only_time(self):
        slow = "constexpr long Sum(long n) { long s = 0; while (n) s += n--; return s; }\n"
        self.write("k.cu", KERNEL + slow + "static_assert(Sum(2000000));")
        flags = ["-fconstexpr-steps=100000000", "--offload-host-only", *COMPILE]
        for limit, message in [("--job-timeout=1", "limit of 1 s"), ("--job-memory=30M", "")]:
            with self.subTest(limit):
                kilnd = self.serve(tools.llvm("clang++"), flags=[limit])
                outcome = self.launch(
                    compilers.clang_hip(), *flags, expect="passed on, compile errors"
                )
                self.assertEqual((outcome.status, outcome.steps(REMOTE)), (0, ["clang"]))
                self.assertIn(message, outcome.events[-1][1])
                self.assertEqual(len(kilnd.workers()), 2)

    def test_a_lost_server_costs_only_time(self):
        port = Port()
        self.addCleanup(port.close)
        outcome = self.launch(compilers.nvcc13(), *COMPILE, KILN_SERVER=f"127.0.0.1:{port.number}")
        self.assertEqual((outcome.steps(), outcome.stderr), (NVCC_STEPS, ""))
        expected = objects.device_code(self.read())

        self.write("k.cu", KERNEL + "#include <thrust/sort.h>")
        kilnd = self.serve(tools.newest_nvcc())
        with ThreadPoolExecutor() as threads:
            building = threads.submit(self.launch, compilers.nvcc13(), *COMPILE)
            process.wait_for("a step on the server", lambda: len(kilnd.workers()) > 2)
            os.kill(kilnd.pid, signal.SIGKILL)
            self.assertIn("host", building.result().steps())
        self.assertIn(
            expected.partition("Function : _Z5scale")[2][:2000], objects.device_code(self.read())
        )

    def test_eight_callers_at_once_make_one_compile(self):
        def call(number):
            # Half of them are calls of their own, which meet only in their steps.
            words = ["-c", "k.cu", "-o", f"{number}.o", f"-Inone{max(number, 3)}"]
            return self.plain(compilers.nvcc13(), *words, launcher=[self.launcher])

        with ThreadPoolExecutor(8) as threads:
            outcomes = list(threads.map(call, range(8)))
        self.assertEqual(sorted(step for each in outcomes for step in each.steps()), NVCC_STEPS)
        self.assertEqual([each.verdict for each in outcomes].count("hit"), 3)
        self.assertEqual(len({self.read(f"{number}.o") for number in range(8)}), 1)

    def most_steps_at_once(self, commands, **options):
        """Of those that the launchers run themselves."""
        callers = [
            subprocess.Popen(
                [str(word) for word in command],
                cwd=self.folder,
                stderr=subprocess.DEVNULL,
                **options,
            )
            for command in commands
        ]
        seen = collections.Counter()
        while running := [caller for caller in callers if caller.poll() is None]:
            steps = [pid for caller in running for pid in process.children(caller.pid)]
            # Those that are still there have all run at one moment.
            seen[sum(map(self.is_step, steps))] += 1
            time.sleep(0.002)
        self.assertEqual({caller.returncode for caller in callers}, {0})
        return max(seen)

    @staticmethod
    def is_step(pid):
        try:
            words = Path(f"/proc/{pid}/cmdline").read_bytes()
        except OSError:
            return False
        return b"tmp" in words and b".ii" in words and process.is_alive(pid)

    def test_steps_take_the_tokens_of_a_jobserver_and_give_them_back(self):
        for tokens in [b"", b"+"]:
            with self.subTest(tokens=tokens):
                ends = os.pipe()
                os.write(ends[1], tokens)
                env = {**self.variables, "MAKEFLAGS": f"-j2 --jobserver-auth={ends[0]},{ends[1]}"}
                env["KILN_CACHE_DIR"] += str(len(tokens))
                command = [self.launcher, *self.words(compilers.nvcc13(), *COMPILE, chips=2)]
                most = self.most_steps_at_once([command], env=env, pass_fds=ends)
                self.assertEqual(most, min(1 + len(tokens), len(os.sched_getaffinity(0))))
                os.close(ends[1])
                self.assertEqual(os.read(ends[0], 9), tokens)
                os.close(ends[0])

    def test_many_callers_run_one_step_for_each_core(self):
        self.serve(tools.newest_nvcc())
        core = [tools.system("taskset"), "-c", min(os.sched_getaffinity(0)), self.launcher]
        commands = [
            [*core, *self.words(compilers.nvcc13(), *COMPILE, f"-Inone{number}")]
            for number in range(12)
        ]
        self.assertEqual(self.most_steps_at_once(commands, env=self.variables), 1)


if __name__ == "__main__":
    junit.main()
