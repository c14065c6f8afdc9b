"""Modules under construction."""

import contextlib
from collections.abc import Iterator
from typing import Any

from kiln.ir._constants import constant
from kiln.ir._function import Function
from kiln.ir._types import Global, Parameter, Type, checked, pointer
from kiln.v1 import ir_pb2


class Module:
    """Pass it to `kiln.compile`."""

    def __init__(self) -> None:
        self.message = ir_pb2.IrModule()
        #: The device functions whose `with` statements have not ended.
        self.open_functions: list[Function] = []
        self._structs: dict[str, Type] = {}

    def kernel(
        self, name: str, /, **parameters: Type | Parameter
    ) -> contextlib.AbstractContextManager[Function]:
        """The kernel joins the module when the `with` statement ends."""
        kernel = Function(self, name, None, parameters)
        kernel.message.kernel = True
        return self._define(kernel)

    def function(
        self, name: str, result: Type | None = None, /, **parameters: Type | Parameter
    ) -> contextlib.AbstractContextManager[Function]:
        """The same for a device function, which `call` takes."""
        return self._define(Function(self, name, result, parameters))

    def declare(self, name: str, result: Type | None = None, /, **parameters: Type) -> Function:
        """A function that a linked module or a device library defines."""
        function = Function(self, name, result, {**parameters})
        self.message.functions.append(function.message)
        del self.message.functions[-1].blocks[:]
        return function

    def variable(
        self,
        name: str,
        type: Type,
        space: str = "global",
        initial: Any = None,
        *,
        exported: bool = False,
        alignment: int = 0,
    ) -> Global:
        """In "global", "constant" or "shared" memory. The address of an array is its first's."""
        element = type.element if checked(type, name).kind == "array" and type.element else type
        variable = Global(name, pointer(element, space))
        self.message.globals.add(
            name=name,
            space=variable.address_type.message.pointer,
            type=self.type(type),
            initializer=None if initial is None else constant(initial, type),
            exported=exported,
            alignment_bytes=alignment,
        )
        return variable

    def type(self, type: Type) -> ir_pb2.Type:
        """Its message. The structs in it join the module."""
        if type.kind == "array" and type.element:
            self.type(type.element)
        if type.kind == "struct" and type.name not in self._structs:
            self._structs[type.name] = type
            self.message.structs.add(name=type.name, fields=[*map(self.type, type.parts)])
        if type.kind == "struct" and self._structs[type.name] != type:
            raise ValueError(f"the module has another struct named {type.name!r}")
        return type.message

    @contextlib.contextmanager
    def _define(self, function: Function) -> Iterator[Function]:
        outer = self.open_functions
        self.open_functions = [] if function.message.kernel else [*outer, function]
        try:
            yield function
            function.finish()
        finally:
            self.open_functions = outer
        self.message.functions.append(function.message)
