"""ROCm's libraries guard their intrinsics by chip, so the guarded ones must not be refused."""

import re

from tests.e2e.harness import KilnTest
from tests.e2e.modules import AMD
from tests.support import binaries, junit, process, tools

# The routines that choose an intrinsic by the chip or the wave size.
GUARDED = r"__ockl_([suf]dot\d|wf(red|scan)_add_[if]32|wf(any|all)_i32|\w+ctr_u64|activelane_u32)"


def module() -> str:
    """Takes the address of each routine, so that all of it is compiled."""
    command: list[process.Argument] = [
        tools.llvm("llvm-dis"),
        tools.rocm_bitcode() / "ockl.bc",
        "-o",
        "-",
    ]
    library = process.run(command).check().stdout
    found = re.finditer(rf"^define \w+ hidden (.* (@{GUARDED})\(.*\)) ", library, re.MULTILINE)
    routines = {each[2]: each[1] for each in found}
    body = "\n".join(f"  store volatile ptr {name}, ptr addrspace(1) %p" for name in routines)
    return AMD.kernel(body, rest="\n".join(f"declare {each}" for each in routines.values()))


class LibraryTest(KilnTest):
    def test_each_chip_gets_its_own_branch(self) -> None:
        source = module()
        for arch, dot_product in [
            ("gfx900", None),
            ("gfx942", "v_dot4_i32_i8"),
            ("gfx1010", None),
            ("gfx1030", "v_dot4_i32_i8"),
            ("gfx1100", "v_dot4_i32_iu8"),
            ("gfx1201", "v_dot4_i32_iu8"),
        ]:
            for level in ["-O0", "-O3"]:
                with self.subTest(arch, level=level):
                    code = binaries.instructions(self.compile(source, arch, level).binary)
                    self.assertIn("_dpp ", code)
                    found = re.search(r"v_dot4_i32_\w+", code)
                    self.assertEqual(found and found[0], dot_product)

    def test_libraries_that_clang_linked_without_optimizing(self) -> None:
        source = b"""unsigned long __ockl_steadyctr_u64(void);
kernel void probe(global unsigned long* p) { *p = __ockl_steadyctr_u64(); }"""
        for arch, instruction in [("gfx942", "s_memrealtime"), ("gfx1100", "s_sendmsg_rtn_b64")]:
            command: list[process.Argument] = [tools.llvm("clang"), "-x", "cl", "-", "-o", "-"]
            command += [f"--target={AMD.triple}", f"-mcpu={arch}", "-nogpulib"]
            command += ["-O0", "-S", "-emit-llvm"]
            for name in ["ockl", f"oclc_isa_version_{arch.removeprefix('gfx')}"]:
                library = tools.rocm_bitcode() / f"{name}.bc"
                command += ["-Xclang", "-mlink-builtin-bitcode", "-Xclang", library]
            linked = process.run(command, stdin=source).check().stdout
            self.assertIn("llvm.amdgcn.s.memrealtime", linked)
            self.assertIn("llvm.amdgcn.s.sendmsg.rtn", linked)
            for mode in ["-O0", "-O3", "--codegen-only"]:
                with self.subTest(arch, mode=mode):
                    binary = self.compile(linked, arch, mode).binary
                    self.assertIn(instruction, binaries.instructions(binary))


if __name__ == "__main__":
    junit.main()
