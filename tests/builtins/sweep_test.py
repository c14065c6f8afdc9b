"""Every builtin that `kiln builtins` lists compiles to machine code, and so does mma.

tests/conformance has the other intrinsics.
"""

import fnmatch
from collections.abc import Sequence

from kiln.v1 import compiler_pb2

from tests.builtins import calls
from tests.builtins.calls import AMD
from tests.e2e import harness
from tests.ir.builder import Module
from tests.ir.datatypes import Struct
from tests.support import binaries, junit

# For builtins that cannot take 0 everywhere: constants, by the operand's position.
CONSTANTS: dict[str, dict[int, int]] = {
    AMD + "[us]icmp*": {2: 32},
    AMD + "*load*_lds": {2: 4},
}


def operands(builtin: compiler_pb2.Builtin) -> list[calls.Operand]:
    matches = [each for name, each in CONSTANTS.items() if fnmatch.fnmatch(builtin.name, name)]
    constants = matches[0] if matches else {}
    return [
        calls.Immediate(calls.type_of(parameter.type), constants.get(index, 0))
        if parameter.immediate
        else calls.type_of(parameter.type)
        for index, parameter in enumerate(builtin.parameters)
    ]


class SweepTest(calls.BuiltinTest):
    def failures(self, builtins: Sequence[compiler_pb2.Builtin], *flags: str) -> list[str]:
        """Compiles all in one module, and if that fails each half."""
        module = Module()
        for builtin in builtins:
            result = calls.type_of(builtin.result) if builtin.HasField("result") else None
            if fields := tuple(map(calls.type_of, builtin.result_fields)):
                result = Struct("_".join(map(str, fields)), fields)
            calls.add_kernel(module, builtin.name, result, *operands(builtin))
        server = harness.warm_server().address
        command = ["compile", "-", "-o", "out", "--server", server, "--arch", *flags]
        finished = self.kiln(*command, stdin=module.message.SerializeToString())
        if finished.status == 0:
            kernels = binaries.kernel_names((self.folder / "out").read_bytes())
            self.assertEqual(len(kernels), len(builtins))
            return []
        if len(builtins) == 1:
            return [f"{builtins[0].name}: {finished.stderr.strip()}"]
        half = len(builtins) // 2
        return self.failures(builtins[:half], *flags) + self.failures(builtins[half:], *flags)

    def sweep(self, *flags: str, at_least: int) -> None:
        builtins = [
            each
            for each in self.builtins(*flags)
            if not each.name.startswith("llvm.") or each.name.startswith("llvm.nvvm.mma.m16n8k16.")
        ]
        self.assertGreaterEqual(len(builtins), at_least)
        self.assertEqual("\n".join(self.failures(builtins, *flags)), "")

    def test_sm_75(self) -> None:
        self.sweep("sm_75", at_least=400)

    def test_sm_90a(self) -> None:
        self.sweep("sm_90a", at_least=600)

    def test_sm_100a(self) -> None:
        self.sweep("sm_100a", at_least=600)

    def test_gfx90a(self) -> None:
        self.sweep("gfx90a", at_least=200)

    def test_gfx942(self) -> None:
        self.sweep("gfx942", at_least=200)

    def test_gfx950(self) -> None:
        self.sweep("gfx950", at_least=300)

    def test_gfx1100(self) -> None:
        self.sweep("gfx1100", at_least=150)

    def test_gfx1201(self) -> None:
        self.sweep("gfx1201", at_least=200)


if __name__ == "__main__":
    junit.main()
