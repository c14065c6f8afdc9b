"""The whole kinds of the faults of LLVM's NVPTX back end."""

import struct

from tests.errata.samples import Entry
from tests.errata.writing import NVIDIA, Sweep, buffer, output

_GLOBAL = "ptr addrspace(1)"


def _shifts() -> list[Entry]:
    sweep = Sweep("shifts", NVIDIA)
    amounts = [0, 3, 15, 16, 32, 63, 64, 1 << 32, (1 << 32) + 1, 1 << 63]
    for width in [16, 32, 64]:
        kind, x = f"i{width}", (1 << width - 1) + 5
        for operation, shift in [("shl", int.__lshift__), ("lshr", int.__rshift__)]:
            rows = [(x, n, shift(x, n) if n < width else 0) for n in amounts]
            start = f"""%n = {"bitcast" if width == 64 else "trunc"} i64 %b to {kind}
                %s = {operation} {kind} %a, %n\n"""
            for guard in [
                f"%c = icmp ult i64 %b, {width}\n%r = select i1 %c, {kind} %s, {kind} 0",
                f"%c = icmp ugt i64 %b, {width - 1}\n%r = select i1 %c, {kind} 0, {kind} %s",
            ]:
                sweep.function([kind, "i64"], kind, start + guard, rows)
    body = """%s = shl <2 x i64> %a, %b
        %c = icmp ult <2 x i64> %b, splat (i64 64)
        %r = select <2 x i1> %c, <2 x i64> %s, <2 x i64> zeroinitializer"""
    sweep.function(["<2 x i64>"] * 2, "<2 x i64>", body, [(3 << 64 | 3, 1 << 96 | 2, 12)])

    for width in [8, 16, 32]:
        narrow, wide = f"i{width}", f"i{2 * width}"
        body = f"%s = shl nsw {narrow} %a, {width - 1}\n%r = sext {narrow} %s to {wide}"
        sweep.function([narrow], wide, body, [(0, 0), (-1, -1 << width - 1)])
    body = "%s = shl nsw <2 x i32> %a, <i32 31, i32 1>\n%r = sext <2 x i32> %s to <2 x i64>"
    sweep.function(["<2 x i32>"], "<2 x i64>", body, [((2 << 32) - 1, (3 << 64) - (1 << 31))])
    return sweep.entries()


def _wide_shifts() -> list[Entry]:
    sweep = Sweep("wide_shifts", NVIDIA)
    for width in [65, 96, 128]:
        kind = f"i{width}"
        values = [1, -1, (0x1234_5678_9ABC_DEF1_0FED_CBA9_8765_4321 >> 128 - width) | 1]
        pairs = [(x, n) for x in [*values, ~values[2]] for n in [0, 1, 63, 64, width - 1]]
        for operation, rows in [
            ("shl", [(x, n, x << n) for x, n in pairs]),
            ("ashr", [(x, n, x >> n) for x, n in pairs]),
            ("lshr", [(x, n, x % (1 << width) >> n) for x, n in pairs]),
        ]:
            sweep.function([kind, kind], kind, f"%r = {operation} {kind} %a, %b", rows)
    return sweep.entries()


def _bfloats() -> list[Entry]:
    signs = Sweep("i1_to_bfloat", NVIDIA)
    signs.function(["i1"], "bfloat", "%r = sitofp i1 %a to bfloat", [(0, 0.0), (1, -1.0)])

    flushed = Sweep("bfloats", NVIDIA)
    pair = "%x = bitcast i32 %a to <2 x bfloat>\n%y = bitcast i32 %b to <2 x bfloat>\n"
    for test, results in [("olt", [1, 0]), ("uge", [0, 1]), ("one", [1, 1])]:
        rows = [(1.0, 2.0, results[0]), (-3.0, -4.0, results[1])]
        flushed.function(["bfloat"] * 2, "i1", f"%r = fcmp {test} bfloat %a, %b", rows)
        body = f"{pair}%r = fcmp {test} <2 x bfloat> %x, %y"
        rows = [(0xC040_3F80, 0xC080_4000, results[0] + 2 * results[1])]
        flushed.function(["i32"] * 2, "<2 x i1>", body, rows)
    for operation, result in [
        *[(f"f{name} bfloat %a, %b", r) for name, r in [("add", -1), ("sub", -5), ("mul", -6)]],
        ("fneg bfloat %a", 3),
        ("call bfloat @llvm.fabs(bfloat %a)", 3),
        ("call bfloat @llvm.minnum(bfloat %a, bfloat %b)", -3),
        ("call bfloat @llvm.maximum(bfloat %a, bfloat %b)", 2),
        ("call bfloat @llvm.fma(bfloat %a, bfloat %b, bfloat %b)", -4),
        ("call bfloat @llvm.floor(bfloat %a)", -3),
    ]:
        flushed.function(["bfloat"] * 2, "bfloat", f"%r = {operation}", [(-3.0, 2.0, result)])
    return [signs.entries(erratum="i1-to-bfloat")[2], *flushed.entries("--ftz")]


def _signs_of_nans() -> list[Entry]:
    def add(sweep: Sweep, kind: str, body: str, given: Entry) -> None:
        """With no bitcast, which LLVM would fold with the change of the sign."""
        start = f"%at = getelementptr {kind}, {_GLOBAL} %p, i32 %t\n%x = load {kind}, {_GLOBAL} %at"
        end = f"store {kind} %y, {_GLOBAL} %at"
        sweep.kernel(f"{_GLOBAL} %p", f"{start}\n{body}\n{end}", [given], len(given["buffer"]))

    shown, hidden = Sweep("signs_of_nans", NVIDIA), Sweep("unseen_signs", NVIDIA)
    for kind, bits, nan, sign in [
        ("half", "i16", 0x7C12, 1 << 15),
        ("bfloat", "i16", 0x7F92, 1 << 15),
        ("float", "i32", 0x7F80_1234, 1 << 31),
        ("double", "i64", 0x7FF0_0000_0000_1234, 1 << 63),
        ("<2 x half>", "i32", 0x7E12_7C01, 0x8000_8000),
        ("<2 x bfloat>", "i32", 0x7FD2_7F81, 0x8000_8000),
        ("<2 x float>", "i64", 0x7FC0_1234_7F80_0001, 0x8000_0000_8000_0000),
    ]:
        absolute = f"call {kind} @llvm.fabs({kind} %x)"
        choice = f"%c = icmp ne i32 %t, 1\n%y = select i1 %c, {kind} %n, {kind} %x"
        for body, results in [
            (f"%y = fneg {kind} %x", [nan | sign, nan]),
            (f"%y = {absolute}", [nan, nan]),
            (f"%n = {absolute}\n%y = fneg {kind} %n", [nan | sign] * 2),
            (f"%n = fneg {kind} %x\n{choice}", [nan | sign] * 2),
            (f"%y = call {kind} @llvm.copysign({kind} %x, {kind} zeroinitializer)", [nan, nan]),
        ]:
            add(shown, kind, body, buffer(bits, [nan, nan | sign], results))
    for kind in ["half", "float", "double"]:
        absolute = f"%n = call {kind} @llvm.fabs({kind} %x)\n"
        for body, result in [
            (f"{absolute}%y = fmul {kind} %n, %x", -9.0),
            (f"{absolute}%c = fcmp ogt {kind} %n, 2.0\n%y = uitofp i1 %c to {kind}", 1.0),
            (f"%y = fneg nnan {kind} %x", 3.0),
        ]:
            add(hidden, kind, body, buffer(kind, [-3.0], [result]))
    stock = {"has": [r"abs\.f32", r"neg\.f64"], "lacks": [r"(xor|and)\.b(16|64)"]}
    return [
        *shown.entries(erratum="sign-of-nan"),
        shown.entries("--ftz")[0],
        shown.entries()[2] | {"arch": "sm_75"},
        *hidden.entries(assembly=stock),
    ]


def _copies() -> list[Entry]:
    sweep = Sweep("copies", NVIDIA, "@shared = internal addrspace(3) global [200 x i8] undef")
    for kind, words in [
        ("[40 x i32]", 40),
        ("{[32 x i32], i32}", 33),
        ("i1024", 32),
        ("[600 x i32]", 600),
    ]:
        first, second = list(range(words)), list(range(1000, 1000 + words))
        body = f"""
            %x = load {kind}, {_GLOBAL} %a, align 4
            %y = load {kind}, {_GLOBAL} %b, align 4
            store {kind} %y, {_GLOBAL} %a, align 4
            store {kind} %x, {_GLOBAL} %b, align 4"""
        swapped = [buffer("i32", first, second), buffer("i32", second, first)]
        sweep.kernel(f"{_GLOBAL} %a, {_GLOBAL} %b", body, swapped)
        body = f"""
            %x = load {kind}, {_GLOBAL} %a, align 4
            %b = getelementptr i32, {_GLOBAL} %a, i32 1
            store {kind} %x, {_GLOBAL} %b, align 4"""
        sweep.kernel(f"{_GLOBAL} %a", body, [buffer("i32", [*first, 7], [0, *first])])
    for size, count in [("%n", 9), ("%n", 150), ("150", 150), ("9", 9)]:
        body = f"""
            %stack = alloca [200 x i8]
            %local = addrspacecast ptr %stack to ptr addrspace(5)
            call void @llvm.memmove(ptr addrspace(3) @shared, {_GLOBAL} %a, i64 {size}, i1 false)
            call void @llvm.memmove(ptr addrspace(5) %local, ptr addrspace(3) @shared,
                                    i64 {size}, i1 false)
            call void @llvm.memmove({_GLOBAL} %b, ptr addrspace(5) %local, i64 {size}, i1 false)"""
        arguments = [buffer("i8", range(count)), output("i8", range(count))]
        arguments += [{"type": "u64", "value": count}]
        sweep.kernel(f"{_GLOBAL} %a, {_GLOBAL} %b, i64 %n", body, arguments)
    return sweep.entries()


def _packed(width: int, *numbers: int) -> int:
    return sum(each % (1 << width) << width * i for i, each in enumerate(numbers))


def _initializers() -> list[Entry]:
    entries = []
    for name, constant, content in [
        ("half", "half 1.5", struct.pack("<e", 1.5)),
        ("bfloat", "bfloat -2.0", b"\x00\xc0"),
        (
            "three",
            "{<3 x float>, i32} {<3 x float> <float 1.0, float 2.0, float 3.0>, i32 7}",
            struct.pack("<3f4xi", 1, 2, 3, 7),
        ),
        ("i96", "[2 x i96] [i96 -1, i96 5]", b"\xff" * 12 + bytes(4) + b"\x05" + bytes(11)),
        ("i20", "{i20, i8} {i20 -1, i8 9}", b"\xff\xff\x0f\x00\x09"),
        ("bits", "<10 x i1> bitcast (i10 614 to <10 x i1>)", struct.pack("<H", 614)),
        ("i24s", "<2 x i24> <i24 1, i24 -1>", _packed(24, 1, -1).to_bytes(6, "little")),
    ]:
        sweep = Sweep(name, NVIDIA, f"@v = addrspace(1) global {constant}")
        body = f"""%at = getelementptr i8, {_GLOBAL} @v, i8 %a
            %r = load volatile i8, {_GLOBAL} %at"""
        sweep.function(["i8"], "i8", body, list(enumerate(content)))
        entries += sweep.entries()[:1]

    generic = f"addrspacecast ({_GLOBAL} @target to ptr)"
    number = f"ptrtoint (ptr {generic} to i64)"
    for name, constant, place, offset in [
        ("below", f"ptr getelementptr (i8, ptr {generic}, i64 -8)", 0, -8),
        ("minus", f"[2 x i64] [i64 1, i64 sub (i64 {number}, i64 3)]", 8, -3),
        ("unaligned", f"<{{i8, i64}}> <{{i8 1, i64 add (i64 {number}, i64 5)}}>", 1, 5),
        ("vector", f"<2 x ptr> <ptr null, ptr {generic}>", 8, 0),
    ]:
        prelude = f"@target = addrspace(1) global i64 0\n@v = addrspace(1) global {constant}"
        sweep = Sweep(name, NVIDIA, prelude)
        body = f"""%at = getelementptr i8, {_GLOBAL} @v, i8 %a
            %held = load volatile i64, {_GLOBAL} %at, align 1
            %r = sub i64 %held, {number}"""
        sweep.function(["i8"], "i64", body, [(place, offset)])
        entries += sweep.entries()[:1]

    other = f"ptrtoint ({_GLOBAL} @other to i64)"
    for constant in [
        f"i32 ptrtoint (ptr {generic} to i32)",
        f"i64 sub (i64 {number}, i64 {other})",
    ]:
        text = "@target = addrspace(1) global i8 0\n@other = addrspace(1) global i8 0\n"
        text += f"@computed = addrspace(1) global {constant}\n"
        refused = ["unsupported-initializer", "computed"]
        entries.append({"file": "computed.ll", "text": text, "arch": "sm_90", "error": refused})
    return entries


def _cycles() -> list[Entry]:
    prelude = """
        @"a.b" = internal global {ptr, i32} {ptr getelementptr (i8, ptr @c, i64 8), i32 1}
        @c = constant [2 x ptr] [ptr @c, ptr @d]
        @d = internal global ptr @"a.b"
    """
    sweep = Sweep("cycles", NVIDIA, prelude)
    body = """
        %c1 = load volatile ptr, ptr @"a.b"
        %d = load volatile ptr, ptr %c1
        %ab = load volatile ptr, ptr %d
        %field = getelementptr i8, ptr %ab, i64 8
        %one = load volatile i32, ptr %field
        %r = add i32 %a, %one"""
    sweep.function(["i32"], "i32", body, [(4, 5)])
    entries = sweep.entries(erratum="cyclic-initializer")
    refused = {"flags": ["--relocatable"], "launch": [], "error": ["own address"]}
    return [*entries, entries[0] | refused]


def _parameters() -> list[Entry]:
    sweep = Sweep("parameters", NVIDIA)
    for kind, bits, size in [
        *[(f"i{bits}", bits, size) for bits, size in [(5, 8), (24, 32), (40, 64), (96, 128)]],
        ("<8 x i1>", 8, 8),
        ("<3 x i4>", 12, 16),
        ("<64 x i1>", 64, 64),
        ("<5 x i24>", 120, 128),
    ]:
        number = 0x9E3779B97F4A7C15F39CC0605CEDC835 % (1 << bits)
        record = f"{{i8, [2 x {kind}]}}"
        sweep.text += f"""
            define {record} @wrap{bits}({kind} %x) noinline {{
              %r = insertvalue {record} zeroinitializer, {kind} %x, 1, 1
              ret {record} %r
            }}
            define {kind} @unwrap{bits}({record} %x) noinline {{
              %r = extractvalue {record} %x, 1, 1
              ret {kind} %r
            }}
            @pointer{bits} = addrspace(1) global ptr @unwrap{bits}
        """
        body = f"""
            %wrapped = call {record} @wrap{bits}({kind} %x)
            %callee = load ptr, {_GLOBAL} @pointer{bits}
            %y = call {kind} %callee({record} %wrapped)
            %bits = bitcast {kind} %y to i{bits}
            %wide = zext i{bits} %bits to i128
            %sum = add i128 %wide, %more
            store i128 %sum, {_GLOBAL} %out"""
        arguments = [{"type": f"u{size}", "value": number}, {"type": "u128", "value": 1}]
        parameters = f"{kind} %x, i128 %more, {_GLOBAL} %out"
        sweep.kernel(parameters, body, [*arguments, output("i128", [number + 1])])

    sweep.text += """
        define [0 x i32] @nothing({} %a, ptr byval({}) %b, i32 %x, ptr addrspace(1) %out) noinline {
          store i32 %x, ptr addrspace(1) %out
          ret [0 x i32] zeroinitializer
        }
    """
    body = f"%r = call [0 x i32] @nothing({{}} %a, ptr byval({{}}) %b, i32 %x, {_GLOBAL} %out)"
    arguments = [{"type": "u8", "value": 0}] * 2 + [{"type": "u32", "value": 6}]
    parameters = f"{{}} %a, ptr byval({{}}) %b, i32 %x, {_GLOBAL} %out"
    sweep.kernel(parameters, body, [*arguments, output("i32", [6])])
    return sweep.entries()


def _nulls() -> list[Entry]:
    sweep = Sweep("nulls", NVIDIA, "@shared = internal addrspace(3) global i32 undef")
    for pointer in ["addrspacecast (ptr addrspace(3) @shared to ptr)", "%stack"]:
        body = f"""
              %stack = alloca i32
              %p = select i1 %a, ptr null, ptr {pointer}
              %r = icmp eq ptr %p, null
              br i1 %b, label %use, label %done
            use:
              store volatile i32 1, ptr %p
              br label %done
            done:"""
        sweep.function(["i1", "i1"], "i1", body, [(0, 1, 0), (1, 0, 1)])
    # On a GPU, though not on the interpreter, that gives the address of the first variable.
    *others, direct = sweep.entries(assembly={"lacks": [r"cvta\.to\.shared"]})
    return [*others, direct | {"erratum": "generic-null"}]


def _wild_accesses() -> list[Entry]:
    sweep = Sweep("wild", NVIDIA, "@table = addrspace(4) global i32 0")
    body = """
          br i1 %a, label %wild, label %done
        wild:
          store volatile i32 1, ptr addrspace(4) @table
          br label %done
        done:
          %r = xor i1 %a, true"""
    sweep.function(["i1"], "i1", body, [(0, 1)])
    return sweep.entries(erratum="wild-access")[2:]


def _aliases() -> list[Entry]:
    prelude = f"""
        @private = private addrspace(1) global [2 x i32] [i32 3, i32 40]
        @table = alias [2 x i32], {_GLOBAL} @private
        @second = internal alias i32, getelementptr (i32, {_GLOBAL} @table, i64 1)
        @weak_name = weak alias i32 (i32), ptr @twice
        define i32 @twice(i32 %x) noinline {{
          %r = add i32 %x, %x
          ret i32 %r
        }}"""
    sweep = Sweep("aliases", NVIDIA, prelude)
    body = f"""
        %x = load volatile i32, {_GLOBAL} @table
        %y = load volatile i32, {_GLOBAL} @second
        %sum = add i32 %x, %y
        %more = add i32 %sum, %a
        %r = call i32 @weak_name(i32 %more)"""
    sweep.function(["i32"], "i32", body, [(500, 1086)])
    table = r"\.visible \.global .* table\["
    entries = sweep.entries(erratum="alias", assembly={"has": [table]})
    weak = {"has": [table, r"\.weak \.func .* weak_name\("]}
    return [*entries, entries[0] | {"flags": ["--relocatable"], "assembly": weak}]


def _nvvm() -> list[Entry]:
    prelude = """
        declare {i32, i1} @llvm.nvvm.shfl.sync.i32(i32, i32, i32, i32, i32)
        declare {i32, i1} @llvm.nvvm.vote.sync(i32, i32, i1)
        declare {i32, i1} @llvm.nvvm.match.all.sync.i64(i32, i64)
        declare i32 @llvm.nvvm.atomic.load.inc.32.p0i32(ptr, i32)
        declare double @llvm.nvvm.atomic.load.add.f64.p1f64(ptr addrspace(1), double)
        declare void @llvm.nvvm.membar(i32)
        @text = addrspace(1) global [27 x i8] c"@llvm.nvvm.atomic.load.inc\\00"
    """
    sweep = Sweep("nvvm", NVIDIA, prelude)
    lanes = range(32)

    def add(call: str, mode: int, field: int, results: list[int]) -> None:
        kind = ["i32", "i1"][field]
        for operand in [str(mode), "%b"]:
            body = f"""%low = icmp ult i32 %a, 5
                %pair = call {{i32, i1}} @llvm.nvvm.{call.format(operand)}
                %r = extractvalue {{i32, i1}} %pair, {field}"""
            sweep.function(["i32", "i32"], kind, body, [(i, mode, results[i]) for i in lanes])

    shuffle = "shfl.sync.i32(i32 -1, i32 {}, i32 %a, i32 2, i32 "
    add(shuffle + "31)", 0, 0, [2] * 32)
    add(shuffle + "0)", 1, 0, [i - 2 if i > 1 else i for i in lanes])
    add(shuffle + "31)", 2, 1, [i < 30 for i in lanes])
    add(shuffle + "31)", 3, 0, [i ^ 2 for i in lanes])
    for mode, field, result in [(0, 1, 0), (1, 1, 1), (2, 1, 0), (3, 0, 31)]:
        add("vote.sync(i32 -1, i32 {}, i1 %low)", mode, field, [result] * 32)
    add("match.all.sync.i64(i32 -1, i64 7)", 0, 0, [-1] * 32)
    body = f"""
        %x = call i32 @llvm.nvvm.atomic.load.inc.32.p0i32(ptr %counter, i32 2)
        %y = call double @llvm.nvvm.atomic.load.add.f64.p1f64({_GLOBAL} %sum, double 0.5)
        call void @llvm.nvvm.membar(i32 1)
        %letter = load volatile i8, {_GLOBAL} getelementptr (i8, {_GLOBAL} @text, i64 1)
        store i8 %letter, {_GLOBAL} %out"""
    arguments = [buffer("i32", [0], [1]), buffer("double", [1], [3]), output("i8", [ord("l")])]
    sweep.kernel(f"ptr %counter, {_GLOBAL} %sum, {_GLOBAL} %out", body, arguments, threads=4)
    return sweep.entries(assembly={"has": [r"membar\.cta"], "lacks": ["fence", r"\.sys"]})


def _wrappers() -> list[Entry]:
    """As clang writes CUDA's atomic functions with a toolkit's headers."""
    relaxed = Sweep("wrappers", NVIDIA)
    relaxed.text = """
        define internal i32 @_ZL12__iAtomicAddPii(ptr %p, i32 %x) alwaysinline {
          %r = atomicrmw add ptr %p, i32 %x seq_cst
          ret i32 %r
        }
        define internal i32 @_ZL12__iAtomicCASPiii(ptr %p, i32 %old, i32 %x) alwaysinline {
          %pair = cmpxchg ptr %p, i32 %old, i32 %x seq_cst seq_cst
          %r = extractvalue {i32, i1} %pair, 0
          ret i32 %r
        }
    """
    body = """%x = call i32 @_ZL12__iAtomicAddPii(ptr %p, i32 2)
        %y = call i32 @_ZL12__iAtomicCASPiii(ptr %p, i32 3, i32 9)"""
    relaxed.kernel("ptr %p", body, [buffer("i32", [1], [9])])

    unsigned = Sweep("unsigned", NVIDIA)
    unsigned.text = """
        define internal i32 @_ZL18__uAtomicMax_blockPjj(ptr %p, i32 %x) alwaysinline {
          %r = call i32 @llvm.nvvm.atomic.max.gen.i.cta(ptr %p, i32 %x)
          ret i32 %r
        }
        define internal i64 @_ZL21__ullAtomicMin_systemPyy(ptr %p, i64 %x) alwaysinline {
          %r = call i64 @llvm.nvvm.atomic.min.gen.i.sys(ptr %p, i64 %x)
          ret i64 %r
        }
    """
    body = """%x = call i32 @_ZL18__uAtomicMax_blockPjj(ptr %p, i32 -5)
        %y = call i64 @_ZL21__ullAtomicMin_systemPyy(ptr %q, i64 6)"""
    unsigned.kernel("ptr %p, ptr %q", body, [buffer("i32", [1], [-5]), buffer("i64", [-1], [6])])
    return [
        *relaxed.entries(erratum="cuda-atomic", assembly={"lacks": ["fence", "membar", r"\.sys"]}),
        *unsigned.entries(erratum="scoped-unsigned-atomic", assembly={"has": [r"atom\.sys"]}),
    ]


def entries() -> list[Entry]:
    kinds = [_shifts, _wide_shifts, _bfloats, _copies, _initializers, _cycles, _parameters, _nulls]
    kinds += [_wild_accesses, _aliases, _nvvm, _wrappers, _signs_of_nans]
    return [entry for kind in kinds for entry in kind()]
