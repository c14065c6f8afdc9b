"""Headers are precompiled from their second use, and no result shows whether they were."""

import json
import re

from kiln.v1 import compiler_pb2

from tests.e2e.harness import KilnTest, warm_server
from tests.support import junit, tools
from tests.support.install import REPOSITORY

PLAIN, MADE, USED, AGAIN = set(), {"precompile", "headers"}, {"headers"}, {"again"}
KERNEL = "__global__ void k(int* p) { *p = VALUE; }\n"


class PrecompiledTest(KilnTest):
    def setUp(self):
        super().setUp()
        self.runs = 0

    def build(self, text, *flags, arch="sm_90", name="k.cu"):
        """Returns the stages for headers, and all that the user or the server gets of clang."""
        self.write(name, text)
        self.runs += 1
        sdk = [] if {"--cuda-path", "--rocm-path"} & set(flags) else ["--no-sdk"]
        # A macro that nothing uses makes it a miss.
        finished = self.kiln(
            *["compile", name, "--arch", arch, "--emit", "asm", "-o", "k.s", *sdk, *flags],
            *["--server", warm_server().address, "--cache-dir", "cache", f"-DRUN_{self.runs}"],
            *["--json", "--save-request", "request", "-MD"],
        )
        [result] = json.loads(finished.stdout)["results"]
        stages = {each["stage"] for each in result.get("timings", [])} & (MADE | AGAIN)
        if finished.status != 0:
            return stages, finished.stderr
        request = compiler_pb2.CompileRequest.FromString((self.folder / "request").read_bytes())
        made = [(self.folder / each).read_text() for each in ["k.s", "k.d"]]
        return stages, (request.module.data, finished.stderr, *made)

    def same_each_time(self, text, *flags, expected=(PLAIN, MADE, USED), **how):
        stages, outputs = zip(*(self.build(text, *flags, **how) for _ in range(3)), strict=True)
        if expected:
            self.assertEqual(stages, expected)
        for output in outputs[1:]:
            self.assertEqual(output, outputs[0])
        return outputs[0]

    def sdk_with(self, library):
        """The flags for a toolkit that also has library.h."""
        header = self.write("sdk/include/library.h", library)
        for each in (tools.cuda_headers() / "targets/x86_64-linux/include").iterdir():
            header.with_name(each.name).symlink_to(each)
        return ["--cuda-path", self.folder / "sdk"]

    def assert_gives(self, number, output):
        self.assertRegex(output[2], rf"\b{number};")

    def test_all_source_inputs(self):
        files = [each for each in REPOSITORY.glob("*/**/*") if each.suffix in (".cu", ".hip")]
        self.assertGreater(len(files), 20)
        for file in sorted(files):
            text = file.read_text()
            toolkit = ["--cuda-path", tools.cuda_headers()]
            ways = [("sm_90", toolkit)] * (file.suffix == ".cu" and "#include <c" in text)
            for arch, sdk in ways or [("sm_90", []), ("gfx942", [])]:
                with self.subTest(file=file.name, arch=arch):
                    how = {"arch": arch, "name": "k" + file.suffix}
                    flags = ["-I", file.parent, *sdk]
                    _, without = self.build(text, *flags, "--no-cache", **how)
                    self.build(text, *flags, **how)
                    stages, output = self.build(text, *flags, **how)
                    self.assertIn("headers", stages)
                    self.assertEqual("again" in stages, "[source-error]" in output)
                    self.assertEqual(output, without)

    def test_what_headers_define_keeps_its_order_and_its_warnings(self):
        self.write(
            "value.h",
            """#pragma once
            #warning mind
            namespace n { __device__ int table[2] = {1, 2}; __device__ int later(); }
            template <int N> __global__ void each(int* p) { *p = N + __COUNTER__; }
            template __global__ void each<2>(int*);
            inline void Launch(int* p) { each<1><<<1, 1>>>(p); }
            extern "C" __global__ void own(const char** p) { int unused; *p = __FILE__; }
            __device__ int n::later() { return table[threadIdx.x]; }
            #define VALUE (n::later() + __COUNTER__)
            """,
        )
        text = '/* A licence. */\n#include "./value.h"\n#include "value.h"\n\n' + KERNEL
        for arch in ["sm_90", "gfx942"]:
            for flags in [[], ["--line-info"], ["-O0"]]:
                output = self.same_each_time(text, "-Wall", *flags, arch=arch, expected=None)
                self.assertEqual(re.findall(r"value.h:(\d+):\d+: warning", output[1]), ["2", "7"])

    def test_they_are_shared_between_files_and_follow_an_edit(self):
        self.write("value.h", "#define VALUE 1001\n")
        self.same_each_time('#include "value.h"\n' + KERNEL)
        other = '// Another.\n#include "value.h" // The same.\n' + KERNEL
        self.assertEqual(self.build(other, name="other.cu")[0], USED)
        self.write("value.h", "#define VALUE 1002\n")
        self.assert_gives(1002, self.same_each_time(other, expected=(MADE, MADE, USED)))

    def test_a_new_header_that_shadows_a_precompiled_one(self):
        self.write("second/value.h", "#define VALUE 1001\n")
        arguments = ["#include <value.h>\n" + KERNEL, "-Ifirst", "-Isecond"]
        self.same_each_time(*arguments)
        self.write("first/value.h", "#define VALUE 1002\n")
        self.assert_gives(1002, self.build(*arguments)[1])

    def test_only_macros_that_the_headers_mention_count(self):
        self.write("value.h", "#ifndef BASE\n#define BASE 1000\n#endif\nenum { kBase = BASE };\n")
        text = '#include "value.h"\n#define VALUE kBase + OWN\n' + KERNEL
        self.assert_gives(1001, self.same_each_time(text, "-DOWN=1"))
        stages, output = self.build(text, "-DOWN=2")
        self.assertEqual(stages, USED)
        self.assert_gives(1002, output)
        for base in [2000, 3000]:
            output = self.same_each_time(text, "-DOWN=3", f"-DBASE={base}", expected=None)
            self.assert_gives(base + 3, output)

    def test_an_error_that_counts_only_on_the_device(self):
        self.write(
            "value.h",
            "int Host();\ninline __host__ __device__ int Bad() { throw 1; }\n"
            "inline __host__ __device__ int Near() { return Bad(); }\n",
        )
        self.same_each_time('#include "value.h"\n#define VALUE 1\n' + KERNEL)
        text = '#include "value.h"\n#define VALUE Near()\n' + KERNEL
        self.assertIn("cannot use 'throw'", self.same_each_time(text, expected=(USED | AGAIN,) * 3))

    def test_such_an_error_in_an_instance_that_the_file_exports(self):
        sdk = self.sdk_with(
            "template <class T> __host__ __device__ int Bad() { throw T(); }\n"
            "inline int Host() { return Bad<int>(); }\n",
        )
        text = "#include <library.h>\ntemplate __host__ __device__ int Bad<int>();\n"
        message = self.same_each_time(text, *sdk, expected=None)
        self.assertIn("cannot use 'throw'", message)

    def test_headers_that_cannot_stand_alone(self):
        for header, rest in [
            ("namespace n {\nenum { VALUE = 1001 };", "}\nusing namespace n;\n"),
            ("enum { kLevel = __INCLUDE_LEVEL__ };", "#define VALUE 1000 + kLevel\n"),
            ("enum { kSize = sizeof __BASE_FILE__ };", "#define VALUE 996 + kSize\n"),
            (
                '#define VALUE 1001\n#pragma push_macro("VALUE")\n#undef VALUE\n#define VALUE 2',
                '#pragma pop_macro("VALUE")\n',
            ),
            (
                "constexpr auto f = [] { return 2; };",
                "constexpr auto g = [] { return 1001; };\nint Host() { return f(); }\n"
                "#define VALUE g()\n",
            ),
            (
                "inline constexpr auto f = [] { return 2; };",
                "inline constexpr auto g = [] { return 1001; };\nint Host() { return f(); }\n"
                "#define VALUE g()\n",
            ),
            (
                "struct S { static int (*const a)(), (*const b)(); };\n"
                "constexpr int (*const S::a)() = [] { return 2; };",
                "constexpr int (*const S::b)() = [] { return 1001; };\n"
                "int Host() { return S::a(); }\n#define VALUE S::b()\n",
            ),
            ("#pragma pack(1)", "struct S { char a; int b; };\n#define VALUE 996 + sizeof(S)\n"),
        ]:
            with self.subTest(header):
                self.write("value.h", header + "\n")
                text = '#include "value.h"\n' + rest + KERNEL
                self.assert_gives(1001, self.same_each_time(text, "-w", expected=None))

    def test_the_file_may_still_complete_and_specialize_what_a_library_uses(self):
        sdk = self.sdk_with(
            """template <class T> __device__ int Inner() { return 1; }
            template <class T> __device__ int Later();
            template <class T> struct Data { static __device__ int Get(); };
            template <class T> __device__ int Outer() { return Inner<T>() + Later<T>(); }
            inline __device__ int Library() { return Outer<int>(); }
            """,
        )
        later = "template <class T> __device__ int Later() { return 1000; }\n"
        special = "template <> __device__ int Inner<int>() { return 2; }\n"
        for number, rest in [(1001, later), (1002, special + later)]:
            text = "#include <library.h>\n#define VALUE Library()\n" + rest + KERNEL
            self.assert_gives(number, self.same_each_time(text, *sdk, expected=None))

    def test_a_librarys_template_sees_what_is_declared_later(self):
        sdk = self.sdk_with(
            """namespace lib {
            struct S {};
            struct Open;
            template <class T> struct Size;
            template <class T> struct Trait { enum { kValue = 0 }; };
            template <class T> constexpr int kTrait = 0;
            template <class T> struct Box { template <class U> __device__ Box(U) {} };
            template <class T> Box(T) -> Box<char>;
            template <class T> __device__ int Count(Box<T>) { return sizeof(T) - 1; }
            template <class T> __device__ int Pick(T) { return 0; }
            template <class T> __device__ int operator-(T) { return 0; }
            template <class T> __device__ auto Known(int) -> decltype(int(sizeof(T))) { return 1; }
            template <class T> __device__ int Known(...) { return 0; }
            template <class T, class U> __device__ int Call(T t) {
              return 1000 + Pick(t) + -t + Trait<T*>::kValue + kTrait<T*> + Known<U>(0) +
                     Known<Size<T>>(0) + Count(Box(t));
            }
            inline __device__ int Library() { return Call<S, Open>({}); }
            }
            """,
        )
        pick = "__device__ int Pick(lib::S) { return 1; }"
        self.write("later.h", f"namespace lib {{ {pick} }}\n")
        start = "#include <library.h>\n"
        end = "\n#define VALUE lib::Library()\n" + KERNEL
        unrelated = f"{pick}\nnamespace lib {{ int Other(S); struct Mine {{}}; }}"
        self.assert_gives(1000, self.same_each_time(start + unrelated + end, *sdk))
        for later in [
            pick,
            f'inline namespace v2 {{ extern "C++" {{ {pick} }} }}',
            f"}} namespace mine {{ {pick} }} namespace lib {{ using mine::Pick;",
            "__device__ int operator-(S) { return 1; }",
            "template <class T> struct Trait<T*> { enum { kValue = 1 }; };",
            "template <class T> constexpr int kTrait<T*> = 1;",
            "struct Open {};",
            "template <> struct Size<S> {};",
            "template <class T> struct Size {};",
            "Box(S) -> Box<short>;",
        ]:
            with self.subTest(later):
                text = f"{start}namespace lib {{ {later} }}{end}"
                stages, output = self.build(text, *sdk)
                self.assertEqual(stages, USED | AGAIN)
                self.assert_gives(1001, output)
                self.assertEqual(self.build(text, *sdk, "--no-cache")[1], output)
        # The leading includes are one layer, whose templates wait for its end.
        text = start + '#include "later.h"' + end
        self.assert_gives(1001, self.same_each_time(text, *sdk, expected=None))

    def test_pragmas_reach_the_file(self):
        kernel = 'extern "C" __global__ void k(float* p) { int unused; *p = p[1] / p[2] + OLD; }'
        ignore = '#pragma clang diagnostic push\n#pragma clang diagnostic ignored "-Wunused"'
        for header, rest, expected in [
            ("#pragma redefine_extname k other", "", ".entry other"),
            ('_Pragma("clang fp eval_method(double)")', "", "div.rn.f64"),
            ("#pragma clang deprecated(OLD)", "", "deprecated"),
            (ignore, "#pragma clang diagnostic pop\n", "unused variable"),
            ('extern "C"', "__global__ void first() {}\n", ".entry first("),
        ]:
            with self.subTest(header):
                self.write("value.h", f"#define OLD 1\n{header}\n")
                text = f'#include "value.h"\n{rest}{kernel}'
                _, stderr, ptx, _ = self.same_each_time(text, "-Wall", expected=None)
                self.assertIn(expected, stderr + ptx)

    def test_the_users_own_library_sees_later_overloads(self):
        self.write(
            "lib/library.h",
            """struct S {};
            template <class T> __device__ int Pick(T) { return 2; }
            template <class T> __device__ int Call(T t) { return Pick(t); }
            inline __device__ int Library() { return Call(S{}); }
            """,
        )
        text = "#include <library.h>\n__device__ int Pick(S) { return 1001; }\n" + KERNEL
        self.assert_gives(1001, self.same_each_time(text, "-isystem", "lib", "-DVALUE=Library()"))

    def test_short_macros_do_not_disturb_the_headers_that_come_unasked(self):
        self.write("value.h", "enum { kN = N };\n#define VALUE kN + T + A(0)\n")
        for sdk in [[], ["--cuda-path", tools.cuda_headers()]]:
            for number in [1000, 2000]:
                flags = [f"-DN={number}", "-DT", "-DA(x)=x", *sdk]
                output = self.same_each_time('#include "value.h"\n' + KERNEL, *flags, expected=None)
                self.assert_gives(number + 1, output)

    def test_a_missing_leading_header_has_its_place_in_the_file(self):
        message = self.same_each_time('// One.\n\n#include "gone.h"\n', expected=None)
        self.assertIn("k.cu:3:10: error: 'gone.h' file not found", message)

    def test_a_small_cache_gets_none(self):
        expected = (PLAIN, {"precompile"}, PLAIN)
        self.same_each_time(KERNEL, "-DVALUE=1", "--cache-size", "1M", expected=expected)


if __name__ == "__main__":
    junit.main()
