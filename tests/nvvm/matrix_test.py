"""NVVM's intrinsics for matrices, beside what libNVVM makes of them."""

import itertools
import re

from tests.e2e.harness import KilnTest
from tests.nvvm import libnvvm
from tests.support import junit

HEADER = """target triple = "nvptx64-nvidia-cuda"
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
"""
# A fragment's element, their number, and the element in an intrinsic's name.
ACCUMULATORS = {"f16": ("i32", 4, "i32"), "f32": ("float", 8, "f32")}


class Module:
    def __init__(self):
        self._declarations, self._kernels = set(), []

    def _call(self, lines, name, element, count, arguments):
        """Returns the elements of the result, as arguments."""
        result = "{" + ", ".join([element] * count) + "}" if count else "void"
        types = ", ".join(each.rsplit(" ", 1)[0] for each in arguments)
        self._declarations.add(f"declare {result} @llvm.nvvm.hmma.{name}({types})")
        value = f"%v{len(lines)}"
        call = f"call {result} @llvm.nvvm.hmma.{name}({', '.join(arguments)})"
        lines.append(f"{value} = {call}" if count else call)
        lines += [f"{value}.{i} = extractvalue {result} {value}, {i}" for i in range(count)]
        return [f"{element} {value}.{i}" for i in range(count)]

    def add_product(self, shape, d, c, layouts, space, saturates=0):
        """The four `layouts` are those of A, B, C and D."""
        lines, parameters = [], []

        def memory(index, kind):
            element, _, word = ACCUMULATORS[kind]
            parameters.append(f"{element} addrspace({space})* %p{index}")
            place = [parameters[-1], f"i32 {32 * (index + 1)}", f"i32 {layouts[index]}"]
            return f"p{space}{word}", place

        fragments = []
        for index, (which, kind) in enumerate([("a", "f16"), ("b", "f16"), (f"c.{c}", c)]):
            pointer, place = memory(index, kind)
            element, count = ACCUMULATORS[c][:2] if index == 2 else ("i32", 8)
            fragments += self._call(lines, f"{shape}.ld.{which}.{pointer}", element, count, place)
        modes = [f"i32 {2 * layouts[0] + layouts[1]}", f"i32 {saturates}"]
        product = self._call(lines, f"{shape}.mma.{d}.{c}", *ACCUMULATORS[d][:2], modes + fragments)
        pointer, place = memory(3, d)
        self._call(lines, f"{shape}.st.c.{d}.{pointer}", "", 0, place + product)
        head = f"define void @f{len(self._kernels)}({', '.join(parameters)}) {{"
        self._kernels.append("\n".join([head, *lines, "ret void }"]))

    @property
    def text(self):
        return "\n".join([HEADER, *sorted(self._declarations), *self._kernels])


def matrix_instructions(ptx):
    """For each function. A register is named by the parameter, number or result that it holds."""
    functions = []
    for function in re.split(r"\.func", ptx)[1:]:
        held, found = {}, []
        for name, operands in re.findall(r"^\s*((?:wmma|mov|ld)\.\S+)\s+([^;]*);", function, re.M):
            words = re.findall(r"[%\w]+", operands)
            if not name.startswith("wmma"):
                held[words[0]] = held.get(words[1], words[1])
                continue
            results = 0 if "store" in name else operands.split("}")[0].count("%")
            found.append([sorted(name.split(".")), *(held.get(w, w) for w in words[results:])])
            held |= {word: (name.split(".")[1:3], i) for i, word in enumerate(words[:results])}
        functions.append(found)
    return functions


class MatrixTest(KilnTest):
    def test_each_becomes_the_instruction_that_libnvvm_makes_with_the_same_operands(self):
        module = Module()
        kinds = itertools.product(["m16n16k16", "m32n8k16", "m8n32k16"], *[ACCUMULATORS] * 2)
        cases = list(itertools.product(kinds, itertools.product([0, 1], repeat=2)))
        for number, (kind, (a, b)) in enumerate(cases):
            module.add_product(*kind, [a, b, b, 1 - a], [0, 1, 3][number % 3])
        flags = ["--arch", "sm_80", "--relocatable", "--emit", "asm,object"]
        self.kiln("compile", self.write("k.ll", module.text), *flags).check()
        [ptx] = self.folder.glob("*.ptx")
        ours = matrix_instructions(ptx.read_text())
        self.assertEqual([len(each) for each in ours], [5] * len(cases))
        self.assertEqual(ours, matrix_instructions(libnvvm.compile_(module.text, "compute_80")))

    def test_what_the_specification_forbids_is_refused_by_name(self):
        for layouts, space, saturates, name in [
            ([0, 0, 0, 0], 0, 1, "mma.f32.f32"),
            ([0, 0, 2, 0], 0, 0, "ld.c.f32"),
            ([0, 0, 0, 0], 5, 0, "st.c.f32"),
        ]:
            module = Module()
            module.add_product("m16n16k16", "f32", "f32", layouts, space, saturates)
            flags = ["--arch", "sm_80", "--relocatable"]
            finished = self.kiln("compile", self.write("k.ll", module.text), *flags).check(1)
            self.assertRegex(finished.stderr, rf"k\.ll:\d+.*hmma\.m16n16k16\.{name}")


if __name__ == "__main__":
    junit.main()
