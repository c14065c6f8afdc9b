"""A damaged file gets an error that says so, and costs no worker."""

import random
import struct

from kiln.v1 import compiler_pb2

from tests.e2e.harness import warm_server
from tests.inspect.inspecting import InspectTest, patched
from tests.support import junit, tools

SUCCEEDED = compiler_pb2.OUTCOME_SUCCEEDED


class DamageTest(InspectTest):
    def samples(self):
        cubin, hsaco = self.cubin("sm_90"), self.hsaco("gfx942")
        return {
            "cubin": cubin,
            "hsaco": hsaco,
            "fatbin": self.fatbin(("elf", "90", cubin)),
            "zstd": self.fatbin(("elf", "90", cubin), flags="--compress-all"),
            "lz4": self.fatbin(("elf", "90", cubin), flags="--compress-all --compress-mode=speed"),
            "bundle": self.bundle({"gfx942": hsaco}),
            "compressed bundle": self.bundle({"gfx942": hsaco}, "--compress"),
        }

    def codes(self, data):
        response = warm_server().stub.Inspect(compiler_pb2.InspectRequest(data=data))
        self.assertEqual(bool(response.diagnostics), response.outcome != SUCCEEDED)
        self.assertFalse(response.diagnostics and response.images)
        return [each.code for each in response.diagnostics]

    def test_a_file_that_is_cut_off_anywhere(self):
        for name, data in self.samples().items():
            self.assertEqual(self.codes(data), [])
            for size in [*range(100), *range(100, len(data), 211), len(data) - 1]:
                self.assertEqual(self.codes(data[:size]), ["invalid-binary"], (name, size))
            self.assert_invalid(data[: len(data) // 2], "cut off")

    def test_changed_bytes(self):
        choice = random.Random(1)
        for name, data in self.samples().items():
            for _ in range(200):
                at = choice.randrange(choice.choice([128, len(data)]))
                new = choice.choice([b"\xff" * 8, bytes(4), choice.randbytes(1)])
                codes = self.codes(patched(data, at, new))
                self.assertIn(codes, [[], ["invalid-binary"]], (name, at, new))

    def test_the_error_names_the_cause_and_the_place(self):
        samples = self.samples()
        cubin, hsaco, bundle = samples["cubin"], samples["hsaco"], samples["bundle"]
        self.assert_invalid(b"", "empty")
        self.assert_invalid(b"define void @f()", "not a GPU binary", "cubin, fatbin", "hsaco")
        self.assert_invalid(tools.llvm("llc").read_bytes(), "ELF, but not for a known GPU")
        self.assert_invalid(patched(cubin, 4, b"\1"), "cubin", "64-bit")
        record = cubin.index(b"\x04\x2f\x08\x00")
        self.assert_invalid(patched(cubin, record + 2, b"\4"), f"record at byte {record}")
        self.assert_invalid(hsaco.replace(b"amdhsa.kernels", b"amdhsa.kernel?"), "metadata")
        self.assert_invalid(hsaco.replace(b"exact.kd\0", b"exact.xx\0"), "descriptor", "'exact'")
        self.assert_invalid(samples["fatbin"] + b"junk", f"at byte {len(samples['fatbin'])}")
        self.assert_invalid(bundle.replace(b"\x7fELF", b"\x7fELG"), "image 2", "gfx942")
        self.assert_invalid(patched(samples["compressed bundle"], 24, bytes(8)), "damaged")
        for name in ["zstd", "lz4"]:
            data = samples[name]
            for size, words in [(2**40, "limit"), (2**20, "header says"), (9, "damaged")]:
                bad = patched(data, 16 + 56, struct.pack("<Q", size))
                self.assert_invalid(bad, "image 1 of the fatbin, at byte 16", words)


if __name__ == "__main__":
    junit.main()
