"""The tensor cores: mma, wgmma and tcgen05.mma."""

import itertools

from tests.conformance.nvptx_intrinsics import (
    GLOBAL,
    SHARED,
    TENSOR,
    IntrinsicTest,
    kernel,
    struct,
)
from tests.e2e.harness import errors
from tests.e2e.modules import NVIDIA
from tests.support import binaries, junit

HALVES = "<2 x half>"
FOUR_FLOATS = struct("float", 4)


def mma(name: str, inputs: list[str], accumulator: str, count: int, *rest: str) -> str:
    return kernel(f"mma.{name}", struct(accumulator, count), *inputs, *[accumulator] * count, *rest)


class MmaTest(IntrinsicTest):
    def test_dense_shapes_from_the_first_architecture_that_has_them(self) -> None:
        older = {"sm_75": "sm_72", "sm_80": "sm_75", "sm_89": "sm_86", "sm_90": "sm_89"}
        for shape, suffix, inputs, accumulator, count, types, first in [
            ("m16n8k8", "f32.f32", [HALVES] * 3, "float", 4, "f32.f16.f16.f32", "sm_75"),
            ("m8n8k16", "s8", ["i32"] * 2, "i32", 2, "s32.s8.s8.s32", "sm_75"),
            ("m16n8k16", "f16.f16", [HALVES] * 6, HALVES, 2, "f16.f16.f16.f16", "sm_80"),
            ("m16n8k8", "bf16", ["i32"] * 3, "float", 4, "f32.bf16.bf16.f32", "sm_80"),
            ("m16n8k8", "tf32", ["i32"] * 6, "float", 4, "f32.tf32.tf32.f32", "sm_80"),
            ("m16n8k64", "u4.s4", ["i32"] * 6, "i32", 4, "s32.u4.s4.s32", "sm_80"),
            ("m8n8k4", "f64", ["double"] * 2, "double", 2, "f64.f64.f64.f64", "sm_80"),
            ("m16n8k4", "f64", ["double"] * 3, "double", 4, "f64.f64.f64.f64", "sm_90"),
        ]:
            self.assert_conforms(
                mma(f"{shape}.row.col.{suffix}", inputs, accumulator, count),
                f"mma.sync.aligned.{shape}.row.col.{types}",
                on=[first],
                not_on=[older[first]],
                offers=f"{first} and later",
                ptx=("6.4", "6.5") if first == "sm_75" else None,
            )

    def test_8_bit_floats(self) -> None:
        self.assert_conforms(
            mma("m16n8k32.row.col.f32.e4m3.e5m2.f32", ["i32"] * 6, "float", 4),
            "mma.sync.aligned.m16n8k32.row.col.f32.e4m3.e5m2.f32",
            on=["sm_89"],
            not_on=["sm_86"],
            offers="sm_89 and later",
            ptx=("8.3", "8.4"),
        )

    def test_sparse(self) -> None:
        name = "sp.ordered.metadata.m16n8k32.row.col.f32.f32"
        self.assert_conforms(
            mma(name, [HALVES] * 8, "float", 4, "i32", "i32 0"),
            "mma.sp::ordered_metadata.sync.aligned.m16n8k32.row.col.f32.f16.f16.f32",
            on=["sm_80"],
            not_on=["sm_75"],
            offers="sm_80 and later",
            ptx=("8.4", "8.5"),
        )

    def test_block_scaled(self) -> None:
        types = "f32.e2m1.e2m1.f32.ue8m0"
        scales = ["i32", "i16 0", "i16 0"] * 2
        self.assert_conforms(
            mma(f"block.scale.m16n8k64.row.col.mxf4.{types}", ["i32"] * 6, "float", 4, *scales),
            f"mma.sync.aligned.m16n8k64.row.col.kind::mxf4.block_scale.{types}",
            on=["sm_120a", "sm_121f"],
            not_on=["sm_100a", "sm_120"],
            offers="sm_120a, sm_120f, sm_121a, sm_121f",
        )

    def test_fragments_to_and_from_shared_memory(self) -> None:
        self.assert_conforms(
            kernel("ldmatrix.sync.aligned.m8n8.x4.trans.b16.p3", struct("i32", 4), SHARED),
            "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16",
            on=["sm_75"],
            not_on=["sm_72"],
            offers="sm_75 and later",
            ptx=("6.4", "6.5"),
        )
        self.assert_conforms(
            kernel("stmatrix.sync.aligned.m8n8.x2.b16.p3", "void", SHARED, "i32", "i32"),
            "stmatrix.sync.aligned.m8n8.x2.shared.b16",
            on=["sm_90"],
            not_on=["sm_89"],
            offers="sm_90 and later",
        )


class WgmmaTest(IntrinsicTest):
    INSTRUCTION = "wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16"
    # LLVM has no intrinsic for it.
    MULTIPLY = (
        f'  %d = call {FOUR_FLOATS} asm sideeffect "{INSTRUCTION} {{$0, $1, $2, $3}}, $4, $5, '
        '0, 1, 1, 0, 0;", "=f,=f,=f,=f,l,l"(i64 %descriptor, i64 %descriptor)'
    )

    def product(self, before: str = "", after: str = "") -> str:
        load = f"  %descriptor = load i64, {GLOBAL} %p"
        store = f"  store {FOUR_FLOATS} %d, {GLOBAL} %p"
        return NVIDIA.kernel("\n".join([load, before, self.MULTIPLY, after, store]))

    def test_product_between_its_fence_and_its_wait(self) -> None:
        source = self.product(
            "  call void @llvm.nvvm.wgmma.fence.sync.aligned()",
            "  call void @llvm.nvvm.wgmma.commit_group.sync.aligned()\n"
            "  call void @llvm.nvvm.wgmma.wait_group.sync.aligned(i64 0)",
        )
        in_order = r"(?s)wgmma\.fence.*wgmma\.mma_async.*wgmma\.commit_group.*wgmma\.wait_group"
        compiled = self.assert_lowers(source, "sm_90a", in_order)
        self.assertIn("HGMMA.64x8x16.F32", str(binaries.instructions(compiled.binary)))
        self.assert_missing(source, "sm_90", "wgmma.fence", "; it is on sm_90a")

    def test_each_intrinsic_is_for_sm_90a_alone(self) -> None:
        for name, operands in [("fence", []), ("commit_group", []), ("wait_group", ["i64 1"])]:
            self.assert_conforms(
                kernel(f"wgmma.{name}.sync.aligned", "void", *operands),
                f"wgmma.{name}.sync.aligned",
                on=["sm_90a"],
                not_on=["sm_89", "sm_90", "sm_100a"],
                offers="sm_90a",
            )

    def test_the_assembly_is_traced_to_its_line_elsewhere(self) -> None:
        source = self.product()
        self.assert_lowers(source, "sm_90a", self.INSTRUCTION)
        compiled = self.compile(source, "sm_89", emit=None, status=1)
        error = errors(compiled.result)[0]
        self.assertRegex(error.message, "wgmma.*sm_89")
        self.assertEqual(source.splitlines()[error.position.line - 1], self.MULTIPLY)


class Tcgen05MmaTest(IntrinsicTest):
    """Each test covers dense and sparse, A in shared and in tensor memory, and both CTA groups."""

    FORMS = tuple(itertools.product(["", ".sp"], ["shared", "tensor"], [1, 2]))
    KINDS = ("f16", "tf32", "f8f6f4", "i8")
    DISCARD = "i32 0"
    FAMILIES = "sm_100a, sm_100f, sm_101a, sm_101f, sm_103a, sm_103f, sm_110a, sm_110f"

    def product(self, form: str, a: str, variant: str, *rest: str) -> str:
        operands = [TENSOR, "i64" if a == "shared" else TENSOR, "i64", "i32", "i1"]
        operands += [TENSOR] if form.endswith(".sp") else []
        name = f"tcgen05.mma{form}.{a}{variant}"
        return kernel(name, "void", *operands, *rest, self.DISCARD)

    def test_each_kind(self) -> None:
        cases = [(form, "f16") for form in self.FORMS]
        cases += zip(self.FORMS, itertools.cycle(self.KINDS[1:]))
        for (sparse, a, group), kind in cases:
            self.assert_conforms(
                self.product(sparse, a, "", f"i32 {self.KINDS.index(kind)}", f"i32 {group}"),
                f"tcgen05.mma{sparse}.cta_group::{group}.kind::{kind}.collector::a::discard",
                on=["sm_100a"],
                not_on=["sm_90a", "sm_100", "sm_120a"] if kind == "f16" else [],
                offers=self.FAMILIES,
            )

    def test_a_is_a_descriptor_or_an_address(self) -> None:
        for a, operand in [("shared", r"%rd\d+"), ("tensor", r"\[%r\w+\]")]:
            source = self.product("", a, "", "i32 0", "i32 1")
            self.assert_lowers(source, "sm_110f", rf"tcgen05\.mma\S+\s+\[%r\w+\], {operand}, %rd")

    def test_scaled_accumulator(self) -> None:
        for sparse, a, group in self.FORMS:
            source = self.product(sparse, a, ".scale_d", "i64 5", "i32 1", f"i32 {group}")
            with self.subTest(sparse=sparse, a=a, group=group):
                instruction = rf"tcgen05\.mma{sparse}\.cta_group::{group}\.kind::tf32"
                self.assert_lowers(source, "sm_100f", rf"{instruction}.*, %p\d+, 5;")
                for arch in ["sm_90a", "sm_110a"]:
                    self.assert_missing(source, arch, "on sm_100a, sm_100f, sm_103a, sm_103f")

    def test_block_scaled(self) -> None:
        scalings = [("mxf8f6f4", "block32"), ("mxf4", "block32"), ("mxf4nvf4", "block16")]
        for (sparse, a, group), (kind, block) in itertools.product(self.FORMS, scalings):
            whole_family = not sparse or kind == "mxf8f6f4"
            variant = f".{kind}.block_scale.{block}"
            self.assert_conforms(
                self.product(sparse, a, variant, TENSOR, TENSOR, f"i32 {group}"),
                f"tcgen05.mma{sparse}.cta_group::{group}.kind::{kind}.block_scale.{block}"
                ".collector::a::discard",
                on=["sm_100a"],
                not_on=["sm_90a" if whole_family else "sm_100f"],
                offers=self.FAMILIES if whole_family else "sm_100a, sm_101a, sm_103a, sm_110a",
                ptx=("8.7", "8.8") if (a, group) == ("shared", 1) else None,
            )

    def test_output_lanes_disabled(self) -> None:
        for (sparse, a, group), scaled in itertools.product(self.FORMS, [False, True]):
            variant = f"{'.scale_d' * scaled}.disable_output_lane.cg{group}"
            scale = ["i64 3"] if scaled else []
            source = self.product(sparse, a, variant, *scale, f"<{4 * group} x i32>", "i32 0")
            mask = ", ".join([r"%r\d+"] * 4 * group)
            with self.subTest(sparse=sparse, a=a, variant=variant):
                self.assert_lowers(
                    source,
                    "sm_100a",
                    rf"tcgen05\.mma{sparse}\.cta_group::{group}\.kind::f16.*"
                    rf"\{{{mask}\}}, %p\d+{', 3' * scaled};",
                )
                self.assert_missing(source, "sm_90a", "; it is on sm_100a, sm_100f")

    def test_weight_stationary(self) -> None:
        for sparse, a in itertools.product(["", ".sp"], ["shared", "tensor"]):
            self.assert_conforms(
                self.product(f".ws{sparse}", a, "", "i32 0", "i32 2"),
                f"tcgen05.mma.ws{sparse}.cta_group::1.kind::f16.collector::b2::discard",
                on=["sm_100a"],
                not_on=["sm_90a"],
                offers=self.FAMILIES,
            )


if __name__ == "__main__":
    junit.main()
