"""Stochastic rounding, bulk copies and cluster launch control."""

import itertools

from tests.conformance.nvptx_intrinsics import CLUSTER, GLOBAL, SHARED, IntrinsicTest, kernel
from tests.support import junit

TENSOR_MAP = "ptr"
NO_HINT = ["i64", "i1 0"]
HINT = ["i64", "i1 1"]
COMPLETION = "mbarrier::complete_tx::bytes"


class StochasticRoundingTest(IntrinsicTest):
    def test_four_floats_to_each_narrow_format(self) -> None:
        formats = ["e4m3", "e5m2", "e2m3", "e3m2", "e2m1"]
        for to, relu in itertools.product(formats, ["", ".relu"]):
            result = "i16" if to == "e2m1" else "<4 x i8>"
            self.assert_conforms(
                kernel(f"f32x4.to.{to}x4.rs{relu}.satfinite", result, "<4 x float>", "i32"),
                f"cvt.rs{relu}.satfinite.{to}x4.f32",
                on=["sm_103a" if relu else "sm_100a"],
                not_on=["sm_100f", "sm_120a"] if relu else ["sm_90a"],
                offers="sm_100a, sm_103a",
                ptx=None if relu else ("8.6", "8.7"),
            )

    def test_two_floats_to_16_bits(self) -> None:
        for to, element in [("f16", "half"), ("bf16", "bfloat")]:
            self.assert_conforms(
                kernel(f"ff2{to}x2.rs", f"<2 x {element}>", "float", "float", "i32"),
                f"cvt.rs.{to}x2.f32",
                on=["sm_100a"],
                not_on=["sm_100"],
                offers="sm_100a, sm_103a",
            )


class BulkCopyTest(IntrinsicTest):
    def assert_from_sm_90(
        self, name: str, operands: list[str], instruction: str, ptx: tuple[str, str] | None = None
    ) -> None:
        self.assert_conforms(
            kernel(f"cp.async.bulk.{name}", "void", *operands),
            instruction,
            on=["sm_90"],
            not_on=["sm_89"],
            offers="sm_90 and later",
            ptx=ptx,
        )

    def test_tiles_of_each_rank_to_and_from_shared_memory(self) -> None:
        for rank in range(1, 6):
            place = [TENSOR_MAP, *["i32"] * rank]
            self.assert_from_sm_90(
                f"tensor.g2s.tile.{rank}d",
                [CLUSTER, SHARED, *place, "i16", "i64", "i1 0", "i1 0", "i32 0"],
                f"cp.async.bulk.tensor.{rank}d.shared::cluster.global.tile.{COMPLETION}",
                ptx=("7.8", "8.0") if rank == 1 else None,
            )
            self.assert_from_sm_90(
                f"tensor.s2g.tile.{rank}d",
                [SHARED, *place, *NO_HINT],
                f"cp.async.bulk.tensor.{rank}d.global.shared::cta.tile.bulk_group",
            )

    def test_im2col_with_multicast_and_cache_hint(self) -> None:
        for rank in range(3, 6):
            place = [TENSOR_MAP, *["i32"] * rank, *["i16"] * (rank - 2)]
            self.assert_from_sm_90(
                f"tensor.g2s.im2col.{rank}d",
                [CLUSTER, SHARED, *place, "i16", "i64", "i1 1", "i1 1", "i32 0"],
                f"cp.async.bulk.tensor.{rank}d.shared::cluster.global.im2col.{COMPLETION}"
                ".multicast::cluster.L2::cache_hint",
            )

    def test_tile_to_the_block_itself(self) -> None:
        self.assert_from_sm_90(
            "tensor.g2s.cta.tile.2d",
            [SHARED, SHARED, TENSOR_MAP, "i32", "i32", *NO_HINT],
            f"cp.async.bulk.tensor.2d.shared::cta.global.tile.{COMPLETION}",
            ptx=("8.5", "8.6"),
        )

    def test_prefetch(self) -> None:
        self.assert_from_sm_90(
            "tensor.prefetch.tile.2d",
            [TENSOR_MAP, "i32", "i32", *HINT],
            "cp.async.bulk.prefetch.tensor.2d.L2.global.tile.L2::cache_hint",
        )

    def test_reductions(self) -> None:
        for operation in ["add", "min", "max", "inc", "dec", "and", "or", "xor"]:
            self.assert_from_sm_90(
                f"tensor.reduce.{operation}.tile.2d",
                [SHARED, TENSOR_MAP, "i32", "i32", *NO_HINT],
                f"cp.reduce.async.bulk.tensor.2d.global.shared::cta.{operation}.tile.bulk_group",
            )

    def test_plain_bytes_and_their_groups(self) -> None:
        self.assert_from_sm_90(
            "global.to.shared.cluster",
            [CLUSTER, SHARED, GLOBAL, "i32", "i16", "i64", "i1 0", "i1 0"],
            f"cp.async.bulk.shared::cluster.global.{COMPLETION}",
        )
        self.assert_from_sm_90(
            "shared.cta.to.global",
            [GLOBAL, SHARED, "i32", *NO_HINT],
            "cp.async.bulk.global.shared::cta.bulk_group",
        )
        self.assert_from_sm_90("commit.group", [], "cp.async.bulk.commit_group")
        self.assert_from_sm_90("wait.group.read", ["i32 1"], "cp.async.bulk.wait_group.read")

    def test_gather_and_scatter_of_four_rows(self) -> None:
        rows = [TENSOR_MAP, *["i32"] * 5]
        gather = [CLUSTER, SHARED, *rows, "i16", "i64", "i1 0", "i1 0", "i32 2"]
        for name, operands, modifiers in [
            (
                "g2s.tile.gather4",
                gather,
                f"shared::cluster.global.tile::gather4.{COMPLETION}.cta_group::2",
            ),
            (
                "s2g.tile.scatter4",
                [SHARED, *rows, *NO_HINT],
                "global.shared::cta.tile::scatter4.bulk_group",
            ),
        ]:
            self.assert_conforms(
                kernel(f"cp.async.bulk.tensor.{name}.2d", "void", *operands),
                f"cp.async.bulk.tensor.2d.{modifiers}",
                on=["sm_100a", "sm_110f"],
                not_on=["sm_90a", "sm_120a"],
                offers="sm_100a, sm_100f",
            )


class ClusterLaunchControlTest(IntrinsicTest):
    def test_queries(self) -> None:
        queries = [("is_canceled", "i1", "is_canceled.pred")]
        queries += [(f"get_first_ctaid.{x}", "i32", f"get_first_ctaid::{x}.b32") for x in "xyz"]
        for name, result, modifiers in queries:
            self.assert_conforms(
                kernel(f"clusterlaunchcontrol.query_cancel.{name}", result, "i128"),
                f"clusterlaunchcontrol.query_cancel.{modifiers}.b128",
                on=["sm_100", "sm_120"],
                not_on=["sm_90a"],
                offers="sm_100 and later",
            )

    def test_try_cancel(self) -> None:
        self.assert_conforms(
            kernel("clusterlaunchcontrol.try_cancel.async.shared", "void", SHARED, SHARED),
            f"clusterlaunchcontrol.try_cancel.async.shared::cta.{COMPLETION}.b128",
            on=["sm_100"],
            not_on=["sm_90a"],
            offers="sm_100 and later",
        )

    def test_try_cancel_with_multicast(self) -> None:
        name = "clusterlaunchcontrol.try_cancel.async"
        self.assert_conforms(
            kernel(f"{name}.multicast.shared", "void", SHARED, SHARED),
            f"{name}.shared::cta.{COMPLETION}.multicast::cluster::all.b128",
            on=["sm_100a", "sm_120f"],
            not_on=["sm_90a", "sm_100"],
            offers="sm_100a, sm_100f",
        )


if __name__ == "__main__":
    junit.main()
