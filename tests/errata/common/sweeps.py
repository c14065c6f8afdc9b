"""The whole kinds of the faults that both vendors share."""

import itertools
import textwrap

from tests.errata.samples import Entry
from tests.errata.writing import AMD, NVIDIA, Sweep, Vendor, buffer, output, to_float

_FLOATS = ["half", "bfloat", "float", "double"]
_GLOBAL = "ptr addrspace(1)"


def _float_to_i1(vendor: Vendor) -> list[Entry]:
    sweep = Sweep("float_to_i1", vendor)
    for kind in _FLOATS:
        for operation, sign in [("fptoui", 1), ("fptosi", -1)]:
            rows = [(sign * x, int(x >= 1)) for x in [0, 0.5, -0.5, 1, 1.5]]
            sweep.function([kind], "i1", f"%r = {operation} {kind} %a to i1", rows)
            body = f"""
                %v = insertelement <3 x {kind}> zeroinitializer, {kind} %a, i32 1
                %r = {operation} <3 x {kind}> %v to <3 x i1>"""
            sweep.function([kind], "<3 x i1>", body, [(x, 2 * bit) for x, bit in rows])
            rows += [(sign * 7.5, 1), (-sign * 7.5, 0)]
            sweep.function([kind], "i1", f"%r = call i1 @llvm.{operation}.sat({kind} %a)", rows)
    return sweep.entries()


def _integer_to_float(vendor: Vendor) -> list[Entry]:
    sweep = Sweep("integer_to_float", vendor)
    for width in [65, 128, 129, 256, 1056]:
        # Ties and their neighbours for each format, and the ends of the range.
        numbers = [0, 5, 2049, (1 << 62) + (1 << 54) + 1, (1 << 63) + (1 << 39) + 1, (1 << 53) + 1]
        numbers += [1 << width - 2, (1 << width - 1) - 1]
        for kind in _FLOATS:
            rows = [(n, to_float(n, kind)) for n in [*numbers, (1 << width) - 1]]
            sweep.function([f"i{width}"], kind, f"%r = uitofp i{width} %a to {kind}", rows)
            rows = [(-n, to_float(-n, kind)) for n in [*numbers, 1 << width - 1, -7]]
            sweep.function([f"i{width}"], kind, f"%r = sitofp i{width} %a to {kind}", rows)
    return sweep.entries()[:1]


def _indices(vendor: Vendor) -> list[Entry]:
    """The result is the offset that the address has."""
    entries = []
    for name, erratum, address, rows in [
        (
            "sext_of_trunc",
            "offset-through-trunc",
            "%s = add nuw nsw i32 %a, 9\n%n = trunc i32 %s to i8\n%i = sext i8 %n to i64",
            [(3, 12), (127, -120)],
        ),
        (
            "zext_of_trunc",
            "offset-through-trunc",
            "%s = add nuw i32 %a, 5\n%n = trunc i32 %s to i16\n%i = zext i16 %n to i64",
            [(3, 8), (65533, 2)],
        ),
        (
            "sum_below_zero",
            "negative-index",
            "%n = trunc i32 %a to i8\n%s = add i8 %n, 9\n%i = sext i8 %s to i64",
            [(3, 12), (127, -120)],
        ),
    ]:
        sweep = Sweep(name, vendor)
        body = f"""
            %at = getelementptr i32, {_GLOBAL} %in, i32 %t
            %a = load i32, {_GLOBAL} %at
            {address}
            %middle = getelementptr i16, {_GLOBAL} %table, i32 %half
            %from = getelementptr inbounds i16, {_GLOBAL} %middle, i64 %i
            %r = load i16, {_GLOBAL} %from
            %to = getelementptr i16, {_GLOBAL} %out, i32 %t
            store i16 %r, {_GLOBAL} %to"""
        inputs, offsets = zip(*rows, strict=True)
        arguments = [buffer("i32", inputs), buffer("i16", range(-150, 150))]
        arguments += [{"type": "u32", "value": 150}, output("i16", offsets)]
        parameters = f"{_GLOBAL} %in, {_GLOBAL} %table, i32 %half, {_GLOBAL} %out"
        sweep.kernel(parameters, body, arguments, len(rows))
        optimized, _, direct = sweep.entries()
        entries += [optimized, direct | {"erratum": erratum}]
    return entries


def _distant_indices(vendor: Vendor) -> list[Entry]:
    """%i and %j do not wrap, but %d, their difference, does. The addresses are not followed."""
    entries = []
    far = 2_000_000_000
    for name, indices, (a, b), (i, j) in [
        ("arguments", "%d = sub i32 %b, %a", (-far, far), ("%a", "%b")),
        (
            "sums",
            "%i = add nsw i32 %t, %a\n%j = add nsw i32 %t, %b\n%d = sub i32 %b, %a",
            (far, -far),
            ("%i", "%j"),
        ),
        (
            "multiples",
            "%i = mul nsw i32 %a, -3\n%j = mul nsw i32 %a, 3\n%d = mul i32 %a, 6",
            (far // 3, 0),
            ("%i", "%j"),
        ),
    ]:
        sweep = Sweep(f"distant_{name}", vendor)
        body = f"""
            {indices}
            %scaled = mul i32 %d, %t
            store i32 %scaled, {_GLOBAL} %zero
            %first = sext i32 {i} to i64
            %second = sext i32 {j} to i64
            %p = getelementptr [12 x i8], {_GLOBAL} %table, i64 %first
            %q = getelementptr [12 x i8], {_GLOBAL} %table, i64 %second
            %next = getelementptr i64, {_GLOBAL} %out, i32 1
            store {_GLOBAL} %p, {_GLOBAL} %out
            store {_GLOBAL} %q, {_GLOBAL} %next"""
        offsets = [-3 * a, 3 * a] if name == "multiples" else [a, b]
        arguments = [{"type": "u64", "value": 0}, *({"type": "s32", "value": n} for n in (a, b))]
        arguments += [output("i32", [0]), output("i64", [12 * each for each in offsets])]
        parameters = f"{_GLOBAL} %table, i32 %a, i32 %b, {_GLOBAL} %zero, {_GLOBAL} %out"
        sweep.kernel(parameters, body, arguments)
        optimized, _, direct = sweep.entries()
        entries += [optimized, direct | {"erratum": "index-that-wraps"}]
    return entries


def _speculated_index(vendor: Vendor) -> list[Entry]:
    """%i overflows, which is no fault as long as its address is not chosen."""
    sweep = Sweep("speculated_index", vendor)
    body = f"""
        %i = sub nsw i32 %a, %b
        %first = sext i32 %i to i64
        %second = sext i32 %a to i64
        %p = getelementptr [12 x i8], {_GLOBAL} %table, i64 %first
        %q = getelementptr [12 x i8], {_GLOBAL} %table, i64 %second
        %is_near = icmp slt i32 %b, 9
        %chosen = select i1 %is_near, {_GLOBAL} %p, {_GLOBAL} %table
        %next = getelementptr i64, {_GLOBAL} %out, i32 1
        store {_GLOBAL} %chosen, {_GLOBAL} %out
        store {_GLOBAL} %q, {_GLOBAL} %next"""
    far = 2_000_000_000
    arguments = [{"type": "u64", "value": 0}, *({"type": "s32", "value": n} for n in (-far, far))]
    parameters = f"{_GLOBAL} %table, i32 %a, i32 %b, {_GLOBAL} %out"
    sweep.kernel(parameters, body, [*arguments, output("i64", [0, -12 * far])])
    optimized, _, direct = sweep.entries()
    return [optimized, direct | {"erratum": "index-that-wraps"}]


def _va_arg(vendor: Vendor) -> list[Entry]:
    prelude = """
        define double @sum(i32 %n, ...) noinline {
          %list = alloca ptr
          call void @llvm.va_start.p0(ptr %list)
          %a = va_arg ptr %list, i32
          %b = va_arg ptr %list, double
          %c = va_arg ptr %list, i8
          %d = va_arg ptr %list, <4 x float>
          %e = va_arg ptr %list, i16
          call void @llvm.va_end.p0(ptr %list)
          %a1 = sitofp i32 %a to double
          %c1 = sitofp i8 %c to double
          %d0 = extractelement <4 x float> %d, i32 3
          %d1 = fpext float %d0 to double
          %e1 = sitofp i16 %e to double
          %s1 = fadd double %a1, %b
          %s2 = fadd double %s1, %c1
          %s3 = fadd double %s2, %d1
          %s4 = fadd double %s3, %e1
          ret double %s4
        }"""
    sweep = Sweep("va_arg", vendor, prelude)
    body = """%r = call double (i32, ...) @sum(i32 5, i32 %a, double %b, i8 -3,
        <4 x float> <float 1.0, float 2.0, float 3.0, float 400.0>, i16 5000)"""
    sweep.function(["i32", "double"], "double", body, [(10, 0.5, 5407.5), (-7, 2.0, 5392.0)])
    return sweep.entries()


def _atomic_vectors(vendor: Vendor) -> list[Entry]:
    sweep = Sweep("atomic_vectors", vendor)
    body = f"""
        %pair = load atomic <2 x i32>, {_GLOBAL} %p acquire, align 8
        %swapped = shufflevector <2 x i32> %pair, <2 x i32> poison, <2 x i32> <i32 1, i32 0>
        store atomic <2 x i32> %swapped, {_GLOBAL} %p release, align 8"""
    sweep.kernel(f"{_GLOBAL} %p", body, [buffer("i32", [1, 2], [2, 1])])
    optimized, _, direct = sweep.entries()
    return [optimized, direct | ({"erratum": "atomic-vector"} if vendor is AMD else {})]


_UNIONS = """
    struct Pair { char tag; long wide; };
    union Cell { Pair pair; int v[4]; };
    struct Outer { int first; Cell cells[2]; };
    union Tail { struct { long wide; char tag; } pair; int v[4]; };
    typedef float Three __attribute__((ext_vector_type(3)));
    union Lanes { Three three; int v[4]; };

    #define APART __device__ __attribute__((noinline))
    template <class T> APART T make(int x) {
      T u;
      for (int i = 0; i < 4; ++i) u.v[i] = x * 0x1010101 + i;
      return u;
    }
    template <class T> APART int add(T u) { return u.v[0] + u.v[1] + u.v[2] + u.v[3]; }
    APART Outer wrap(int x) { return {1, {make<Cell>(0), make<Cell>(x)}}; }
    APART int unwrap(Outer outer) { return add(outer.cells[1]); }
    __device__ Cell (*indirect_make)(int) = make<Cell>;
    __device__ int (*indirect_add)(Cell) = add<Cell>;

    extern "C" __global__ void k(int* out, int x) {
      out[0] = add(make<Cell>(x));
      out[1] = add(make<Tail>(x));
      out[2] = add(make<Lanes>(x));
      out[3] = unwrap(wrap(x));
      out[4] = indirect_add(indirect_make(x));
    }
"""


def _unions() -> list[Entry]:
    arguments = [output("i32", [4 * 0x3030303 + 6] * 5), {"type": "s32", "value": 3}]
    entry = {"file": "unions.cu", "text": textwrap.dedent(_UNIONS), "erratum": "union-by-value"}
    entry |= {"launch": {"kernel": "k", "threads": 1, "arguments": arguments}}
    return [
        entry | {"arch": vendor.architectures[:2], "flags": flags}
        for vendor in [NVIDIA, AMD]
        for flags in [[], ["-O0"]]
    ]


def _symbols(vendor: Vendor) -> list[Entry]:
    prelude = """
        @registry = appending addrspace(1) global [2 x i32] [i32 1, i32 20]
        @missing = extern_weak addrspace(1) global i32
        @hooks = addrspace(1) global ptr @hook
        @second = alias void (ptr addrspace(1), ptr addrspace(1)), ptr @k0
        declare extern_weak i32 @hook()
        declare i32 @personality(...)
        declare void @clean_up()

        define i32 @guarded(i32 %i) noinline sspreq {
          %slots = alloca [8 x i32]
          %slot = getelementptr i32, ptr %slots, i32 %i
          store volatile i32 300, ptr %slot
          %r = load volatile i32, ptr %slot
          ret i32 %r
        }
        define i32 @unwinds(i32 %i) noinline personality ptr @personality {
          %r = invoke i32 @guarded(i32 %i) to label %done unwind label %pad
        done:
          ret i32 %r
        pad:
          %e = landingpad { ptr, i32 } cleanup
          call void @clean_up()
          resume { ptr, i32 } %e
        }"""
    sweep = Sweep("symbols", vendor, prelude)
    body = f"""
          %entry.at = getelementptr i32, {_GLOBAL} @registry, i32 %a
          %listed = load i32, {_GLOBAL} %entry.at
          %kept = call i32 @unwinds(i32 %a)
          %sum = add i32 %listed, %kept
          %stored = load ptr, {_GLOBAL} @hooks
          %has_hook = icmp ne ptr %stored, null
          %has_variable = icmp ne {_GLOBAL} @missing, null
          %has = or i1 %has_hook, %has_variable
          br i1 %has, label %use, label %done
        use:
          %x = call i32 @hook()
          %y = load i32, {_GLOBAL} @missing
          %z = add i32 %x, %y
          br label %done
        done:
          %r = phi i32 [%sum, %entry], [%z, %use]"""
    sweep.function(["i32"], "i32", body, [(0, 301), (1, 320)])
    entries = sweep.entries(kernels=["k0", "second"])
    for entry in entries:
        entry["launch"] = [*entry["launch"], entry["launch"][0] | {"kernel": "second"}]
    refused = {"flags": ["--relocatable"], "launch": [], "error": ["registry", "appending"]}
    return [*entries, entries[0] | refused]


def _masked_odd_elements(vendor: Vendor) -> list[Entry]:
    def module(element: str) -> Sweep:
        sweep = Sweep(f"masked_{element}", vendor)
        vector = f"<4 x {element}>"
        body = f"""
            %bits = load i4, {_GLOBAL} %lanes
            %mask = bitcast i4 %bits to <4 x i1>
            %v = call {vector} @llvm.masked.load({_GLOBAL} %from, <4 x i1> %mask, {vector} poison)
            call void @llvm.masked.store({vector} %v, {_GLOBAL} %to, <4 x i1> %mask)"""
        moved = [each if each // 3 in (1, 3) else 99 for each in range(16)]
        arguments = [buffer("i8", [0b1010]), buffer("i8", range(16)), output("i8", moved)]
        sweep.kernel(f"{_GLOBAL} %lanes, {_GLOBAL} %from, {_GLOBAL} %to", body, arguments)
        return sweep

    refused = module("i12").entries(launch=[], error=["part of a byte"])[0]
    return [*module("i24").entries(), refused]


def _choices_between_zeros(vendor: Vendor) -> list[Entry]:
    sweep = Sweep("choices_between_zeros", vendor)
    for kind, predicate, zero in itertools.product(
        ["float", "double"], ["ult", "ugt", "olt", "ogt"], [0.0, -0.0]
    ):
        test = f"%c = fcmp {predicate} {kind} %a, {zero}\n"
        for arms, result in [(f"{zero}, {kind} %a", -zero), (f"%a, {kind} {zero}", zero)]:
            sweep.function(
                [kind], kind, f"{test}%r = select i1 %c, {kind} {arms}", [(-zero, result)]
            )
    optimized, unoptimized, alone = sweep.entries()
    return [optimized, unoptimized | {"erratum": "choice-between-zeros"}, alone]


def entries() -> list[Entry]:
    kinds = [_float_to_i1, _integer_to_float, _indices, _va_arg, _atomic_vectors, _symbols]
    kinds += [_masked_odd_elements, _choices_between_zeros, _distant_indices, _speculated_index]
    return [e for kind in kinds for vendor in [NVIDIA, AMD] for e in kind(vendor)] + _unions()
