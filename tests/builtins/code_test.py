"""What builtins and intrinsics become in the machine code."""

import re

from tests.builtins import calls
from tests.builtins.calls import AMD, Immediate, call
from tests.ir.datatypes import F32, F64, GENERIC, I1, I32, I64, I128, SHARED, Struct, Vector
from tests.support import binaries, junit

EQUAL, LESS_SIGNED, LESS_ORDERED = (Immediate(I32, number) for number in [32, 40, 4])
COMPARISONS = [
    ("uicmp", I32, EQUAL, "v_cmp_eq_u32"),
    ("uicmpl", I64, EQUAL, "v_cmp_eq_u64"),
    ("sicmp", I32, LESS_SIGNED, "v_cmp_(?:lt|gt)_i32"),
    ("sicmpl", I64, LESS_SIGNED, "v_cmp_(?:lt|gt)_i64"),
    ("fcmp", F64, LESS_ORDERED, "v_cmp_(?:lt|gt)_f64"),
    ("fcmpf", F32, LESS_ORDERED, "v_cmp_(?:lt|gt)_f32"),
]


def registers(operand: str) -> list[str]:
    """The 32-bit parts of an operand such as v[2:3] or vcc."""
    if operand in ("vcc", "exec"):
        return [operand + "_lo", operand + "_hi"]
    if found := re.fullmatch(r"([sv])\[(\d+):(\d+)\]", operand):
        return [f"{found[1]}{i}" for i in range(int(found[2]), int(found[3]) + 1)]
    return [operand]


def stored_words(code: str) -> list[str]:
    """Where each word of the first store comes from, through any moves: "instruction#word"."""
    origin: dict[str, str] = {}
    for line in re.split(r"\n| :: ", code):
        name, *operands = re.split(r",? ", line)
        if name.startswith("global_store"):
            return [origin[each] for each in registers(operands[1])]
        if re.match(r"[sv]_(dual_)?mov_b", name):
            sources = [origin.get(each, each) for each in registers(operands[1])]
            origin.update(zip(registers(operands[0]), [*sources, "0"], strict=False))
        elif operands:
            origin.update({each: f"{name}#{i}" for i, each in enumerate(registers(operands[0]))})
    raise AssertionError(f"nothing is stored in\n{code}")


class AmdTest(calls.BuiltinTest):
    def stored(self, module: bytes, arch: str, *flags: str) -> str:
        code = binaries.instructions(self.compile(module, arch, *flags).binary)
        return " ".join(stored_words(code))

    def assert_stores(self, module: bytes, instruction: str, words: int = 2) -> None:
        expected = " ".join(rf"{instruction}\w*#{word}" for word in range(words))
        self.assertRegex(self.stored(module, "gfx942"), f"^{expected}$")

    def test_counters_and_the_program_counter_have_64_bits(self) -> None:
        for name in ["s_memtime", "s_memrealtime", "s_getpc"]:
            with self.subTest(name):
                self.assert_stores(call(AMD + name, I64), name)

    def test_comparisons_give_all_64_lanes(self) -> None:
        for name, type, predicate, instruction in COMPARISONS:
            with self.subTest(name):
                self.assert_stores(call(AMD + name, I64, type, type, predicate), instruction)

    def test_comparisons_in_a_wave_of_32_have_a_zero_upper_half(self) -> None:
        for name, type, predicate, instruction in COMPARISONS:
            with self.subTest(name):
                stored = self.stored(call(AMD + name, I64, type, type, predicate), "gfx1100")
                self.assertRegex(stored, rf"^{instruction}\w*#0 0$")

    def test_sums_of_differences_keep_every_word(self) -> None:
        for name in ["qsad_pk_u16_u8", "mqsad_pk_u16_u8"]:
            with self.subTest(name):
                self.assert_stores(call(AMD + name, I64, I64, I32, I64), "v_" + name)
        four = Vector(I32, 4)
        self.assert_stores(call(AMD + "mqsad_u32_u8", four, I64, I32, four), "v_mqsad_u32_u8", 4)

    def test_read_exec(self) -> None:
        for name, type, wave_64, wave_32 in [
            ("read_exec", I64, "exec_lo exec_hi", "exec_lo 0"),
            ("read_exec_lo", I32, "exec_lo", "exec_lo"),
            ("read_exec_hi", I32, "exec_hi", "0"),
        ]:
            with self.subTest(name):
                module = call(AMD + name, type)
                self.assertEqual(self.stored(module, "gfx1100", "--wave-size", "64"), wave_64)
                self.assertEqual(self.stored(module, "gfx1100"), wave_32)

    def test_an_overloaded_intrinsic_with_and_without_its_suffix(self) -> None:
        for name in [AMD + "rcp", "llvm.amdgcn.rcp", "llvm.amdgcn.rcp.f64"]:
            with self.subTest(name):
                self.assert_stores(call(name, F64, F64), "v_rcp_f64")

    def test_an_intrinsic_with_several_results(self) -> None:
        pair = Struct("pair", (F32, I1))
        module = call("llvm.amdgcn.div.scale", pair, F32, F32, Immediate(I1, 1))
        self.assertIn("v_div_scale_f32", self.compile(module, "gfx942").assembly)

    def test_an_integer_stands_for_a_buffer_resource(self) -> None:
        module = call("llvm.amdgcn.raw.ptr.buffer.load", I32, I128, I32, I32, Immediate(I32, 0))
        self.assert_stores(module, "buffer_load_dword", 1)


class NvidiaTest(calls.BuiltinTest):
    def test_each_gives_its_instruction(self) -> None:
        for module, pattern in [
            (call("__nvvm_read_ptx_sreg_clock64", I64), r"mov.u64\s+(%rd\d+), %clock64;.*\], \1;"),
            (call("__syncthreads", None), r"bar.sync\s+0"),
            (call("__nvvm_bar0_popc", I32, I32), r"bar.red.popc"),
            (call("__nvvm_ldg_f", F32, GENERIC), r"ld.global.nc"),
            (call("__nvvm_atom_cta_max_gen_ul", I64, GENERIC, I64), r"atom\S*\.max.u64"),
            (call("__nvvm_atom_max_gen_i", I32, GENERIC, I32), r"atom\S*\.max.s32"),
            (call("__nvvm_ex2_approx_ftz_f", F32, F32), r"ex2.approx.ftz.f32"),
            (call("llvm.nvvm.elect.sync", Struct("pair", (I32, I1)), I32), r"elect.sync"),
            (
                call("llvm.nvvm.ldmatrix.sync.aligned.m8n8.x1.b16", I32, SHARED),
                r"ldmatrix.sync.aligned.m8n8.x1.shared.b16",
            ),
        ]:
            with self.subTest(pattern):
                self.assertRegex(self.compile(module, "sm_90").assembly, "(?s)" + pattern)

    def test_system_atomics_reach_beyond_the_device(self) -> None:
        for name, operands in [("add", [I32]), ("xchg", [I32]), ("cas", [I32, I32])]:
            with self.subTest(name):
                module = call(f"__nvvm_atom_sys_{name}_gen_i", I32, GENERIC, *operands)
                self.assertRegex(self.compile(module, "sm_90").assembly, r"atom\S*\.sys\.")

    def test_an_integer_stands_for_an_address_in_tensor_memory(self) -> None:
        module = call("llvm.nvvm.tcgen05.ld.32x32b.x2", Vector(I32, 2), I32, Immediate(I1, 0))
        self.assertIn("LDTM", binaries.instructions(self.compile(module, "sm_100a").binary))


if __name__ == "__main__":
    junit.main()
