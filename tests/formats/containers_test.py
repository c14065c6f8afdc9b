"""Fatbins, bundles and C headers, read back by the vendors' tools."""

import re

import grpc
from kiln.v1 import compiler_pb2

from tests.e2e.harness import COMMAND_LINE_AT_FAULT, INPUT_AT_FAULT, KilnTest, request, warm_server
from tests.support import binaries, junit, process, tools
from tests.support.install import REPOSITORY

EXAMPLES = REPOSITORY / "examples"
SAXPY = EXAMPLES / "saxpy.txtpb"
HIP = "hipv4-amdgcn-amd-amdhsa--"
HOST = "host-x86_64-unknown-linux-gnu"


class ContainerTest(KilnTest):
    def make(self, archs, emit, *flags, source=SAXPY, status=0):
        command = ["compile", source, "--arch", archs, "--emit", emit, *flags]
        return self.kiln(*command, "--server", warm_server().address).check(status)

    def read(self, name):
        return (self.folder / name).read_bytes()

    def run_here(self, *command):
        return process.run(command, cwd=self.folder).check()

    def images(self, name):
        listed = tools.cuobjdump(self.read(name), "--list-elf", "--list-ptx")
        return sorted(re.findall(r"\.(sm_\w+\.(?:cubin|ptx))", listed))

    def refuse(self, archs, emit, *flags, words):
        stderr = self.make(archs, emit, *flags, status=COMMAND_LINE_AT_FAULT).stderr
        for word in words:
            self.assertIn(word, stderr)
        self.assertEqual(self.listing(), [])


class FatbinTest(ContainerTest):
    def test_cuobjdump_takes_the_same_cubins_out(self):
        archs = ["sm_80", "sm_90a", "sm_100f", "sm_120"]
        self.make(",".join(archs), "fatbin,binary")
        self.run_here(tools.cuda("cuobjdump"), "--extract-elf", "all", "saxpy.fatbin")
        extracted = [path.read_bytes() for path in sorted(self.folder.glob("saxpy.[0-9].*cubin"))]
        self.assertEqual(extracted, [self.read(f"saxpy.{arch}.cubin") for arch in archs])

    def test_ptx_is_for_the_highest_architecture_without_a_suffix(self):
        self.make("sm_90,sm_100a,sm_80", "fatbin", "--with-ptx")
        self.assertEqual(self.listing(), ["saxpy.fatbin"])
        self.assertEqual(
            self.images("saxpy.fatbin"),
            ["sm_100a.cubin", "sm_80.cubin", "sm_90.cubin", "sm_90.ptx"],
        )
        self.assertIn(".entry saxpy", tools.cuobjdump(self.read("saxpy.fatbin"), "-ptx"))

    def test_ptx_input_keeps_its_own_target(self):
        self.make("sm_90", "fatbin", "--with-ptx", source=EXAMPLES / "scale.ptx")
        self.assertEqual(self.images("scale.fatbin"), ["sm_75.ptx", "sm_90.cubin"])

    def test_source_code_gets_one_rule(self):
        self.write("a.h", "")
        self.write("b.h", "")
        branches = '#if __CUDA_ARCH__ < 900\n#include "a.h"\n#else\n#include "b.h"\n#endif\n'
        self.write("k.cu", branches + "__global__ void k() {}")
        flags = ["--no-sdk", "-MD", "-MF", "k.d"]
        self.make("sm_80,sm_90", "fatbin", *flags, source="k.cu")
        self.assertEqual(self.images("k.fatbin"), ["sm_80.cubin", "sm_90.cubin"])
        [rule] = self.read("k.d").decode().replace("\\\n", " ").splitlines()
        self.assertLessEqual({"k.fatbin:", "k.cu", "a.h", "b.h"}, set(rule.split()))

    def test_objects_link_with_nvlink(self):
        self.make("sm_80,sm_90", "fatbin", "--relocatable")
        self.run_here(tools.cuda("nvlink"), "-arch=sm_90", "saxpy.fatbin", "-o", "k.cubin")
        self.assertEqual(binaries.kernel_names(self.read("k.cubin")), ["saxpy"])

    def test_one_for_each_kernel(self):
        self.write("k.ll", "".join(f"define ptx_kernel void @{k}() {{ ret void }}\n" for k in "ab"))
        self.make("sm_80,sm_90", "fatbin", "--binary-per-kernel", source="k.ll")
        self.assertEqual(self.listing(), ["k.a.fatbin", "k.b.fatbin", "k.ll"])
        self.assertEqual(set(binaries.cubin_resources(self.read("k.b.fatbin"))), {"b"})

    def test_none_is_written_if_an_architecture_fails(self):
        self.write("k.ptx", ".version 8.0\n.target sm_90\n.address_size 64\n.entry k() { ret; }")
        self.make("sm_80,sm_90", "fatbin", source="k.ptx", status=INPUT_AT_FAULT)
        self.assertEqual(self.listing(), ["k.ptx"])

    def test_the_bytes_are_the_same_embedded_and_cached(self):
        self.make("sm_80,sm_90", "fatbin", "--with-ptx")
        command = ["compile", SAXPY, "--arch=sm_80,sm_90", "--emit=fatbin", "--with-ptx", "-o", "-"]
        for _ in range(2):
            finished = self.kiln(*command, "--cache-dir", "cache").check()
            self.assertEqual(finished.output, self.read("saxpy.fatbin"))

    def test_refusals(self):
        self.refuse("sm_90,gfx942", "fatbin", words=["gfx942", "NVIDIA"])
        self.refuse("sm_90a", "fatbin", "--with-ptx", words=["suffix"])
        self.refuse("sm_90", "fatbin,binary", "-o", "k", words=["folder"])


class BundleTest(ContainerTest):
    def bundler(self, *flags):
        return self.run_here(tools.llvm("clang-offload-bundler"), "--type=o", *flags)

    def test_it_is_what_the_bundler_writes_and_reads(self):
        archs = ["gfx90a:xnack+", "gfx90a:xnack-", "gfx942", "gfx1100"]
        self.make(",".join(archs), "bundle,binary")
        files = [f"saxpy.{arch.replace(':', '_')}.hsaco" for arch in archs]
        targets = [HIP + arch for arch in archs]
        self.bundler(
            "--bundle-align=4096",
            "--targets=" + ",".join([HOST, *targets]),
            *[f"--input={file}" for file in ["/dev/null", *files]],
            "--output=stock",
        )
        self.assertEqual(self.read("saxpy.bundle"), self.read("stock"))
        self.bundler("--unbundle", "--input=saxpy.bundle", f"--targets={targets[2]}", "--output=x")
        self.assertEqual(self.read("x"), self.read(files[2]))

    def test_both_vendors_in_one_command(self):
        self.make("sm_90,gfx942,sm_80", "fatbin,bundle", "--with-ptx")
        self.assertEqual(self.listing(), ["saxpy.bundle", "saxpy.fatbin"])
        self.assertEqual(self.images("saxpy.fatbin"), ["sm_80.cubin", "sm_90.cubin", "sm_90.ptx"])
        listed = self.bundler("--list", "--input=saxpy.bundle").stdout.split()
        self.assertCountEqual(listed, [HOST + "-", HIP + "gfx942"])

    def test_refusals(self):
        self.refuse("sm_90", "bundle", words=["sm_90", "AMD"])
        self.refuse("gfx90a,gfx90a:xnack+", "bundle", words=["same features"])
        self.refuse("gfx942", "bundle", "--relocatable", words=["binaries only"])


class PackTest(ContainerTest):
    def pack(self, container, *images):
        binary = compiler_pb2.ARTIFACT_KIND_BINARY
        images = [{"architecture": arch, "kind": binary, "data": data} for arch, data in images]
        return warm_server().stub.Pack(compiler_pb2.PackRequest(container=container, images=images))

    def test_an_image_must_be_what_it_is_called(self):
        for container, arch, other in [
            (compiler_pb2.CONTAINER_FATBIN, "sm_90", "sm_80"),
            (compiler_pb2.CONTAINER_FATBIN, "sm_90a", "sm_90"),
            (compiler_pb2.CONTAINER_FATBIN, "sm_100f", "sm_100a"),
            (compiler_pb2.CONTAINER_BUNDLE, "gfx942", "gfx90a"),
            (compiler_pb2.CONTAINER_BUNDLE, "gfx942:xnack+", "gfx942"),
            (compiler_pb2.CONTAINER_BUNDLE, "gfx11-generic", "gfx1100"),
        ]:
            with self.subTest(arch):
                [result] = warm_server().stub.Compile(request(SAXPY.read_text(), arch)).results
                binary = self.binary_of(result)
                self.assertTrue(self.pack(container, (arch, binary)).data)
                for image in [(other, binary), (arch, binary[:900]), (arch, b"")]:
                    [error] = self.pack(container, image).diagnostics
                    self.assertEqual(error.code, "invalid-binary")
                [error] = self.pack(container, (arch, binary), (arch.upper(), binary)).diagnostics
                self.assertIn("twice", error.message)

    def test_an_empty_request_is_refused(self):
        with self.assertRaises(grpc.RpcError) as raised:
            self.pack(compiler_pb2.CONTAINER_FATBIN)
        self.assertEqual(raised.exception.code(), grpc.StatusCode.INVALID_ARGUMENT)


class HeaderTest(ContainerTest):
    def embedded(self, header, symbol, *language):
        self.write(
            "main.c",
            f'#include <stdio.h>\n#include "{header}"\n#include "{header}"\n'
            f"int main(void) {{ fwrite({symbol}, 1, {symbol}_size + 1, stdout);\n"
            f"return (size_t){symbol} % 16 != 0; }}\n",
        )
        strict = ["-Wall", "-Wextra", "-pedantic", "-Werror"]
        self.run_here(tools.llvm("clang"), *language, *strict, "main.c", "-o", "main")
        return self.run_here("./main").output

    def test_c_and_cxx_see_the_bytes_and_a_nul(self):
        for flags in [[], ["--c-header"]]:
            self.make("sm_90,gfx942", "binary,asm,bundle", *flags)
        for name in ["saxpy.sm_90.cubin", "saxpy.sm_90.ptx", "saxpy.bundle"]:
            for language in [["-std=c11"], ["-x", "c++", "-std=c++11"]]:
                found = self.embedded(name + ".h", name.replace(".", "_"), *language)
                self.assertEqual(found, self.read(name) + b"\0")

    def test_the_array_can_be_named(self):
        self.make("sm_80,sm_90", "fatbin")
        self.make("sm_80,sm_90", "fatbin", "--c-header", "--symbol", "image", "-o", "k.h")
        self.assertEqual(self.embedded("k.h", "image")[:-1], self.read("saxpy.fatbin"))

    def test_refusals(self):
        self.refuse("sm_80,sm_90", "binary", "--c-header", "--symbol", "x", words=["several"])


if __name__ == "__main__":
    junit.main()
