"""Cubins and fatbins that NVIDIA's tools made."""

import os

from kiln.v1 import compiler_pb2

from tests.inspect.inspecting import PTX, InspectTest, limits
from tests.support import binaries, junit, process, tools

BINARY = compiler_pb2.ARTIFACT_KIND_BINARY
OBJECT = compiler_pb2.ARTIFACT_KIND_OBJECT
ASSEMBLY = compiler_pb2.ARTIFACT_KIND_ASSEMBLY

OLD = [f"sm_{n}" for n in [50, 52, 53, 60, 61, 62, 70, 72, 75, 80, 86, 87, 89, 90, "90a"]]
NEW = [f"sm_{n}" for n in [75, 80, 86, 87, 88, 89, 90, "90a", 100, "100a", 103, 110, 120, "120a"]]
NEW += ["sm_121", "sm_121f"]

HEADER = ".version 8.4\n.target sm_50\n.address_size 64\n"


def assemblers():
    return [(arch, tools.old_ptxas()) for arch in OLD] + [(a, tools.cuda("ptxas")) for a in NEW]


class CubinTest(InspectTest):
    def test_every_architecture_from_two_assemblers(self):
        for arch, ptxas in assemblers():
            with self.subTest(arch=arch, ptxas=ptxas):
                cubin = self.cubin(arch, ptxas=ptxas)
                [image] = self.inspect(cubin).images
                self.assertEqual(
                    (image.architecture, image.kind, image.size_bytes),
                    (arch.removesuffix("f"), BINARY, len(cubin)),
                )
                kernels = {kernel.name: kernel for kernel in image.kernels}
                self.assertEqual(
                    {name: (k.registers, k.stack_bytes) for name, k in kernels.items()},
                    {n: (r["REG"], r["STACK"]) for n, r in binaries.cubin_resources(cubin).items()},
                )
                bounded, exact = kernels["bounded"], kernels["exact"]
                self.assertEqual(
                    [(each.offset_bytes, each.size_bytes) for each in bounded.parameters],
                    [(0, 8), (8, 4), (16, 24)],
                )
                self.assertEqual((bounded.shared_bytes, exact.shared_bytes), (400, 0))
                self.assertEqual(exact.launch_bounds.required_block_size, [32, 3, 1])
                self.assertEqual(
                    [k.occupancy.threads_per_block for _, k in sorted(kernels.items())],
                    [256, 128, 96],
                )

    def test_a_multiprocessor_holds_what_the_assembler_says(self):
        """ptxas warns of a .minnctapersm that the chip cannot meet."""
        for arch, ptxas in assemblers():
            if not arch[-1].isdigit():
                continue
            cubin = self.cubin(arch, ptx=HEADER + ".entry k() { ret; }", ptxas=ptxas)
            ptx = HEADER
            for threads in [32, 256]:
                blocks = self.kernels(cubin, "--block-size", threads)["k"].occupancy.active_blocks
                for name, count in [("fits", blocks), ("over", blocks + 1)]:
                    ptx += f".entry {name}{threads}() .maxntid {threads} .minnctapersm {count} {{}}"
            command = [ptxas, "-arch", arch, self.write("k.ptx", ptx), "-o", os.devnull]
            warnings = process.run(command).check().stderr
            named = [n for n in ["fits32", "fits256", "over32", "over256"] if n in warnings]
            self.assertEqual(named, ["over32", "over256"], f"{arch}: {warnings}")

    def test_what_is_not_recorded_is_absent(self):
        kernel = self.kernels(self.cubin("sm_90"))["bounded"]
        for field in ["spill_store_bytes", "spill_load_bytes", "spilled_registers"]:
            self.assertFalse(kernel.HasField(field), field)
        self.assertFalse(kernel.parameters[0].HasField("alignment_bytes"))

    def test_barriers_count_from_sm_90(self):
        for ptxas in [tools.old_ptxas(), tools.cuda("ptxas")]:
            for arch, expected in [("sm_80", (32, ["blocks"])), ("sm_90", (8, ["barriers"]))]:
                kernel = self.kernels(self.cubin(arch, ptxas=ptxas), "--block-size", 32)["bounded"]
                self.assertEqual((kernel.occupancy.active_blocks, limits(kernel)), expected)

    def test_tensor_memory_leaves_room_for_one_block(self):
        ptx = """.version 8.8\n.target sm_100a\n.address_size 64
        .entry k() {
          .shared .b32 slot;
          .reg .b32 r;
          tcgen05.alloc.cta_group::1.sync.aligned.shared::cta.b32 [slot], 32;
          ld.shared.b32 r, [slot];
          tcgen05.dealloc.cta_group::1.sync.aligned.b32 r, 32;
        }"""
        cubin = self.cubin("sm_100a", ptx=ptx)
        self.assertRegex(tools.cuobjdump(cubin, "-elf"), r"VRC_CTA_INIT_COUNT\n.*\n.*0x80\b")
        kernel = self.kernels(cubin)["k"]
        self.assertEqual((kernel.occupancy.active_blocks, limits(kernel)), (1, ["blocks"]))

    def test_a_launch_that_cannot_be(self):
        cubin = self.cubin("sm_90")
        kernels = self.kernels(cubin, "--block-size", 129)
        for name in ["bounded", "exact"]:
            self.assertEqual(kernels[name].occupancy.active_blocks, 0)
            self.assertEqual(limits(kernels[name]), ["block_size"])
        for size, blocks in [(227 * 1024, 1), (227 * 1024 + 1, 0), (2**32 - 1, 0)]:
            kernel = self.kernels(cubin, "--dynamic-shared", size)["exact"]
            self.assertEqual(kernel.occupancy.active_blocks, blocks)
            self.assertEqual(limits(kernel), ["shared_memory"])

    def test_an_object_has_no_figure_that_linking_decides(self):
        ptx = """.visible .shared .b32 common[64];
        .visible .entry a() { st.volatile.shared.b32 [common], 1; }
        .visible .entry b() { st.volatile.shared.b32 [common], 2; }"""
        for ptxas in [tools.old_ptxas(), tools.cuda("ptxas")]:
            [image] = self.inspect(self.cubin("sm_90", "-c", ptxas=ptxas)).images
            self.assertEqual(image.kind, OBJECT)
            self.assertEqual(sorted(k.shared_bytes for k in image.kernels), [0, 0, 400])
            self.assertFalse(any(k.HasField("occupancy") for k in image.kernels))
            unplaced = self.kernels(self.cubin("sm_90", "-c", ptx=HEADER + ptx, ptxas=ptxas))
            self.assertFalse(unplaced["a"].HasField("shared_bytes"))

    def test_debug_information_changes_nothing_else(self):
        self.assertEqual(self.kernels(self.cubin("sm_120", "-g"))["bounded"].shared_bytes, 400)


class FatbinTest(InspectTest):
    def test_each_compression(self):
        cubins = [self.cubin("sm_80", ptxas=tools.old_ptxas())]
        cubins.append(self.cubin("sm_90a", "-c", ptxas=tools.old_ptxas()))
        expected = [self.inspect(cubin).images[0] for cubin in cubins]
        images = [("elf", "80", cubins[0]), ("elf", "90a", cubins[1]), ("ptx", "90", PTX.encode())]
        for flags, old in [
            ("--compress=false", False),
            ("--compress-all", False),
            ("--compress-all --compress-mode=speed", False),
            ("--compress-all", True),
        ]:
            with self.subTest(flags=flags, old=old):
                fatbin = self.fatbin(*images, flags=flags, old=old)
                self.assertEqual(cubins[0] in fatbin, flags == "--compress=false")
                response = self.inspect(fatbin)
                self.assertEqual(response.container, compiler_pb2.CONTAINER_FATBIN)
                *code, ptx = response.images
                self.assertEqual(code, expected)
                self.assertEqual((ptx.architecture, ptx.kind), ("sm_90", ASSEMBLY))

    def test_fatbins_in_a_row_and_a_family(self):
        first = self.fatbin(("elf", "100f", self.cubin("sm_100f")))
        second = self.fatbin(("elf", "75", self.cubin("sm_75")))
        images = self.inspect(first + bytes(8) + second).images
        self.assertEqual([image.architecture for image in images], ["sm_100f", "sm_75"])

    def test_code_for_link_time_optimization(self):
        source = self.write("k.ii", "__attribute__((global)) void k() {}")
        cicc = tools.libdevice().parents[1] / "bin/cicc"
        flags = "--orig_src_file_name k.cu -arch compute_90 -m64 --gen_c_file_name k.c"
        flags += " --stub_file_name k.stub --gen_device_file_name k.gpu"
        lto = self.make(cicc, *flags.split(), source, "-lto", "-o", "made")
        [image] = self.inspect(self.fatbin(("nvvm", "90", lto))).images
        self.assertEqual(image.architecture, "sm_90")
        self.assertEqual(image.kind, compiler_pb2.ARTIFACT_KIND_BITCODE)


if __name__ == "__main__":
    junit.main()
