"""What kiln.ir builds, run on the interpreters."""

import runpy
import unittest.mock

import kiln
from google.protobuf import json_format
from kiln import ir

from tests.e2e.harness import KilnTest, warm_server
from tests.gpu.case import Buffer, Case, Value, output
from tests.interpreter import runner
from tests.support import binaries, junit
from tests.support.install import REPOSITORY


class BuilderTest(KilnTest):
    @classmethod
    def setUpClass(cls):
        cls.client = kiln.Client(warm_server().address)

    def check(self, module, arguments, threads=1, blocks=1, link=(), options=None, **case_fields):
        for arch in ["sm_90", "gfx942"]:
            result = self.client.compile(
                module, arch, emit=["binary", "asm"], link=link, options=options
            )
            self.assertEqual(len(binaries.kernel_names(result.binary)), 1)
            code = result.assembly.encode() if arch == "sm_90" else result.binary
            kernel = json_format.MessageToDict(result.kernels[0])
            case = Case(
                "", "", kernel["name"], arguments, (threads, 1, 1), (blocks, 1, 1), **case_fields
            )
            ran = runner.run(code, kernel, case)
            self.assertEqual(case.problems(ran.buffers, ran.printed, ran.trapped), [], arch)

    def test_the_example(self):
        with unittest.mock.patch.dict("os.environ", KILN_SERVER=warm_server().address):
            module = runpy.run_path(str(REPOSITORY / "examples/saxpy.py"))["module"]
        x, y = Buffer("f", [1, 2, 3, 4]), Buffer("f", [10, 20, 30, 40], [12, 24, 36, 40])
        self.check(module, [Value("i", [3]), Value("f", [2]), x, y], threads=2, blocks=2)

    def test_loops_variables_and_shared_memory(self):
        module = ir.Module()
        with module.kernel("sums", out=ir.pointer(ir.i32)) as k:
            [out] = k.parameters
            squares, me = k.shared(ir.i32, 4), k.thread_id()
            squares[me] = (me + 1) * (me + 1)
            k.barrier()
            total = k.variable(ir.i32)
            with k.loop(0, me + 1) as i, k.when(i != 1):
                total[0] += squares[i]
            out[me] = total[0]
        self.check(module, [output("i", [1, 1, 10, 26])], threads=4)

    def test_operators_follow_the_sign(self):
        module = ir.Module()
        with module.kernel("signs", s=ir.i32, u=ir.u32, out=ir.pointer(ir.f64)) as k:
            s, u, out = k.parameters
            values = [s // 2, u // 2, s >> 1, u >> 1, s < 0, u < 0, s % 4, 1 - s, abs(s), ~s, u]
            values += [k.apply("max", s, 3), k.apply("max", u, 3), k.select(s > 0, s, 5)]
            values += [k.apply("sqrt", (2 - s).to(ir.f32)), (s.to(ir.f16) / 2).to(ir.i8)]
            for index, value in enumerate(values):
                out[index] = value.to(ir.f64)
        big = 2**32 - 7
        expected = [-3, big // 2, -4, big // 2, 1, 0, -3, 8, 7, 6, big, 3, big, 5, 3, -3]
        self.check(module, [Value("i", [-7]), Value("i", [-7]), output("d", expected)])

    def test_control_flow(self):
        module = ir.Module()
        with module.function("steps", ir.i32, start=ir.u32) as steps:
            n, count = steps.variable(ir.u32, steps.parameters[0]), steps.variable(ir.i32)
            with steps.while_(lambda: n[0] != 1):
                with steps.when(n[0] == 0):
                    steps.return_(-1)
                with steps.when(n[0] % 2 == 0):
                    n[0] //= 2
                with steps.otherwise():
                    n[0] = 3 * n[0] + 1
                count[0] += 1
            steps.return_(count[0])
        with module.kernel("k", out=ir.pointer(ir.i32)) as k:
            [out], me = k.parameters, k.thread_id()
            with k.when(me == 5):
                k.return_()
            with k.switch(me) as case:
                with case():
                    out[me] = k.call(steps, me.to(ir.u32))
                with case(2, 4):
                    out[me] = 0
                    with k.loop(0, 100) as i:
                        with k.when(i == me - 1):
                            k.continue_()
                        with k.when(i > 5):
                            k.break_()
                        out[me] += i
                with case(9):
                    k.trap()
        self.check(module, [output("i", [-1, 0, 14, 7, 12, -77, 8])], threads=7)

    def test_functions_of_all_kinds(self):
        library, module = ir.Module(), ir.Module()
        with library.function("thrice", ir.i32, x=ir.i32) as f:
            f.export()
            f.return_(3 * f.parameters[0])
        thrice = module.declare("thrice", ir.i32, x=ir.i32)
        with module.function("factorial", ir.i32, n=ir.i32) as factorial:
            factorial.no_inline()
            [n] = factorial.parameters
            with factorial.when(n < 2):
                factorial.return_(1)
            with factorial.otherwise():
                factorial.return_(n * factorial.call(factorial, n - 1))
        table = module.variable(
            "table", ir.array(ir.pointer(ir.u8, "generic"), 2), initial=[thrice, factorial]
        )
        with module.kernel("k", n=ir.i32, table=ir.restrict(ir.pointer(ir.i32))) as k:
            n, out = k.parameters
            me = k.thread_id()
            out[me] = k.call(k.address(table)[me], n, result=ir.i32)
            with k.when(me == 0):
                k.print("%d!\n", k.call(thrice, 2))
        self.check(
            module, [Value("i", [5]), output("i", [15, 120])], 2, link=[library], printed="6!\n"
        )

    def test_vectors_structs_and_arrays(self):
        floats = ir.vector(ir.f32, 4)
        record = ir.struct("record", tag=ir.i8, numbers=ir.array(ir.i32, 2))
        module = ir.Module()
        primes = module.variable("primes", ir.array(ir.i32, 3), "constant", [2, 3, 5])
        parameters = {"a": record, "b": ir.by_address(record), "v": ir.pointer(floats)}
        with module.kernel("k", **parameters, out=ir.pointer(ir.i32)) as k:
            a, b, v, out = k.parameters
            x, one = v[0], a["tag"].to(ir.i32)
            v[0] = k.select(x > 2, x * 10, k.coerce([-1, -2, -3, -4], floats)).replace(one, 7)
            v[1] = k.shuffle(x, k.build(floats, x[3]), [4, 2, 1, 0]) + x.to(ir.e4m3).to(ir.f32)
            made = k.build(record, 9, k.build(ir.array(ir.i32, 2), one, 8))
            scratch = k.private(record, one + 1)
            scratch[one] = made.replace("tag", 6)
            out[0] = scratch.at(one).field("tag")[0].to(ir.i32) + made["numbers"][1]
            out[1] = a["numbers"][0] + b.field("numbers")[one] + k.address(primes)[one]
            out[2] = k.reduce("max", x.to(ir.i32))
            out[3] = x[0].bitcast(ir.i32)
        records = [Value("b3x2i", [1, 100, 200]), Value("b3x2i", [0, 10, 20])]
        v = Buffer("f", [1, 2, 3, 17, 0, 0, 0, 0], [-1, 7, 30, 170, 18, 5, 5, 17])
        self.check(module, [*records, v, output("i", [14, 123, 17, 0x3F800000])])

    def test_waves_atomics_and_the_choice_by_target(self):
        module = ir.Module()
        with module.kernel("k", total=ir.pointer(ir.u32), out=ir.pointer(ir.i32)) as k:
            k.launch_bounds(block=[4])
            (total, out), me, lane = k.parameters, k.thread_id(), k.variable(ir.i32)
            with k.when_target("nvptx", features=["sm_80"]):
                lane[0] = k.assembly("mov.u32 $0, %laneid;", "=r", result=ir.i32, pure=True)
            with k.otherwise():
                lane[0] = k.builtin("__builtin_amdgcn_workitem_id_x", result=ir.i32)
            tile = k.shared(ir.i32)
            tile[lane[0]] = k.wave_scan("add", me + 1)
            k.wave_barrier()
            out[me] = tile[3 - k.lane_id()]
            out[me + 4] = k.wave_reduce("min", me - 2, mask=15) * k.wave_shuffle(me, 1, "xor")
            total.atomic("add", k.wave_vote("ballot", me > 0).to(ir.u32), scope="block")
            k.fence()
            total.at(1).atomic("compare_exchange", 0, 5, ordering="acquire")
        buffers = [Buffer("I", [0, 0], [56, 5]), output("i", [10, 6, 3, 1, -2, 0, -6, -4])]
        self.check(module, buffers, threads=4, dynamic_shared_bytes=16)

    def test_a_function_has_to_return_its_result(self):
        with (
            self.assertRaisesRegex(ValueError, "can end without"),
            ir.Module().function("f", ir.i32, x=ir.i32) as f,
            f.when(f.parameters[0] > 0),
        ):
            f.return_(1)

    def test_all_lanes_get_one_sum_also_where_products_are_fused(self):
        module = ir.Module()
        with module.kernel("k", x=ir.pointer(ir.f32), out=ir.pointer(ir.i32)) as k:
            [x, out], me = k.parameters, k.thread_id()
            k.launch_bounds(block=512)
            total = k.wave_reduce("add", x[me] * x[me])
            out[me] = (total == k.wave_shuffle(total, 0)).to(ir.i32)
        # One pair in 32 decides the sum.
        x = [(1 + (t * 1237 % 4093) * 2.0**-15) * (t % 32 < 2) for t in range(512)]
        arguments = [Buffer("f", x), output("i", [1] * 512)]
        self.check(module, arguments, 512, options=kiln.CompileOptions(fma_contraction=True))

    def test_a_case_may_have_all_64_bits(self):
        module = ir.Module()
        with module.kernel("k", out=ir.pointer(ir.i32)) as k:
            [out], me = k.parameters, k.thread_id()
            with k.switch(me.to(ir.u64) - 1) as case:
                with case(2**64 - 1):
                    out[me] = 1
                with case():
                    out[me] = 2
        self.check(module, [output("i", [1, 2, 2])], threads=3)

    def test_code_that_would_go_astray_is_refused(self):
        module = ir.Module()
        with (
            self.assertRaisesRegex(ValueError, "`when` in line .* without a `with`"),
            module.kernel("k") as k,
        ):
            k.when(k.thread_id() < 1)
        with (
            self.assertRaisesRegex(ValueError, "adds to k in the body of f"),
            module.kernel("k") as k,
            module.function("f"),
        ):
            k.trap()

    def test_mistakes_are_explained_where_they_are_made(self):
        module = ir.Module()
        with module.kernel("wrong", n=ir.i32, x=ir.f32, out=ir.pointer(ir.f32)) as k:
            n, x, out = k.parameters
            with k.loop(0, n) as i:
                total = n + i
            for mistake, words in [
                (lambda: n + x, r"\.to\("),
                (lambda: n + 0.5, "expected i32"),
                (lambda: bool(n < 1), "k.when"),
                (lambda: n[0], "pointer"),
                (lambda: n / 2, "// integers"),
                (lambda: x // 2, "/ divides floats"),
                (lambda: out + x, r"v\[0\]"),
                (lambda: n.to(ir.u32) > -1, "u32 cannot hold -1"),
                (lambda: n.to(ir.i8) < 200, "i8 cannot hold 200"),
                (lambda: k.thread_id(0), "axis"),
                (lambda: k.otherwise().__enter__(), "right after"),
                (lambda: k.apply("expf", x), "no operation"),
                (lambda: out + n, r"\.at\("),
                (lambda: n.to(float), "ir.i32"),
                (lambda: k.variable(ir.vector(ir.f32, 4))[1], "index 1 is outside"),
                (lambda: k.shared(ir.f32, 4)[-1], "index -1 is outside"),
                (k.break_, "the body of a loop"),
                (lambda: k.return_(1), "returns nothing"),
                (lambda: k.while_(n < 1).__enter__(), "lambda"),
                (lambda: x.to(ir.e4m3) + 1, "no arithmetic"),
                (lambda: k.matrix_load(ir.matrix("a", ir.f16, 16, 16), out, 16), "elements"),
                (lambda: k.coerce(0, ir.vector(ir.i8, 2))[2], "no part 2"),
                (lambda: total + 1, "k.variable"),
                (lambda: module.kernel("other", n=int).__enter__(), "ir.i32"),
            ]:
                with self.assertRaisesRegex((TypeError, ValueError, IndexError), words):
                    mistake()
            out[0] = x & x
        with self.assertRaisesRegex(kiln.CompileError, r"\Abuilder_test.py:\d+: error: .*OP_AND"):
            self.client.compile(module, "sm_90")


if __name__ == "__main__":
    junit.main()
