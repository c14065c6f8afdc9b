"""Triton 3.6, for which Kiln generates the code."""

import statistics

from tests.bench import machine_code
from tests.support import binaries, junit, tools
from tests.triton.harness import TritonTest


class MachineCodeTest(TritonTest):
    def compare(self, arch):
        names = self.run_triton(
            f"""
            for name, case in CASES.items():
                kiln.triton.disable()
                save(compile_case(case, TARGETS["{arch}"]), name + ".triton")
                kiln.triton.enable()
                save(compile_case(case, TARGETS["{arch}"]), name + ".kiln")
                print(name)
            """
        ).stdout.split()
        self.assertEqual(len(names), 6)
        is_nvidia = arch.startswith("sm_")
        read = machine_code.read_cubin if is_nvidia else machine_code.read_hsaco
        parameters = binaries.cubin_parameters if is_nvidia else binaries.hsaco_parameters
        registers = "REG" if is_nvidia else "vgpr_count"
        ratios = []
        for name in names:
            with self.subTest(name):
                ours, theirs = self.saved(name + ".kiln"), self.saved(name + ".triton")
                self.assertNotEqual(ours, theirs)
                self.assertEqual(self.metadata(name + ".kiln"), self.metadata(name + ".triton"))
                self.assertEqual(parameters(ours), parameters(theirs))
                [kernel] = binaries.kernel_names(theirs)
                ours, theirs = read(ours)[kernel].resources, read(theirs)[kernel].resources
                print(name, arch, "Kiln:", ours, "Triton:", theirs)
                for resource in theirs.keys() - {registers, "sgpr_count", "agpr_count"}:
                    self.assertLessEqual(ours[resource], theirs[resource], resource)
                ratios.append(ours[registers] / theirs[registers])
        # Triton has other releases of LLVM and of NVIDIA's assembler.
        self.assertLessEqual(max(ratios), 1.2)
        self.assertLessEqual(statistics.geometric_mean(ratios), 1.05)

    def test_sm_80(self):
        self.compare("sm_80")

    def test_sm_90a(self):
        self.compare("sm_90a")

    def test_gfx942(self):
        self.compare("gfx942")

    def test_gfx1100(self):
        self.compare("gfx1100")


class OptionsTest(TritonTest):
    def test_options_reach_the_code(self):
        printed = self.run_triton("""
            for arch, text, word in [("sm_80", "ptx", "fma.rn"), ("gfx942", "amdgcn", "fma")]:
                print([word in axpy(arch, enable_fp_fusion=f).asm[text] for f in (True, False)])
            print(".maxnreg 40" in axpy(maxnreg=40).asm["ptx"])
            print(".version 8.0" in axpy(ptx_version=80).asm["ptx"])
            print(".loc" in axpy().asm["ptx"])
            triton.knobs.compilation.disable_line_info = True
            print(".loc" in axpy(num_stages=1).asm["ptx"])
        """)
        self.assertEqual(printed.stdout, "[True, False]\n" * 2 + "True\n" * 3 + "False\n")

    def test_each_square_root_keeps_its_precision(self):
        self.run_triton("""
            import re, triton.language as tl

            @triton.jit
            def roots(p):
                tl.store(p, tl.sqrt(tl.load(p)) + tl.sqrt_rn(tl.load(p + 1)))

            for switch in [kiln.triton.disable, kiln.triton.enable]:
                switch()
                ptx = compile_case((roots, ["*fp32"], {}, 1), TARGETS["sm_80"]).asm["ptx"]
                assert re.findall(r"\\ssqrt\\.(\\w+)", ptx) == ["approx", "rn"], ptx
        """)

    def test_blackwell_with_a_ptxas_that_is_newer_than_llvm(self):
        finished = self.run_triton(
            """
            for arch in [100, 120]:
                kernel = compile_case(CASES["gemm_64"], GPUTarget("cuda", arch, 32))
                print(hasattr(kernel.metadata, "kiln_fingerprint"), "tcgen05" in kernel.asm["ptx"])
            """,
            TRITON_PTXAS_BLACKWELL_PATH=tools.cuda("ptxas"),
        )
        self.assertEqual(finished.stdout, "True True\nTrue False\n")

    def test_with_tritons_assembler_kiln_still_makes_the_ptx(self):
        self.run_triton("save(axpy(), 'k.kiln')", KILN_TRITON_ASSEMBLER="triton")
        self.assertIn("fingerprint", self.saved("k.kiln.json").decode())
        self.assertFalse(self.is_kilns("k.kiln"))


if __name__ == "__main__":
    junit.main()
