"""Every valid module compiles, and every other is refused before LLVM sees it.

For a longer search: --test_env=KILN_SEEDS=1000:2000
"""

import collections
import os
import unittest
from typing import Any

from google.protobuf import json_format, text_format
from kiln.v1 import compiler_pb2, ir_pb2

from tests.ir_property import generator, mutator
from tests.support import junit
from tests.support.server import Server

SEEDS = range(*map(int, os.environ.get("KILN_SEEDS", "0:40").split(":")))
MUTANTS_OF_A_SEED = 24

_MAIN_TARGETS = [("sm_90", 0), ("gfx942", 0), ("gfx1100", 0)]
_OTHER_TARGETS = [("sm_75", 0), ("gfx1030", 64), ("sm_120", 0), ("gfx1201", 0)]
_REFUSALS = {
    "empty-module",
    "invalid-builtin",
    "invalid-kiln-ir",
    "newer-kiln-ir",
    "syntax-error",
    "undefined-symbol",
}


class PropertyTest(unittest.TestCase):
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = cls.enterClassContext(
            Server(
                "--log",
                "",
            )
        )

    def compile(
        self, target: tuple[str, int], level: int, assemble: bool = True, **content: Any
    ) -> Any:
        architecture, wave_size = target
        request = compiler_pb2.CompileRequest(
            module=content,
            architectures=[architecture],
            options={
                "optimization_level": level,
                "amdgpu": {"wave_size": wave_size} if wave_size else None,
            },
            outputs=[] if assemble else [compiler_pb2.ARTIFACT_KIND_ASSEMBLY],
        )
        return self.server.stub.Compile(request).results[0]

    def verdict(self, result: Any) -> str:
        if result.outcome == compiler_pb2.OUTCOME_SUCCEEDED:
            return "compiled"
        codes = {each.code for each in result.diagnostics}
        self.assertLessEqual(codes, _REFUSALS, result.diagnostics)
        return "refused"

    def test_the_generator_uses_every_portable_op(self) -> None:
        used = {
            ir_pb2.Op.Name(operation.op)
            for seed in range(generator.SEEDS_FOR_ALL_OPS)
            for function in generator.generate(seed).functions
            for block in function.blocks
            for operation in block.operations
        }
        unused = set(ir_pb2.Op.keys()) - used
        self.assertEqual(unused, {"OP_UNSPECIFIED", "OP_BUILTIN", "OP_ASSEMBLY"})

    def test_valid_modules_compile(self) -> None:
        for seed in SEEDS:
            module = generator.generate(seed)
            for target in [*_MAIN_TARGETS, _OTHER_TARGETS[seed % len(_OTHER_TARGETS)]]:
                for level in [0, 3]:
                    with self.subTest(seed=seed, target=target, level=level):
                        result = self.compile(target, level, kiln_ir=module)
                        self.assertEqual(self.verdict(result), "compiled", result.diagnostics)
                        self.assertEqual([kernel.name for kernel in result.kernels], ["k"])

    def test_mutants_compile_or_are_refused(self) -> None:
        verdicts = collections.Counter[str]()
        for seed in SEEDS:
            module = generator.generate(seed)
            for number in range(seed * MUTANTS_OF_A_SEED, (seed + 1) * MUTANTS_OF_A_SEED):
                with self.subTest(seed=seed, mutant=number):
                    mutant = mutator.mutate(module, number)
                    target = _MAIN_TARGETS[number % len(_MAIN_TARGETS)]
                    result = self.compile(target, 3 * (number % 2), False, kiln_ir=mutant)
                    verdicts[self.verdict(result)] += 1
        self.assertCountEqual(verdicts, ["compiled", "refused"])

    def test_damaged_files_compile_or_are_refused_in_silence(self) -> None:
        log = self.server.log()
        for seed in SEEDS:
            module = generator.generate(seed)
            files = {
                "binary": module.SerializeToString(),
                "text": text_format.MessageToString(module).encode(),
                "json": json_format.MessageToJson(module, indent=None).encode(),
            }
            for form, data in files.items():
                for number in range(4 * seed, 4 * seed + 4):
                    with self.subTest(seed=seed, form=form, damage=number):
                        damaged = mutator.damage(data, number)
                        self.verdict(self.compile(("sm_90", 0), 0, False, data=damaged))
        self.assertEqual(self.server.log(), log)


if __name__ == "__main__":
    junit.main()
