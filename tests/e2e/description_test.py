"""Kiln's description of a kernel agrees with what the vendors' tools read from the binary."""

import re

from tests.e2e.harness import KilnTest
from tests.e2e.modules import AMD, NVIDIA, VENDORS, Vendor
from tests.support import binaries, junit, process, tools

# Name, type, offset, size, alignment. RECORD is passed by value, in each vendor's way.
PARAMETERS = [
    ("flag", "i8", 0, 1, 1),
    ("count", "i16", 2, 2, 2),
    ("scale", "double", 8, 8, 8),
    ("index", "i32", 16, 4, 4),
    ("colour", "<4 x float>", 32, 16, 16),
    ("tag", "i8", 48, 1, 1),
    ("record", "RECORD", 56, 24, 8),
    ("pair", "{i16, i32}", 80, 8, 4),
    ("p", "ptr addrspace(1)", 88, 8, 8),
]


def with_many_parameters(vendor: Vendor) -> str:
    passing = "ptr byval" if vendor is NVIDIA else "ptr addrspace(4) byref"
    parameters = ", ".join(f"{type_name} %{name}" for name, type_name, *_ in PARAMETERS)
    parameters = parameters.replace("RECORD", passing + "({i8, double, i32}) align 8")
    return vendor.module(
        vendor.function("  store i8 %flag, ptr addrspace(1) %p", parameters=parameters)
    )


def with_stack(vendor: Vendor) -> str:
    """A kernel with 4,000 bytes of stack."""
    space = 5 if vendor is AMD else 0
    return vendor.kernel(f"""
  %array = alloca [1000 x i32], addrspace({space})
  %i = load i32, ptr addrspace(1) %p
  %slot = getelementptr i32, ptr addrspace({space}) %array, i32 %i
  store volatile i32 1, ptr addrspace({space}) %slot
  %first = load volatile i32, ptr addrspace({space}) %array
  store i32 %first, ptr addrspace(1) %p""")


RECURSIVE = """
define internal i32 @walk(ptr addrspace(1) %p) noinline {
  %next = load ptr addrspace(1), ptr addrspace(1) %p
  %last = icmp eq ptr addrspace(1) %next, null
  br i1 %last, label %done, label %deeper
deeper:
  %depth = call i32 @walk(ptr addrspace(1) %next)
  store volatile i32 %depth, ptr addrspace(1) %p
  br label %done
done:
  %result = load volatile i32, ptr addrspace(1) %p
  ret i32 %result
}"""


class DescriptionTest(KilnTest):
    def test_kernels_are_in_the_modules_order_without_functions(self) -> None:
        names = ["zeta", "alpha", "_Z3midPi"]
        call = "  %depth = call i32 @walk(ptr addrspace(1) %p)"
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                kernels = [vendor.function(call if n == "alpha" else "", name=n) for n in names]
                compiled = self.compile(
                    vendor.module(RECURSIVE + "\n" + "".join(kernels)), vendor.arch
                )
                self.assertEqual([kernel.name for kernel in compiled.result.kernels], names)
                self.assertEqual(binaries.kernel_names(compiled.binary), sorted(names))
                for kernel in compiled.result.kernels:
                    self.assertEqual(
                        kernel.registers, binaries.registers(compiled.binary, kernel.name)
                    )
                    self.assertEqual(kernel.dynamic_stack, kernel.name == "alpha", kernel.name)

    def test_parameters(self) -> None:
        expected = [(name, *numbers) for name, _, *numbers in PARAMETERS]
        for vendor, arch, flags, read in [
            (NVIDIA, "sm_90", [], binaries.cubin_parameters),
            (NVIDIA, "sm_120", [], binaries.cubin_parameters),
            (NVIDIA, "sm_70", ["--assembler", "old"], binaries.cubin_parameters),
            (AMD, "gfx942", [], binaries.hsaco_parameters),
        ]:
            with self.subTest(arch):
                compiled = self.compile(with_many_parameters(vendor), arch, *flags)
                [kernel] = compiled.result.kernels
                described = [
                    (each.name, each.offset_bytes, each.size_bytes, each.alignment_bytes)
                    for each in kernel.parameters
                ]
                self.assertEqual(described, expected)
                self.assertEqual([row[1:3] for row in described], read(compiled.binary))
                self.assertEqual(kernel.parameter_bytes, 96)

    def test_amds_hidden_parameters_count_only_towards_the_size(self) -> None:
        module = AMD.kernel(
            "  %n = call i64 @__ockl_get_num_groups(i32 0)\n  store i64 %n, ptr addrspace(1) %p",
            rest="declare i64 @__ockl_get_num_groups(i32)",
        )
        compiled = self.compile(module, "gfx942", "-O0")
        [kernel] = compiled.result.kernels
        self.assertEqual([each.name for each in kernel.parameters], ["p"])
        noted = binaries.hsaco_kernels(compiled.binary)["probe"]["kernarg_segment_size"]
        self.assertEqual(kernel.parameter_bytes, int(noted))
        self.assertGreater(kernel.parameter_bytes, 8)

    def test_nvidias_figures_are_those_of_ptxas(self) -> None:
        for name, module, nonzero in [
            ("spills", NVIDIA.register_hungry('"nvvm.maxnreg"="32"'), "spill_store_bytes"),
            ("shared", NVIDIA.shared_memory(), "shared_bytes"),
            ("stack", with_stack(NVIDIA), "stack_bytes"),
        ]:
            for arch in ["sm_80", "sm_90"]:
                with self.subTest(name, arch=arch):
                    compiled = self.compile(module, arch)
                    [kernel] = compiled.result.kernels
                    self.assertGreater(getattr(kernel, nonzero), 0)
                    ptx = self.write("k.ptx", compiled.assembly)
                    command = [tools.cuda("ptxas"), "-v", "-arch", arch, ptx]
                    report = process.run(command, cwd=self.folder).check().stderr
                    for field, words in {
                        "registers": "registers",
                        "spill_store_bytes": "bytes spill stores",
                        "spill_load_bytes": "bytes spill loads",
                        "shared_bytes": "bytes smem",
                        "stack_bytes": "bytes stack frame",
                    }.items():
                        found = re.search(rf"(\d+) {words}", report)
                        self.assertTrue(kernel.HasField(field), field)
                        self.assertEqual(
                            getattr(kernel, field), int(found[1]) if found else 0, field
                        )
                    usage = binaries.cubin_resources(compiled.binary)["probe"]
                    self.assertEqual(
                        (kernel.registers, kernel.stack_bytes), (usage["REG"], usage["STACK"])
                    )

    def test_amds_figures_are_those_of_the_metadata(self) -> None:
        for name, module, nonzero in [
            ("spills", AMD.register_hungry('"amdgpu-num-vgpr"="24"'), "spilled_registers"),
            ("shared", AMD.shared_memory(), "shared_bytes"),
            ("stack", with_stack(AMD), "stack_bytes"),
        ]:
            for arch in ["gfx942", "gfx1100"]:
                with self.subTest(name, arch=arch):
                    compiled = self.compile(module, arch)
                    [kernel] = compiled.result.kernels
                    self.assertGreater(getattr(kernel, nonzero), 0)
                    noted = binaries.hsaco_kernels(compiled.binary)["probe"]
                    for field, key in {
                        "registers": "vgpr_count",
                        "scalar_registers": "sgpr_count",
                        "accumulator_registers": "agpr_count",
                        "spilled_registers": "vgpr_spill_count",
                        "spilled_scalar_registers": "sgpr_spill_count",
                        "shared_bytes": "group_segment_fixed_size",
                        "stack_bytes": "private_segment_fixed_size",
                        "wave_size": "wavefront_size",
                    }.items():
                        self.assertEqual(kernel.HasField(field), key in noted, field)
                        self.assertEqual(getattr(kernel, field), int(noted.get(key, 0)), field)

    def test_nvidias_launch_bounds(self) -> None:
        compiled = self.compile(
            NVIDIA.kernel("", '"nvvm.maxntid"="32,4" "nvvm.minctasm"="3"'), "sm_90"
        )
        bounds = compiled.result.kernels[0].launch_bounds
        self.assertEqual(
            (bounds.max_threads_per_block, bounds.min_blocks_per_multiprocessor), (128, 3)
        )
        self.assertFalse(bounds.required_block_size)
        dump = tools.cuobjdump(compiled.binary, "-elf")
        self.assertRegex(dump, r"EIATTR_MAX_THREADS\n.*\n\s*Value:\s*0x20 0x4 0x1")

        compiled = self.compile(NVIDIA.kernel("", '"nvvm.reqntid"="16,2"'), "sm_90")
        self.assertEqual(compiled.result.kernels[0].launch_bounds.required_block_size, [16, 2, 1])
        dump = tools.cuobjdump(compiled.binary, "-elf")
        self.assertRegex(dump, r"EIATTR_REQNTID\n.*\n\s*Value:\s*0x10 0x2 0x1")

        [unbounded] = self.compile(NVIDIA.simple(), "sm_90").result.kernels
        self.assertFalse(unbounded.launch_bounds.ListFields())

    def test_amds_launch_bounds(self) -> None:
        attributes = '"amdgpu-flat-work-group-size"="128,128" !reqd_work_group_size !0'
        compiled = self.compile(
            AMD.kernel("", attributes, "!0 = !{i32 64, i32 2, i32 1}"), "gfx942"
        )
        bounds = compiled.result.kernels[0].launch_bounds
        self.assertEqual(
            (bounds.max_threads_per_block, bounds.required_block_size), (128, [64, 2, 1])
        )
        noted = binaries.hsaco_kernels(compiled.binary)["probe"]
        self.assertEqual(noted["max_flat_workgroup_size"], "128")

    def test_without_machine_code_the_costs_are_absent_not_zero(self) -> None:
        for vendor in VENDORS:
            with self.subTest(vendor.arch):
                [kernel] = self.compile(vendor.simple(), vendor.arch, emit="llvm-ir").result.kernels
                self.assertEqual([each.size_bytes for each in kernel.parameters], [8])
                self.assertFalse(kernel.HasField("registers"))


if __name__ == "__main__":
    junit.main()
