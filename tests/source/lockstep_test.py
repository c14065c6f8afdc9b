"""On AMD, lanes that CUDA would let wait for each other trap, and others do not."""

import itertools

from tests.gpu.case import Buffer
from tests.interpreter import runner
from tests.source.harness import Program, SourceTest
from tests.support import junit

_WAVES = [["gfx942"], ["gfx1100"], ["gfx1100", "--wave-size", "64"]]
_HELPERS = """#include <hip/hip_runtime.h>
__device__ int Swap(unsigned mask, int x) { return __shfl_xor_sync(mask, x, 1); }
__device__ int Twice(unsigned mask, int x) { return 2 * Swap(mask, x); }
"""

_MISSED = [
    "if (t & 1) p[t] = __shfl_sync(~0U, t, 0); else p[t] = -__shfl_sync(~0U, t, 1);",
    "p[t] = t == 37 ? __ballot_sync(-1, 1) : 2 * __ballot_sync(-1, t & 2);",
    "if (t & 1) { p[t] = 1; __syncwarp(); return; } __syncwarp(); p[t] = p[t + 1];",
    "if (t & 1) p[t] = Twice(~0U, t); else p[t] = Swap(~0U, t);",
    "switch (t % 3) { case 0: p[t] = Swap(~0U, t); break; default: p[t] = Twice(~0U, t); }",
    "if (t & 1) p[t] = Swap(~0U, t); p[64] = 1; if (t % 2 == 0) p[t] = Twice(~0U, t);",
    "if (t & 1) for (int i = 0; i < 2; ++i) p[t] += Swap(~0U, t); if (~t & 1) Swap(~0U, t);",
    "while (p[t] < 1) { if (t & 1) { Swap(~0U, t); break; } p[t] = 1 + Twice(~0U, t); }",
]
_MET = {
    "p[t] = t / 32 ? Twice(~0U, t) : Swap(~0U, t);": lambda t: (t ^ 1) * (1 + t // 32),
    "p[t] = t & 2 ? Twice(0xcccccccc, t) : Swap(0x33333333, t);": (
        lambda t: (t ^ 1) * (2 if t & 2 else 1)
    ),
    "if (t < 32) p[t] = Swap(~0U, t); if (t >= 32) p[t] = Twice(~0U, t);": (
        lambda t: (t ^ 1) * (1 + t // 32)
    ),
    # A lane that exits need not come.
    "p[t] = t & 2 ? Twice(0xcccccccc, t) : Swap(~0U, t);": lambda t: (t ^ 1) * (2 if t & 2 else 1),
    "if (t & 2) return; p[t] = t / 32 ? Twice(~0U, t) : Swap(~0U, t);": (
        lambda t: 0 if t & 2 else (t ^ 1) * (1 + t // 32)
    ),
}

_LOCKS = [
    "while (atomicCAS(lock, 0, 1) != 0) {} ++*count; __threadfence(); atomicExch(lock, 0);",
    "while (atomicCAS(lock, 0, t + 1)) {} ++*count; __threadfence(); atomicCAS(lock, t + 1, 0);",
    "while (atomicExch(lock, 1) == 1) {} ++*count; __threadfence(); *(volatile int*)lock = 0;",
]


class LockstepTest(SourceTest):
    def kernel(self, body: str, arch: str, *flags: str, name: str = "k.cu") -> Program:
        helpers = _HELPERS * (name == "k.cu")
        head = 'extern "C" __global__ void k(int* p) { const int t = threadIdx.x;'
        return self.program(name, f"{helpers}{head}\n{body}\n}}", arch, *flags)

    def results(self, program: Program, threads: int = 64) -> list[int]:
        return program.run("k", [threads], Buffer("i", [0] * 128))[0]

    def test_lanes_that_are_to_meet_at_two_calls_trap(self) -> None:
        for body, how in itertools.product(_MISSED, [*_WAVES, ["gfx942", "-O0"]]):
            with self.subTest(body, how=how), self.assertRaisesRegex(runner.Fault, "trapped"):
                self.results(self.kernel(body, *how))

    def test_arms_whose_lanes_need_not_meet_run(self) -> None:
        for (body, rule), how in itertools.product(_MET.items(), _WAVES):
            program = self.kernel(body, *how)
            for threads in [64, 44]:
                with self.subTest(body, how=how, threads=threads):
                    expected = [rule(t) for t in range(threads)]
                    self.assertEqual(self.results(program, threads)[:threads], expected)

    def test_the_forms_with_no_mask_take_the_lanes_that_are_there(self) -> None:
        program = self.kernel("p[t] = t < 3 ? __ballot(1) : __ballot(t < 5);", "gfx1100")
        self.assertEqual(self.results(program, 8)[:8], [7] * 3 + [24] * 5)

    def test_calls_in_a_row_get_no_check(self) -> None:
        source = """__global__ void k(int* p) {
          int x = p[threadIdx.x];
          for (int i = 1; i < *p; i *= 2) x += __shfl_xor_sync(~0U, x, i);
          for (int i = 1; i < p[1]; i *= 2) x += __shfl_up_sync(~0U, x, i);
          if (threadIdx.x < 32) *p = __shfl_sync(~0U, x, 0);
        }"""
        self.assertNotIn("s_trap", self.assembly("k.cu", source, "gfx942"))

    def test_recursive_helpers_stay_functions(self) -> None:
        source = """__device__ int Sum(int x, int far) {
          return far ? Sum(x + __shfl_xor_sync(~0U, x, far), far / 2) : x;
        }
        __global__ void k(int* p) { *p = p[1] ? Sum(p[2], p[3]) : Sum(p[4], p[5]) + 1; }"""
        self.assertEqual(self.assembly("k.cu", source, "gfx942", "-O0").count("ds_bpermute"), 1)

    def test_a_spin_lock_traps_only_if_two_lanes_of_a_wave_want_it(self) -> None:
        for body, how, name in itertools.product(_LOCKS, _WAVES, ["k.cu", "k.hip"]):
            with self.subTest(body, how=how, name=name):
                one = self.kernel(f"int *lock = p, *count = p + 1; {body}", *how, name=name)
                self.assertEqual(self.results(one, 1)[:2], [0, 1])
                with self.assertRaisesRegex(runner.Fault, "trapped"):
                    self.results(one, 2)
                own = f"int *lock = p + t % 64, *count = lock + 64; {body}"
                each = self.kernel(own, *how, name=name)
                self.assertEqual(self.results(each, 128), [0] * 64 + [2] * 64)

    def test_loops_that_end_in_lockstep_get_no_check(self) -> None:
        for body in [
            "int old; do old = *p; while (atomicCAS(p, old, old * 3) != old); *p = 0;",
            "while (atomicCAS(p, 0, 1) == 0) {} atomicExch(p, 0);",
            "for (int i = 0; i < p[1] && atomicCAS(p, 0, 1); ++i) {} atomicExch(p, 0);",
            "while (atomicCAS(p, 1, 0) != 1) {}",
        ]:
            with self.subTest(body):
                source = f"__global__ void k(int* p) {{ {body} }}"
                self.assertNotIn("s_trap", self.assembly("k.cu", source, "gfx942"))


if __name__ == "__main__":
    junit.main()
