"""Makes binaries with the vendors' tools alone, and has Kiln inspect them."""

from pathlib import Path

from google.protobuf import json_format
from kiln.v1 import compiler_pb2, kernel_pb2

from tests.e2e.harness import INPUT_AT_FAULT, KilnTest, warm_server
from tests.support import process, tools

PTX = """
.version 8.4
.target sm_50
.address_size 64
.visible .entry bounded(.param .u64 p, .param .u32 n, .param .align 8 .b8 s[24])
.maxntid 64, 2, 1 {
  .shared .align 4 .b8 tile[400];
  .reg .b32 r;
  .reg .b64 q;
  ld.param.u32 r, [n];
  st.shared.u32 [tile+4], r;
  bar.sync 7;
  ld.shared.u32 r, [tile+8];
  ld.param.u64 q, [p];
  st.global.u32 [q], r;
  ret;
}
.visible .entry exact(.param .u64 p) .reqntid 32, 3 { ret; }
.visible .entry _Z5plainILi3EEvv() { ret; }
"""

OPENCL = """
kernel void bounded(global int* p, int n, long4 s) {
  local int tile[100];
  tile[__builtin_amdgcn_workitem_id_x()] = n + s.w;
  __builtin_amdgcn_s_barrier();
  *p = tile[n] + __builtin_amdgcn_workgroup_size_x();
}
kernel __attribute__((reqd_work_group_size(32, 3, 1))) void exact(global int* p) {}
"""


def patched(data: bytes, at: int, new: bytes) -> bytes:
    return data[:at] + new + data[at + len(new) :]


def limits(kernel: kernel_pb2.Kernel) -> list[str]:
    names = [kernel_pb2.OccupancyLimit.Name(each) for each in kernel.occupancy.limits]
    return [name.removeprefix("OCCUPANCY_LIMIT_").lower() for name in names]


class InspectTest(KilnTest):
    def make(self, *command: process.Argument) -> bytes:
        """Runs a tool that writes the file `made`."""
        process.run(command, cwd=self.folder).check()
        return (self.folder / "made").read_bytes()

    def cubin(self, arch: str, *flags: str, ptx: str = PTX, ptxas: Path | None = None) -> bytes:
        source = self.write("k.ptx", ptx)
        return self.make(ptxas or tools.cuda("ptxas"), "-arch", arch, *flags, source, "-o", "made")

    def hsaco(self, arch: str, *flags: str, source: str = OPENCL, name: str = "k.cl") -> bytes:
        target = ["--target=amdgcn-amd-amdhsa", f"-mcpu={arch}", "-nogpulib", "-O2", "-w"]
        linker = f"-B{tools.llvm('ld.lld').parent}"
        path = self.write(name, source)
        return self.make(tools.llvm("clang"), *target, linker, *flags, path, "-o", "made")

    def fatbin(self, *images: tuple[str, str, bytes], flags: str = "", old: bool = False) -> bytes:
        """An image is a kind, a number such as 90a, and the bytes."""
        tool = tools.old_ptxas().with_name("fatbinary") if old else tools.cuda("fatbinary")
        words = [
            f"--image3=kind={kind},sm={sm},file={self.write(f'image{i}', data).name}"
            for i, (kind, sm, data) in enumerate(images)
        ]
        return self.make(tool, "--create=made", "-64", *flags.split(), *words)

    def bundle(self, images: dict[str, bytes], *flags: str, version: int = 3) -> bytes:
        """With an empty entry for the host, as clang makes them."""
        ids = ["host-x86_64-unknown-linux-gnu"]
        ids += [f"hipv4-amdgcn-amd-amdhsa--{arch}" for arch in images]
        files = [self.write(f"image{i}", data) for i, data in enumerate([b"", *images.values()])]
        command = [tools.llvm("clang-offload-bundler"), "--type=o", "--output=made", *flags]
        command += ["--targets=" + ",".join(ids), *[f"--input={file}" for file in files]]
        environment = {"COMPRESSED_BUNDLE_FORMAT_VERSION": str(version)}
        process.run(command, cwd=self.folder, env=environment).check()
        return (self.folder / "made").read_bytes()

    def run_inspect(self, *arguments: process.Argument, stdin: bytes = b"") -> process.Finished:
        return self.kiln("inspect", *arguments, "--server", warm_server().address, stdin=stdin)

    def inspect(self, data: bytes, *flags: process.Argument) -> compiler_pb2.InspectResponse:
        finished = self.run_inspect("-", "--json", *flags, stdin=data).check()
        return json_format.Parse(finished.stdout, compiler_pb2.InspectResponse())

    def kernels(self, data: bytes, *flags: process.Argument) -> dict[str, kernel_pb2.Kernel]:
        [image] = self.inspect(data, *flags).images
        return {kernel.name: kernel for kernel in image.kernels}

    def assert_invalid(self, data: bytes, *words: str) -> None:
        self.write("bad", data)
        finished = self.run_inspect("bad").check(INPUT_AT_FAULT)
        self.assertEqual(finished.stdout, "")
        self.assertRegex(finished.stderr, r"\Abad: error: .* \[invalid-binary\]\n\Z")
        for word in words:
            self.assertIn(word, finished.stderr)
