"""kiln-ptxas, beside the real ptxas and under the programs that run one."""

import os
import re
import shlex

from kiln.v1 import compiler_pb2

from tests.e2e.harness import KilnTest, warm_server
from tests.formats.samples import HEADER, SCALE, SPILLING
from tests.support import binaries, junit, process, tools
from tests.support.install import environment
from tests.support.server import Server

FAILED = 255

INPUTS = {
    "scale.ptx": SCALE,
    "spilling.ptx": SPILLING,
    "lines.ptx": SCALE.replace("  mul.f32", "  .loc 1 7 3\n  mul.f32") + '.file 1 "scale.cu"\n',
    "wrong.ptx": SCALE.replace("mul.f32", "mull.f32"),
    "newer.ptx": SCALE.replace(".version 7.0", ".version 9.9"),
    "advice.ptx": HEADER.replace("sm_80", "sm_90a")
    + ".visible .entry k() { setmaxnreg.inc.sync.aligned.u32 64; ret; }\n",
    "ir.ptx": "define ptx_kernel void @k() { ret void }\n",
    "prose.ptx": "hello\n",
}


class PtxasTest(KilnTest):
    def setUp(self):
        super().setUp()
        for name, text in INPUTS.items():
            self.write(name, text)
        self.stand_in = self.install.program("kiln-ptxas")

    def run_program(self, program, words, **variables):
        """What it printed, and the code and sections of the `out` that it wrote."""
        env = environment({"KILN_SERVER": warm_server().address, **variables})
        finished = process.run([program, *words], cwd=self.folder, env=env)
        out = self.folder / "out"
        code = None
        if out.exists():
            cubin = out.read_bytes()
            code = binaries.instructions(cubin), binaries.sections(cubin)
            out.unlink()
        stderr = re.sub(r"= [\d.]+ ms", "= 0.000 ms", finished.stderr)
        return finished.status, finished.stdout, stderr, code

    def assert_as_ptxas(self, line, status=0, **variables):
        with self.subTest(line):
            expected = self.run_program(tools.cuda("ptxas"), shlex.split(line))
            self.assertEqual(expected[0], status, expected[2])
            self.assertEqual(
                self.run_program(self.stand_in, shlex.split(line), **variables), expected
            )

    def test_clangs_command_lines(self):
        for flags in ["-O3 -v", "-O0 -c", "-O2 -lineinfo", "-g -no-bb-merge --return-at-end"]:
            self.assert_as_ptxas(f"-m64 {flags} --gpu-name sm_90 --output-file out lines.ptx")

    def test_tritons_command_lines(self):
        for flags in [
            "-lineinfo --fmad=false",
            "-lineinfo -suppress-debug-info",
            "-g --opt-level 0",
            "-lineinfo --regAllocOptLevel=2",
        ]:
            self.assert_as_ptxas(f"{flags} -v --gpu-name=sm_90a lines.ptx -o out")

    def test_xlas_command_lines(self):
        self.assert_as_ptxas("spilling.ptx -o out -arch=sm_80 --warn-on-spills -maxrregcount=24")
        self.assert_as_ptxas("--input-as-string '.version 99.99'", FAILED)
        self.assert_as_ptxas("--version")

    def test_the_report_has_only_what_was_asked_for(self):
        for flags in ["", "-v", "-w --warn-on-spills", "-v -warn-spills"]:
            self.assert_as_ptxas(f"-arch sm_90 -maxrregcount 8 {flags} spilling.ptx -o out")
            self.assert_as_ptxas(f"-arch sm_90a {flags} advice.ptx -o out")
        self.assert_as_ptxas("-v scale.ptx -o out")

    def test_failures(self):
        for name in ["wrong", "newer", "missing"]:
            self.assert_as_ptxas(f"-arch=sm_90 {name}.ptx -o out", FAILED)
        self.assert_as_ptxas("-arch=sm_90 scale.ptx -o nowhere/out", FAILED)

    def test_what_its_own_assembler_does_not_see_is_the_real_ones_to_explain(self):
        real = {"KILN_REAL_PTXAS": str(tools.cuda("ptxas"))}
        for words in ["sm_90 ir.ptx", "sm_90 prose.ptx", "sm_99 scale.ptx", "sm_70 scale.ptx"]:
            line = f"-o out -arch {words}"
            self.assert_as_ptxas(line, FAILED, **real)
            status, _, stderr, _ = self.run_program(self.stand_in, line.split())
            self.assertEqual(status, FAILED)
            self.assertRegex(stderr, r"\Aptxas fatal   : Kiln: .*\n\Z")

    def test_other_flags_are_cached_through_the_real_one(self):
        variables = {
            "KILN_REAL_PTXAS": str(tools.cuda("ptxas")),
            "KILN_CACHE_DIR": str(self.folder / "cache"),
            "KILN_SERVER": "",
        }
        flags = ["--regAllocOptLevel=1 -lineinfo", "-Werror", "-dlcm cg -v", "--split-compile 2"]
        for each in 2 * flags:
            self.assert_as_ptxas(f"-arch=sm_90 {each} lines.ptx -o out", **variables)
        self.assert_as_ptxas("-arch=sm_90a -dlcm=ca ./advice.ptx -o out", **variables)
        stats = self.install.kiln("cache", "stats", env=variables).check().stdout
        self.assertIn("4 cached here, 5 run here", stats)

    def test_other_command_lines_go_to_the_real_one_or_are_refused_by_name(self):
        folder = self.folder / "first"
        folder.mkdir()
        (folder / "ptxas").symlink_to(self.stand_in)
        path = f"{folder}:{tools.cuda('ptxas').parent}"
        for word in ["-dlcm=cg", "-Werror", "--maxrregcount=archmin", "-O1 -O2", "lines.ptx"]:
            line = f"-arch=sm_90 scale.ptx {word} -o out"
            status, _, stderr, code = self.run_program(
                self.stand_in, line.split(), PATH=str(folder)
            )
            self.assertEqual((status, code), (FAILED, None))
            self.assertIn(word.split()[0].removesuffix("1"), stderr)
            self.assertIn("KILN_REAL_PTXAS", stderr)
        line = "-arch=sm_90 -dlcm=cg scale.ptx -o out"
        self.assert_as_ptxas(line, PATH=path)
        self.assert_as_ptxas(line, KILN_REAL_PTXAS=str(tools.cuda("ptxas")))
        self.assert_as_ptxas("--no-such-option", FAILED, PATH=path)
        looped = self.run_program(self.stand_in, line.split(), KILN_REAL_PTXAS=str(self.stand_in))
        self.assertEqual(looped[0], FAILED)

    def test_it_is_cached_with_no_server(self):
        cache = {"KILN_SERVER": "", "KILN_CACHE_DIR": str(self.folder / "cache")}
        for _ in range(2):
            self.assert_as_ptxas("-v -arch=sm_90 scale.ptx -o out", **cache)
        stats = self.kiln("cache", "stats", "--json", "--cache-dir", "cache").check().stdout
        self.assertIn('"entries":"1"', stats)

    def test_a_lost_server_is_an_error_unless_it_may_fall_back(self):
        lost = {"KILN_SERVER": f"unix:{self.folder}/none"}
        for line in ["-arch=sm_90 scale.ptx -o out", "--version"]:
            status, _, stderr, _ = self.run_program(self.stand_in, line.split(), **lost)
            self.assertEqual(status, FAILED)
            self.assertIn("fatal   : Kiln: ", stderr)
            ended = self.run_program(self.stand_in, line.split(), KILN_FALLBACK_LOCAL="1", **lost)
            self.assertEqual(ended[0], 0, ended[2])

    def test_it_is_the_servers_default_assembler(self):
        flags = ["--ptxas", f"old={tools.old_ptxas()}", "--default-assembler", "old"]
        server = {"KILN_SERVER": self.enterContext(Server(*flags)).address}
        self.assertIn("release 12.4,", self.run_program(self.stand_in, ["-V"], **server)[1])
        words = ["-arch=sm_90", "scale.ptx", "-o", "out"]
        self.assertEqual(
            self.run_program(self.stand_in, words, **server),
            self.run_program(tools.old_ptxas(), words),
        )

    def assert_served(self, command):
        """`command(ptxas)` gives the real one's code, from a server that compiles once."""
        server = self.enterContext(Server(cache=True))
        env = {"PATH": "/usr/bin:/bin", "KILN_SERVER": server.address}
        code = []
        for ptxas in [tools.cuda("ptxas"), self.stand_in, self.stand_in]:
            process.run(command(ptxas), cwd=self.folder, env=env).check()
            code.append(binaries.instructions((self.folder / "out").read_bytes()))
        self.assertEqual(code, code[:1] * 3)
        counts = server.stub.GetStatus(compiler_pb2.GetStatusRequest()).results
        self.assertEqual((counts.misses, counts.hits), (1, 1))

    def test_under_clang(self):
        self.write("k.cu", "__attribute__((global)) void k(float* p) { p[0] *= p[1]; }")
        clang = [tools.llvm("clang"), "-c", "-O2", "--cuda-device-only", "--offload-arch=sm_90"]
        clang += ["-nocudainc", "-nocudalib", "--cuda-feature=+ptx88", "k.cu", "-o", "out"]
        self.assert_served(lambda ptxas: [*clang, f"--ptxas-path={ptxas}"])

    def test_under_nvcc(self):
        self.write("k.ptx", SCALE)

        def command(ptxas):
            # nvcc runs the ptxas that is beside it.
            folder = self.folder / ptxas.name
            folder.mkdir(exist_ok=True)
            if not (folder / "ptxas").exists():
                (folder / "ptxas").symlink_to(ptxas)
                (folder / "nvcc").symlink_to(tools.cuda("nvcc"))
            path = f"PATH={folder}:/usr/bin:/bin"
            nvcc = [folder / "nvcc", "--dont-use-profile", "-ldir", os.devnull, "-cubin"]
            return ["env", path, *nvcc, "-arch=sm_90", "-lineinfo", "k.ptx", "-o", "out"]

        self.assert_served(command)


if __name__ == "__main__":
    junit.main()
