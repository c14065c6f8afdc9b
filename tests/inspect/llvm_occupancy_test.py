"""Kiln's occupancy for AMD, against the `; Occupancy:` that llc prints.

LLVM counts the waves of one SIMD, and Kiln the whole blocks of four: see docs/inspect.md.
"""

import dataclasses
import json
import math
import re

from tests.e2e.harness import warm_server
from tests.inspect.inspecting import InspectTest, limits
from tests.support import junit, process, tools

SIMDS = 4


@dataclasses.dataclass(frozen=True)
class Kernel:
    threads: int
    registers: int = 1
    scalars: int = 1
    accumulators: int = 0
    shared: int = 0
    attribute: str = ""

    def ir(self, name: str) -> str:
        clobbers = f"~{{v{self.registers - 1}}},~{{s{self.scalars - 1}}}"
        clobbers += f",~{{a{self.accumulators - 1}}}" if self.accumulators else ""
        store = f"store volatile i8 0, ptr addrspace(3) @{name}.s" if self.shared else ""
        return f"""
        @{name}.s = internal addrspace(3) global [{self.shared} x i8] poison
        define amdgpu_kernel void @{name}() {self.attribute}
            "amdgpu-no-workitem-id-y" "amdgpu-no-workitem-id-z"
            "amdgpu-flat-work-group-size"="{self.threads},{self.threads}"
            !reqd_work_group_size !{{i32 {self.threads}, i32 1, i32 1}} {{
          call void asm sideeffect "", "{clobbers}"()
          {store}
          ret void
        }}"""


class LlvmOccupancyTest(InspectTest):
    def both(self, arch, features, kernels):
        """For each kernel: itself, what Kiln says, and LLVM's waves for a SIMD."""
        source = self.write("k.ll", "".join(k.ir(f"k{i}") for i, k in enumerate(kernels)))
        target = [f"-mcpu={arch}", f"-mattr={features}"]
        llc = [tools.llvm("llc"), "-mtriple=amdgcn-amd-amdhsa", *target, source]
        assembly = process.run([*llc, "-o", "-"]).check().stdout
        figures = [int(each) for each in re.findall(r"; Occupancy: (\d+)", assembly)]
        [image] = self.inspect(self.make(*llc, "-filetype=obj", "-o", "made")).images
        self.assertEqual(image.architecture, arch)
        return zip(kernels, image.kernels, figures, strict=True)

    def assert_equal_to_llvm(self, arch, features, kernels):
        for kernel, got, figure in self.both(arch, features, kernels):
            self.assertEqual(got.occupancy.active_waves, figure * SIMDS, (arch, features, kernel))

    def test_registers_of_every_processor(self):
        """Blocks of one wave fill every place, so the two figures are the same."""
        listed = self.kiln("targets", "--json", "--server", warm_server().address).check()
        [amd] = [each for each in json.loads(listed.stdout)["targets"] if each["name"] == "amdgpu"]
        self.assertGreater(len(amd["architectures"]), 30)
        counts = [1, 24, 25, 41, 49, 64, 65, 73, 85, 97, 121, 129, 169, 217, 256]
        for arch in amd["architectures"]:
            for wave in arch["waveSizes"]:
                kernels = [Kernel(wave, registers=count) for count in counts]
                kernels += [Kernel(wave, scalars=count) for count in [74, 75, 83, 94, 95, 102]]
                self.assert_equal_to_llvm(arch["name"], f"+wavefrontsize{wave}", kernels)

    def test_accumulators(self):
        kernels = [Kernel(64, v, accumulators=a) for v in [5, 65, 256] for a in [3, 60, 129, 256]]
        for arch in ["gfx908", "gfx90a", "gfx942", "gfx950"]:
            self.assert_equal_to_llvm(arch, "", kernels)

    def test_registers_that_are_reserved_to_keep_waves_out(self):
        kernels = [Kernel(64, attribute=f'"amdgpu-waves-per-eu"="1,{n}"') for n in [1, 2, 4]]
        for arch in ["gfx906", "gfx942", "gfx1030", "gfx1201"]:
            self.assert_equal_to_llvm(arch, "+wavefrontsize64", kernels)

    def test_whole_blocks(self):
        for arch, features, wave, unit in [
            ("gfx900", "", 64, 512),
            ("gfx90a", "", 64, 512),
            ("gfx942", "", 64, 512),
            ("gfx950", "", 64, 1280),
            ("gfx1010", "", 32, 512),
            ("gfx1030", "+cumode", 32, 1024),
            ("gfx1030", "+wavefrontsize64", 64, 1024),
            ("gfx1100", "", 32, 1024),
            ("gfx1100", "+wavefrontsize64,+cumode", 64, 1024),
            ("gfx1201", "", 32, 1024),
            ("gfx1201", "+wavefrontsize64", 64, 1024),
            ("gfx1250", "", 32, 2048),
        ]:
            kernels = [
                Kernel(threads, registers, shared=math.ceil(shared / unit) * unit)
                for threads in [64, 128, 192, 256, 448, 1024]
                for registers in [1, 60]
                for shared in [0, 3000, 9000, 20000, 65536]
            ]
            # In CU mode a block stays within two of the four.
            simds = 2 if "cumode" in features else SIMDS
            for kernel, got, figure in self.both(arch, features, kernels):
                case = (arch, features, kernel, figure, got.occupancy)
                waves = got.occupancy.active_waves * simds // SIMDS
                if limits(got) == ["registers"]:
                    # LLVM also counts places that are too few for another block.
                    per_block = kernel.threads // wave
                    self.assertEqual(waves, figure * simds // per_block * per_block, case)
                else:
                    self.assertEqual(math.ceil(waves / simds), figure, case)

    def test_shared_memory_is_rounded_up_although_llvm_does_not(self):
        [(_, got, figure)] = self.both("gfx942", "", [Kernel(256, shared=13000)])
        self.assertEqual((figure, got.occupancy.active_blocks), (65536 // 13000, 65536 // 13312))


if __name__ == "__main__":
    junit.main()
