// Loads, stores, atomics, addresses and the stack. Every access but cp.async
// takes effect at once, so orderings and fences have nothing to do.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>

#include "tests/interpreter/floats.h"
#include "tests/interpreter/ptx/error.h"
#include "tests/interpreter/ptx/forms.h"
#include "tests/interpreter/ptx/spaces.h"
#include "tests/interpreter/ptx/thread.h"

namespace kiln::interpreter::ptx {
namespace {

using Op = const Instruction&;

char* Target(Thread& thread, Op at, int operand, Access access) {
  const Mnemonic& op = *at.op;
  return thread.Find(op.space, thread.Address(at.operands[operand], op.space),
                     op.vector_size * op.types[0].Bytes(), access);
}

const Operand& Element(Op at, int operand, int index) {
  const Operand& whole = at.operands[operand];
  if (at.op->vector_size == 1) return whole;
  if (std::ssize(whole.elements) != at.op->vector_size) {
    Unknown("a vector of another size");
  }
  return whole.elements[index];
}

Int Get(const char* bytes, Type type) {
  Int value = 0;
  std::memcpy(&value, bytes, type.Bytes());
  return type.Extend(value);
}

void Put(char* bytes, Type type, Int value) {
  std::memcpy(bytes, &value, type.Bytes());
}

// An element that is not used need not exist.
void Load(Thread& thread, Op at) {
  const Mnemonic& op = *at.op;
  const Type type = op.types[0];
  const int size = type.Bytes();
  const Access access =
      op.Has("nc") || op.Has("ldu") ? Access::kStaleLoad : Access::kLoad;
  const uint64_t address = thread.Address(at.operands[1], op.space);
  if (address % (op.vector_size * size) != 0) Fault("the load is misaligned");
  for (int i = 0; i < op.vector_size; ++i) {
    const bool used = Truncate(Int{at.used_bytes} >> i * size, size) != 0;
    thread.Write(
        Element(at, 0, i), type,
        used
            ? Get(thread.Find(op.space, address + i * size, size, access), type)
            : kGarbage);
  }
}

void Store(Thread& thread, Op at) {
  const Type type = at.op->types[0];
  char* bytes = Target(thread, at, 0, Access::kStore);
  for (int i = 0; i < at.op->vector_size; ++i, bytes += type.Bytes()) {
    const Operand& source = Element(at, 1, i);
    if (source.kind == Operand::Kind::kSink) continue;
    Put(bytes, type, thread.Read(source, type));
  }
}

// What an atomic leaves in memory that held `old`.
Int Update(const Mnemonic& op, bool is_global, Int old, Int b, Int c) {
  const Type type = op.types[0];
  if (type.IsFloat()) {
    const bool flush = is_global && type.format == FloatFormat::kF32;
    const Floats floats{type.format, Rounding::kNearestEven, flush, flush};
    Int sum = 0;
    for (int shift = 0; shift < type.Bits(); shift += type.lane_bits) {
      sum |= Int{floats.Add(old >> shift, b >> shift)} << shift;
    }
    return sum;
  }
  if (op.Has("add")) return old + b;
  if (op.Has("min")) return std::min(old, b);
  if (op.Has("max")) return std::max(old, b);
  if (op.Has("and")) return old & b;
  if (op.Has("or")) return old | b;
  if (op.Has("xor")) return old ^ b;
  if (op.Has("inc")) return old >= b ? 0 : old + 1;
  if (op.Has("dec")) return old == 0 || old > b ? b : old - 1;
  if (op.Has("cas")) return old == b ? c : old;
  return b;
}

void Atomic(Thread& thread, Op at) {
  const Mnemonic& op = *at.op;
  const Type type = op.types[0];
  // A `red` has no result.
  const int address = op.Has("atom") ? 1 : 0;
  if (std::ssize(at.operands) != address + (op.Has("cas") ? 3 : 2)) {
    Unknown("a wrong number of operands");
  }
  char* bytes = Target(thread, at, address, Access::kAtomic);
  const bool is_global =
      op.space != Space::kShared &&
      SpaceOf(thread.Address(at.operands[address], op.space)) == Space::kGlobal;
  const Int c = op.Has("cas") ? thread.Read(at.operands.back(), type) : 0;
  for (int i = 0; i < op.vector_size; ++i, bytes += type.Bytes()) {
    const Int old = Get(bytes, type);
    const Int b = thread.Read(Element(at, address + 1, i), type);
    Put(bytes, type, Update(op, is_global, old, b, c));
    if (address == 1) thread.Write(Element(at, 0, i), type, old);
  }
}

void ToGeneric(Thread& thread, Op at) {
  const Space space = at.op->space;
  const uint64_t address = thread.Address(at.operands[1], space);
  thread.WriteResult(address + Window(space));
}

Int IsInSpace(const Sources& in) {
  const Space space = SpaceOf(in.a);
  // The window of the parameters lies within that of global memory.
  return Int{space == in.op->space ||
             (space == Space::kParam && in.op->space == Space::kGlobal)};
}

void Allocate(Thread& thread, Op at) {
  constexpr Int kMaxBytes = 1 << 24;
  const Sources in = thread.ReadSources();
  if (in.a > kMaxBytes) Fault("the stack overflows");
  thread.WriteResult(thread.local.AllocateBarelyAligned(
      std::string(in.a, kUnwrittenByte), std::max<Int>(in.b, 8)));
}

// The destination holds garbage until the thread waits for the copy. A last
// operand says how many bytes to read, with zeros after them.
void StartCopy(Thread& thread, Op at) {
  const auto find = [&](int operand, Space space, Access access) {
    return thread.Find(space, thread.Address(at.operands[operand], space),
                       thread.Read(at.operands[2], kU32), access);
  };
  std::string bytes(thread.Read(at.operands[2], kU32), 0);
  if (const size_t size = thread.Read(at.operands.back(), kU32))
    std::memcpy(bytes.data(), find(1, Space::kGlobal, Access::kLoad), size);
  char* destination = find(0, Space::kShared, Access::kStore);
  std::memset(destination, kUnwrittenByte, bytes.size());
  thread.copies.back().push_back({destination, bytes});
}

void WaitForCopies(Thread& thread, Op at) {
  const size_t pending = thread.Read(at.operands[0], kU32);
  while (thread.copies.size() > pending + 1) {
    for (const auto& [destination, bytes] : thread.copies.front())
      std::ranges::copy(bytes, destination);
    thread.copies.erase(thread.copies.begin());
  }
}

void Nothing(Thread& thread, Op at) {}

// clang-format off
constexpr Form kForms[] = {
    {"ld weak|volatile? global|SHARED|const|local|PARAM? ca|cg|cs|lu|cv|EVICT? PREFETCH? v2|v4|v8? b8|BYTE|BITS|INT|b128|f32|f64", "tx", Load},
    {"ld mmio? relaxed|acquire SCOPE global|SHARED? EVICT? PREFETCH? v2|v4|v8? b8|BYTE|BITS|INT|b128|f32|f64", "tx", Load},
    {"ld global nc ca|cg|cs|EVICT? PREFETCH? v2|v4|v8? b8|BYTE|BITS|INT|b128|f32|f64", "tx", Load},
    {"ldu global? v2|v4? b8|BYTE|BITS|INT|b128|f32|f64", "tx", Load},
    {"st weak|volatile? global|SHARED|local|PARAM? wb|cg|cs|wt|EVICT? v2|v4|v8? b8|BYTE|BITS|INT|b128|f32|f64", "xt", Store},
    {"st mmio? relaxed|release SCOPE global|SHARED? EVICT? v2|v4|v8? b8|BYTE|BITS|INT|b128|f32|f64", "xt", Store},

    {"atom|red SEMANTICS? SCOPE? global|SHARED? LOGIC b32|b64", "xx?x", Atomic},
    {"atom|red SEMANTICS? SCOPE? global|SHARED? add|min|max LONG", "xx?x", Atomic},
    {"atom|red SEMANTICS? SCOPE? global|SHARED? inc|dec u32", "xx?x", Atomic},
    {"atom|red SEMANTICS? SCOPE? global|SHARED? add v2|v4? f32|f64", "xx?x", Atomic},
    {"atom|red SEMANTICS? SCOPE? global|SHARED? add noftz v2|v4|v8? HALF|BFLOAT", "xx?x", Atomic},
    {"atom SEMANTICS? SCOPE? global|SHARED? exch|cas BITS|b128", "xxx?x", Atomic},
    {"cp async ca|cg SHARED global", "xxu?u", StartCopy},
    {"cp async commit_group", "", [](Thread& thread, Op at) { thread.copies.emplace_back(); }},
    {"cp async wait_group", "u", WaitForCopies},
    {"fence sc|SEMANTICS? SCOPE", "", Nothing},
    {"membar cta|gl|sys", "", Nothing},
    {"prefetch|prefetchu global|local? L1|L2|L2::evict_last|L2::evict_normal", "x", Nothing},
    {"nanosleep u32", "t", Nothing},

    {"cvta global|SHARED|const|local|PARAM u64", "tt", ToGeneric},
    {"cvta to global|SHARED|const|local|PARAM u64", "tt", [](const Sources& in) { return in.a - Window(in.op->space); }},
    {"isspacep global|SHARED|const|local|PARAM", "px", IsInSpace},

    {"alloca u32|u64", "tt?u", Allocate},
    {"stacksave u32|u64", "t", [](Thread& thread, Op at) { thread.WriteResult(thread.local.Top()); }},
    {"stackrestore u32|u64", "t", [](Thread& thread, Op at) {
       const Int top = thread.ReadSources(0).a;
       if (top < thread.frames.back().stack_top_of_caller || top > thread.local.Top()) Fault("this is not from stacksave");
       thread.local.PopTo(top);
     }},
};
// clang-format on

}  // namespace

absl::Span<const Form> MemoryForms() { return kForms; }

}  // namespace kiln::interpreter::ptx
