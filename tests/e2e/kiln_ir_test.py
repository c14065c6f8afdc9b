"""Kiln IR whose names, aliases or constraints could give a silently wrong binary."""

from tests.e2e.harness import KilnTest
from tests.e2e.modules import VENDORS
from tests.support import junit

_I32 = "type { scalar: SCALAR_I32 }"
_RETURN = "operations { op: OP_RETURN }"


def module(*operations: str, rest: str = "", blocks: str = "") -> str:
    """The kernel k(out, n), whose first block has `operations`, and returns if it is alone."""
    body = "\n".join(f"operations {{ {each} }}" for each in operations)
    return f"""functions {{
  name: "k" kernel: true
  parameters {{ name: "out" type {{ pointer: SPACE_GLOBAL }} }}
  parameters {{ name: "n" {_I32} }}
  blocks {{ name: "entry" {body} {"" if blocks else _RETURN} }}
  {blocks}
}}
{rest}"""


class MeaningTest(KilnTest):
    def test_null_that_comes_round_a_loop_is_cast_to_null(self) -> None:
        source = module(
            'result: "null" op: OP_CONSTANT type { pointer: SPACE_SHARED }',
            'op: OP_BRANCH edges { block: "loop" args: "tile" }',
            blocks="""blocks {
  name: "loop" parameters { name: "p" type { pointer: SPACE_SHARED } }
  operations { result: "g" op: OP_CONVERT args: "p" type { pointer: SPACE_GENERIC } }
  operations { op: OP_STORE args: ["out", "g"] access { volatile: true } }
  operations { op: OP_BRANCH edges { block: "loop" args: "null" } }
}""",
            rest=f'globals {{ name: "tile" space: SPACE_SHARED {_I32} }}',
        )
        self.assertRegex(self.compile(source, "sm_90", "-O0").ir, r"select i1 %\d+, ptr null")

    def test_dynamic_shared_globals_alias(self) -> None:
        source = module(
            f'result: "seven" op: OP_CONSTANT {_I32} constant {{ integer: 7 }}',
            'op: OP_STORE args: ["a", "n"]',
            'op: OP_STORE args: ["b", "seven"]',
            f'result: "r" op: OP_LOAD args: "a" {_I32}',
            'op: OP_STORE args: ["out", "r"]',
            rest="".join(
                f'globals {{ name: "{name}" space: SPACE_SHARED dynamic: true {_I32} }}'
                for name in "ab"
            ),
        )
        for vendor in VENDORS:
            self.assertIn(
                "store i32 7, ptr addrspace(1) %out", self.compile(source, vendor.arch).ir
            )


class NameTest(KilnTest):
    def test_a_global_named_like_a_ptx_parameter(self) -> None:
        source = module(
            'op: OP_STORE args: ["out", "k_param_1"]',
            rest=f'globals {{ name: "k_param_1" space: SPACE_GLOBAL {_I32} }}',
        )
        self.assertRegex(self.compile(source, "sm_90").assembly, r"mov\.b64\s+%rd\d+, k_param_1\$;")
        exported = source.replace("space:", "exported: true space:")
        self.assert_refused(exported, "sm_90", code="invalid-symbol-name", words=["k_param_1"])

    def test_no_function_takes_the_place_of_the_librarys(self) -> None:
        for vendor in VENDORS:
            name = vendor.library_format.format("exp")
            own = f'functions {{ name: "{name}" blocks {{ name: "b" {_RETURN} }} }}'
            source = module(
                'result: "x" op: OP_LOAD args: "out" type { scalar: SCALAR_F32 }',
                f'op: OP_CALL args: "{name}"',
                'result: "y" op: OP_EXP args: "x"',
                'op: OP_STORE args: ["out", "y"]',
                rest=own,
            )
            self.assertRegex(self.compile(source, vendor.arch).assembly, "ex2.approx|v_exp_f32")
            exported = source.replace(f'name: "{name}"', f'name: "{name}" exported: true')
            self.assert_refused(exported, vendor.arch, code="invalid-kiln-ir", words=[name])


class HardwareTest(KilnTest):
    def test_constraints_suit_their_operands(self) -> None:
        def assembly(text: str, constraints: str) -> str:
            return module(
                f'result: "r" op: OP_ASSEMBLY args: "out" {_I32} '
                f'assembly {{ text: "{text}" constraints: "{constraints}" }}'
            )

        self.compile(assembly("cvt.u32.u64 $0, $1;", "=r,l"), "sm_90")
        for text, constraints, words in [
            ("mov.b32 $0, $1;", "=r,r", ["$1", "32 bits", "64"]),
            ("cvt.u16.u64 $0, $1;", "=h,l", ["$0", "16 bits"]),
            ("cvt.u32.u64 $0, $2;", "=r,l", ["$2"]),
            ("cvt.u32.u64 $0, $1;", "=v,l", ["'v'"]),
            ("cvt.u32.u64 $0, $1;", "=r,n", ["OP_CONSTANT"]),
            ("cvt.u32.u64 $0, $1;", "+r,l", ["=r,0"]),
        ]:
            with self.subTest(constraints):
                source = assembly(text, constraints)
                self.assert_refused(source, "sm_90", code="invalid-kiln-ir", words=words)

    def test_a_misspelt_condition_is_noticed(self) -> None:
        def branch(condition: str) -> str:
            edges = 'edges { block: "end" } ' * 2
            return module(
                f"op: OP_BRANCH_IF_TARGET condition {{ {condition} }} {edges}",
                blocks=f'blocks {{ name: "end" {_RETURN} }}',
            )

        for condition, codes in [
            ('target: "amdgpu" architectures: "gfx942" wave_size: 64', []),
            ('target: "nvidia"', ["unknown-condition"]),
            ('architectures: "sm90"', ["unknown-condition"]),
            ('target: "nvptx" architectures: "gfx942"', ["unknown-condition"]),
        ]:
            result = self.compile(branch(condition), "sm_90").result
            self.assertEqual([each.code for each in result.diagnostics], codes, condition)
        for condition in ["wave_size: 33", 'architectures: "gfx942:xnack+"']:
            self.assert_refused(branch(condition), "sm_90", code="invalid-kiln-ir")


if __name__ == "__main__":
    junit.main()
