"""`kiln builtins`."""

from tests.builtins import calls
from tests.builtins.calls import AMD
from tests.e2e import harness
from tests.support import junit


class CommandTest(calls.BuiltinTest):
    def names(self, arch: str, *flags: str) -> list[str]:
        return [each.name for each in self.builtins(arch, *flags)]

    def test_prints_signatures(self) -> None:
        lines = self.kiln("builtins", "--arch", "GFX942").check(0).stdout.splitlines()
        for line in [
            "s_memtime() -> i64  [s-memtime-inst]",
            "uicmpl(i64, i64, immediate i32) -> i64",
            "mqsad_u32_u8(i64, i32, <4 x i32>) -> <4 x i32>",
            "ds_append(shared pointer) -> i32",
            "s_sleep(immediate i32)",
        ]:
            self.assertTrue(any(each.startswith(AMD + line) for each in lines), line)

    def test_lists_the_intrinsics_that_have_no_builtin(self) -> None:
        def lines(arch: str) -> list[str]:
            return self.kiln("builtins", "--arch", arch).check(0).stdout.splitlines()

        mma = (
            "llvm.nvvm.mma.m16n8k16.row.col.bf16(i32, i32, i32, i32, i32, i32, f32, f32, f32, f32)"
        )
        self.assertIn(mma + " -> {f32, f32, f32, f32}  [sm_80]", lines("sm_80"))
        self.assertNotIn(mma.partition("(")[0], self.names("sm_75"))
        self.assertNotIn("llvm.nvvm.read.ptx.sreg.tid.x", self.names("sm_75"))
        self.assertIn(
            "llvm.amdgcn.div.scale(A, A, immediate i1) -> {any float A, i1}", lines("gfx942")
        )

    def test_a_server_gives_the_same(self) -> None:
        command = ["builtins", "--arch", "sm_90"]
        remote = self.kiln(*command, "--server", harness.warm_server().address).check(0)
        self.assertEqual(remote.stdout, self.kiln(*command).check(0).stdout)
        self.assertIn("__nvvm_read_ptx_sreg_clock64() -> i64\n", remote.stdout)

    def test_lists_in_order_what_the_architecture_has(self) -> None:
        names = self.names("gfx942")
        self.assertEqual(names, sorted(set(names)))
        self.assertIn(AMD + "s_memtime", names)
        self.assertNotIn(AMD + "s_memtime", self.names("gfx1100"))
        self.assertNotIn(AMD + "make_buffer_rsrc", names)

    def test_options_change_the_list(self) -> None:
        self.assertIn(AMD + "ballot_w32", self.names("gfx1100"))
        self.assertNotIn(AMD + "ballot_w32", self.names("gfx1100", "--wave-size", "64"))
        relaxed = "__nvvm_barrier_cluster_arrive_relaxed"
        self.assertIn(relaxed, self.names("sm_90"))
        self.assertNotIn(relaxed, self.names("sm_90", "--ptx-version", "7.8"))

    def test_usage_errors(self) -> None:
        for server in ["", harness.warm_server().address]:
            for flags, words in [
                (["--arch", "sm90"], "did you mean 'sm_90'?"),
                (["--arch", "gfx942", "--wave-size", "32"], "wave"),
            ]:
                with self.subTest(server=server, flags=flags):
                    finished = self.kiln("builtins", *flags, "--server", server)
                    self.assertIn(words, finished.check(harness.COMMAND_LINE_AT_FAULT).stderr)


if __name__ == "__main__":
    junit.main()
