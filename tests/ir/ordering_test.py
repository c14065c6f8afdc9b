"""The ordering and scope of atomics reach the code, which running them can hardly show."""

import itertools
import re
import unittest

from tests.ir import compiling
from tests.ir.atomic_cases import ORDERINGS, SCOPES
from tests.ir.builder import Module, atomically
from tests.ir.datatypes import F16, F32, GLOBAL, I8, I32, I64, Scalar
from tests.support import binaries, junit

RELEASING = {"release", "acquire_release", "sequential"}
ACQUIRING = {"acquire", "acquire_release", "sequential"}
PTX_SCOPES = {"block": "cta", "device": "gpu", "system": "sys"}

ACCESSES = [
    *itertools.product(["add", "min_u", "exchange", "compare_exchange"], ORDERINGS, [I32]),
    *itertools.product(["add"], ["relaxed", "sequential"], [I8, I64, F16, F32]),
    *itertools.product(["min"], ["relaxed", "sequential"], [F32]),
    *itertools.product(["load"], ["relaxed", "acquire", "sequential"], [I32]),
    *itertools.product(["store"], ["relaxed", "release", "sequential"], [I32]),
]


def accessing(op: str, ordering: str, scope: str, type: Scalar = I32) -> Module:
    module = Module()
    k = module.kernel("k", GLOBAL, GLOBAL, type, type)
    out, base, a, b = k.parameters
    address, access = k.element(type, base, k.thread_id()), atomically(ordering, scope)
    if op == "fence":
        k.store(address, a)
        k.do("fence", access=access)
        k.store(out, b)
    elif op == "store":
        k.store(address, a, access=access)
    elif op == "load":
        k.store(out, k.load(type, address, access=access))
    elif op.endswith("exchange"):
        k.store(out, k.op(op, address, *([a] if op == "exchange" else [a, b]), access=access))
    else:
        k.store(out, k.op("atomic", address, a, combine=op, access=access))
    k.ret()
    return module


def ptx_synchronization(module: Module) -> list[set[str]]:
    """The words of each fence and each atomic access, in order."""
    ptx = compiling.build(module, "sm_90").assembly
    names = re.findall(r"^\s*((?:fence|atom|ld|st)\.\S+?);?\s", ptx, re.MULTILINE)
    words = [set(name.split(".")) for name in names]
    return [each for each in words if each & {"fence", "atom", "relaxed", "acquire", "release"}]


class OrderingTest(unittest.TestCase):
    def test_ptx(self) -> None:
        for (op, ordering, type), scope in itertools.product(ACCESSES, SCOPES):
            with self.subTest(op, ordering=ordering, scope=scope, type=str(type)):
                steps = ptx_synchronization(accessing(op, ordering, scope, type))
                at = max(i for i, step in enumerate(steps) if "fence" not in step)
                for step in [steps[at], *(each for each in steps if "fence" in each)]:
                    if named := step & set(PTX_SCOPES.values()):
                        self.assertEqual(named, {PTX_SCOPES[scope]})
                    else:
                        # It has the device's scope, which includes the block's.
                        self.assertIn("atom", step)
                        self.assertNotEqual(scope, "system")
                before, after = set().union(*steps[: at + 1]), set().union(*steps[at:])
                releases, acquires = (
                    before & {"release", "acq_rel", "sc"},
                    after & {"acquire", "acq_rel"},
                )
                if ordering in RELEASING:
                    self.assertTrue(releases, steps)
                if ordering in ACQUIRING and op != "store":
                    self.assertTrue(acquires, steps)
                if ordering == "relaxed":
                    self.assertFalse(releases | acquires, steps)
                self.assertEqual("sc" in before, ordering == "sequential", steps)

    def test_ptx_fences(self) -> None:
        names = {"acquire_release": "acq_rel", "sequential": "sc"}
        for ordering, scope in itertools.product(ORDERINGS[1:], SCOPES):
            with self.subTest(ordering, scope=scope):
                wanted = {"fence", names.get(ordering, ordering), PTX_SCOPES[scope]}
                self.assertEqual(ptx_synchronization(accessing("fence", ordering, scope)), [wanted])

    def test_amd_writes_back_before_and_invalidates_after(self) -> None:
        # On gfx942 a block's threads share their cache, and the sc bits give the scope.
        bits = {"device": "sc1", "system": "sc0 sc1"}
        fences = [("fence", ordering, I32) for ordering in ORDERINGS[1:]]
        for (op, ordering, type), scope in itertools.product(ACCESSES + fences, SCOPES):
            with self.subTest(op, ordering=ordering, scope=scope, type=str(type)):
                binary = compiling.build(accessing(op, ordering, scope, type), "gfx942").code
                wanted = []
                if scope in bits and ordering in RELEASING and op != "load":
                    wanted.append(f"buffer_wbl2 {bits[scope]}")
                if scope in bits and ordering in ACQUIRING and op != "store":
                    wanted.append(f"buffer_inv {bits[scope]}")
                self.assertEqual(re.findall("buffer_.*", binaries.instructions(binary)), wanted)

    def test_amd_access_names_its_scope(self) -> None:
        names = {"block": "SCOPE_SE", "device": "SCOPE_DEV", "system": "SCOPE_SYS"}
        for op, scope in itertools.product(["add", "compare_exchange", "load", "store"], SCOPES):
            with self.subTest(op, scope=scope):
                binary = compiling.build(accessing(op, "relaxed", scope), "gfx1201").code
                found = re.findall(r"global_.* scope:(\w+)", binaries.instructions(binary))
                self.assertEqual(found, [names[scope]])


if __name__ == "__main__":
    junit.main()
