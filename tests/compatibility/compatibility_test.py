"""What a release stored opens in this one. Never change a folder v*: add one for a new format."""

import os
import re
import shutil

import grpc
from google.protobuf import json_format, text_format
from kiln import __version__
from kiln.v1 import compiler_pb2, ir_pb2

from tests.e2e.harness import KilnTest, responses
from tests.support import binaries, junit
from tests.support.install import REPOSITORY
from tests.support.server import Server

FIRST = REPOSITORY / "tests/compatibility/v0.1"
SECOND = REPOSITORY / "tests/compatibility/v0.2"
FORMS = ["module.binpb", "module.txtpb", "module.json"]
ARCHITECTURES = ["sm_90", "gfx942"]


class KilnIrTest(KilnTest):
    release = FIRST

    def test_each_form_is_the_same_message(self):
        binary, text, json = ((self.release / name).read_bytes() for name in FORMS)
        module = ir_pb2.IrModule.FromString(binary)
        module.DiscardUnknownFields()
        self.assertEqual(module.ByteSize(), len(binary))
        self.assertEqual(text_format.Parse(text, ir_pb2.IrModule()), module)
        self.assertEqual(json_format.Parse(json, ir_pb2.IrModule()), module)

    def test_each_form_compiles_whole(self):
        module = ir_pb2.IrModule.FromString((self.release / FORMS[0]).read_bytes())
        kernels = sorted(each.name for each in module.functions if each.kernel)
        for arch in ARCHITECTURES:
            [binary] = {
                self.compile((self.release / name).read_bytes(), arch).binary for name in FORMS
            }
            self.assertEqual(binaries.kernel_names(binary), kernels)


class KilnIrWithMatricesTest(KilnIrTest):
    release = SECOND


class SavedRequestTest(KilnTest):
    def test_source_code_is_replayed(self):
        [response] = responses(self.kiln("replay", SECOND / "source.request", "--json").check())
        self.assertEqual([each.architecture for each in response.results], ARCHITECTURES)
        for result in response.results:
            self.assertEqual(dict(result.mangled_names), {"scale<float>": result.kernels[0].name})


class TokensTest(KilnTest):
    def test_each_is_admitted(self):
        tokens = re.findall(r"\w{32}", (SECOND / "tokens").read_text())
        self.assertEqual(len(tokens), 2)
        with Server("--tokens", SECOND / "tokens") as server:
            for token in tokens:
                self.assertEqual(server.counts([("authorization", f"Bearer {token}")]).hits, 0)
            with self.assertRaises(grpc.RpcError):
                server.counts()


class CacheFolderTest(KilnTest):
    """The folder holds saxpy.txtpb's results, from a toolchain that no installation has."""

    def setUp(self):
        super().setUp()
        self.cache = self.folder / "cache"
        shutil.copytree(FIRST / "cache", self.cache, copy_function=shutil.copyfile)
        for folder, _, _ in os.walk(self.cache):
            os.chmod(folder, 0o755)
        self.stored = self.entries()

    def entries(self):
        return {path: path.read_bytes() for path in self.cache.glob("results-v1/??/*")}

    def compile_saxpy(self, arch):
        flags = ["--arch", arch, "--cache-dir", self.cache, "--json", "-o", "saxpy.bin"]
        [response] = responses(self.kiln("compile", FIRST / "saxpy.txtpb", *flags).check())
        return response.results[0]

    def test_its_entries_are_counted_kept_and_cleared(self):
        stats = self.kiln("cache", "stats", "--json", "--cache-dir", self.cache).check().stdout
        self.assertRegex(stats, r'"entries": ?"2"')
        for arch in ARCHITECTURES:
            self.assertEqual(
                self.compile_saxpy(arch).cache_outcome, compiler_pb2.CACHE_OUTCOME_MISS
            )
        self.assertLess(self.stored.items(), self.entries().items())
        self.kiln("cache", "clear", "--cache-dir", self.cache).check()
        self.assertEqual(self.entries(), {})

    def test_its_entries_hit_under_this_toolchains_keys(self):
        self.compile_saxpy("sm_80")
        [current] = self.entries().keys() - self.stored.keys()
        for entry in self.stored.values():
            current.write_bytes(entry[:8] + bytes.fromhex(current.name) + entry[40:])
            result = self.compile_saxpy("sm_80")
            self.assertEqual(result.cache_outcome, compiler_pb2.CACHE_OUTCOME_HIT)
            self.assertEqual([p.name for p in result.kernels[0].parameters], list("naxy"))
            binary = (self.folder / "saxpy.bin").read_bytes()
            self.assertIn(binary, entry)
            self.assertEqual(binaries.kernel_names(binary), ["saxpy"])


class VersionTest(KilnTest):
    def test_every_part_states_the_same(self):
        self.assertEqual(self.kiln("--version").check().stdout.split()[1], __version__)
        for name in ["share/kiln/bazel/MODULE.bazel", "lib/cmake/Kiln/KilnConfigVersion.cmake"]:
            text = (self.install.root / name).read_text()
            self.assertEqual(re.search(r"\d+\.\d+\.\d+", text)[0], __version__)


if __name__ == "__main__":
    junit.main()
