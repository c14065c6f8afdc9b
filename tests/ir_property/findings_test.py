"""Valid modules on which LLVM or NVIDIA's assembler would fail, if Kiln did not rewrite them."""

import unittest

from kiln.v1 import compiler_pb2

from tests.ir import builder
from tests.ir.datatypes import CONSTANT, F16, F32, GENERIC, GLOBAL, I32, SHARED, Vector
from tests.support import junit
from tests.support.server import Server


class FindingsTest(unittest.TestCase):
    server: Server

    @classmethod
    def setUpClass(cls) -> None:
        cls.server = cls.enterClassContext(Server())

    def setUp(self) -> None:
        self.module = builder.Module()
        self.k = self.module.kernel("k", GLOBAL, I32)
        self.memory, self.number = self.k.parameters

    def assert_compiles(self) -> None:
        self.k.ret()
        for level in [0, 3]:
            request = compiler_pb2.CompileRequest(
                module={"kiln_ir": self.module.message},
                architectures=["sm_90", "sm_120", "gfx942", "gfx1100"],
                options={"optimization_level": level},
            )
            for result in self.server.stub.Compile(request).results:
                self.assertEqual(result.outcome, compiler_pb2.OUTCOME_SUCCEEDED, (level, result))

    def test_a_call_in_a_block_after_a_trap(self) -> None:
        k = self.k
        trap, call = k.block(), k.block()
        k.do("branch_if", k.op("eq", self.number, k.i32(0)), edges=[trap.edge(), call.edge()])
        k.enter(trap)
        k.do("trap")
        k.enter(call)
        k.do("call", k.load(GENERIC, self.memory))
        self.assert_compiles()

    def test_converting_vectors_of_5_to_7_floats_in_memory(self) -> None:
        for length in [5, 6, 7]:
            for source, target in [(F32, F16), (F16, F32)]:
                value = self.k.load(Vector(source, length), self.memory)
                value = self.k.op("convert", value, type=Vector(target, length))
                self.k.store(self.memory, value, access={"volatile": True})
        self.assert_compiles()

    def test_a_store_to_a_function_that_may_never_run(self) -> None:
        function = self.module.function("f")
        function.ret()
        with self.k.when(self.k.op("eq", self.number, self.k.i32(0))):
            self.k.store(function.address, self.number, access={"volatile": True})
        self.assert_compiles()

    def test_writes_to_constant_memory_that_may_never_run(self) -> None:
        k = self.k
        pointer = k.op("convert", self.module.variable("table", CONSTANT, I32), type=GENERIC)
        with k.when(k.op("eq", self.number, k.i32(0))):
            k.store(pointer, self.number, access={"volatile": True})
            k.op("exchange", pointer, self.number, access=builder.atomically("relaxed"))
        self.assert_compiles()

    def test_atomics_through_null_that_may_never_run(self) -> None:
        k, access = self.k, builder.atomically("acquire", "block")
        for case, space in enumerate([GENERIC, GLOBAL, SHARED]):
            with k.when(k.op("eq", self.number, k.i32(case))):
                value = k.load(F16, self.memory)
                k.op("atomic", k.constant(space), value, combine="add", access=access)
        self.assert_compiles()


if __name__ == "__main__":
    junit.main()
