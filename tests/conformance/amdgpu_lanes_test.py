"""AMD's operations across the lanes of a wave, and its timers."""

from tests.conformance.amdgpu_case import GLOBAL, SHARED, AmdgpuTest, calling, kernel
from tests.support import junit

ALL = "gfx900 gfx942 gfx1030 gfx1100 gfx1201"
WAVE_64 = ["--wave-size", "64"]


def dpp(control: int, value: str = "i32") -> str:
    return f"{value} update.dpp({value}, {value}, i32 {control}, i32 15, i32 15, i1 false)"


class DppTest(AmdgpuTest):
    def test_controls_of_every_chip(self) -> None:
        for control, text in [
            (0x1B, r"quad_perm:\[3,2,1,0\]"),
            (0x101, "row_shl:1"),
            (0x11F, "row_shr:15"),
            (0x124, "row_ror:4"),
            (0x140, "row_mirror"),
            (0x141, "row_half_mirror"),
        ]:
            self.check(dpp(control), f"v_mov_b32_dpp .* {text} ", "gfx900 gfx1100")

    def test_controls_across_rows_end_with_gfx9(self) -> None:
        for control, text in [
            (0x130, "wave_shl:1"),
            (0x134, "wave_rol:1"),
            (0x138, "wave_shr:1"),
            (0x13C, "wave_ror:1"),
            (0x142, "row_bcast:15"),
            (0x143, "row_bcast:31"),
        ]:
            self.check(dpp(control), f"v_mov_b32_dpp .* {text} ", "gfx942", "gfx1030")

    def test_later_controls(self) -> None:
        self.check(dpp(0x153), "v_mov_b32_dpp .* row_share:3 ", "gfx1030 gfx1201", "gfx908")
        self.check(dpp(0x153), "v_mov_b32_dpp .* row_newbcast:3 ", "gfx90a gfx942")
        self.check(dpp(0x165), "v_mov_b32_dpp .* row_xmask:5 ", "gfx1030 gfx1201", "gfx942")

    def test_control_that_means_nothing(self) -> None:
        for control in [0x100, 0x131, 0x144, 0x170]:
            self.assert_missing(calling(dpp(control)), "gfx942", hex(control), "nor on any other")

    def test_64_bits(self) -> None:
        self.check(dpp(0x101, "i64"), r"v_mov_b32_dpp (.*\n)+v_mov_b32_dpp", ALL)
        self.check(dpp(0x151, "double"), "v_mov_b64_dpp .* row_newbcast:1 ", "gfx942")

    def test_masks(self) -> None:
        call = "i32 mov.dpp(i32, i32 257, i32 10, i32 5, i1 true)"
        self.check(call, "v_mov_b32_dpp .* row_mask:0xa bank_mask:0x5 bound_ctrl:1", ALL)

    def test_dpp8(self) -> None:
        text = r"v_mov_b32_dpp .* dpp8:\[1,2,0,0,0,0,0,0\]"
        self.check("i32 mov.dpp8(i32, i32 17)", text, "gfx1030 gfx1201", "gfx942")


class PermlaneTest(AmdgpuTest):
    def test_in_and_across_rows(self) -> None:
        for name in ["permlane16", "permlanex16"]:
            call = f"i32 {name}(i32, i32, i32 %n, i32 7, i1 false, i1 false)"
            self.check(call, f"v_{name}_b32", "gfx1030 gfx1100 gfx1201", "gfx942")
            call = f"i32 {name}.var(i32, i32, i32, i1 false, i1 false)"
            self.check(call, f"v_{name}_var_b32", "gfx1201", "gfx1100")

    def test_across_halves(self) -> None:
        call = "i32 permlane64(i32)"
        self.check(call, "v_permlane64_b32", "gfx1100 gfx1201", "gfx942 gfx1030", WAVE_64)

    def test_swaps(self) -> None:
        call = "{i32, i32} permlane%d.swap(i32, i32, i1 false, i1 false)"
        self.check(call % 16, "v_permlane16_swap_b32", "gfx950 gfx1250", "gfx942 gfx1201")
        self.check(call % 32, "v_permlane32_swap_b32", "gfx950", "gfx942 gfx1250")

    def test_shuffles(self) -> None:
        for name in ["bcast", "up", "down", "xor"]:
            call = f"i32 permlane.{name}(i32, i32 %n, i32 32)"
            self.check(call, f"v_permlane_{name}_b32", "gfx1250", "gfx1201")


class DsTest(AmdgpuTest):
    def test_permutations(self) -> None:
        self.check("i32 ds.permute(i32, i32)", "ds_permute_b32", ALL)
        self.check("i32 ds.bpermute(i32, i32)", "ds_bpermute_b32", ALL)
        self.check("i32 ds.swizzle(i32, i32 1055)", r"ds_swizzle_b32 .*SWAP,1\)", ALL)
        self.check("i32 ds.bpermute.fi.b32(i32, i32)", "ds_bpermute_fi_b32", "gfx1201", "gfx1100")

    def test_counters(self) -> None:
        for name in ["append", "consume"]:
            self.check(f"i32 ds.{name}({SHARED}, i1 false)", f"ds_{name}", ALL)

    def test_global_wave_sync(self) -> None:
        for name in ["init", "barrier"]:
            call = f"void ds.gws.{name}(i32 %n, i32 0)"
            self.check(call, f"ds_gws_{name}", "gfx900 gfx942 gfx1100", "gfx1201")

    def test_transposing_loads(self) -> None:
        call = f"<4 x half> ds.read.tr16.b64({SHARED})"
        self.check(call, "ds_read_b64_tr_b16", "gfx950", "gfx942 gfx1250")
        call = f"<8 x half> ds.load.tr16.b128({SHARED})"
        self.check(call, "ds_load_tr16_b128", "gfx1250", "gfx950 gfx1201")

    def test_atomics(self) -> None:
        for operation, value, instruction in [
            ("add", "i32", "ds_add_rtn_u32"),
            ("umax", "i64", "ds_max_rtn_u64"),
            ("uinc_wrap", "i32", "ds_inc_rtn_u32"),
            ("fadd", "float", "ds_add_rtn_f32"),
        ]:
            source = kernel(f"""\
  %at = load {SHARED}, {GLOBAL} %q
  %x = load volatile {value}, {GLOBAL} %q
  %r = atomicrmw {operation} {SHARED} %at, {value} %x syncscope("workgroup") monotonic
  store {value} %r, {GLOBAL} %q""")
            for arch in ["gfx942", "gfx1201"]:
                with self.subTest(operation, arch=arch):
                    self.assert_lowers(source, arch, f"^{instruction} ", never=["ds_cmpst"])


class LaneTest(AmdgpuTest):
    def test_reads_and_writes(self) -> None:
        self.check("i32 readfirstlane(i32)", "v_readfirstlane_b32", ALL)
        self.check("i32 readlane(i32, i32 5)", r"v_readlane_b32 s\d+, v\d+, 5", ALL)
        self.check("i32 writelane(i32 %n, i32 5, i32)", r"v_writelane_b32 v\d+, s\d+, 5", ALL)

    def test_other_types(self) -> None:
        for value, words in [("half", 1), ("double", 2), ("ptr", 2), ("<3 x float>", 3)]:
            pattern = rf"(v_readlane_b32 (.*\n)+?){{{words}}}"
            self.check(f"{value} readlane({value}, i32 %n)", pattern, "gfx942 gfx1201")

    def test_lane_counts(self) -> None:
        self.check("i32 mbcnt.lo(i32 %n, i32)", "v_mbcnt_lo_u32_b32", ALL)
        self.check("i32 mbcnt.hi(i32 %n, i32)", "v_mbcnt_hi_u32_b32", ALL, flags=WAVE_64)


class MaskTest(AmdgpuTest):
    def test_compares(self) -> None:
        for call, compare in [
            ("icmp(i32, i32, i32 32)", "eq_u32"),
            ("icmp(i64, i64, i32 40)", "lt_i64"),
            ("fcmp(float, float, i32 4)", "lt_f32"),
            ("fcmp(double, double, i32 8)", "u_f64"),
        ]:
            pair = rf"v_cmp_{compare}\w* (vcc|s\[\d+:\d+\]),"
            self.check(f"i64 {call}", pair, "gfx900 gfx942")
            self.check(f"i32 {call}", rf"v_cmp_{compare}\w* (vcc_lo|s\d+),", "gfx1100")

    def test_ballot(self) -> None:
        self.check("i64 ballot(i1)", r"v_cmp_\w+ (vcc|s\[\d+:\d+\]),", "gfx900 gfx942")
        for mask in ["i32", "i64"]:
            self.check(f"{mask} ballot(i1)", r"v_cmp_\w+ (vcc_lo|s\d+),", "gfx1100")

    def test_ballot_in_the_larger_of_two_waves(self) -> None:
        compiled = self.assert_lowers(
            calling("i64 ballot(i1)"), "gfx1100", "^v_cmp_", flags=WAVE_64
        )
        # The disassembler prints the masks of this chip as if they had 32 bits.
        self.assertRegex(compiled.assembly, r"v_cmp_\w+ (vcc|s\[\d+:\d+\]),")

    def test_mask_narrower_than_the_wave(self) -> None:
        self.check("i32 ballot(i1)", "v_cmp_", "gfx1201", "gfx942")
        self.check("i1 inverse.ballot(i32 %n)", "v_cndmask_b32", "gfx1100", "gfx942")
        self.check("i1 inverse.ballot(i64)", "v_cndmask_b32", "gfx942 gfx1100")

    def test_low_half_of_exec(self) -> None:
        self.check("i32 ballot(i1 true)", r"\w+ .*exec_lo", "gfx942 gfx1100")


class TimerTest(AmdgpuTest):
    def test_scalar_timers(self) -> None:
        for name in ["memtime", "memrealtime"]:
            self.check(f"i64 s.{name}()", f"s_{name}", "gfx900 gfx942 gfx1030", "gfx1100 gfx1201")

    def test_real_time_by_message(self) -> None:
        text = "s_sendmsg_rtn_b64 .*GET_REALTIME"
        self.check("i64 s.sendmsg.rtn(i32 131)", text, "gfx1100 gfx1201", "gfx942 gfx1030")

    def test_portable_counters(self) -> None:
        for counter, arch, instruction in [
            ("cycle", "gfx942", "s_memtime"),
            ("cycle", "gfx1100", "s_getreg_b32 .*SHADER_CYCLES"),
            ("cycle", "gfx1201", "s_getreg_b32 .*SHADER_CYCLES_HI"),
            ("steady", "gfx942", "s_memrealtime"),
            ("steady", "gfx1100", "s_sendmsg_rtn_b64 .*GET_REALTIME"),
        ]:
            with self.subTest(counter, arch=arch):
                body = f"  %t = call i64 @llvm.read{counter}counter()\n  store i64 %t, {GLOBAL} %q"
                self.assert_lowers(kernel(body), arch, f"^{instruction}")

    def test_sleep(self) -> None:
        self.check("void s.sleep(i32 3)", "s_sleep 3", ALL)
        self.check("void s.sleep.var(i32 %n)", "s_sleep_var", "gfx1201", "gfx1100")


if __name__ == "__main__":
    junit.main()
