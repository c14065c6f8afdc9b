"""Imports kiln.triton, which enables itself, as soon as the program has imported Triton.

With KILN_TRITON=1, kiln.pth imports this when Python starts. It is outside the package so that
programs which never use Triton do not pay for protobuf.
"""

import importlib
import sys
from importlib.machinery import ModuleSpec
from types import ModuleType


class _AfterTriton:
    def find_spec(self, fullname: str, path: object, target: object = None) -> ModuleSpec | None:
        if fullname != "triton":
            return None
        # A program may look for Triton long before it imports it, so this finder stays.
        others = (finder for finder in sys.meta_path if not isinstance(finder, _AfterTriton))
        spec = next(filter(None, (finder.find_spec(fullname, None) for finder in others)), None)
        if spec is None or spec.loader is None:
            return None
        execute = spec.loader.exec_module

        def execute_and_enable(module: ModuleType) -> None:
            execute(module)
            importlib.import_module("kiln.triton")

        setattr(spec.loader, "exec_module", execute_and_enable)  # noqa: B010
        return spec


sys.meta_path.insert(0, _AfterTriton())
