"""Kiln refuses an llvm.amdgcn.* intrinsic just where llc cannot make the chip's code of it."""

import re
from collections.abc import Sequence

from tests.conformance import amdgpu_intrinsics
from tests.conformance.amdgpu_intrinsics import Call
from tests.e2e import harness
from tests.e2e.modules import AMD
from tests.support import junit, process, tools

# A result holds no more diagnostics than this.
BATCH = 100

# llc compiles these for chips without them, but not to what they mean: cluster ids are poison,
# the cluster's barrier and the cooperative atomics lose their guarantees, interp.inreg.p2 becomes
# another instruction, and permlane64 is dropped only because the sweep's operands are uniform.
WRONGLY_COMPILED = (
    r"cluster\.(id|workgroup)\.|s\.cluster\.barrier|cooperative\.|interp\.inreg\.p2$|permlane64"
)


def module(calls: Sequence[Call]) -> str:
    """With calls[i] on line i + 2."""
    return AMD.module("\n".join(call.kernel for call in calls))


def assembler_errors(assembly: str, target: Sequence[str]) -> str:
    """The assembler knows each chip's instructions, where the code generator may not ask."""
    code = "\n".join(re.findall(r"^\t[a-z].*", assembly, re.MULTILINE))
    command = [str(tools.llvm("llvm-mc")), f"-triple={AMD.triple}", *target]
    return process.run(command, stdin=code.encode()).stderr


def llc_compiles(call: Call, target: Sequence[str]) -> bool:
    command = [str(tools.llvm("llc")), *target]
    environment = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
    finished = process.run(command, stdin=module([call]).encode(), env=environment)
    return finished.status == 0 and not assembler_errors(finished.stdout, target)


class SweepTest(harness.KilnTest):
    calls: dict[int, list[Call]]

    @classmethod
    def setUpClass(cls) -> None:
        records = amdgpu_intrinsics.definitions()
        cls.calls = {size: list(amdgpu_intrinsics.calls(records, size)) for size in [32, 64]}

    def refusals(self, calls: Sequence[Call], *flags: str) -> dict[Call, str]:
        refused = {}
        for start in range(0, len(calls), BATCH):
            batch = calls[start : start + BATCH]
            command = ["compile", "-", "--json", "--emit", "llvm-ir", "-o", "out", *flags]
            command += ["--server", harness.warm_server().address]
            [response] = harness.responses(self.kiln(*command, stdin=module(batch).encode()))
            for error in harness.errors(response.results[0]):
                self.assertEqual(error.code, "unavailable-intrinsic", error.message)
                refused[batch[error.position.line - 2]] = error.message
        return refused

    def sweep(self, arch: str, wave_size: int) -> None:
        flags = ["--codegen-only", "--wave-size", str(wave_size)]
        target = [f"-mcpu={arch}", f"-mattr=+wavefrontsize{wave_size}"]
        refused = self.refusals(self.calls[wave_size], "--arch", arch, *flags)
        accepted = [call for call in self.calls[wave_size] if call not in refused]
        self.assertGreater(min(len(accepted), len(refused)), 250)

        compiled = self.compile(module(accepted), arch, *flags, emit="binary,asm")
        self.assertEqual(assembler_errors(compiled.assembly, target), "")

        # llc stops at its first failure, so one intrinsic stands for all with the same reason.
        samples = {
            message.partition(" is not available ")[2]: call
            for call, message in refused.items()
            if not re.match(WRONGLY_COMPILED, call.name)
        }
        self.assertTrue(llc_compiles(accepted[0], target))
        self.assertEqual([call.name for call in samples.values() if llc_compiles(call, target)], [])

    def test_gfx90a(self) -> None:
        self.sweep("gfx90a", 64)

    def test_gfx942(self) -> None:
        self.sweep("gfx942", 64)

    def test_gfx1100(self) -> None:
        self.sweep("gfx1100", 64)

    def test_gfx1201(self) -> None:
        self.sweep("gfx1201", 32)

    def test_gfx1250(self) -> None:
        self.sweep("gfx1250", 32)


if __name__ == "__main__":
    junit.main()
