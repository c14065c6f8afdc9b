"""Small LLVM modules, written once for both vendors."""

import dataclasses

from tests.support import process, tools
from tests.support.install import REPOSITORY

SAXPY = REPOSITORY / "examples/saxpy.ll"
LLVM7 = REPOSITORY / "tests/e2e/llvm7"


@dataclasses.dataclass(frozen=True)
class Vendor:
    arch: str
    triple: str
    convention: str
    thread_id: str
    # The device library's name for an f32 function, such as "sin".
    library_format: str

    def module(self, text: str) -> str:
        return f'target triple = "{self.triple}"\n{text}\n'

    def function(
        self,
        body: str,
        name: str = "probe",
        parameters: str = "ptr addrspace(1) %p",
        attributes: str = "",
    ) -> str:
        """A kernel, whose body starts on its second line."""
        head = f"define {self.convention} void @{name}({parameters}) {attributes} {{"
        return f"{head}\n{body}\n  ret void\n}}\n"

    def kernel(self, body: str, attributes: str = "", rest: str = "") -> str:
        """A module with the kernel `probe(%p)`, whose body starts on line 3, and then `rest`."""
        return self.module(self.function(body, attributes=attributes) + rest)

    def simple(self, value: int = 1234) -> str:
        return self.kernel(f"  store i32 {value}, ptr addrspace(1) %p")

    def arithmetic(self, operations: str, attributes: str = "", rest: str = "") -> str:
        """A kernel that stores the float %r, which `operations` make from %x, %y and %z."""
        body = f"""
  %thread = call i32 @{self.thread_id}()
  %px = getelementptr [3 x float], ptr addrspace(1) %p, i32 %thread
  %py = getelementptr float, ptr addrspace(1) %px, i32 1
  %pz = getelementptr float, ptr addrspace(1) %px, i32 2
  %x = load float, ptr addrspace(1) %px
  %y = load float, ptr addrspace(1) %py
  %z = load float, ptr addrspace(1) %pz
  {operations}
  store float %r, ptr addrspace(1) %px"""
        return self.kernel(body, attributes, rest)

    def calling(self, function: str) -> str:
        """A kernel that calls `float function(float)` and does not define it."""
        return self.arithmetic(
            f"%r = call float @{function}(float %x)", rest=f"declare float @{function}(float)"
        )

    def library_call(self, function: str = "sin") -> str:
        return self.calling(self.library_format.format(function))

    def register_hungry(self, attributes: str = "") -> str:
        """A kernel that keeps 96 values alive at once."""
        lines = [f"  %thread = call i32 @{self.thread_id}()"]
        for i in range(96):
            lines += [
                f"  %p{i} = getelementptr [96 x i32], ptr addrspace(1) %p, i32 %thread, i32 {i}",
                f"  %v{i} = load volatile i32, ptr addrspace(1) %p{i}",
            ]
        lines += [f"  store volatile i32 %v{i}, ptr addrspace(1) %p{95 - i}" for i in range(96)]
        return self.kernel("\n".join(lines), attributes)

    def shared_memory(self) -> str:
        """A kernel with 1,000 bytes of shared memory."""
        body = f"""
  %thread = call i32 @{self.thread_id}()
  %slot = getelementptr i32, ptr addrspace(3) @tile, i32 %thread
  store volatile i32 %thread, ptr addrspace(3) %slot
  %first = load volatile i32, ptr addrspace(3) @tile
  store i32 %first, ptr addrspace(1) %p"""
        return self.kernel(body, rest="@tile = internal addrspace(3) global [250 x i32] undef")

    def with_debug_info(self) -> str:
        """A kernel from lines 41 to 43 of scale.cu, with a variable `scaled_value`."""
        body = f"""
  %thread = call i32 @{self.thread_id}(), !dbg !10
  %slot = getelementptr float, ptr addrspace(1) %p, i32 %thread, !dbg !10
  %x = load float, ptr addrspace(1) %slot, !dbg !10
  %y = fmul float %x, 3.0, !dbg !11
    #dbg_value(float %y, !6, !DIExpression(), !11)
  store float %y, ptr addrspace(1) %slot, !dbg !12"""
        return self.kernel(body, attributes="!dbg !3", rest=_DEBUG_INFO)


_DEBUG_INFO = """
!llvm.dbg.cu = !{!0}
!llvm.module.flags = !{!2}
!0 = distinct !DICompileUnit(language: DW_LANG_C_plus_plus_14, file: !1, isOptimized: true,
                             emissionKind: FullDebug)
!1 = !DIFile(filename: "scale.cu", directory: "/src")
!2 = !{i32 2, !"Debug Info Version", i32 3}
!3 = distinct !DISubprogram(name: "probe", scope: !1, file: !1, line: 40, type: !4, unit: !0,
                            spFlags: DISPFlagDefinition | DISPFlagOptimized, retainedNodes: !{!6})
!4 = !DISubroutineType(types: !{null})
!5 = !DIBasicType(name: "float", size: 32, encoding: DW_ATE_float)
!6 = !DILocalVariable(name: "scaled_value", scope: !3, file: !1, line: 42, type: !5)
!10 = !DILocation(line: 41, column: 3, scope: !3)
!11 = !DILocation(line: 42, column: 3, scope: !3)
!12 = !DILocation(line: 43, column: 3, scope: !3)
"""

NVIDIA = Vendor(
    arch="sm_90",
    triple="nvptx64-nvidia-cuda",
    convention="ptx_kernel",
    thread_id="llvm.nvvm.read.ptx.sreg.tid.x",
    library_format="__nv_{}f",
)
AMD = Vendor(
    arch="gfx942",
    triple="amdgcn-amd-amdhsa",
    convention="amdgpu_kernel",
    thread_id="llvm.amdgcn.workitem.id.x",
    library_format="__ocml_{}_f32",
)
VENDORS = [NVIDIA, AMD]

# Triton's: pointers to shared, constant and local memory have 32 bits.
SHORT_POINTERS = (
    "e-p3:32:32-p4:32:32-p5:32:32-p6:32:32-p7:32:32-i64:64-i128:128-i256:256-v16:16-v32:32-"
    "n16:32:64"
)

# One stray byte leaves the code section misaligned, and LLVM tries to pad it for ever.
HANGS = AMD.kernel("", rest='module asm ".byte 1"')

# LLVM's code generator calls report_fatal_error, because m0 has 32 bits.
ABORTS = AMD.kernel(
    """
  %value = call i64 @llvm.read_register.i64(metadata !0)
  store i64 %value, ptr addrspace(1) %p""",
    rest='!0 = !{!"m0"}',
)
ABORT_MESSAGE = "invalid type for register"


def with_layout(module: str, layout: str) -> str:
    return f'target datalayout = "{layout}"\n{module}'


def without_triple(module: str) -> str:
    first, _, rest = module.partition("\n")
    assert first.startswith("target triple")
    return rest


def bitcode(module: str, *flags: str) -> bytes:
    return process.run([tools.llvm("llvm-as"), *flags], stdin=module.encode()).check().output
