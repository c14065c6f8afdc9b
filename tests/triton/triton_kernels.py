"""A few everyday Triton kernels, and how to compile them with no GPU."""

import triton
import triton.language as tl
from triton.backends.compiler import GPUTarget


@triton.jit
def axpy(x, y, out, a, n, B: tl.constexpr):
    i = tl.program_id(0) * B + tl.arange(0, B)
    m = i < n
    tl.store(out + i, a * tl.load(x + i, m) + tl.load(y + i, m), m)


@triton.jit
def softmax(x, out, cols, B: tl.constexpr):
    row = tl.program_id(0) * cols
    i = tl.arange(0, B)
    v = tl.load(x + row + i, i < cols, other=-float("inf"))
    e = tl.exp(v - tl.max(v, 0))
    tl.store(out + row + i, e / tl.sum(e, 0), i < cols)


@triton.jit
def norm_gelu(x, w, out, cols, B: tl.constexpr):
    row = tl.program_id(0) * cols
    i = tl.arange(0, B)
    m = i < cols
    v = tl.load(x + row + i, m, other=0.0).to(tl.float32)
    d = tl.where(m, v - tl.sum(v, 0) / cols, 0.0)
    y = d / tl.sqrt(tl.sum(d * d, 0) / cols + 1e-5) * tl.load(w + i, m).to(tl.float32)
    tl.store(out + row + i, 0.5 * y * (1 + tl.erf(y * 0.70710678)), m)


@triton.jit
def gemm(a, b, c, M, N, K, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    r = tl.program_id(0) * BM + tl.arange(0, BM)
    s = tl.program_id(1) * BN + tl.arange(0, BN)
    k = tl.arange(0, BK)
    acc = tl.zeros((BM, BN), tl.float32)
    for k0 in range(0, K, BK):
        x = tl.load(
            a + r[:, None] * K + (k0 + k)[None, :],
            (r[:, None] < M) & (k0 + k[None, :] < K),
            other=0.0,
        )
        y = tl.load(
            b + (k0 + k)[:, None] * N + s[None, :],
            (k0 + k[:, None] < K) & (s[None, :] < N),
            other=0.0,
        )
        acc = tl.dot(x, y, acc)
    tl.store(
        c + r[:, None] * N + s[None, :], acc.to(tl.float16), (r[:, None] < M) & (s[None, :] < N)
    )


@triton.jit
def attention(q, k, v, out, L, D: tl.constexpr, BM: tl.constexpr, BN: tl.constexpr):
    base = tl.program_id(1) * L * D
    r = tl.program_id(0) * BM + tl.arange(0, BM)
    d = tl.arange(0, D)
    qs = tl.load(q + base + r[:, None] * D + d[None, :])
    top = tl.full((BM,), -float("inf"), tl.float32)
    total = tl.zeros((BM,), tl.float32)
    acc = tl.zeros((BM, D), tl.float32)
    for n0 in range(0, (tl.program_id(0) + 1) * BM, BN):
        s = n0 + tl.arange(0, BN)
        score = tl.dot(qs, tl.load(k + base + s[None, :] * D + d[:, None])) * 0.125
        score = tl.where(r[:, None] >= s[None, :], score, -1e30)
        new_top = tl.maximum(top, tl.max(score, 1))
        p = tl.exp(score - new_top[:, None])
        keep = tl.exp(top - new_top)
        total = total * keep + tl.sum(p, 1)
        acc = tl.dot(
            p.to(tl.float16), tl.load(v + base + s[:, None] * D + d[None, :]), acc * keep[:, None]
        )
        top = new_top
    tl.store(out + base + r[:, None] * D + d[None, :], (acc / total[:, None]).to(tl.float16))


F, H = "*fp32", "*fp16"
CASES = {
    "axpy": (axpy, [F, F, F, "fp32", "i32"], {"B": 1024}, 4),
    "softmax": (softmax, [F, F, "i32"], {"B": 4096}, 8),
    "norm_gelu": (norm_gelu, [H, H, H, "i32"], {"B": 4096}, 8),
    "gemm_64": (gemm, [H, H, H, "i32", "i32", "i32"], {"BM": 64, "BN": 64, "BK": 32}, 4),
    "gemm_128": (gemm, [H, H, H, "i32", "i32", "i32"], {"BM": 128, "BN": 128, "BK": 64}, 8),
    "attention": (attention, [H, H, H, H, "i32"], {"D": 64, "BM": 128, "BN": 64}, 4),
}
TARGETS = {
    "sm_80": GPUTarget("cuda", 80, 32),
    "sm_90a": GPUTarget("cuda", 90, 32),
    "gfx942": GPUTarget("hip", "gfx942", 64),
    "gfx1100": GPUTarget("hip", "gfx1100", 32),
}


def compile_case(case, target, **options):
    kernel, types, constants, warps = case
    signature = dict(zip(kernel.arg_names, types + ["constexpr"] * len(constants), strict=True))
    aligned = {(i,): [["tt.divisibility", 16]] for i, t in enumerate(types) if t != "fp32"}
    source = triton.compiler.ASTSource(kernel, signature, constants, aligned)
    return triton.compile(source, target=target, options={"num_warps": warps, **options})
