"""The forms that a module arrives in, and the source positions that it carries."""

import re
import unittest

from google.protobuf import json_format, text_format
from kiln.v1 import compiler_pb2

from tests.ir import compiling, memory_cases
from tests.ir.builder import Module
from tests.ir.datatypes import F32, GLOBAL
from tests.support import binaries, junit, tools

ARCHITECTURES = ["sm_90", "gfx942"]


def positioned() -> Module:
    module = Module()
    k = module.kernel("k", GLOBAL, position={"file": "model.py", "line": 10})
    at = k.element(F32, k.parameters[0], k.thread_id())
    x = k.load(F32, at, position={"line": 12, "column": 5})
    square = k.op("mul", x, x, position={"file": "library.py", "line": 345, "column": 7})
    k.store(at, square, position={"line": 14, "column": 3})
    k.ret()
    return module


def located_instructions(binary: bytes) -> list[tuple[str, int, str]]:
    """The file, the line and the name of each instruction that has a position."""
    if binaries.is_cubin(binary):
        listing = tools.nvdisasm(binary, "--print-code", "--print-line-info")
        marker, name = r'//## File ".*?([\w.]+)", line (\d+)', r"/\*[0-9a-f]{4}\*/\s+(\w+)"
    else:
        listing = tools.objdump(binary, "-d", "-l")
        marker, name = r"\n; .*?([\w.]+):(\d+)", r"\n\t(\w+)"
    pieces = re.split(marker, listing)[1:]
    return [
        (file, int(line), instruction)
        for file, line, code in zip(pieces[::3], pieces[1::3], pieces[2::3], strict=True)
        for instruction in re.findall(name, code)
    ]


class SourceTest(unittest.TestCase):
    def test_every_form_gives_the_same_bytes(self) -> None:
        for module in [positioned(), memory_cases.program().module]:
            forms = {
                "binary": module.message.SerializeToString(),
                "text": text_format.MessageToString(module.message).encode(),
                "JSON": json_format.MessageToJson(module.message).encode(),
            }
            for arch in ARCHITECTURES:
                wanted = compiling.build(module, arch).code
                for form, data in forms.items():
                    with self.subTest(form, arch=arch):
                        file = compiler_pb2.Module(name=form, data=data)
                        self.assertEqual(compiling.build(file, arch).code, wanted)

    def test_line_info_has_each_operations_position(self) -> None:
        positions = [("model.py", 12), ("library.py", 345), ("model.py", 14)]
        for arch, names in [
            ("sm_90", ["LDG", "FMUL", "STG"]),
            ("gfx942", ["global_load_dword", "v_mul_f32_e32", "global_store_dword"]),
        ]:
            with self.subTest(arch):
                binary = compiling.build(positioned(), arch, debug_info="DEBUG_INFO_LINES").code
                for position, name in zip(positions, names, strict=True):
                    self.assertIn((*position, name), located_instructions(binary))

    def test_line_info_changes_no_instruction_and_is_off_by_default(self) -> None:
        for arch in ARCHITECTURES:
            plain = compiling.build(positioned(), arch).code
            lines = compiling.build(positioned(), arch, debug_info="DEBUG_INFO_LINES").code
            self.assertEqual(binaries.instructions(lines), binaries.instructions(plain))
            self.assertNotIn(b"model.py", plain)


if __name__ == "__main__":
    junit.main()
