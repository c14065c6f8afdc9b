"""Each id and size reaches its use from the place where the hardware or the runtime puts it."""

import re
import unittest

from tests.ir import compiling
from tests.ir.builder import Module
from tests.ir.datatypes import GLOBAL
from tests.support import binaries, junit, tools


def storing(op: str, **fields: str) -> Module:
    module = Module()
    k = module.kernel("k", GLOBAL)
    k.store(k.parameters[0], k.op(op, **fields))
    k.ret()
    return module


def amd_origin(binary: bytes) -> str:
    """The stored value as an expression in the registers that the kernel starts with."""
    held: dict[str, str] = {}

    def registers(operand: str) -> list[str]:
        if span := re.fullmatch(r"([sv])\[(\d+):(\d+)\]", operand):
            return [f"{span[1]}{i}" for i in range(int(span[2]), int(span[3]) + 1)]
        return [operand]

    def read(operand: str) -> str:
        return held.get(first := registers(operand)[0], first)

    for line in binaries.instructions(binary).splitlines():
        for instruction in line.split(" :: "):
            name, *operands = re.split(r",? ", instruction)
            if name.startswith("global_store"):
                return read(operands[1])
            if operands and re.match(r"[sv][\d\[]", operands[0]):
                sources = ", ".join(map(read, operands[1:]))
                value = sources if "_mov_b" in name else f"{name.removesuffix('_e32')}({sources})"
                held |= dict.fromkeys(registers(operands[0]), value)
    raise AssertionError("nothing is stored")


def descriptor(binary: bytes) -> dict[str, int]:
    text = tools.objdump(binary, "-D", "--disassemble-symbols=k.kd")
    return {key: int(value) for key, value in re.findall(r"\.amdhsa_(\w+) (\d+)", text)}


class NvidiaTest(unittest.TestCase):
    def assert_stores(self, module: Module, register: str) -> None:
        for level in compiling.LEVELS:
            with self.subTest(register, level=level):
                ptx = compiling.build(module, "sm_90", level).assembly
                self.assertRegex(ptx, rf"(?s)mov\.u\d+\s+(%\w+), %{register};.*st\.\S+\s+\S+, \1;")

    def test_ids_and_sizes(self) -> None:
        names = {
            "thread_id": "tid",
            "block_id": "ctaid",
            "block_size": "ntid",
            "grid_size": "nctaid",
        }
        for op, register in names.items():
            for axis in "xyz":
                self.assert_stores(storing(op, axis=axis), rf"{register}\.{axis}")

    def test_lane_and_clock(self) -> None:
        self.assert_stores(storing("lane_id"), "laneid")
        self.assert_stores(storing("clock"), "clock64")


class AmdTest(unittest.TestCase):
    def test_thread_ids_in_registers_of_their_own(self) -> None:
        for index, axis in enumerate("xyz"):
            binary = compiling.build(storing("thread_id", axis=axis), "gfx1030").code
            self.assertEqual(amd_origin(binary), f"v{index}")
            self.assertEqual(descriptor(binary)["system_vgpr_workitem_id"], index)

    def test_thread_ids_packed_into_one_register(self) -> None:
        origins = ["v0", "v_bfe_u32(v0, 10, 10)", "v_bfe_u32(v0, 20, 10)"]
        for arch in ["gfx942", "gfx1201"]:
            for index, axis in enumerate("xyz"):
                binary = compiling.build(storing("thread_id", axis=axis), arch).code
                self.assertEqual(amd_origin(binary), origins[index])
                self.assertEqual(descriptor(binary)["system_vgpr_workitem_id"], index)

    def test_block_ids_follow_the_user_registers(self) -> None:
        for axis in "xyz":
            compiled = compiling.build(storing("block_id", axis=axis), "gfx942")
            [first] = re.findall(r"\.amdhsa_user_sgpr_count (\d+)", compiled.assembly)
            fields = descriptor(compiled.code)
            enabled = [each for each in "xyz" if fields[f"system_sgpr_workgroup_id_{each}"]]
            self.assertEqual(amd_origin(compiled.code), f"s{int(first) + enabled.index(axis)}")

    def test_block_ids_in_trap_registers(self) -> None:
        origins = ["ttmp9", "ttmp7", "s_lshr_b32(ttmp7, 16)"]
        for axis, origin in zip("xyz", origins, strict=True):
            binary = compiling.build(storing("block_id", axis=axis), "gfx1201").code
            self.assertEqual(amd_origin(binary), origin)
            # The upper half of ttmp7 is 0 unless the kernel asks for z.
            self.assertEqual(descriptor(binary)["system_sgpr_workgroup_id_z"], axis == "z")

    def test_sizes_come_from_the_hidden_arguments(self) -> None:
        for op, kind in [("grid_size", "block_count"), ("block_size", "group_size")]:
            for axis in "xyz":
                with self.subTest(op, axis=axis):
                    binary = compiling.build(storing(op, axis=axis), "gfx942").code
                    pattern = (
                        rf"\.offset: +(\d+)\s+\.size: +(\d)\s+\.value_kind: +hidden_{kind}_{axis}"
                    )
                    [found] = re.findall(pattern, tools.readelf(binary, "--notes"))
                    offset, size = map(int, found)
                    word = f"s_load_dword(s0, {offset & ~3:#x})"
                    half = f"s_lshr_b32({word}, 16)" if offset % 4 else f"s_and_b32({word}, 0xffff)"
                    self.assertEqual(amd_origin(binary), word if size == 4 else half)

    def test_lane_id_and_wave_size(self) -> None:
        low = "v_mbcnt_lo_u32_b32(-1, 0)"
        for size, lane in [(32, low), (64, f"v_mbcnt_hi_u32_b32(-1, {low})")]:
            for op, origin in [("lane_id", lane), ("wave_size", str(size))]:
                compiled = compiling.build(storing(op), "gfx1030", amdgpu={"wave_size": size})
                self.assertEqual(amd_origin(compiled.code), origin)

    def test_clock(self) -> None:
        for arch, origin in [("gfx942", "s_memrealtime"), ("gfx1201", "MSG_RTN_GET_REALTIME")]:
            self.assertIn(origin, amd_origin(compiling.build(storing("clock"), arch).code))


if __name__ == "__main__":
    junit.main()
