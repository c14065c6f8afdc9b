"""`kiln doctor` and `--version`."""

import json

from tests.e2e.harness import SERVICE_AT_FAULT, KilnTest, warm_server
from tests.support import junit, process, tools


class DoctorTest(KilnTest):
    def assert_says(self, finished, verdict, topic, words=""):
        self.assertRegex(finished.stdout, rf"(?m)^{verdict} +{topic} .*{words}")

    def test_says_what_was_found(self):
        env = {
            "CUDA_PATH": str(tools.cuda_headers()),
            "ROCM_PATH": str(tools.hip_headers()),
            "KILN_CACHE_DIR": str(self.folder / "cache"),
        }
        report = self.install.kiln("doctor", env=env).check()
        for topic in ["worker", "amdgpu", "nvptx", "nvFatbin", "MLIR", "cache", "clang"]:
            self.assert_says(report, "ok", topic)
        self.assert_says(report, "ok", "CUDA headers", tools.cuda_headers())
        self.assert_says(report, "ok", "HIP headers", tools.hip_headers())

    def test_says_how_to_get_what_is_missing(self):
        env = {"KILN_CACHE_DIR": "/dev/null/cache"}
        report = self.install.kiln("doctor", env=env).check()
        self.assert_says(report, "missing", "cache", "set KILN_CACHE_DIR")

    def test_fails_on_a_damaged_installation(self):
        copy = self.install.copy(self.folder / "copy")
        (copy.root / "lib/kiln/plugins/amdgpu.so").unlink()
        report = copy.kiln("doctor").check(SERVICE_AT_FAULT)
        self.assert_says(report, "BROKEN", "amdgpu", "reinstall")
        self.assert_says(report, "ok", "nvptx")
        (copy.root / "lib/kiln/kiln-worker").unlink()
        self.assert_says(copy.kiln("doctor").check(SERVICE_AT_FAULT), "BROKEN", "worker")
        self.assertRegex(copy.kiln("--version").check().stdout, r"\Akiln .*\nno toolchain: ")

    def test_examines_a_server(self):
        address = warm_server().address
        self.assert_says(self.kiln("doctor", "--server", address).check(), "ok", "server", address)
        report = self.kiln("doctor", "--server", f"unix:{self.folder}/nobody")
        self.assert_says(report.check(SERVICE_AT_FAULT), "BROKEN", "server")


class VersionTest(KilnTest):
    def test_names_the_toolchain(self):
        toolchain = json.loads(self.kiln("targets", "--json").check().stdout)["toolchain"]
        llvm = process.run([tools.llvm("llvm-config"), "--version"]).check().stdout
        for program in ["kiln", "kilnd"]:
            text = process.run([self.install.program(program), "--version"], env={}).check().stdout
            self.assertIn(llvm, text)
            self.assertIn("nvptxcompiler 13.5", text)
            self.assertIn(f"fingerprint {toolchain['fingerprint']}\n", text)


if __name__ == "__main__":
    junit.main()
