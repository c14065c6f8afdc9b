"""Address spaces, loads, stores and vectors on NVIDIA."""

from tests.conformance.case import ConformanceTest
from tests.conformance.nvptx_functions import module
from tests.support import junit


def casting(source: int, target: int) -> str:
    before, after = f"ptr addrspace({source})", f"ptr addrspace({target})"
    return module(after, f"{before} %a", f"%r = addrspacecast {before} %a to {after}")


def copying(type: str, alignment: int, space: int = 1) -> str:
    pointer = f"ptr addrspace({space})"
    return module(
        "void",
        f"{pointer} %from, {pointer} %to",
        f"%v = load {type}, {pointer} %from, align {alignment}",
        f"store {type} %v, {pointer} %to, align {alignment}",
    )


class AddressSpaceTest(ConformanceTest):
    def test_casts_to_and_from_generic(self) -> None:
        names = {1: "global", 3: "shared", 4: "const", 5: "local", 7: "shared::cluster"}
        for space, name in names.items():
            with self.subTest(name):
                self.assert_lowers(casting(space, 0), "sm_90", rf"cvta\.{name}\.u64")
                self.assert_lowers(casting(0, space), "sm_90", rf"cvta\.to\.{name}\.u64")

    def test_cast_from_shared_to_cluster_memory(self) -> None:
        wanted = r"cvta\.shared\.u64[\s\S]*cvta\.to\.shared::cluster\.u64"
        self.assert_lowers(casting(3, 7), "sm_90", wanted)

    def test_cluster_memory_needs_sm_90(self) -> None:
        for source in [casting(0, 7), copying("i32", 4, space=7)]:
            self.assert_lowers(source, "sm_90", "shared::cluster")
            self.assert_missing(source, "sm_89", "cluster", "sm_90", code="unsupported-operation")

    def test_impossible_casts(self) -> None:
        self.assert_missing(casting(1, 3), "sm_90", "1 to 3", code="impossible-cast")
        self.assert_missing(casting(0, 9), "sm_90", "address space 9", code="impossible-cast")


class AccessTest(ConformanceTest):
    def assert_copies(self, source: str, arch: str, form: str, *flags: str) -> None:
        self.assert_lowers(source, arch, rf"ld\.{form}\s", rf"st\.{form}\s", flags=flags)

    def test_vectors_of_up_to_128_bits(self) -> None:
        for type, alignment, form in [
            ("<2 x i8>", 2, "v2.b8"),
            ("<4 x i8>", 4, "b32"),
            ("<2 x half>", 4, "b32"),
            ("<2 x i32>", 8, "v2.b32"),
            ("<2 x double>", 16, "v2.b64"),
            ("<4 x half>", 8, "v2.b32"),
            ("<4 x float>", 16, "v4.b32"),
            ("<8 x i8>", 8, "v2.b32"),
            ("<8 x bfloat>", 16, "v4.b32"),
        ]:
            with self.subTest(type):
                self.assert_copies(copying(type, alignment), "sm_80", rf"global\.{form}")

    def test_vectors_in_each_space(self) -> None:
        for space, name in [(0, ""), (3, r"shared\."), (5, r"local\.")]:
            with self.subTest(space=space):
                self.assert_copies(copying("<4 x i32>", 16, space), "sm_80", rf"{name}v4\.b32")

    def test_256_bits_are_one_access_from_sm_100(self) -> None:
        for type, multiply, whole, half in [
            ("<8 x i32>", "mul", "v8.b32", "v4.b32"),
            ("<4 x double>", "fmul", "v4.b64", "v2.b64"),
        ]:
            with self.subTest(type):
                # A plain copy would be made in the widest pieces.
                source = module(
                    "void",
                    "ptr addrspace(1) %p",
                    f"%v = load {type}, ptr addrspace(1) %p, align 32",
                    f"%square = {multiply} {type} %v, %v",
                    f"store {type} %square, ptr addrspace(1) %p, align 32",
                )
                self.assert_copies(source, "sm_100", rf"global\.{whole}")
                self.assert_copies(source, "sm_100", rf"global\.{half}", "--ptx-version", "8.7")
                self.assert_copies(source, "sm_90", rf"global\.{half}")

    def test_underaligned_vector_is_split(self) -> None:
        self.assert_copies(copying("<4 x i32>", 8), "sm_80", r"global\.v2\.b32")
        self.assert_copies(copying("<4 x i32>", 4), "sm_80", r"global\.b32")

    def test_ldu(self) -> None:
        for type, kind, form in [
            ("i8", "i", "b8"),
            ("i32", "i", "b32"),
            ("double", "f", "b64"),
            ("ptr", "p", "b64"),
            ("<2 x i32>", "i", "v2.b32"),
            ("<4 x float>", "f", "v4.b32"),
        ]:
            with self.subTest(type):
                line = f"%r = call {type} @llvm.nvvm.ldu.global.{kind}(ptr addrspace(1) %p, i32 16)"
                source = module(type, "ptr addrspace(1) %p", line)
                self.assert_lowers(source, "sm_80", rf"ldu\.global\.{form}\s")

    def test_i1_is_stored_as_a_byte(self) -> None:
        source = module("void", "ptr %p, i32 %a", "%c = icmp sgt i32 %a, 7", "store i1 %c, ptr %p")
        self.assert_lowers(source, "sm_80", r"selp\.b16\s+(%rs\d+), 1, 0,[\s\S]*st\.b8\s+.*\1;")

    def test_vector_of_i1_is_stored_as_bits(self) -> None:
        lines = ["%c = icmp sgt <8 x i32> %a, splat (i32 7)", "store <8 x i1> %c, ptr %p"]
        source = module("void", "ptr %p, <8 x i32> %a", *lines)
        self.assert_lowers(source, "sm_80", r"st\.b8\s+\[%rd\d+\]", never=[r"st\.b8\s+\[%rd\d+\+"])


class VectorTest(ConformanceTest):
    def test_building(self) -> None:
        for element, count, use, arch, wanted in [
            ("half", 2, "fmul", "sm_80", r"mov\.b32\s+%r\d+, \{%rs\d+, %rs\d+\}"),
            ("float", 2, "fmul", "sm_100", r"mov\.b64\s+%rd\d+, \{%r\d+, %r\d+\}"),
            ("i8", 4, "xor", "sm_80", r"prmt\.b32\s.*0x3340U;[\s\S]*prmt\.b32\s.*0x5410U;"),
        ]:
            with self.subTest(element):
                type = f"<{count} x {element}>"
                parameters = ", ".join(f"{element} %e{i}" for i in range(count))
                vectors = ["poison", *(f"%v{i}" for i in range(count))]
                lines = [
                    f"%v{i} = insertelement {type} {vectors[i]}, {element} %e{i}, i32 {i}"
                    for i in range(count)
                ]
                lines.append(f"%r = {use} {type} {vectors[-1]}, %other")
                source = module(type, f"{parameters}, {type} %other", *lines)
                self.assert_lowers(source, arch, wanted)

    def test_unpacking(self) -> None:
        halves = module(
            "half",
            "<2 x half> %a",
            "%v = fmul <2 x half> %a, %a",
            "%low = extractelement <2 x half> %v, i32 0",
            "%high = extractelement <2 x half> %v, i32 1",
            "%r = fdiv half %low, %high",
        )
        self.assert_lowers(halves, "sm_80", r"mov\.b32\s+\{%rs\d+, %rs\d+\}, %r\d+;")
        byte = module("i8", "<4 x i8> %v, i32 %i", "%r = extractelement <4 x i8> %v, i32 %i")
        self.assert_lowers(byte, "sm_80", r"prmt\.b32", never=["__local_depot"])

    def test_shuffling_bytes(self) -> None:
        line = "%r = shufflevector <4 x i8> %a, <4 x i8> %b, <4 x i32> <i32 3, i32 6, i32 0, i32 5>"
        source = module("<4 x i8>", "<4 x i8> %a, <4 x i8> %b", line)
        self.assert_lowers(source, "sm_80", r"prmt\.b32\s.*0x5063U;")

    def test_reducing(self) -> None:
        for operation, element, start, arch, wanted in [
            ("add", "i32", "", "sm_80", r"add\.s32"),
            ("umax", "i16", "", "sm_90", r"max\.u16x2"),
            ("xor", "i64", "", "sm_80", r"xor\.b64"),
            ("fadd", "half", "half -0.0, ", "sm_80", r"add(\.rn)?\.f16x2"),
            ("fmul", "float", "float 1.0, ", "sm_100", r"mul(\.rn)?\.f32x2"),
            ("fmax", "float", "", "sm_100", r"max\.f32\s+(%r\d+, ){3}%r\d+;"),
            ("fminimum", "float", "", "sm_80", r"min\.NaN\.f32"),
        ]:
            with self.subTest(operation):
                vector, flags = f"<8 x {element}> %v", "reassoc" if start else ""
                line = f"%r = call {flags} {element} @llvm.vector.reduce.{operation}"
                source = module(element, vector, f"{line}({start}{vector})")
                self.assert_lowers(source, arch, wanted)


if __name__ == "__main__":
    junit.main()
