"""PTX as input."""

import re

from kiln.v1 import compiler_pb2, options_pb2

from tests.e2e.harness import (
    COMMAND_LINE_AT_FAULT,
    KilnTest,
    errors,
    request,
    responses,
    warm_server,
)
from tests.formats.samples import SCALE, SPILLING
from tests.support import binaries, junit, process, tools
from tests.support.install import REPOSITORY


class PtxTest(KilnTest):
    def cubin(self, ptx, arch="sm_90", *flags):
        return self.compile(ptx, arch, *flags, emit="binary")

    def stock(self, ptx, *flags):
        self.write("stock.ptx", ptx)
        command = [tools.cuda("ptxas"), *flags, "stock.ptx", "-o", "stock.cubin"]
        log = process.run(command, cwd=self.folder).check().stderr
        return (self.folder / "stock.cubin").read_bytes(), log

    def test_the_machine_code_is_that_of_ptxas(self):
        for arch, ours, theirs in [
            ("sm_80", [], []),
            ("sm_90a", ["-O1"], ["-O1"]),
            ("sm_120", ["--no-fma"], ["--fmad=false"]),
            ("sm_90", ["--max-registers", "24"], ["--maxrregcount=24"]),
        ]:
            for ptx in [SCALE, SPILLING]:
                with self.subTest(arch=arch, flags=ours):
                    expected, _ = self.stock(ptx, f"-arch={arch}", *theirs)
                    self.assertEqual(
                        binaries.instructions(self.cubin(ptx, arch, *ours).binary),
                        binaries.instructions(expected),
                    )

    def test_kilns_own_ptx_gives_the_same_code(self):
        source = (REPOSITORY / "examples/softmax.txtpb").read_text()
        direct = self.compile(source, "sm_90")
        again = self.cubin(direct.assembly)
        self.assertEqual(binaries.instructions(again.binary), binaries.instructions(direct.binary))

    def test_ptx_for_a_debugger_is_not_optimized(self):
        ptx = SCALE.replace("sm_75", "sm_75, debug") + ".section .debug_loc { }\n"
        self.assertEqual(
            binaries.instructions(self.cubin(ptx).binary),
            binaries.instructions(self.stock(ptx, "-arch=sm_90")[0]),
        )

    def test_the_kernels_are_described(self):
        compiled = self.cubin(SCALE)
        [kernel] = compiled.result.kernels
        self.assertEqual(kernel.name, "scale")
        self.assertEqual(kernel.registers, binaries.registers(compiled.binary, "scale"))
        layout = [(each.offset_bytes, each.size_bytes) for each in kernel.parameters]
        self.assertEqual(layout, [(0, 8), (8, 4), (12, 4)])
        self.assertEqual(compiled.stderr, "")

    def test_a_callees_spills_count_for_its_callers_alone(self):
        compiled = self.cubin(SPILLING, "sm_90", "--max-registers", "24")
        _, log = self.stock(SPILLING, "-arch=sm_90", "--maxrregcount=24", "-v")
        expected = sum(map(int, re.findall(r"(\d+) bytes spill stores", log)))
        self.assertGreater(expected, 0)
        spills = [(each.name, each.spill_store_bytes) for each in compiled.result.kernels]
        self.assertEqual(spills, [("spills", expected), ("calm", 0)])
        self.assert_refused(
            SPILLING, "sm_90", "--max-registers", "24", "--spills-are-errors", code="register-spill"
        )

    def test_it_is_cached(self):
        self.write("k.ptx", SCALE)
        command = ["compile", "k.ptx", "--arch=sm_90", "--cache-dir=cache", "--json"]
        outcomes = [responses(self.kiln(*command))[0].results[0].cache_outcome for _ in range(2)]
        self.assertEqual(
            outcomes, [compiler_pb2.CACHE_OUTCOME_MISS, compiler_pb2.CACHE_OUTCOME_HIT]
        )

    def test_files_as_other_programs_save_them(self):
        expected = self.cubin(SCALE).binary
        for data in [
            SCALE.replace("\n", "\r\n").encode(),
            SCALE.replace("\n", "\r").encode(),
            SCALE.encode("utf-8-sig"),
            SCALE.encode("utf-16"),
            SCALE.encode() + b"\0",
            b"/* a\n banner */\n\n" + SCALE.rstrip().encode(),
        ]:
            with self.subTest(data=data[:8]):
                self.assertEqual(self.cubin(data).binary, expected)

    def test_too_new_a_version_names_both(self):
        self.cubin(SCALE.replace(".version 7.0", ".version 9.5"))
        newer = SCALE.replace(".version 7.0", ".version 9.6")
        self.assert_refused(newer, "sm_90", code="newer-ptx", words=["k.ll:2", "9.6", "9.5"])
        recent = SCALE.replace(".version 7.0", ".version 8.7")
        self.cubin(recent)
        self.assert_refused(
            recent, "sm_90", "--assembler", "old", code="newer-ptx", words=["8.7", "8.4", "12.4"]
        )

    def test_architecture_that_only_the_assembler_knows(self):
        kernel = "define ptx_kernel void @k() { ret void }"
        family = self.compile(kernel, "sm_100f", emit="asm").assembly
        for arch in ["sm_107", "sm_107a", "sm_107f"]:
            with self.subTest(arch):
                self.assert_invalid_option(kernel, arch, words=[arch, "sm_100f"])
                compiled = self.cubin(family, arch)
                self.assertIn("sm=107", tools.cuobjdump(compiled.binary, "-elf"))
                self.assertEqual(compiled.result.oldest_driver, "CUDA 13.4")
                self.assertEqual([k.name for k in compiled.result.kernels], ["k"])

    def test_errors_point_into_the_input(self):
        wrong = SCALE.replace("mul.f32", "mull.f32")
        line = wrong[: wrong.index("mull")].count("\n") + 1
        for flags in [[], ["--assembler", "old"]]:
            self.assert_refused(
                wrong, "sm_90", *flags, code="assembler-error", words=[f"k.ll:{line}:", "mull"]
            )
        self.assert_refused(SCALE[:-40], "sm_90", code="assembler-error", words=["k.ll:"])
        self.assert_refused(SCALE + "\0" + SCALE, "sm_90", code="syntax-error", words=["NUL"])
        self.assert_refused(SPILLING, "sm_75", code="assembler-error", words=["k.ll", ".target"])

    def test_what_ptx_cannot_give_is_refused(self):
        self.assert_refused(SCALE, "gfx942", code="wrong-target", words=["PTX", "NVIDIA"])
        self.assert_refused(SCALE, "sm_90", link=["@g = global i32 0"], code="link-error")
        self.assert_refused("@g = global i32 0", "sm_90", link=[SCALE], code="link-error")
        self.assert_invalid_option(SCALE, "sm_90", "--binary-per-kernel", words=["PTX"])
        for emit in ["asm", "binary,llvm-ir"]:
            result = self.compile(SCALE, "sm_90", emit=emit, status=COMMAND_LINE_AT_FAULT).result
            self.assertIn("PTX already", errors(result)[0].message)

    def test_options_without_effect_get_a_warning(self):
        for flags in [["--ftz"], ["--ptx-version", "8.0"]]:
            [warning] = self.cubin(SCALE, "sm_90", *flags).result.diagnostics
            self.assertEqual(warning.code, "ignored-option")

    def test_an_object_links_with_nvlink(self):
        self.write("k.o", self.compile(SCALE, "sm_90", emit="object").relocatable)
        link = [tools.cuda("nvlink"), "-arch=sm_90", "k.o", "-o", "k.cubin"]
        process.run(link, cwd=self.folder).check()
        self.assertEqual(binaries.kernel_names((self.folder / "k.cubin").read_bytes()), ["scale"])

    def test_the_assemblers_log_is_that_of_ptxas(self):
        options = options_pb2.CompileOptions(
            max_registers=24, nvptx={"ptx": {"assembler_log": True}}
        )
        [result] = warm_server().stub.Compile(request(SPILLING, "sm_90", options=options)).results
        _, log = self.stock(SPILLING, "-arch=sm_90", "--maxrregcount=24", "-v", "--warn-on-spills")
        self.assertEqual(result.assembler_log, re.sub(r"= [\d.]+ ms", "= 0.000 ms", log))


if __name__ == "__main__":
    junit.main()
