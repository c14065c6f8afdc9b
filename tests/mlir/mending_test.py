"""What MLIR's own conversions would make wrong code of."""

import re

from tests.e2e.harness import KilnTest
from tests.support import binaries, junit, process, tools

BOTH = ["sm_90", "gfx942"]
SHARED = "#gpu.address_space<workgroup>"


def kernel(body):
    return f"""gpu.module @m {{
      gpu.func @k(%p: !llvm.ptr, %x: i32, %offset: i32, %width: i32, %i: index) kernel {{
        {body}
        gpu.return
      }}
    }}"""


def exchange(allocation, type, after=""):
    return kernel(f"""%s = {allocation} : {type}
        %t = gpu.thread_id x
        memref.store %x, %s[%t] : {type}
        gpu.barrier
        %y = memref.load %s[%i] : {type}
        llvm.store %y, %p : i32, !llvm.ptr
        {after}""")


class SharedMemoryTest(KilnTest):
    def test_an_allocation_becomes_static_shared_memory(self):
        for space in [SHARED, "3"]:
            type = f"memref<64xi32, {space}>"
            for source in [
                exchange("memref.alloc() {alignment = 64}", type, f"memref.dealloc %s : {type}"),
                exchange("memref.alloca() {alignment = 64}", type),
            ]:
                for arch, load in zip(BOTH, ["LDS", "ds_read_b32"], strict=True):
                    compiled = self.compile(source, arch)
                    self.assertIn(load, binaries.instructions(compiled.binary))
                    self.assertEqual(compiled.result.kernels[0].shared_bytes, 256)
                    self.assertRegex(compiled.ir, r"addrspace\(3\) global .*align 64")

    def test_one_of_unknown_size_is_refused(self):
        source = exchange("memref.alloc(%i)", f"memref<?xi32, {SHARED}>")
        for arch in BOTH:
            words = ["k.ll:3:", "gpu.dynamic_shared_memory"]
            self.assert_refused(source, arch, code="unsupported-operation", words=words)

    def test_an_alloca_in_shared_memory_is_refused_in_llvm_ir_too(self):
        source = """define ptx_kernel void @k(i32 %i) {
          %a = alloca [9 x i32], addrspace(3)
          %e = getelementptr i32, ptr addrspace(3) %a, i32 %i
          store volatile i32 1, ptr addrspace(3) %e
          ret void
        }"""
        self.assert_refused(source, "sm_90", code="unsupported-operation", words=["space 3"])
        self.compile(source.replace("(3)", "(5)"), "sm_90")


class IndexTest(KilnTest):
    def test_dimensions_with_an_index_of_32_bits(self):
        source = kernel("""%block = gpu.block_dim x
            %grid = gpu.grid_dim y
            %product = arith.muli %block, %grid : index
            %y = arith.index_cast %product : index to i32
            llvm.store %y, %p : i32, !llvm.ptr""")
        narrow = "@m attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}"
        for arch in BOTH:
            for text in [
                source,
                source.replace(
                    ") kernel", ") kernel attributes {known_block_size = array<i32: 64, 1, 1>}"
                ),
            ]:
                compiled = self.compile(text.replace("@m", narrow), arch)
                self.assertEqual(compiled.result.kernels[0].parameters[-1].size_bytes, 4)


class ShuffleTest(KilnTest):
    def evaluate(self, ir, **values):
        """Folds the kernel for one lane. A shuffle gives the number of the lane that it reads."""
        head, _, body = re.search(r"(?ms)^define .*?^}", ir)[0].partition("\n")
        names = re.findall(r"i32 (?:noundef )?(%\w+)", head)[1:]
        for name, value in zip(names, [values["offset"], values["width"]], strict=True):
            body = re.sub(rf"{name}\b", str(value), body)
        body = re.sub(r", !.*", "", body)
        for call, replacement in {
            r"(amdgcn\.mbcnt|nvvm\.read\.ptx\.sreg\.laneid).*": f"add i32 0, {values['lane']}",
            r"amdgcn\.ds\.bpermute\(i32 ([^,]+).*": r"lshr i32 \1, 2",
            r"nvvm\.shfl\.sync\.idx\.i32\([^,]+, [^,]+, i32 ([^,]+).*": r"and i32 \1, 31",
        }.items():
            body = re.sub(r"(?:tail )?call [^@]*@llvm\." + call, replacement, body)
        entry = re.sub(r"ptr[^%]*(%\w+)", r"ptr \1", head.partition("@k")[2].partition(" local")[0])
        module = f"define void @k{entry} {{\n{body}"
        folded = process.run([tools.llvm("opt"), "-S", "-O1"], stdin=module.encode()).check()
        return int(re.search(r"store i32 (-?\d+),", folded.stdout)[1])

    def test_each_lane_reads_the_right_one_at_any_width(self):
        sources = {"xor": int.__xor__, "up": int.__sub__, "down": int.__add__}
        for arch, modes, cases in [
            ("gfx942", sources, [(0, 1, 3), (0, 2, 3), (2, 1, 3), (33, 1, 5), (36, 1, 5)]),
            ("gfx942", sources, [(31, 2, 48), (47, 1, 48), (0, 1, 64)]),
            ("sm_90", ["up"], [(0, 1, 16), (1, 1, 16), (5, 2, 7)]),
        ]:
            for mode in modes:
                body = f"""%own = llvm.load %p : !llvm.ptr -> i32
                  %y, %valid = gpu.shuffle {mode} %own, %offset, %width : i32
                  %none = arith.constant -1 : i32
                  %z = arith.select %valid, %y, %none : i32
                  llvm.store %z, %p : i32, !llvm.ptr"""
                ir = self.compile(kernel(body), arch).ir
                for lane, offset, width in cases:
                    first = 32 if lane >= 32 >= width else 0
                    source = sources[mode](lane, offset)
                    with self.subTest(arch, mode=mode, lane=lane, offset=offset, width=width):
                        self.assertEqual(
                            self.evaluate(ir, lane=lane, offset=offset, width=width),
                            source if 0 <= source - first < width else -1,
                        )

    def test_all_reduce_does_not_take_its_width_for_a_power_of_two(self):
        source = kernel("""%y = gpu.all_reduce add %x uniform {} : (i32) -> i32
            llvm.store %y, %p : i32, !llvm.ptr""")
        rounding = r"sub i32 0, %"
        self.assertNotRegex(self.compile(source, "gfx942", "-O0").ir, rounding)
        command = [tools.llvm("mlir-opt"), "--convert-gpu-to-rocdl=chipset=gfx942", "--cse"]
        stock = process.run([*command, "--verify-each=0"], stdin=source.encode()).check()
        self.assertRegex(self.compile(stock.output, "gfx942", "-O0").ir, rounding)


if __name__ == "__main__":
    junit.main()
