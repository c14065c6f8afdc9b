"""The embedded command and its folder: hits, toolchains, damage, sharing and the bound."""

import hashlib
import json
import os
import re
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tests.cache.harness import HIT, MISS, CacheTest, tool
from tests.e2e import modules
from tests.e2e.harness import SERVICE_AT_FAULT, request
from tests.e2e.modules import AMD, NVIDIA, VENDORS
from tests.support import junit, tools
from tests.support.install import Install

SOURCE = AMD.simple()


class HitTest(CacheTest):
    def test_has_the_same_files_kernels_and_warnings_under_any_name(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                source = vendor.kernel(
                    "%is_zero = icmp eq ptr addrspace(3) @word, null",
                    rest="@word = addrspace(3) global i32 undef",
                )
                flags = ["--emit", "binary,asm,llvm-ir,bitcode", "--line-info"]
                miss = self.embedded(source, *flags, arch=vendor.arch, name="first.ll")
                hit = self.embedded(source, *flags, arch=vendor.arch, name="second.ll")
                fresh = self.embedded(
                    source, *flags, "--no-cache", arch=vendor.arch, name="second.ll"
                )
                outcomes = [each.result.cache_outcome for each in [miss, hit, fresh]]
                self.assertEqual(outcomes, [MISS, HIT, MISS])
                self.assertEqual(hit.files, miss.files)
                self.assertRegex(miss.stderr, r"first\.ll:\d+.*warning")
                self.assertEqual(hit.stderr, miss.stderr.replace("first.ll", "second.ll"))
                self.assertEqual(hit.files, fresh.files)
                for field in ["timings", "cache_outcome"]:
                    hit.result.ClearField(field)
                    fresh.result.ClearField(field)
                self.assertEqual(hit.result, fresh.result)

    def test_starts_no_worker(self) -> None:
        trace = self.folder / "trace"
        strace = [tool("strace"), "-f", "-qq", "-e", "trace=execve", "-o", trace]
        for starts_worker in [True, False]:
            self.embedded(SOURCE, under=strace)
            self.assertEqual("kiln-worker" in trace.read_text(), starts_worker)

    def test_follows_options_and_architecture(self) -> None:
        self.assertEqual(self.outcome(SOURCE), MISS)
        self.assertEqual(self.outcome(SOURCE, "-O3", "--ptx-version", "8.0"), HIT)
        self.assertEqual(self.outcome(SOURCE, "-O1"), MISS)
        self.assertEqual(self.outcome(SOURCE, arch="gfx90a"), MISS)

    def test_server_and_command_share_a_folder(self) -> None:
        server = self.serve()
        stored = self.embedded(SOURCE)
        [result] = server.stub.Compile(request(SOURCE, "gfx942")).results
        self.assertEqual((result.cache_outcome, self.binary_of(result)), (HIT, stored.binary))
        server.stub.Compile(request(AMD.simple(2), "gfx942"))
        self.assertEqual(self.outcome(AMD.simple(2)), HIT)

    def test_time_out_is_not_kept(self) -> None:
        for _ in range(2):
            late = self.embedded(modules.HANGS, "--job-timeout", "0.1", status=SERVICE_AT_FAULT)
            self.assertEqual(late.result.diagnostics[0].code, "time-limit")
            self.assertEqual(late.result.cache_outcome, MISS)
        self.assertEqual(self.entries(), [])


class ToolchainTest(CacheTest):
    def test_changed_device_library_misses(self) -> None:
        self.assertEqual(self.outcome(SOURCE), MISS)
        root = shutil.copytree(Install().root, self.folder / "copy", copy_function=shutil.copy)
        self.install = Install(root)
        self.assertEqual(self.outcome(SOURCE), HIT)
        # The other vendor's library is nothing to this result.
        for name, outcome in [("amdgpu/ocml.bc", MISS), ("nvptx/libdevice.10.bc", HIT)]:
            library = root / "lib/kiln/plugins" / name
            before = library.stat()
            library.chmod(0o644)
            # The size and the time of modification stay. The module calls nothing in it.
            with library.open("r+b") as file:
                file.seek(-1, os.SEEK_END)
                file.write(b"!")
            os.utime(library, ns=(before.st_atime_ns, before.st_mtime_ns))
            self.assertEqual([self.outcome(SOURCE), self.outcome(SOURCE)], [outcome, HIT], name)

    def test_other_assembler_under_the_same_name_misses(self) -> None:
        link = self.folder / "ptxas"
        flags = ["--ptxas", f"mine={link}", "--assembler", "mine"]
        old, new = tools.old_ptxas(), tools.cuda("ptxas")
        for program, expected in [(old, MISS), (new, MISS), (old, HIT)]:
            link.unlink(missing_ok=True)
            link.symlink_to(program.absolute())
            self.assertEqual(self.outcome(NVIDIA.simple(), *flags, arch="sm_90"), expected)

    def test_record_that_proves_wrong_is_replaced(self) -> None:
        self.embedded(SOURCE)
        [record] = self.cache.glob("toolchains-v1/??/*")
        head, value = record.read_bytes()[:40], record.read_bytes()[72:]
        listed = self.kiln("targets", "--json").check().stdout
        fingerprint = json.loads(listed)["toolchain"]["fingerprint"].encode()
        value = re.sub(b"[0-9a-f]{%d}" % len(fingerprint), b"0" * len(fingerprint), value)
        record.write_bytes(head + hashlib.sha256(value).digest() + value)
        self.assertIn("has changed", self.embedded(SOURCE, status=SERVICE_AT_FAULT).stderr)
        self.assertEqual(self.outcome(SOURCE), HIT)
        self.assertEqual(len(self.entries()), 1)


class FaultTest(CacheTest):
    def test_damaged_entries_are_replaced(self) -> None:
        expected = self.embedded(SOURCE).binary
        [entry] = self.entries()
        [toolchain] = self.cache.glob("toolchains-v1/??/*")
        sound = entry.read_bytes()
        damages = {
            "truncated": sound[:-100],
            "empty": b"",
            "changed": sound.replace(b"\x7fELF", b"\x7fELG"),
            "another version": sound[:4] + b"\2" + sound[5:],
        }
        for name, damaged in damages.items():
            with self.subTest(name):
                entry.write_bytes(damaged)
                toolchain.write_bytes(damaged)
                compiled = self.embedded(SOURCE)
                self.assertEqual((compiled.result.cache_outcome, compiled.binary), (MISS, expected))
                self.assertEqual(entry.read_bytes(), sound)

    def test_kill_during_a_write_leaves_no_entry(self) -> None:
        expected = self.embedded(AMD.simple(1), "--no-cache").binary
        self.embedded(SOURCE)
        strace = [tool("strace"), "-qq", "-o", os.devnull, "-e", "inject=/^rename:signal=KILL"]
        self.embedded(AMD.simple(1), under=strace, status=-signal.SIGKILL)
        self.assertEqual((len(self.entries()), len(self.entries("*.part"))), (1, 1))
        for outcome in [MISS, HIT]:
            compiled = self.embedded(AMD.simple(1))
            self.assertEqual((compiled.result.cache_outcome, compiled.binary), (outcome, expected))
        self.kiln("cache", "clear", "--cache-dir", self.cache).check()
        self.assertEqual(self.entries("*"), [])

    def test_full_disk_fails_nothing(self) -> None:
        expected = self.embedded(NVIDIA.simple(), "--no-cache", arch="sm_90").binary
        # The output fits, and its entry does not.
        limit = [tool("prlimit"), f"--fsize={len(expected)}"]
        compiled = self.embedded(NVIDIA.simple(), arch="sm_90", under=limit)
        self.assertEqual((compiled.binary, compiled.stderr), (expected, ""))
        self.assertEqual(self.entries("*"), [])
        self.assertEqual(self.outcome(NVIDIA.simple(), arch="sm_90"), MISS)

    def test_read_only_folder_gives_hits_and_fails_nothing(self) -> None:
        expected = self.embedded(SOURCE).binary
        for path in [self.cache, *self.cache.rglob("*")]:
            path.chmod(0o555)
        # Without this, root writes regardless.
        user = [tool("setpriv"), "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        hit = self.embedded(SOURCE, under=user)
        self.assertEqual((hit.result.cache_outcome, hit.binary), (HIT, expected))
        miss = self.embedded(AMD.simple(2), under=user)
        self.assertEqual((miss.result.cache_outcome, miss.stderr), (MISS, ""))
        self.assertEqual(len(self.entries("*")), 1)

    def test_folder_that_cannot_be_made_fails_nothing(self) -> None:
        self.cache = self.write("file", "") / "cache"
        self.assertEqual([self.outcome(SOURCE), self.outcome(SOURCE)], [MISS, MISS])


class SharingTest(CacheTest):
    def compile_all(self, inputs: list[Path], output: str, *flags: str) -> dict[str, bytes]:
        command = ["compile", *inputs, "--arch", "gfx942", "-j", "1", "-o", f"{output}/"]
        self.kiln(*command, "--cache-dir", self.cache, *flags).check()
        return {path.name: path.read_bytes() for path in (self.folder / output).iterdir()}

    def test_many_processes_get_the_right_bytes_from_a_folder_that_is_too_small(self) -> None:
        inputs = [self.write(f"k{i}.ll", AMD.simple(i)) for i in range(12)]
        expected = self.compile_all(inputs, "expected", "--no-cache")
        self.assertEqual(len(set(expected.values())), len(inputs))

        def run(i: int) -> dict[str, bytes]:
            return self.compile_all(inputs[i:] + inputs[:i], f"out{i}", "--cache-size", "64K")

        with ThreadPoolExecutor(6) as threads:
            self.assertEqual(list(threads.map(run, range(6))), [expected] * 6)
        self.assertEqual(self.entries("*.part"), [])
        self.assertEqual(run(6), expected)
        self.assertTrue(0 < sum(path.stat().st_size for path in self.entries()) <= 64 << 10)


if __name__ == "__main__":
    junit.main()
