"""The newest Triton, whose LLVM is newer than Kiln's, so that Kiln only assembles."""

from tests.bench import machine_code
from tests.support import junit, tools
from tests.triton.harness import TritonTest


class AssemblingTest(TritonTest):
    def test_the_code_is_tritons_own_given_the_same_ptxas(self):
        ptxas = tools.cuda("ptxas")
        names = self.run_triton(
            """
            # The first two need Triton's choice of register allocator to come out the same.
            for name, arch, options in [
                ("gemm_64", 80, {}),
                ("gemm_64", 100, {}),
                ("norm_gelu", 90, {"enable_fp_fusion": False}),
                ("softmax", 120, {"maxnreg": 24}),
            ]:
                for switch, who in [(kiln.triton.disable, "triton"), (kiln.triton.enable, "kiln")]:
                    switch()
                    kernel = compile_case(CASES[name], GPUTarget("cuda", arch, 32), **options)
                    save(kernel, f"{name}{arch}.{who}")
                print(f"{name}{arch}")
            """,
            TRITON_PTXAS_PATH=ptxas,
            TRITON_PTXAS_BLACKWELL_PATH=ptxas,
        ).stdout.split()
        self.assertEqual(len(names), 4)
        for name in names:
            with self.subTest(name):
                ours, theirs = f"{name}.kiln", f"{name}.triton"
                self.assertEqual(self.metadata(ours), self.metadata(theirs))
                read = machine_code.read_cubin
                self.assertEqual(read(self.saved(ours)), read(self.saved(theirs)))

    def test_amd_is_left_to_triton(self):
        finished = self.run_triton("""
            save(axpy("gfx942"), "first")
            axpy("gfx1100")
            kiln.triton.disable()
            save(axpy("gfx942"), "second")
        """)
        self.assertEqual(finished.stderr.count("RuntimeWarning: Triton's LLVM is newer"), 1)
        self.assertEqual(self.key("first"), self.key("second"))


if __name__ == "__main__":
    junit.main()
