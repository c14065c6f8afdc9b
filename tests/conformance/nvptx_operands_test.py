"""Constant operands that ask more of the architecture than their intrinsic does."""

from tests.conformance.nvptx_intrinsics import (
    CLUSTER,
    GLOBAL,
    SHARED,
    TENSOR,
    IntrinsicTest,
    kernel,
)
from tests.support import junit


class OperandTest(IntrinsicTest):
    def test_product_of_8_bit_integers(self) -> None:
        operands = [TENSOR, "i64", "i64", "i32", "i1"]
        for name, rest in [
            ("shared", ["i32 3", "i32 1", "i32 0"]),
            ("shared.disable_output_lane.cg1", ["<4 x i32>", "i32 3", "i32 0"]),
        ]:
            self.assert_conforms(
                kernel(f"tcgen05.mma.{name}", "void", *operands, *rest),
                "tcgen05.mma.cta_group::1.kind::i8.collector::a::discard",
                on=["sm_110a"],
                not_on=["sm_100f", "sm_103a"],
                offers="sm_100a, sm_101a, sm_110a",
            )

    def test_tensor_copy_for_a_cta_group(self) -> None:
        operands = [CLUSTER, SHARED, "ptr", "i32", "i16", "i64", "i1 0", "i1 0", "i32 1"]
        self.assert_conforms(
            kernel("cp.async.bulk.tensor.g2s.tile.1d", "void", *operands),
            "cp.async.bulk.tensor.1d.shared::cluster.global.tile.mbarrier::complete_tx::bytes"
            ".cta_group::1",
            on=["sm_100f", "sm_110f"],
            not_on=["sm_90a", "sm_120a"],
            offers="sm_100a, sm_100f",
        )

    def test_packed_elements_in_a_tensor_map(self) -> None:
        name = "tensormap.replace.elemtype.p1"
        self.assert_lowers(kernel(name, "void", GLOBAL, "i32 12"), "sm_90a", "elemtype.*, 12;")
        self.assert_conforms(
            kernel(name, "void", GLOBAL, "i32 13"),
            "tensormap.replace.tile.elemtype.global.b1024.b32",
            on=["sm_100a", "sm_120f"],
            not_on=["sm_90a"],
            offers="sm_100a, sm_100f",
            ptx=("8.6", "8.7"),
        )

    def test_96_byte_swizzling(self) -> None:
        self.assert_conforms(
            kernel("tensormap.replace.swizzle.mode.p1", "void", GLOBAL, "i32 4"),
            "tensormap.replace.tile.swizzle_mode.global.b1024.b32",
            on=["sm_103a"],
            not_on=["sm_100a", "sm_103f"],
            offers="sm_103a",
        )


if __name__ == "__main__":
    junit.main()
