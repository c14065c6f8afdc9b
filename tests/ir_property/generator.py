"""Makes a valid module from a seed."""

from collections.abc import Sequence

from kiln.v1 import ir_pb2

from tests.ir import builder
from tests.ir.datatypes import CONSTANT, GENERIC, GLOBAL, I1, INTEGERS, SHARED, Type
from tests.ir_property.choices import POINTERS, Choices
from tests.ir_property.operations import OPS, VARIED_OPS, Operations

# So many consecutive seeds use each operation of OPS.
SEEDS_FOR_ALL_OPS = 16

_CONDITIONS = [
    {"target": "nvptx", "features": ["sm_80"]},
    {"target": "amdgpu"},
    {"architectures": ["gfx942", "sm_75"]},
    {"wave_size": 64},
]
_LAUNCH_BOUNDS = [
    None,
    {"max_threads_per_block": 256, "min_blocks_per_multiprocessor": 2},
    {"required_block_size": [8, 4, 2]},
]


class _Body:
    """Fills a function with the given operations, in nested branches and loops."""

    def __init__(self, operations: Operations) -> None:
        self.operations = operations
        self.choose = operations.choose
        self.f = operations.f

    def fill(self, ops: Sequence[str]) -> None:
        self._region(ops)
        self._return()

    def _return(self) -> None:
        self.f.ret(*([self.operations.value(self.f.result)] if self.f.result else []))

    def _region(self, ops: Sequence[str]) -> None:
        if len(ops) > 1:
            middle = self.choose.randrange(1, len(ops))
            self._region(ops[:middle])
            shapes = [self._region] * 3 + [self._fork, self._fork, self._loop]
            self.choose.choice(shapes)(ops[middle:])
        elif ops:
            self.operations.add(ops[0])

    def _types(self) -> list[Type]:
        return [self.choose.type() for _ in range(self.choose.randint(0, 2))]

    def _edge(self, block: builder.Block) -> ir_pb2.Edge:
        return block.edge(*(self.operations.value(each.type) for each in block.parameters))

    def _enter(self, block: builder.Block) -> None:
        for parameter in self.f.enter(block):
            self.operations.keep(parameter)

    def _branch(self, blocks: Sequence[builder.Block]) -> None:
        edges = [self._edge(block) for block in blocks]
        if len(edges) > 2:
            type = self.choose.choice([I1, *INTEGERS[:-1]])
            edges[0].cases.extend([-1] if type == I1 else [-1, 5, 6, 7])
            edges[1].cases.append(0)
            self.f.do("switch", self.operations.value(type), edges=edges)
        elif self.choose.chance(0.2):
            self.f.do("branch_if_target", edges=edges, condition=self.choose.choice(_CONDITIONS))
        else:
            self.f.do("branch_if", self.operations.value(I1), edges=edges)

    def _fork(self, ops: Sequence[str]) -> None:
        """The last arm may leave the function, or enter the first and so make a tangled loop."""
        join = self.f.block(*self._types())
        first, last = self.f.block(*self._types()), self.f.block()
        self._branch([first, last, join][: self.choose.randint(2, 3)])
        dominating = len(self.operations.scope)
        self._enter(first)
        self._region(ops)
        self._branch([join, self.choose.choice([join, join, last])])
        del self.operations.scope[dominating:]
        self._enter(last)
        match self.choose.choice(["return", "trap", "unreachable", first, join, join]):
            case builder.Block() as block:
                self.f.do("branch", edges=[self._edge(block)])
            case "return":
                self._return()
            case str(op):
                self.f.do(op)
        del self.operations.scope[dominating:]
        self._enter(join)

    def _loop(self, ops: Sequence[str]) -> None:
        head, after = self.f.block(*self._types()), self.f.block()
        self.f.do("branch", edges=[self._edge(head)])
        self._enter(head)
        self._region(ops)
        self._branch([head, after])
        self._enter(after)


def _add_global(choose: Choices, module: builder.Module, symbols: list[builder.Value]) -> None:
    name = f"g{len(symbols)}"
    space = choose.choice([GLOBAL, CONSTANT, SHARED])
    exported = space != SHARED and choose.chance(0.3)
    type = choose.memory_type([GENERIC, GLOBAL, CONSTANT] if exported else POINTERS)
    addressable = [each for each in symbols if each.type != SHARED]
    variable = module.variable(
        name,
        space,
        type,
        None if space == SHARED else choose.literal(type, addressable),
        exported=exported,
        dynamic=space == SHARED and choose.chance(0.3),
        alignment_bytes=choose.choice([0, 0, 1, 32]),
    )
    symbols.append(variable)


def generate(seed: int) -> ir_pb2.IrModule:
    choose = Choices(seed)
    module = builder.Module()
    callees = [
        module.function(
            f"f{number}",
            GLOBAL,
            *(choose.type() for _ in range(choose.randint(0, 3))),
            result=choose.type() if choose.chance(0.8) else None,
            no_inline=choose.chance(0.5),
            exported=choose.chance(0.3),
        )
        for number in range(choose.randint(0, 2))
    ]
    symbols = [each.address for each in callees]
    for _ in range(choose.randint(0, 4)):
        _add_global(choose, module, symbols)
    parameters = [choose.memory_type([GENERIC, GLOBAL]) for _ in range(choose.randint(0, 3))]
    kernel = module.kernel("k", GLOBAL, *parameters, launch_bounds=choose.choice(_LAUNCH_BOUNDS))

    for callee in callees:
        ops = [choose.choice(OPS), choose.choice(VARIED_OPS)]
        _Body(Operations(choose, callee, symbols, callees)).fill(ops)
    ops = OPS[seed % SEEDS_FOR_ALL_OPS :: SEEDS_FOR_ALL_OPS] + choose.choices(VARIED_OPS, k=4)
    ops += ["call"] * len(callees)
    choose.shuffle(ops)
    _Body(Operations(choose, kernel, symbols, callees)).fill(ops)
    return module.message
