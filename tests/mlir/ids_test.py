"""The value of each operation that reads an id or a special register reaches its use."""

import re

from tests.e2e.harness import KilnTest
from tests.support import junit, tools


def operations(header: str, pattern: str) -> list[str]:
    """From the installed MLIR, so that none is forgotten."""
    path = tools.llvm("mlir-opt").parents[1] / "include/mlir/Dialect/LLVMIR" / header
    return sorted(set(re.findall(rf'StringLiteral\("({pattern})"\)', path.read_text())))


def kernels(types: dict[str, str]) -> str:
    """For each operation a kernel that stores its value."""
    return "\n".join(
        f"""llvm.func @k{i}(%out: !llvm.ptr<1>) attributes {{gpu.kernel}} {{
              %value = {name} : {type}
              llvm.store %value, %out : {type}, !llvm.ptr<1>
              llvm.return
            }}"""
        for i, (name, type) in enumerate(types.items())
    )


def body(text: str, start: str, end: str) -> str:
    return text[text.index(start) :].partition(end)[0]


class IdsTest(KilnTest):
    def test_each_special_register_is_stored(self) -> None:
        names = operations("NVVMOps.h.inc", r"nvvm\.read\.ptx\.sreg\.[\w.]+")
        self.assertGreater(len(names), 70)
        wide = ("clock64", "globaltimer")
        source = kernels({name: "i64" if name.endswith(wide) else "i32" for name in names})
        ptx = self.compile(source, "sm_90").assembly
        for i, name in enumerate(names):
            with self.subTest(name):
                register = name.removeprefix("nvvm.read.ptx.sreg.")
                register = re.sub(r"\.(?![xyz]$)", "_", register)
                register = "WARP_SZ" if register == "warpsize" else "%" + register
                code = body(ptx, f".entry k{i}(", "ret;")
                [stored] = re.findall(r"st\.global\.\w+\s+\[%\w+\], (%?\w+);", code)
                if (register, stored) != ("WARP_SZ", "32"):
                    self.assertRegex(code, rf"mov\.\w+\s+{stored}, {re.escape(register)};")

    def test_each_rocdl_id_is_stored(self) -> None:
        names = operations(
            "ROCDLOps.h.inc", r"rocdl\.(?:\w+\.(?:id|dim)(?:\.[xyz])?|wavefrontsize)"
        )
        self.assertGreaterEqual(len(names), 16)
        functions = {"workgroup": "__ockl_get_local_size", "grid": "__ockl_get_num_groups"}
        for name in names:
            with self.subTest(name):
                source = kernels({name: "i64" if ".dim." in name else "i32"})
                arch = "gfx1250" if "cluster" in name or "wave.id" in name else "gfx942"
                if ".dim." in name:
                    _, kind, _, axis = name.split(".")
                    call = f"{functions[kind]}(i32 noundef {'xyz'.index(axis)})"
                    declared = f"declare i64 @{functions[kind]}(i32)"
                else:
                    call = f"llvm.amdgcn.{name.removeprefix('rocdl.')}()"
                    declared = f"declare i32 @{call}"
                type = declared.split()[1]
                expected = f"""{declared}
                    define amdgpu_kernel void @k0(ptr addrspace(1) %out) #0 {{
                      %value = call {type} @{call}
                      store {type} %value, ptr addrspace(1) %out
                      ret void
                    }}
                    attributes #0 = {{ "amdgpu-flat-work-group-size"="1,256"
                                       "uniform-work-group-size"="true" }}"""
                found, wanted = (
                    body(self.compile(each, arch).assembly, "k0:", "s_endpgm")
                    for each in [source, expected]
                )
                self.assertIn("global_store", wanted)
                self.assertEqual(found, wanted)


if __name__ == "__main__":
    junit.main()
