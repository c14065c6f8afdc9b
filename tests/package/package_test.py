"""What `./dev package` makes, in a root folder with nothing but its stated dependencies."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from tests.e2e.harness import KilnTest
from tests.e2e.modules import NVIDIA, VENDORS
from tests.support import binaries, junit, process, tools
from tests.support.install import REPOSITORY
from tests.support.jail import Jail, dependencies

# What docs/installing.md says that the tarball needs.
SYSTEM = ["libc6", "libgcc-s1", "libseccomp2", "libstdc++6", "zlib1g"]


class PackageTest(KilnTest):
    @classmethod
    def setUpClass(cls):
        cls.packages = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        command = [sys.executable, "-B", "-m", "package", cls.install.root, cls.packages]
        env = {**os.environ, "PYTHONPATH": f"{REPOSITORY}/build"}
        subprocess.run(command, env=env, check=True)

    def install_deb(self):
        [deb] = self.packages.glob("kiln_*_amd64.deb")
        depends = process.run(["dpkg-deb", "--field", deb, "Depends"]).check().stdout
        self.assertNotRegex(depends, "llvm|clang|grpc")
        jail = Jail(self.folder / "root", dependencies(depends))
        process.run(["dpkg-deb", "--extract", deb, jail.root]).check()
        return jail

    def assert_compiles_and_serves(self, jail, prefix):
        kiln = f"{prefix}/bin/kiln"
        serve = jail.command(f"{prefix}/bin/kilnd", "--listen", "unix:/tmp/socket")
        server = self.enterContext(subprocess.Popen(serve, stderr=subprocess.PIPE, env={}))
        self.addCleanup(server.kill)
        self.assertIn(b"listening on", server.stderr.readline())
        jail.copy(REPOSITORY / "examples/matmul.mlir", "/tmp/k.mlir")
        for vendor in VENDORS:
            (jail.root / "tmp/k.ll").write_text(vendor.library_call())
            expected = self.compile(vendor.library_call(), vendor.arch).binary
            for place in [[], ["--server", "unix:/tmp/socket"]]:
                command = [kiln, "compile", "--arch", vendor.arch, "-o", "-", *place]
                self.assertEqual(jail.run(*command, "k.ll").check().output, expected)
                self.assertTrue(binaries.kernel_names(jail.run(*command, "k.mlir").check().output))
        self.assertIn("release 13.5", jail.run(f"{prefix}/bin/kiln-ptxas", "-V").check().stdout)
        self.assertEqual(jail.run(f"{prefix}/bin/kiln-launch", kiln, "targets").status, 0)
        self.assertIn("only for kilnd", jail.run(f"{prefix}/lib/kiln/kiln-confine").stderr)
        report = jail.run(kiln, "doctor").check().stdout
        self.assertRegex(report, r"missing +nvFatbin .*kiln-install-nvfatbin")
        self.assertRegex(report, r"ok +clang ")

        documents = f"{prefix}/share/doc/kiln"
        jail.run(kiln, "compile", f"{documents}/examples/saxpy.txtpb", "--arch", "sm_90").check()
        self.assertTrue((jail.root / documents.lstrip("/") / "docs/cli.md").is_file())
        notices = jail.root / prefix.lstrip("/") / "share/doc/kiln/licenses"
        for name, words in {
            "Kiln": "LLVM Exceptions",
            "NVIDIA-CUDA": "Attachment A",
            "ROCm-Device-Libs": "Advanced Micro Devices",
            "llvm-22": "Apache",
        }.items():
            self.assertIn(words, (notices / name).read_text())

    def test_the_deb(self):
        self.assert_compiles_and_serves(self.install_deb(), "/usr")

    def test_the_tarball(self):
        jail = Jail(self.folder / "root", SYSTEM)
        [tarball] = self.packages.glob("kiln-*.tar.gz")
        process.run(["tar", "-xf", tarball, "-C", jail.root]).check()
        [prefix] = jail.root.glob("kiln-*")
        self.assert_compiles_and_serves(jail, f"/{prefix.name}")

    def test_nvfatbin_is_installed_by_the_user(self):
        jail = self.install_deb()
        (jail.root / "tmp/k.ll").write_text(NVIDIA.simple())
        pack = ["kiln", "compile", "k.ll", "--arch", "sm_90", "--emit", "fatbin", "-o", "-"]
        self.assertRegex(jail.run(*pack).check(3).stderr, "kiln-install-nvfatbin.*not-installed")
        installer = jail.root / "usr/bin/kiln-install-nvfatbin"
        self.assertIn("pip install", process.run([installer, self.folder]).check(1).stderr)
        process.run([installer, tools.cuda("ptxas").parents[1]]).check()
        self.assertIn("sm_90", tools.cuobjdump(jail.run(*pack).check().output, "-lelf"))

    def test_the_wheel(self):
        [wheel] = self.packages.glob("kiln_client-*-py3-none-any.whl")
        with zipfile.ZipFile(wheel) as archive:
            names = set(archive.namelist())
        self.assertLessEqual({"kiln.pth", "kiln/py.typed", "kiln/v1/ir_pb2.pyi"}, names)


if __name__ == "__main__":
    junit.main()
