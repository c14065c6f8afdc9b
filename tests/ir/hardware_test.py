"""The way out to the hardware: inline assembly, and paths chosen by vendor and feature."""

import re
import unittest

from kiln.v1 import compiler_pb2

from tests.ir import compiling
from tests.ir.builder import Module
from tests.ir.datatypes import F32, GLOBAL, I32, I64, Struct, Type
from tests.support import binaries, junit

PAIR = Struct("pair", (I32, I32))


def assembling(text: str, constraints: str, result: Type, *operands: Type | int) -> Module:
    """An operand that is a number is a constant, and the others are parameters."""
    module = Module()
    k = module.kernel("k", GLOBAL, *(each for each in operands if not isinstance(each, int)))
    out, *rest = k.parameters
    values = [k.i32(each) if isinstance(each, int) else rest.pop(0) for each in operands]
    assembly = {"text": text, "constraints": constraints}
    k.store(out, k.op("assembly", *values, type=result, assembly=assembly))
    k.ret()
    return module


class AssemblyTest(unittest.TestCase):
    def test_ptx_constraints(self) -> None:
        for module, pattern in [
            (
                assembling("lop3.b32 $0, $1, $1, $1, $2;", "=r,r,n", I32, I32, 150),
                r"lop3\.b32 %r\d+, (%r\d+), \1, \1, 150;",
            ),
            (
                assembling("mov.b64 {$0, $1}, $2;", "=r,=r,l", PAIR, I64),
                r"mov\.b64 \{%r\d+, %r\d+\}, %rd\d+;",
            ),
            (
                assembling("tanh.approx.f32 $0, $0; // $$", "=f,0", F32, F32),
                r"tanh\.approx\.f32 (%\w+), \1; // \$",
            ),
        ]:
            self.assertRegex(compiling.build(module, "sm_90").assembly, pattern)

    def test_amd_constraints(self) -> None:
        two = "s_mov_b32 $0, 5\nv_not_b32 $1, $2"
        for module, pattern in [
            (
                assembling("v_sad_u8 $0, $1, $2, $3", "=v,v,s,n", I32, I32, I32, 9),
                r"v_sad_u8 v\d+, v\d+, s\d+, 9",
            ),
            (
                assembling("s_brev_b64 $0, $1", "=s,s", I64, I64),
                r"s_brev_b64 s\[\d+:\d+\], s\[\d+:\d+\]",
            ),
            (
                assembling(two, "=&s,={v7},v", PAIR, I32),
                r"s_mov_b32 s\d+, 5\nv_not_b32_e32 v7, v\d+",
            ),
        ]:
            self.assertRegex(binaries.instructions(compiling.build(module, "gfx942").code), pattern)

    def test_only_pure_assembly_is_removed(self) -> None:
        for arch, text, constraints in [
            ("sm_90", "mov.b32 $0, 777;", "=r"),
            ("gfx942", "v_mov_b32 $0, 777", "=v"),
        ]:
            for pure in [False, True]:
                module = Module()
                k = module.kernel("k")
                k.op(
                    "assembly",
                    type=I32,
                    assembly={"text": text, "constraints": constraints, "pure": pure},
                )
                k.ret()
                self.assertEqual(", 777" in compiling.build(module, arch).assembly, not pure)

    def test_faulty_assembly_is_the_inputs_fault(self) -> None:
        for arch, text, sound, foreign in [
            ("sm_90", "not.b32 $0, $1;", "=r,r", "=v,v"),
            ("gfx942", "v_not_b32 $0, $1", "=v,v", "=l,l"),
        ]:
            compiling.build(assembling(text, sound, I32, I32), arch)
            for fault in [
                (text, foreign),
                (text, sound[:2]),
                ("no" + text, sound),
                (text.replace("$1", "$2"), sound),
            ]:
                with self.subTest(fault, arch=arch):
                    result = compiling.attempt(assembling(*fault, I32, I32), arch)
                    self.assertEqual(result.outcome, compiler_pb2.OUTCOME_INVALID_INPUT, result)


# The first whose condition holds is taken. Each is an error on some of the other chips.
PATHS = [
    ({"target": "nvptx", "features": ["sm_90a"]}, "wgmma.fence.sync.aligned;"),
    ({"target": "nvptx", "features": ["sm_100f"]}, "tcgen05.fence::before_thread_sync;"),
    ({"target": "nvptx", "features": ["sm_80", "ptx83"]}, "cp.async.commit_group;"),
    ({"target": "nvptx"}, "membar.cta;"),
    ({"target": "amdgpu", "features": ["gfx90a-insts"]}, "buffer_wbl2"),
    ({"architectures": ["gfx1200", "gfx1201"]}, "s_barrier_signal -1"),
    ({"target": "amdgpu", "wave_size": 64}, "s_mov_b64 vcc, exec"),
    ({"target": "amdgpu"}, "s_mov_b32 vcc_lo, exec_lo"),
]


def tuned(paths: list[tuple[dict[str, object], str]]) -> Module:
    module = Module()
    k = module.kernel("k")
    for condition, text in paths:
        taken, other = k.block(), k.block()
        k.do("branch_if_target", edges=[taken.edge(), other.edge()], condition=condition)
        k.enter(taken)
        k.do("assembly", assembly={"text": text})
        k.ret()
        k.enter(other)
    k.do("trap")
    return module


class TunedPathTest(unittest.TestCase):
    def test_each_chip_gets_its_path_and_no_other(self) -> None:
        for arch, options, taken in [
            ("sm_90a", {}, 0),
            ("sm_103a", {}, 1),
            ("sm_90", {}, 2),
            ("sm_120", {}, 2),
            ("sm_90", {"nvptx": {"ptx_version": "8.0"}}, 3),
            ("sm_75", {}, 3),
            ("gfx90a:xnack+", {}, 4),
            ("gfx1201", {}, 5),
            ("gfx1030", {"amdgpu": {"wave_size": 64}}, 6),
            ("gfx1030", {}, 7),
        ]:
            for level in compiling.LEVELS:
                with self.subTest(arch, level=level, **options):
                    code = compiling.build(tuned(PATHS), arch, level, **options).assembly
                    found = [i for i, (_, text) in enumerate(PATHS) if text in code]
                    self.assertEqual(found, [taken])
                    self.assertFalse(re.search(r"\b(s_)?trap\b", code))

    def test_unknown_feature_is_an_error_for_its_target_only(self) -> None:
        for target, own, other in [("nvptx", "sm_90", "gfx942"), ("amdgpu", "gfx942", "sm_90")]:
            module = tuned([({"target": target, "features": ["warp-drive"]}, "engage")])
            compiling.build(module, other)
            result = compiling.attempt(module, own)
            self.assertEqual(result.outcome, compiler_pb2.OUTCOME_INVALID_INPUT)
            self.assertIn("warp-drive", result.diagnostics[0].message)


if __name__ == "__main__":
    junit.main()
