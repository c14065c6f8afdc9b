"""Code objects and bundles that clang made."""

import hashlib
import struct
import zlib

from kiln.v1 import compiler_pb2

from tests.e2e.harness import warm_server
from tests.inspect.inspecting import InspectTest, limits, patched
from tests.support import binaries, junit, tools

FIGURES = {
    "registers": "vgpr_count",
    "scalar_registers": "sgpr_count",
    "spilled_registers": "vgpr_spill_count",
    "spilled_scalar_registers": "sgpr_spill_count",
    "shared_bytes": "group_segment_fixed_size",
    "stack_bytes": "private_segment_fixed_size",
    "parameter_bytes": "kernarg_segment_size",
    "wave_size": "wavefront_size",
}

SPILLS = """
kernel __attribute__((amdgpu_num_vgpr(24))) void k(volatile global int16* p) {
  p += __builtin_amdgcn_workitem_id_x();
  int16 a = p[0], b = p[1], c = p[2];
  p[3] = a, p[4] = b, p[5] = c;
}
"""

# As a library's generator writes it: no target in the metadata, and no spills.
ASSEMBLY = """
.text
.globl k
k: s_endpgm
.rodata
.p2align 6
.amdhsa_kernel k
  .amdhsa_next_free_vgpr 128
  .amdhsa_next_free_sgpr 8
.end_amdhsa_kernel
.amdgpu_metadata
amdhsa.version: [1, 1]
amdhsa.kernels:
  - {.name: k, .symbol: k.kd, .kernarg_segment_size: 0, .kernarg_segment_align: 8,
     .group_segment_fixed_size: 0, .private_segment_fixed_size: 0, .wavefront_size: 64,
     .sgpr_count: 8, .vgpr_count: 128, .max_flat_workgroup_size: 256}
.end_amdgpu_metadata
"""


class CodeObjectTest(InspectTest):
    def assert_figures(self, hsaco):
        self.assertEqual(
            {n: {f: getattr(k, f) for f in FIGURES} for n, k in self.kernels(hsaco).items()},
            {
                name: {field: int(note[key]) for field, key in FIGURES.items()}
                for name, note in binaries.hsaco_kernels(hsaco).items()
            },
        )

    def test_versions_and_target_ids(self):
        for arch, version in [
            ("gfx906:sramecc-", 4),
            ("gfx90a:sramecc+:xnack-", 5),
            ("gfx942:xnack+", 6),
            ("gfx1100", 4),
            ("gfx10-3-generic", 6),
            ("gfx803", 5),
        ]:
            with self.subTest(arch=arch):
                hsaco = self.hsaco(arch, f"-mcode-object-version={version}")
                [image] = self.inspect(hsaco).images
                self.assertEqual(image.architecture, arch)
                self.assertEqual(image.kind, compiler_pb2.ARTIFACT_KIND_BINARY)
                self.assert_figures(hsaco)
                bounded, exact = image.kernels
                self.assertEqual(
                    [(each.offset_bytes, each.size_bytes) for each in bounded.parameters],
                    [(0, 8), (8, 4), (32, 32)],
                )
                self.assertEqual(exact.launch_bounds.required_block_size, [32, 3, 1])
                self.assertEqual(exact.occupancy.threads_per_block, 0 if arch == "gfx803" else 96)

    def test_spills(self):
        hsaco = self.hsaco("gfx900", source=SPILLS)
        self.assert_figures(hsaco)
        self.assertGreater(self.kernels(hsaco)["k"].spilled_registers, 0)

    def test_an_object_and_a_stripped_binary(self):
        hsaco = self.hsaco("gfx942")
        [image] = self.inspect(self.hsaco("gfx942", "-c")).images
        self.assertEqual(image.kind, compiler_pb2.ARTIFACT_KIND_OBJECT)
        self.assertEqual({k.name: k for k in image.kernels}, self.kernels(hsaco))
        stripped = self.make(tools.llvm("llvm-strip"), self.write("k", hsaco), "-o", "made")
        self.assertEqual(self.kernels(stripped), self.kernels(hsaco))

    def test_hand_written_assembly(self):
        hsaco = self.hsaco("gfx906", source=ASSEMBLY, name="k.s")
        [image] = self.inspect(hsaco).images
        self.assertEqual(image.architecture, "gfx906")
        [kernel] = image.kernels
        self.assertFalse(kernel.HasField("spilled_registers"))
        self.assertEqual((kernel.occupancy.active_waves, limits(kernel)), (8, ["registers"]))

    def test_versions_that_clang_no_longer_writes(self):
        hsaco = self.hsaco("gfx1030", "-mcode-object-version=4")
        self.assertEqual(self.inspect(patched(hsaco, 8, b"\1")), self.inspect(hsaco))
        self.assert_invalid(patched(hsaco, 8, b"\0"), "version 2")

    def test_any_number_for_the_processor(self):
        """One that LLVM does not know leaves the name in the metadata."""
        hsaco = self.hsaco("gfx1030")
        names = {}
        for number in range(256):
            request = compiler_pb2.InspectRequest(data=patched(hsaco, 48, bytes([number])))
            [image] = warm_server().stub.Inspect(request).images
            names[number] = image.architecture
        self.assertTrue(all(name.startswith("gfx") for name in names.values()), names)
        self.assertEqual([names[n] for n in [0x2C, 0x4B, 0xFF]], ["gfx900", "gfx1030", "gfx1030"])

    def test_shared_memory_that_no_block_can_have(self):
        hsaco = self.hsaco("gfx1100")
        for size, blocks in [(65536, 2), (65537, 0)]:
            kernel = self.kernels(hsaco, "--dynamic-shared", size)["exact"]
            self.assertEqual(kernel.occupancy.active_blocks, blocks)
            self.assertEqual(limits(kernel), ["shared_memory"])


class BundleTest(InspectTest):
    def test_plain_aligned_and_compressed(self):
        hsacos = {arch: self.hsaco(arch) for arch in ["gfx90a:xnack+", "gfx1100"]}
        expected = [self.inspect(hsaco).images[0] for hsaco in hsacos.values()]
        expected.insert(0, compiler_pb2.ImageDescription(architecture="host"))
        for flags, version, start in [
            ([], 3, b"__CLANG"),
            (["--bundle-align=4096"], 3, b"__CLANG"),
            (["--compress"], 2, b"CCOB\2"),
            (["--compress"], 3, b"CCOB\3"),
        ]:
            with self.subTest(flags=flags, version=version):
                bundle = self.bundle(hsacos, *flags, version=version)
                self.assertTrue(bundle.startswith(start))
                response = self.inspect(bundle)
                self.assertEqual(response.container, compiler_pb2.CONTAINER_BUNDLE)
                self.assertEqual(list(response.images), expected)
                twice = self.inspect(bundle + bytes(100) + bundle + b"\0")
                self.assertEqual(list(twice.images), expected * 2)

    def test_the_first_compressed_format_with_zlib(self):
        plain = self.bundle({"gfx942": self.hsaco("gfx942")})
        header = b"CCOB" + struct.pack("<HHI", 1, 0, len(plain)) + hashlib.md5(plain).digest()[:8]
        self.assertEqual(self.inspect(header + zlib.compress(plain)), self.inspect(plain))

    def test_bitcode(self):
        bitcode = self.hsaco("gfx942", "-c", "-emit-llvm")
        _, image = self.inspect(self.bundle({"gfx942:xnack-": bitcode})).images
        self.assertEqual(image.architecture, "gfx942:xnack-")
        self.assertEqual(image.kind, compiler_pb2.ARTIFACT_KIND_BITCODE)


if __name__ == "__main__":
    junit.main()
