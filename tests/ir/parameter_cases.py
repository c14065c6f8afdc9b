"""Parameters that stay in parameter memory, and clusters."""

import functools

from tests.ir.builder import Value
from tests.ir.datatypes import GENERIC, I8, I32, I64, Array, Struct
from tests.ir.probe import Probe, Program

TABLE = Array(I32, 40)
RECORD = Struct("record", (I8, TABLE))
_NUMBERS = [7 * i + 1 for i in range(40)]


def _expect_table(k: Probe, record: Value) -> None:
    entry = k.element(I32, k.field(RECORD, record, 1), k.thread)
    k.expect("an entry", k.load(I32, entry), _NUMBERS.__getitem__)


@functools.cache
def program() -> Program:
    result = Program("parameters")
    reader = result.module.function("reader", GENERIC, result=I32, no_inline=True)
    reader.ret(reader.load(I32, reader.field(RECORD, reader.parameters[0], 1, 39)))

    with result.probe("by_address", 40, by_value=[(RECORD, [5, _NUMBERS]), (I32, 9)]) as k:
        k.message.parameters[2].alignment_bytes = 64
        for parameter in k.message.parameters[2:]:
            parameter.by_address = True
        record, number = (Value(each.name, GENERIC) for each in k.parameters[2:])
        _expect_table(k, record)
        k.expect("a scalar", k.load(I32, number), 9)
        k.expect("in a callee", k.call(reader, record), _NUMBERS[39])
        low_bits = k.op("and", k.op("bitcast", record, type=I64), k.given(I64, 63))
        k.expect("the address modulo 64", low_bits, 0)
        moved = k.element(I8, record, k.thread)
        k.expect("compared", k.op("eq", record, moved), lambda t: int(t == 0))

    for name in ["copied_and_read", "copied_and_written"]:
        with result.probe(name, 40, by_value=[(RECORD, [5, _NUMBERS])]) as k:
            copy = k.op("allocate", type=RECORD)
            k.store(copy, k.parameters[2])
            if name == "copied_and_written":
                k.store(k.element(I8, copy, k.given(I32, 0)), k.given(I8, 6))
                k.expect("the copy", k.load(I8, copy), 6)
                k.expect("the original", k.op("extract", k.parameters[2], indices=[0]), 5)
            _expect_table(k, copy)

    with result.probe("in_clusters", 2, grid=(4, 3, 1)) as k:
        k.message.launch_bounds.required_cluster_size[:] = [2, 3, 1]
        k.expect("block_id", k.op("block_id", axis="x"), lambda t: t // 2 % 4)
    return result
