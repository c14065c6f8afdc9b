"""For NVIDIA alone: inline assembly, builtins and the choice of a path by feature."""

from typing import Any

from tests.ir import control_cases
from tests.ir.builder import Value
from tests.ir.datatypes import F32, F64, I16, I32, I64, Struct, Type
from tests.ir.probe import Program

_HALVES = Struct("halves", (I32, I32))


def program() -> Program:
    result = Program("nvidia")
    with result.probe("assembly", 32) as k:
        x, wide = k.given(I32, lambda t: t + 3), k.given(I64, lambda t: t << 40 | 9)
        snippets: list[tuple[str, str, list[Value], Type, Any]] = [
            (
                "mad.lo.s32 $0, $1, $1, $2;",
                "=r,r,n",
                [x, k.i32(7)],
                I32,
                lambda t: (t + 3) ** 2 + 7,
            ),
            ("mov.b64 {$0, $1}, $2;", "=r,=r,l", [wide], _HALVES, lambda t: [9, t << 8]),
            ("add.s32 $0, $0, 1;", "=r,0", [x], I32, lambda t: t + 4),
            ("cvt.f64.f32 $0, $1;", "=d,f", [k.given(F32, 0.375)], F64, 0.375),
            ("neg.s16 $0, $1;", "=h,h", [k.given(I16, 5)], I16, -5),
            ("mov.u32 $0, %laneid;", "=r", [], I32, lambda t: t),
        ]
        for text, constraints, operands, type, wanted in snippets:
            assembly = {"text": text, "constraints": constraints, "pure": True}
            k.expect(text, k.op("assembly", *operands, type=type, assembly=assembly), wanted)
        store = {"text": "st.global.u32 [$0], $1;", "constraints": "l,r,~{memory}"}
        k.do("assembly", k.slot("st.global", I32, lambda t: t + 3), x, assembly=store)

    with result.probe("builtins", 32) as k:
        x, tiny = k.given(I32, lambda t: t + 3), k.given(F32, 2.0**-30)
        one, everyone = k.given(F32, 1.0), k.i32(-1)
        calls: list[tuple[str, list[Value], Type, Any]] = [
            ("__nvvm_read_ptx_sreg_lanemask_lt", [], I32, lambda t: (1 << t) - 1),
            ("__nvvm_add_rp_f", [one, tiny], F32, 1 + 2.0**-23),
            ("__nvvm_sad_i", [x, k.i32(10), k.i32(100)], I32, lambda t: abs(t - 7) + 100),
            ("__nvvm_shfl_sync_idx_i32", [everyone, x, k.i32(5), k.i32(31)], I32, 8),
            ("llvm.nvvm.mul24.i", [x, x], I32, lambda t: (t + 3) ** 2),
        ]
        for name, operands, type, wanted in calls:
            k.expect(name, k.op("builtin", *operands, type=type, builtin=name), wanted)

    with result.probe("tuned_paths") as k:
        k.expect("nvptx", control_cases.holds(k, target="nvptx"), 1)
        k.expect("amdgpu", control_cases.holds(k, target="amdgpu"), 0)
        k.expect("sm_75", control_cases.holds(k, target="nvptx", features=["sm_75"]), 1)
    with result.probe("place_in_cluster", grid=(4, 3, 1)) as k:
        k.message.launch_bounds.required_cluster_size[:] = [2, 3, 1]
        has, after = k.block(), k.block(I32)
        edges = [has.edge(), after.edge(k.given(I32, lambda t: t // 4))]
        k.do("branch_if_target", edges=edges, condition={"target": "nvptx", "features": ["sm_90"]})
        k.enter(has)
        k.branch(after, k.op("builtin", type=I32, builtin="__nvvm_read_ptx_sreg_cluster_ctaid_y"))
        k.expect("y", k.enter(after)[0], lambda t: t // 4)
    return result
