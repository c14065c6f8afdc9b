"""Changes a module a little, knowing nothing of its rules."""

import random
from collections.abc import Iterator
from typing import Any

from google.protobuf.descriptor import FieldDescriptor
from google.protobuf.message import Message
from kiln.v1 import ir_pb2

_NUMBERS = [0, 1, 2, 3, 7, 32, 64, 255, 257, 1025, 2**16, 2**31, 2**32 - 1]
_TEXTS = ["", "_", "a b", "llvm.trap", "%n", "%5", "0x", "0xffffffffff", "\0", "é"]


def _messages(message: Message) -> Iterator[Message]:
    yield message
    for field, value in message.ListFields():
        if field.message_type is not None:
            for inner in value if field.label == field.LABEL_REPEATED else [value]:
                yield from _messages(inner)


def _scalar(choose: random.Random, field: FieldDescriptor, peers: list[Any], old: Any) -> Any:
    """`peers` are the values that the field has elsewhere in the module."""
    match field.type:
        case field.TYPE_ENUM:
            known = [value.number for value in field.enum_type.values]
            return choose.choice([*known, *(n for n in known if abs(n - old) < 4)] * 4 + [999])
        case field.TYPE_STRING:
            return choose.choice(peers if peers and choose.random() < 0.8 else _TEXTS)
        case field.TYPE_BOOL:
            return not old
        case field.TYPE_BYTES:
            return choose.randbytes(choose.randint(0, 16))
        case field.TYPE_SINT64:
            return choose.choice([*_NUMBERS, -1, -129, -(2**63)])
    return choose.choice(_NUMBERS)


def _change(choose: random.Random, module: ir_pb2.IrModule) -> None:
    messages = list(_messages(module))
    # Rare kinds of messages are as likely as operations.
    kind = choose.choice(
        [each.DESCRIPTOR for each in messages]
        if choose.random() < 0.4
        else list(dict.fromkeys(each.DESCRIPTOR for each in messages))
    )
    alike = [each for each in messages if kind == each.DESCRIPTOR]
    message = choose.choice(alike)
    present = [field for field, _ in message.ListFields()]
    field = choose.choice(present if present and choose.random() < 0.7 else kind.fields)
    value = getattr(message, field.name)
    repeated = field.label == field.LABEL_REPEATED

    if choose.random() < 0.1:
        message.ClearField(field.name)
    elif repeated and value and choose.random() < 0.4:
        del value[choose.randrange(len(value))]
    elif field.message_type is not None:
        donors = [m.SerializeToString() for m in messages if field.message_type == m.DESCRIPTOR]
        if repeated:
            value = choose.choice([*value, None]) or value.add()
        value.ParseFromString(choose.choice([*donors, b""]))
    elif repeated:
        peers = [peer for each in alike for peer in getattr(each, field.name)]
        at = choose.randint(0, len(value))
        value[at : at + 1] = [_scalar(choose, field, peers, 0)]
    else:
        peers = [getattr(each, field.name) for each in alike]
        setattr(message, field.name, _scalar(choose, field, peers, value))


def mutate(module: ir_pb2.IrModule, seed: int) -> ir_pb2.IrModule:
    """A copy that differs in one or two fields."""
    choose = random.Random(seed)
    mutant = ir_pb2.IrModule()
    mutant.CopyFrom(module)
    while mutant == module or choose.random() < 0.1:
        _change(choose, mutant)
    return mutant


def damage(data: bytes, seed: int) -> bytes:
    """A file that is cut off, or has a byte changed, added or dropped."""
    choose = random.Random(seed)
    at = choose.randrange(16, len(data))
    if choose.random() < 0.2:
        return data[:at]
    byte = choose.choice([b"", choose.randbytes(1), bytes([choose.choice(b'{}[]<>:,"\\#0-')])])
    return data[:at] + byte + data[at + choose.randint(0, 1) :]
