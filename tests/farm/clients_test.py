"""What the command does when its servers are full, lost or frozen."""

import json
import os
import signal
from concurrent.futures import ThreadPoolExecutor

from tests.e2e.harness import SERVICE_AT_FAULT
from tests.e2e.modules import AMD
from tests.farm.one_server import FarmTest, await_jobs
from tests.farm.replicas import status
from tests.support import junit, process
from tests.support.server import Server, tokens


class ClientTest(FarmTest):
    def gone(self) -> str:
        return f"unix:{self.folder}/gone"

    def test_overload_is_retried(self) -> None:
        server = self.start("--max-queue", 0)
        blocker = self.block(server)
        with ThreadPoolExecutor() as threads:
            command = threads.submit(self.compile_command, "--server", server.address)
            process.wait_for("two refusals", lambda: server.log().count("RESOURCE_EXHAUSTED") >= 2)
            blocker.cancel()
            self.assertEqual(command.result().check().stderr, "")

    def test_dead_and_full_replicas_are_passed_over(self) -> None:
        full, free = self.start("--max-queue", 0), self.start()
        self.block(full)
        names = [self.write(f"k{i}.ll", AMD.simple(i)).name for i in range(6)]
        addresses = ",".join([self.gone(), full.address, free.address])
        self.kiln("compile", *names, "--arch", AMD.arch, "--server", addresses).check()
        self.assertEqual(status(free).results.misses, 6)

    def test_a_call_moves_on_when_its_replica_dies(self) -> None:
        dying, living = self.start(), self.start()
        self.block(dying)
        names = [self.write(f"k{i}.ll", AMD.simple(i)).name for i in range(2)]
        flags = ["--arch", AMD.arch, "--server", f"{dying.address},{living.address}"]
        with ThreadPoolExecutor() as threads:
            command = threads.submit(self.kiln, "compile", *names, *flags)
            await_jobs(dying, busy=1, queued=1)
            os.kill(dying.pid, signal.SIGKILL)
            command.result().check()
        self.assertEqual(status(living).results.misses, 2)

    def test_falling_back_only_when_asked_and_only_for_an_outage(self) -> None:
        self.compile_command("--server", self.gone()).check(SERVICE_AT_FAULT)
        finished = self.compile_command("--server", self.gone(), "--fallback-local").check()
        self.assertRegex(finished.stderr, "warning: compiling here: cannot connect")
        self.assertIn("k.gfx942.hsaco", self.listing())
        locked = self.start("--tokens", self.write("tokens", tokens("red")))
        self.compile_command("--server", locked.address, "--fallback-local").check(SERVICE_AT_FAULT)

    def test_falling_back_from_one_full_and_one_dead_replica(self) -> None:
        full = self.start("--max-queue", 0)
        self.block(full)
        # Each starts with another replica.
        names = [self.write(f"k{i}.ll", AMD.simple(i)).name for i in range(2)]
        flags = [
            "--arch",
            AMD.arch,
            "--server",
            f"{full.address},{self.gone()}",
            "--fallback-local",
        ]
        self.assertIn("overloaded", self.kiln("compile", *names, *flags).check().stderr)


class KeptResultsTest(FarmTest):
    def test_they_answer_only_when_their_server_is_lost(self) -> None:
        server = self.start()
        flags = ["--server", server.address, "--cache-dir", "cache"]
        binary = self.compile_command(*flags, "-o", "-").check().output
        self.compile_command(*flags).check()
        self.assertEqual(status(server).results.hits, 1)
        server.stop()

        kept = self.compile_command(*flags, "-o", "-").check()
        self.assertEqual(kept.output, binary)
        self.assertRegex(kept.stderr, r"\Akiln: warning: answering from this machine's cache.*\n\Z")
        moved = self.write("elsewhere/k.ll", AMD.simple())
        self.kiln("compile", moved, "--arch", AMD.arch, *flags).check()
        for change in [["-O1"], ["--no-cache"], ["--arch", "gfx90a"]]:
            self.compile_command(*flags, *change).check(SERVICE_AT_FAULT)
        other = ["--server", f"unix:{self.folder}/other", "--cache-dir", "cache"]
        self.compile_command(*other).check(SERVICE_AT_FAULT)
        self.assertIn("cache: miss", self.compile_command("--cache-dir", "cache", "-v").stderr)

    def test_source_code_and_a_container(self) -> None:
        server = self.start()
        self.write("k.hip", "__global__ void k(int* p) { *p = 1; }")
        command = ["compile", "k.hip", "--arch", "gfx942,gfx1100", "--emit", "bundle", "-o", "-"]
        command += ["--no-sdk"]
        command += ["--server", server.address, "--cache-dir", "cache"]
        bundle = self.kiln(*command).check().output
        server.stop()
        self.assertEqual(self.kiln(*command).check().output, bundle)


class FrozenTest(FarmTest):
    def freeze(self, server: Server) -> None:
        os.kill(server.pid, signal.SIGSTOP)
        self.addCleanup(os.kill, server.pid, signal.SIGCONT)

    def test_later_processes_do_not_wait_for_a_frozen_replica(self) -> None:
        frozen, living = self.start(), self.start()
        self.freeze(frozen)
        # Each starts with another replica.
        names = [self.write(f"k{i}.ll", AMD.simple(i)).name for i in range(2)]
        command = ["compile", *names, "--arch", AMD.arch, "--cache-dir", "cache"]
        command += ["--server", f"{frozen.address},{living.address}"]
        self.kiln(*command).check()
        os.kill(frozen.pid, signal.SIGCONT)
        self.kiln(*command).check()
        self.assertEqual((status(frozen).results.misses, status(living).results.hits), (0, 2))

        [note] = (self.folder / "cache/silent-servers").iterdir()
        os.utime(note, (1, 1))
        self.kiln(*command).check()
        self.assertEqual(status(frozen).results.misses, 1)
        self.assertFalse(note.exists())

    def test_falling_back_from_a_server_that_freezes_during_the_call(self) -> None:
        server = self.start()
        self.block(server)
        flags = ["--server", server.address, "--fallback-local", "--cache-dir", "cache"]
        with ThreadPoolExecutor() as threads:
            command = threads.submit(self.compile_command, *flags)
            await_jobs(server, busy=1, queued=1)
            self.freeze(server)
            # It has not tried to connect again.
            self.assertRegex(command.result().check().stderr, "compiling here: .*keepalive")
        self.assertIn("was silent within", self.compile_command(*flags).check().stderr)


class StatusTest(FarmTest):
    def test_each_server_is_shown_and_cleared(self) -> None:
        first, second = self.start(), self.start(workers=2)
        both = ["--server", f"{first.address},{second.address}"]
        lines = self.kiln("status", *both, "--json").check().stdout.splitlines()
        self.assertEqual([json.loads(line)["workers"]["limit"] for line in lines], [1, 2])
        for server in [first, second]:
            self.compile_command("--server", server.address).check()
        self.kiln("cache", "clear", *both).check()
        self.assertEqual(self.kiln("cache", "stats", *both).check().stdout.count(" 0 entries"), 2)

        first.stop()
        finished = self.kiln("status", *both).check(SERVICE_AT_FAULT)
        self.assertIn(first.address, finished.stderr)
        self.assertIn(f"{second.address}, up for", finished.stdout)


if __name__ == "__main__":
    junit.main()
