"""The Python client's private server, and fork."""

import os
import signal
import subprocess
from pathlib import Path

from tests.e2e.harness import warm_server
from tests.python.programs import ProgramTest
from tests.support import junit, process

# Each child compiles while threads of the parent are in calls.
FORKS = """
import multiprocessing, threading
import kiln
from tests.e2e.modules import AMD

def compile(value):
    return hex(value) in kiln.compile(AMD.simple(value), AMD.arch, emit=["asm"]).assembly

def keep_busy():
    while not stop.is_set():
        results.append(compile(0x999))

def fail():
    kiln.compile("nonsense", AMD.arch)

results, stop = [compile(0x999)], threading.Event()
threads = [threading.Thread(target=keep_busy) for _ in range(2)]
for thread in threads:
    thread.start()
for _ in range(3):
    with multiprocessing.get_context("fork").Pool(2) as pool:
        results += pool.map(compile, range(0x1000, 0x1004))
        try:
            pool.apply(fail)
        except kiln.CompileError as error:
            print(error.code)
stop.set()
for thread in threads:
    thread.join()
print(all(results), compile(0x2000))
"""


def descendants(pid):
    return [each for child in process.children(pid) for each in [child, *descendants(child)]]


class ForkTest(ProgramTest):
    def test_children_and_parent_go_on_compiling(self):
        for variables in [{}, {"KILN_SERVER": warm_server().address}]:
            finished = self.run_program(FORKS, **variables).check()
            self.assertEqual(finished.stdout, "syntax-error\n" * 3 + "True True\n")
            self.assertNotIn("Traceback", finished.stderr)

    def test_grpc_is_loaded_only_if_there_is_no_interpreter_to_start(self):
        for prelude, is_loaded in [("", False), ("sys.executable = None", True)]:
            program = f"import sys, kiln\n{prelude}\nkiln.targets(); print('grpc' in sys.modules)"
            self.assertEqual(self.run_program(program).check().stdout, f"{is_loaded}\n")

    def test_nothing_is_imported_from_the_current_folder(self):
        self.write("here/queue.py", "raise SystemExit('imported')")
        program = "import os, kiln; os.chdir('here'); print(len(kiln.targets().targets))"
        self.assertEqual(self.run_program(program).check().stdout, "2\n")

    def test_a_client_can_be_sent_to_a_fresh_process(self):
        program = """
            import multiprocessing, os, kiln

            def count(client):
                return len(client.targets().targets)

            if __name__ == "__main__":
                client = kiln.Client(os.environ["ADDRESS"])
                with multiprocessing.get_context("spawn").Pool(1) as pool:
                    print(count(client), pool.apply(count, [client]))
        """
        finished = self.run_program(program, ADDRESS=warm_server().address, KILN_HOME="/none")
        self.assertEqual(finished.check().stdout, "2 2\n")


class PrivateServerTest(ProgramTest):
    def start(self):
        """Returns the program, which waits for a line, and the processes that it has started."""
        text = "import kiln; kiln.targets(); print(flush=True); input(); print(kiln.__version__)"
        program = subprocess.Popen(
            [self.python, "-c", text + "; kiln.targets()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=self.environment(),
        )
        self.enterContext(program)
        program.stdout.readline()
        started = descendants(program.pid)
        self.assertGreaterEqual(len(started), 3)
        return program, started

    def assert_nothing_left(self, started):
        process.wait_for("the end", lambda: not any(map(process.is_alive, started)))
        self.assertEqual(list(self.folder.iterdir()), [])

    def test_stops_at_exit(self):
        program, started = self.start()
        program.communicate(b"\n")
        self.assertEqual(program.returncode, 0)
        self.assertFalse(any(map(process.is_alive, started[:2])))
        self.assert_nothing_left(started)

    def test_stops_when_the_program_is_killed(self):
        program, started = self.start()
        program.kill()
        self.assert_nothing_left(started)

    def test_is_replaced_if_it_dies(self):
        for part in [b"/kilnd\0--listen", b"kiln._relay"]:
            program, started = self.start()
            lines = {pid: Path(f"/proc/{pid}/cmdline").read_bytes() for pid in started}
            # The server's line is also in that of the shell that started it.
            os.kill([pid for pid in started if part in lines[pid]][-1], signal.SIGKILL)
            program.communicate(b"\n")
            self.assertEqual(program.returncode, 0)
            self.assert_nothing_left(started)

    def test_stands_in_for_a_lost_server_if_asked_to(self):
        program = "import kiln; print([len(kiln.targets().targets) for _ in range(2)])"
        lost = f"unix:{self.folder}/nobody"
        self.assertIn("UNAVAILABLE", self.run_program(program, KILN_SERVER=lost).check(1).stderr)
        finished = self.run_program(program, KILN_SERVER=lost, KILN_FALLBACK_LOCAL=1).check()
        self.assertEqual(finished.stdout, "[2, 2]\n")
        self.assertEqual(finished.stderr.count("RuntimeWarning: compiling here: cannot connect"), 1)
        reached = {"KILN_SERVER": warm_server().address, "KILN_HOME": "/none"}
        self.run_program(program, KILN_FALLBACK_LOCAL=1, **reached).check()

    def test_says_why_there_is_none(self):
        program = "import kiln; kiln.targets()"
        self.assertIn("set KILN_HOME", self.run_program(program, KILN_HOME="").check(1).stderr)
        refused = self.run_program(program, KILN_CACHE_SIZE="plenty").check(1).stderr
        self.assertRegex(refused, "did not start: .*plenty")


if __name__ == "__main__":
    junit.main()
