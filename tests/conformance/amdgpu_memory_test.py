"""AMD's buffer operations, and its atomics at each ordering and scope."""

import dataclasses
import itertools
import re

from tests.conformance.amdgpu_case import GLOBAL, SHARED, AmdgpuTest, in_order, kernel
from tests.e2e.modules import AMD
from tests.support import binaries, junit

ALL = "gfx900 gfx942 gfx1100 gfx1201"
RSRC = "ptr addrspace(8) %rsrc"
RAW = f"{RSRC}, i32, i32 0, i32 0"


class BufferTest(AmdgpuTest):
    def test_loads_and_stores(self) -> None:
        for value, load, store in [
            ("i8", "(ubyte|u8|d16_u8)", "(byte|b8)"),
            ("float", "(dword|b32)", "(dword|b32)"),
            ("<4 x i32>", "(dwordx4|b128)", "(dwordx4|b128)"),
        ]:
            self.check(f"{value} raw.ptr.buffer.load({RAW})", f"buffer_load_{load} .* offen", ALL)
            self.check(f"void raw.ptr.buffer.store({value}, {RAW})", f"buffer_store_{store} ", ALL)

    def test_indexed(self) -> None:
        call = f"float struct.ptr.buffer.load({RSRC}, i32, i32, i32 0, i32 0)"
        self.check(call, "buffer_load_.* idxen offen", ALL)

    def test_formatted(self) -> None:
        call = f"<4 x float> raw.ptr.buffer.load.format({RAW})"
        self.check(call, "buffer_load_format_xyzw", ALL, "gfx1250")
        call = f"float raw.ptr.tbuffer.load({RSRC}, i32, i32 0, i32 22, i32 0)"
        self.check(call, "tbuffer_load_format_x ", ALL, "gfx1250")

    def test_cache_policy(self) -> None:
        call = f"float raw.ptr.buffer.load({RSRC}, i32, i32 0, i32 1)"
        for arch, bit in [("gfx90a", "glc"), ("gfx942", "sc0"), ("gfx1201", "th:TH_LOAD_NT")]:
            self.check(call, f"buffer_load_.* {bit}", arch)

    def test_load_to_shared_memory(self) -> None:
        buffer = (
            f"void raw.ptr.buffer.load.lds({RSRC}, {SHARED}, i32 {{}}, i32, i32 0, i32 0, i32 0)"
        )
        self.check(buffer.format(4), "buffer_load_dword .* lds", "gfx942 gfx1030", "gfx1100")
        self.check(buffer.format(16), "buffer_load_dwordx4 .* lds", "gfx950", "gfx942")
        direct = f"void global.load.lds({GLOBAL}, {SHARED}, i32 {{}}, i32 0, i32 0)"
        self.check(direct.format(4), "global_load_lds_dword ", "gfx942", "gfx1100")
        self.check(direct.format(16), "global_load_lds_dwordx4", "gfx950", "gfx942")

    def test_integer_atomics(self) -> None:
        self.check(f"i32 raw.ptr.buffer.atomic.add(i32, {RAW})", "buffer_atomic_add", ALL)
        call = f"i64 raw.ptr.buffer.atomic.cmpswap(i64, i64, {RAW})"
        self.check(call, "buffer_atomic_cmpswap_(x2|b64)", ALL)

    def test_float_atomics(self) -> None:
        for operation, value, instruction, on, not_on in [
            ("fadd", "float", "add_f32", "gfx90a gfx1100", "gfx900 gfx908 gfx1030"),
            ("fadd", "double", "add_f64", "gfx90a gfx942", "gfx1201"),
            ("fadd", "<2 x half>", "pk_add_f16", "gfx90a gfx1201", "gfx908 gfx1100"),
            ("fadd", "<2 x bfloat>", "pk_add_bf16", "gfx950 gfx1201", "gfx942"),
            ("fmax", "float", "(fmax|max_f32)", "gfx1030 gfx1100", "gfx942"),
            ("fmax", "double", "(fmax_x2|max_f64)", "gfx942 gfx1030", "gfx1100"),
        ]:
            call = f"{value} raw.ptr.buffer.atomic.{operation}({value}, {RAW})"
            self.check(call, f"buffer_atomic_{instruction} ", on, not_on)

    def test_gfx908_adds_floats_if_the_result_is_unused(self) -> None:
        operands = f"float 1.0, {RSRC}, i32 %lane, i32 0, i32 0"
        source = kernel(f"  call float @llvm.amdgcn.raw.ptr.buffer.atomic.fadd({operands})")
        self.assert_lowers(source, "gfx908", "^buffer_atomic_add_f32")

    def test_fat_pointer(self) -> None:
        source = kernel(f"""\
  %base = call ptr addrspace(7) @llvm.amdgcn.make.buffer.rsrc({GLOBAL} %p, i16 0, i64 64, i32 0)
  %at = getelementptr i32, ptr addrspace(7) %base, i32 %lane
  %x = load i32, ptr addrspace(7) %at
  %y = add i32 %x, 1
  store i32 %y, ptr addrspace(7) %at""")
        for arch in ALL.split():
            with self.subTest(arch):
                self.assert_lowers(source, arch, in_order("buffer_load_", "buffer_store_"))


@dataclasses.dataclass(frozen=True)
class Protocol:
    """What a scope needs before a release, and after an acquire, besides waiting."""

    write_back: tuple[str, ...] = ()
    invalidate: tuple[str, ...] = ()


# By chip and scope, where "" is the system. In its default mode, a workgroup of gfx10 and later
# spans two compute units, each with a cache of its own.
PROTOCOLS = {
    "gfx900": {
        "workgroup": Protocol(),
        "agent": Protocol((), ("buffer_wbinvl1_vol",)),
        "": Protocol((), ("buffer_wbinvl1_vol",)),
    },
    "gfx90a": {
        "workgroup": Protocol(),
        "agent": Protocol((), ("buffer_wbinvl1_vol",)),
        "": Protocol(("buffer_wbl2",), ("buffer_invl2", "buffer_wbinvl1_vol")),
    },
    "gfx942": {
        "workgroup": Protocol(),
        "agent": Protocol(("buffer_wbl2 sc1",), ("buffer_inv sc1",)),
        "": Protocol(("buffer_wbl2 sc0 sc1",), ("buffer_inv sc0 sc1",)),
    },
    "gfx1100": {
        "workgroup": Protocol((), ("buffer_gl0_inv",)),
        "agent": Protocol((), ("buffer_gl1_inv", "buffer_gl0_inv")),
        "": Protocol((), ("buffer_gl1_inv", "buffer_gl0_inv")),
    },
    "gfx1201": {
        "workgroup": Protocol((), ("global_inv scope:SCOPE_SE",)),
        "agent": Protocol((), ("global_inv scope:SCOPE_DEV",)),
        "": Protocol(("global_wb scope:SCOPE_SYS",), ("global_inv scope:SCOPE_SYS",)),
    },
}
CACHE_OPERATION = r"^(?:buffer_(?:wb|inv|gl)|global_(?:wb|inv)).*"
STORES_DONE = r"s_wait(cnt .*vmcnt\(0\)|cnt_vscnt null, 0x0|_storecnt\w* 0x0)"
LOADS_DONE = r"s_wait(cnt .*vmcnt\(0\)|_loadcnt\w* 0x0)"

ORDERINGS = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"]
# By the instruction's name: the IR, and the orderings that it takes.
ACCESSES = {
    "load": ("%r = load atomic i32, {0} {1} {2}, align 4", "monotonic acquire seq_cst"),
    "store": ("store atomic i32 7, {0} {1} {2}, align 4", "monotonic release seq_cst"),
    "atomic_swap": ("%r = atomicrmw xchg {0}, i32 7 {1} {2}", " ".join(ORDERINGS)),
    "atomic_cmpswap": (
        "%c = cmpxchg {0}, i32 7, i32 8 {1} {2} monotonic\n%r = extractvalue {{i32, i1}} %c, 0",
        " ".join(ORDERINGS),
    ),
    "fence": ("fence {1} {2}", "acquire release acq_rel seq_cst"),
}


class ScopedAtomicTest(AmdgpuTest):
    def check_protocols(self, arch: str) -> None:
        protocols = PROTOCOLS[arch] | {"singlethread": Protocol(), "wavefront": Protocol()}
        cases = [
            (access, ordering, scope)
            for (access, (_, orderings)), scope in itertools.product(ACCESSES.items(), protocols)
            for ordering in orderings.split()
        ]
        kernels = []
        for index, (access, ordering, scope) in enumerate(cases):
            text = ACCESSES[access][0].format(f"{GLOBAL} %q", f'syncscope("{scope}")', ordering)
            # The store before it gives a release something to wait for.
            body = f"""
  %lane = call i32 @llvm.amdgcn.workitem.id.x()
  %q = getelementptr i32, {GLOBAL} %p, i32 %lane
  store i8 1, {GLOBAL} %p
  {text}
  %low = trunc i32 {"%r" if "%r" in text else "2"} to i16
  store i16 %low, {GLOBAL} %p"""
            kernels.append(AMD.function(body, name=f"k{index}"))
        binary = self.compile(AMD.module("".join(kernels)), arch, "--codegen-only").binary
        listings = binaries.instructions(binary).split("s_endpgm")[:-1]
        for (access, ordering, scope), code in zip(cases, listings, strict=True):
            with self.subTest(access, ordering=ordering, scope=scope):
                self.check_protocol(code, access, ordering, protocols[scope])

    def check_protocol(self, code: str, access: str, ordering: str, protocol: Protocol) -> None:
        releases = access != "load" and ordering in ["release", "acq_rel", "seq_cst"]
        acquires = access != "store" and ordering in ["acquire", "acq_rel", "seq_cst"]
        write_back = protocol.write_back if releases else ()
        invalidate = protocol.invalidate if acquires else ()
        found = re.findall(CACHE_OPERATION, code, re.MULTILINE)
        self.assertEqual([each.strip() for each in found], [*write_back, *invalidate], code)

        steps = ["global_store_(byte|b8)", *write_back]
        if releases and protocol.invalidate:
            steps.append(STORES_DONE)
        if access != "fence":
            steps.append(f"global_{access}(_dword|_b32)? ")
            steps += [LOADS_DONE] if invalidate else []
        steps += [*invalidate, "global_store_(short|b16|d16_hi_b16)"]
        self.assertRegex(code, re.compile(in_order(*steps), re.MULTILINE))

    def test_gfx900(self) -> None:
        self.check_protocols("gfx900")

    def test_gfx90a(self) -> None:
        self.check_protocols("gfx90a")

    def test_gfx942(self) -> None:
        self.check_protocols("gfx942")

    def test_gfx1100(self) -> None:
        self.check_protocols("gfx1100")

    def test_gfx1201(self) -> None:
        self.check_protocols("gfx1201")

    def test_relaxed_load_bypasses_the_caches_inside_its_scope(self) -> None:
        for arch, scope, bits in [
            ("gfx90a", "agent", "glc"),
            ("gfx942", "workgroup", "sc0"),
            ("gfx942", "agent", "sc1"),
            ("gfx942", "", "sc0 sc1"),
            ("gfx1201", "agent", "scope:SCOPE_DEV"),
            ("gfx1201", "one-as", "scope:SCOPE_SYS"),
            ("gfx1250", "cluster", "scope:SCOPE_SE"),
        ]:
            source = kernel(f"""\
  %r = load atomic i32, {GLOBAL} %q syncscope("{scope}") monotonic, align 4
  store i32 %r, {GLOBAL} %p""")
            with self.subTest(arch, scope=scope):
                self.assert_lowers(source, arch, rf"^global_load_\w+ .*(\]|off) {bits}$")

    def test_float_add_is_a_loop_without_the_instruction(self) -> None:
        hints = "!amdgpu.no.fine.grained.memory !{}, !amdgpu.ignore.denormal.mode !{}"
        source = kernel(f"""\
  %r = atomicrmw fadd {GLOBAL} %q, float 1.0 syncscope("agent") monotonic, {hints}
  store float %r, {GLOBAL} %p""")
        for arch in ["gfx90a", "gfx942", "gfx1100"]:
            self.assert_lowers(source, arch, "^global_atomic_add_f32", never=["cmpswap"])
        for arch in ["gfx900", "gfx1030"]:
            self.assert_lowers(source, arch, in_order("global_atomic_cmpswap", "s_cbranch_execnz"))

    def test_unknown_scope(self) -> None:
        source = kernel('  fence syncscope("device") acquire')
        self.assert_missing(source, "gfx942", "'device'", "agent", code="unsupported-atomic")
        self.assert_lowers(source.replace('"device"', '"agent"'), "gfx942", "^buffer_inv sc1")


if __name__ == "__main__":
    junit.main()
