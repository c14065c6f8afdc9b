"""Calls that are refused, each beside one that differs only in the fault."""

from tests.builtins import calls
from tests.builtins.calls import AMD, Immediate, call
from tests.ir.datatypes import F32, F64, GENERIC, I1, I32, I64, SHARED
from tests.support import junit

EQUAL = Immediate(I32, 32)


class RefusalTest(calls.BuiltinTest):
    def refused(self, bad: bytes, arch: str, *words: str) -> None:
        self.assert_refused(bad, arch, code="invalid-builtin", words=[*words, "'k0'"])

    def twins(self, good: bytes, bad: bytes, *words: str, arch: str = "gfx942") -> None:
        self.compile(good, arch)
        self.refused(bad, arch, *words)

    def test_a_misspelled_name(self) -> None:
        good = call(AMD + "s_memtime", I64)
        for name in [AMD + "s_memtim", "s_memtime"]:
            self.twins(good, call(name, I64), f"did you mean '{AMD}s_memtime'?")
        self.twins(good, call("llvm.amdgcn.s.memtim", I64), "did you mean 'llvm.amdgcn.s.memtime'?")

    def test_another_targets_name(self) -> None:
        for name, own, other in [
            (AMD + "workitem_id_x", "gfx942", "sm_90"),
            ("llvm.amdgcn.workitem.id.x", "gfx942", "sm_90"),
            ("__nvvm_read_ptx_sreg_tid_x", "sm_90", "gfx942"),
            ("llvm.nvvm.read.ptx.sreg.tid.x", "sm_90", "gfx942"),
        ]:
            with self.subTest(name):
                self.compile(call(name, I32), own)
                self.refused(call(name, I32), other, "another target's", "OP_BRANCH_IF_TARGET")

    def test_a_target_independent_intrinsic(self) -> None:
        good, bad = call("llvm.amdgcn.sqrt.f32", F32, F32), call("llvm.sqrt.f32", F32, F32)
        self.twins(good, bad, "target-independent", "Kiln IR's operations")

    def test_a_builtin_that_is_not_offered(self) -> None:
        good, bad = call(AMD + "div_fixup", F64, F64, F64, F64), call(AMD + "div_scale", F64)
        self.twins(good, bad, "does not offer", "llvm.amdgcn.div.scale")

    def test_the_wrong_count(self) -> None:
        for name in [AMD + "rcpf", "llvm.amdgcn.rcp"]:
            self.twins(call(name, F32, F32), call(name, F32), "takes 1 operand, but is given 0")

    def test_the_wrong_result(self) -> None:
        for name in [AMD + "s_memtime", "llvm.amdgcn.s.memtime"]:
            good = call(name, I64)
            self.twins(good, call(name, I32), "returns i64, but the operation's type is i32")
            self.twins(good, call(name, None), "returns i64, but the operation's type is not set")

    def test_the_wrong_width(self) -> None:
        self.twins(
            call(AMD + "uicmpl", I64, I64, I64, EQUAL),
            call(AMD + "uicmpl", I64, I64, I32, EQUAL),
            "operand 2 of __builtin_amdgcn_uicmpl must be i64, but is i32",
            "(i64, i64, i32) -> i64",
        )

    def test_the_wrong_space(self) -> None:
        good, bad = call(AMD + "ds_append", I32, SHARED), call(AMD + "ds_append", I32, GENERIC)
        self.twins(good, bad, "must be shared pointer, but is generic pointer")

    def test_types_that_fit_no_overload(self) -> None:
        name = "llvm.amdgcn.rcp"
        good = call(name, F32, F32)
        self.twins(good, call(name, F32, F64), "any float", "called as (f64) -> f32")
        self.twins(good, call(name, I32, I32), "any float", "called as (i32) -> i32")
        self.twins(good, call(name + ".f64", F32, F32), "suffix", "llvm.amdgcn.rcp.f32")

    def test_a_variable_for_an_immediate(self) -> None:
        for name in [AMD + "s_sleep", "llvm.amdgcn.s.sleep"]:
            good, bad = call(name, None, Immediate(I32, 1)), call(name, None, I32)
            self.twins(good, bad, "operand 1", "must be an immediate", "is a variable")

    def test_an_immediate_that_the_verifier_refuses(self) -> None:
        name = "llvm.nvvm.setmaxnreg.inc.sync.aligned.u32"
        good, bad = call(name, None, Immediate(I32, 232)), call(name, None, Immediate(I32, 233))
        self.compile(good, "sm_90a", emit="asm")
        self.refused(bad, "sm_90a", "multiples of 8")

    def test_a_predicate_that_does_not_exist(self) -> None:
        self.twins(
            call(AMD + "uicmp", I64, I32, I32, EQUAL),
            call(AMD + "uicmp", I64, I32, I32, Immediate(I32, 4)),
            "32 to 41, but is 4",
        )

    def test_a_missing_feature(self) -> None:
        for name in [AMD + "s_memtime", "llvm.amdgcn.s.memtime"]:
            self.compile(call(name, I64), "gfx942")
            message = f"{name} is not available on gfx1100 (needs s-memtime-inst)"
            self.refused(call(name, I64), "gfx1100", message)

    def test_an_older_architecture_or_ptx_version(self) -> None:
        for name in ["__nvvm_redux_sync_add", "llvm.nvvm.redux.sync.add"]:
            self.compile(call(name, I32, I32, I32), "sm_80")
            self.refused(call(name, I32, I32, I32), "sm_75", "on sm_75 with PTX 9.0 (needs sm_80)")
        module = call("__nvvm_barrier_cluster_arrive_relaxed", None)
        self.compile(module, "sm_90", "--ptx-version", "8.0")
        self.assert_refused(
            module, "sm_90", "--ptx-version", "7.8", code="invalid-builtin", words=["needs ptx80"]
        )

    def test_the_other_wave_size(self) -> None:
        module = call(AMD + "ballot_w32", I32, I1)
        self.compile(module, "gfx1100")
        self.refused(module, "gfx942", "needs wavefrontsize32")


if __name__ == "__main__":
    junit.main()
