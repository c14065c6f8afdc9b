"""Source code in a request."""

import hashlib
import shutil

import grpc
import kiln
from kiln.v1 import compiler_pb2

from tests.e2e.harness import warm_server
from tests.source.harness import SourceTest
from tests.support import binaries, junit, process, tools
from tests.support.server import Server, bearer, tokens

BOTH = ["sm_90", "gfx942"]
KERNEL = 'extern "C" __global__ void k(int* p) { *p = VALUE; }\n'
SCALE = """namespace n {
template <class T, int N> __global__ void scale(T* p) { *p *= N; }
template <class T> __device__ T limit = 7;
static __constant__ int table[2] = {1, 2};
}
static __global__ void hidden() {}
"""


def value(number):
    return f"#define VALUE {number}\n"


def stages(result):
    return {each.stage for each in result.message.timings}


def by_digest(text, header):
    digest = {"algorithm": 1, "hash": hashlib.sha256(header).digest(), "size_bytes": len(header)}
    source = {"language": 1, "text": text.encode(), "headers": [{"name": "v.h", "digest": digest}]}
    return compiler_pb2.CompileRequest(module={"source": source}, architectures=["sm_90"])


class ServiceTest(SourceTest):
    def setUp(self):
        super().setUp()
        self.client = kiln.Client(warm_server().address)

    def serve(self, *flags, **more):
        server = self.enterContext(Server(*flags, **more))
        self.client = kiln.Client(server.address)
        return server

    def ptx(self, text, **fields):
        return self.client.compile(kiln.Source(text, **fields), "sm_90", emit="asm").assembly

    def refusal(self, text, arch="sm_90", **fields):
        with self.assertRaises(kiln.KilnError) as caught:
            self.client.compile(kiln.Source(text, **fields), arch, name="jit.cu")
        return str(caught.exception)

    def test_each_language_gives_the_commands_bytes(self):
        cuda = '__global__ void k(float* p) { printf("%f", sinf(p[threadIdx.x])); }'
        opencl = 'kernel void k(global float* p) { printf("%f", sin(p[get_global_id(0)])); }'
        for name, text in [("k.cu", cuda), ("k.hip", cuda), ("k.cl", opencl)]:
            for arch in BOTH:
                self.run_on(name, text, arch, "-o", "own").check()
                served = self.client.compile(self.folder / name, arch).binary
                self.assertEqual(served, (self.folder / "own").read_bytes(), (name, arch))

    def test_headers_macros_and_the_standard(self):
        headers = {
            "lib/a.h": '#include "../b.h"\nconsteval int Get() { return kB + BASE * ON; }',
            "b.h": "enum { kB = 1 };",
        }
        text = "#include <lib/a.h>\n#define VALUE Get()\n" + KERNEL
        fields = {"headers": headers, "macros": {"BASE": 1000, "ON": True}}
        self.assertIn("1001;", self.ptx(text, standard="c++20", **fields))
        self.assertIn("lib/a.h:2:1: error", self.refusal(text, **fields))
        self.assertIn("c++71", self.refusal(text, standard="c++71", **fields))

    def test_text_as_editors_save_it(self):
        text = "// é\n" + value(1001) + KERNEL
        saved = [text.encode(code) for code in ["utf-8-sig", "utf-16", "latin-1"]]
        for each in [*saved, text.replace("\n", "\r\n"), text.replace("\n", "\r")]:
            self.assertEqual(self.ptx(each), self.ptx(text))

    def test_name_expressions(self):
        names = ["n::scale<float, 4>", "&n::scale<int, 2>", "hidden", "&n::limit<int>", "n::table"]
        for arch in BOTH:
            result = self.client.compile(kiln.Source(SCALE, name_expressions=names), arch)
            symbols = [result.mangled_names[each] for each in names]
            self.assertEqual(symbols[0], "_ZN1n5scaleIfLi4EEEvPT_")
            self.assertCountEqual(binaries.kernel_names(result.binary), symbols[:3])
            for variable in symbols[3:]:
                self.assertIn(variable, tools.readelf(result.binary, "--symbols").split())
        for name, message in [
            ("n::scale<4>", "<name expression 0>:1:"),
            ("1 + 1", "'1 + 1' names no kernel"),
            ("threadIdx.x", "names no kernel"),
        ]:
            self.assertIn(message, self.refusal(SCALE, name_expressions=[name]))

    def test_names_come_with_a_cut_module_and_with_a_hit(self):
        self.serve("--cache-dir", self.folder, cache=True)
        names = [f"n::scale<float, {i}>" for i in range(40)]
        for is_cached in [False, True]:
            result = self.client.compile(kiln.Source(SCALE, name_expressions=names), "gfx942")
            self.assertEqual((result.cached, len(result.mangled_names)), (is_cached, 40))

    def test_diagnostics_have_the_modules_name(self):
        for body, code in [("nothing;", "source-error"), ('asm("frob;");', "assembler-error")]:
            message = self.refusal(f"__global__ void k() {{\n{body}\n}}")
            self.assertRegex(message, rf"(?s)\Ajit.cu:2:\d+: error: .*{code}")
        self.assertIn("\n    1 | int x = é;\n      |         ^", self.refusal("int x = é;"))
        text = "#if __CUDA_ARCH__\n#endif\n__global__ void k() {}"
        self.assertIn("__CUDA_ARCH__ is not defined for AMD", self.refusal(text, "gfx942"))
        self.assertIn("kilnd --cuda-path", self.refusal("#include <cub/cub.cuh>\n"))

    def test_it_reads_nothing_else_of_the_server(self):
        self.serve("--cuda-path", tools.cuda_headers())
        secret = self.write("secret.h", value(1001))
        for path in [secret, f"../../..{secret}", f"/usr/include/../..{secret}", "zlib.h"]:
            self.assertIn("file not found", self.refusal(f'#include "{path}"\n'))
            text = f'#define VALUE 1000\n#if __has_include("{path}")\n#error\n#endif\n'
            self.assertIn("1000;", self.ptx(text + KERNEL))
            self.assertIn("file not found", self.refusal(f'char c[] = {{\n#embed "{path}"\n}};'))
        for name in ["/usr/include/stdio.h", "../a.h", "", "a/"]:
            self.assertIn("relative name", self.refusal("", headers={name: ""}))
        self.assertIn("twice", self.refusal("", headers={"a.h": "", "./a.h": ""}))

    def test_sources_link(self):
        user = kiln.Source("__device__ int Get();\n#define VALUE Get()\n" + KERNEL)
        library = kiln.Source("__device__ int Get() { return 1001; }")
        for arch in BOTH:
            result = self.client.compile(user, arch, link=[library], emit="asm")
            self.assertRegex(result.assembly, "1001|0x3e9")

    def test_the_date_is_no_part_of_a_result(self):
        text = 'static_assert(__builtin_strcmp(__DATE__ __TIME__, "Jan  1 197000:00:00") == 0);'
        self.assertIn("1001;", self.ptx(f"{text}\n{value(1001)}{KERNEL}"))

    def test_a_warm_worker_precompiles_headers_and_follows_their_text(self):
        self.serve()
        text = '#include "v.h"\n' + KERNEL
        for number, expected in [(1001, False), (1001, True), (1001, True), (1002, True)]:
            source = kiln.Source(text, headers={"v.h": value(number)})
            result = self.client.compile(source, "sm_90", emit="asm")
            self.assertIn(f"{number};", result.assembly)
            self.assertEqual("headers" in stages(result), expected)

    def test_a_header_by_digest_serves_only_the_tenant_that_sent_it(self):
        server = self.serve("--tokens", self.write("tokens", tokens("red", "blue")))
        header = value(1001).encode()
        request = by_digest('#include "v.h"\n' + KERNEL, header)

        def missing(tenant):
            response = server.stub.Compile(request, metadata=[bearer(tenant)])
            return [each.hash for each in response.missing_digests]

        self.assertEqual(missing("red"), [hashlib.sha256(header).digest()])
        whole = by_digest("__global__ void other() {}", header)
        whole.module.source.headers[0].text = header
        server.stub.Compile(whole, metadata=[bearer("red")])
        self.assertEqual(missing("red"), [])
        self.assertNotEqual(missing("blue"), [])
        request.module.source.ClearField("language")
        with self.assertRaisesRegex(grpc.RpcError, "source.language"):
            missing("red")

    def test_the_client_sends_large_headers_when_it_must(self):
        for number in [1001, 1002]:
            headers = {"v.h": value(number) + " " * 100_000}
            for comment in ["// One.\n", "// Two.\n"]:
                text = comment + '#include "v.h"\n' + KERNEL
                self.assertIn(f"{number};", self.ptx(text, headers=headers))

    def test_offered_sdks(self):
        self.serve("--cuda-path", tools.cuda_headers(), "--rocm-path", tools.hip_headers())
        text = "#include <cub/block/block_reduce.cuh>\n#include <cstdint>\n"
        text += "#define VALUE cub::BlockReduce<int, 64>().Sum(p[threadIdx.x])\n" + KERNEL
        self.assertEqual(len({self.ptx(text) for _ in range(3)}), 1)
        self.assertIn("file not found", self.refusal(text, no_sdk=True))
        plain = kiln.Source("#include <cstdint>\n#define VALUE std::int8_t(1)\n" + KERNEL)
        self.assertEqual(binaries.kernel_names(self.client.compile(plain, "gfx942").binary), ["k"])
        hip = kiln.Source("#define VALUE HIP_VERSION_MAJOR\n" + KERNEL, "hip")
        self.assertEqual(binaries.kernel_names(self.client.compile(hip, "gfx942").binary), ["k"])

    def test_an_sdk_of_links(self):
        self.write("far/v.h", value(1001))
        self.write("near/none", "").with_name("v.h").symlink_to("../far/v.h")
        (self.folder / "sdk/include").mkdir(parents=True)
        headers = tools.cuda_headers() / "targets/x86_64-linux/include"
        for each in [*headers.iterdir(), self.folder / "near"]:
            (self.folder / "sdk/include" / each.name).symlink_to(each)
        self.serve("--cuda-path", self.folder / "sdk")
        self.assertIn("1001;", self.ptx("#include <near/v.h>\n" + KERNEL))

    def test_an_sdk_is_part_of_the_fingerprint_but_its_place_is_not(self):
        def offer(name, number):
            headers = tools.cuda_headers() / "targets/x86_64-linux/include"
            shutil.copytree(
                headers, self.folder / name / "include", ignore=shutil.ignore_patterns("cccl")
            )
            self.write(f"{name}/include/v.h", value(number))
            server = self.serve("--cuda-path", self.folder / name)
            return server, self.client.targets().toolchain.fingerprint

        (_, first), (_, same), (server, other) = offer("a", 1), offer("b", 1), offer("c", 1001)
        self.assertEqual(first, same)
        self.assertNotEqual(first, other)
        self.write("c/include/v.h", value(1002))
        self.assertIn("UNAVAILABLE", self.refusal("#include <v.h>\n" + KERNEL))
        process.wait_for("kilnd to end", lambda: not process.is_alive(server.pid))


if __name__ == "__main__":
    junit.main()
