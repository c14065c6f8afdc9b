// index-that-wraps (LLVM 204278): slsr takes the difference of two narrow
// indices in their own type. Neither need wrap for that to overflow.

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "core/passes/errata/common.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Analysis/AssumptionCache.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/ScalarEvolutionExpressions.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/Dominators.h"
#include "llvm/IR/GetElementPtrTypeIterator.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/PatternMatch.h"
#include "llvm/Support/KnownBits.h"

namespace kiln::errata {
namespace {

using llvm::GetElementPtrInst;
using llvm::SCEV;
using llvm::Value;
namespace pattern = llvm::PatternMatch;

// An index is compared with so many others. Past that, the worst is assumed.
constexpr size_t kMostPairs = 256;

// A polynomial, in arithmetic that does not wrap: the multiple of each product
// of values.
using Sum = std::map<std::multiset<const Value*>, int64_t>;

void Add(const Sum& terms, int64_t factor, Sum& sum) {
  for (const auto& [product, times] : terms) {
    sum[product] += times * factor;
    if (sum[product] == 0) sum.erase(product);
  }
}

// Nothing if it might be too large to compute with.
std::optional<Sum> Multiply(const Sum& left, const Sum& right) {
  constexpr size_t kMostTerms = 16;
  if (left.size() * right.size() > kMostTerms) return std::nullopt;
  Sum sum;
  for (const auto& [first, times] : left) {
    for (const auto& [second, more] : right) {
      if (!llvm::isInt<24>(times) || !llvm::isInt<24>(more))
        return std::nullopt;
      std::multiset<const Value*> product = first;
      product.insert(second.begin(), second.end());
      Add({{product, times}}, more, sum);
    }
  }
  return sum;
}

// Adds each step in computing `value` to `steps`.
Sum Expand(Value* value, std::vector<Sum>& steps, int depth = 0) {
  constexpr int kDeepest = 6;
  const auto expand = [&](Value* operand) {
    return Expand(operand, steps, depth + 1);
  };
  Sum sum = {{{value}, 1}};
  Value *x = nullptr, *y = nullptr;
  const llvm::APInt* number = nullptr;
  if (match(value, pattern::m_APInt(number)) && number->isSignedIntN(32)) {
    sum.clear();
    Add({{{}, 1}}, number->getSExtValue(), sum);
  } else if (depth == kDeepest) {
    return sum;
  } else if (match(value,
                   m_NSWAddLike(pattern::m_Value(x), pattern::m_Value(y)))) {
    sum = expand(x);
    Add(expand(y), 1, sum);
  } else if (match(value, m_NSWSub(pattern::m_Value(x), pattern::m_Value(y)))) {
    sum = expand(x);
    Add(expand(y), -1, sum);
  } else if (match(value, m_NSWMul(pattern::m_Value(x), pattern::m_Value(y)))) {
    sum = Multiply(expand(x), expand(y)).value_or(sum);
  } else if (match(value,
                   m_NSWShl(pattern::m_Value(x), pattern::m_APInt(number))) &&
             number->ult(32)) {
    sum = Multiply(expand(x), {{{}, int64_t{1} << number->getZExtValue()}})
              .value_or(sum);
  }
  steps.push_back(sum);
  return sum;
}

// Whether `to - from` is a small constant, or a step in computing them.
bool DifferenceFits(Value* from, Value* to) {
  std::vector<Sum> steps;
  Sum difference = Expand(to, steps);
  Add(Expand(from, steps), -1, difference);
  return llvm::is_contained(steps, difference) ||
         llvm::all_of(difference, [&](const auto& term) {
           return term.first.empty() &&
                  llvm::isIntN(to->getType()->getIntegerBitWidth(),
                               term.second);
         });
}

struct Index {
  GetElementPtrInst* address;
  unsigned operand;
  // The operand, or what it extends.
  llvm::Use* narrow;
};

std::vector<Index> NarrowIndices(llvm::Function& function) {
  std::vector<Index> found;
  for (llvm::Instruction& instruction : llvm::instructions(function)) {
    auto* address = llvm::dyn_cast<GetElementPtrInst>(&instruction);
    if (address == nullptr || address->getType()->isVectorTy()) continue;
    const unsigned width =
        function.getDataLayout().getIndexTypeSizeInBits(address->getType());
    auto level = llvm::gep_type_begin(address);
    for (llvm::Use& index : address->indices()) {
      auto* extension = llvm::dyn_cast<llvm::SExtInst>(index);
      llvm::Use& narrow = extension ? extension->getOperandUse(0) : index;
      if (!(level++).isStruct() &&
          narrow->getType()->getIntegerBitWidth() < width)
        found.push_back({address, index.getOperandNo(), &narrow});
    }
  }
  return found;
}

// Sees a function as slsr does.
class Distances {
 public:
  explicit Distances(llvm::Function& function)
      : function_(function),
        library_(function.getParent()->getTargetTriple()),
        calls_(library_),
        assumptions_(function),
        dominators_(function),
        loops_(dominators_),
        evolution_(function, calls_, assumptions_, dominators_, loops_) {}

  // Only indices that agree in this are related.
  std::pair<const SCEV*, llvm::Type*> ArrayOf(const Index& index) {
    llvm::SmallVector<const SCEV*> others;
    for (const llvm::Use& each : index.address->indices()) {
      others.push_back(each.getOperandNo() == index.operand
                           ? evolution_.getZero(each->getType())
                           : evolution_.getSCEV(each));
    }
    return {evolution_.getGEPExpr(llvm::cast<llvm::GEPOperator>(index.address),
                                  others),
            index.narrow->get()->getType()};
  }

  bool MayBeMisjudged(const Index& from, const Index& to) {
    if (from.address == to.address ||
        !dominators_.dominates(from.address, to.address))
      return false;
    const SCEV* start = evolution_.getSCEV(*from.narrow);
    const SCEV* end = evolution_.getSCEV(*to.narrow);
    const SCEV* difference = evolution_.getMinusSCEV(end, start);
    return start != end && IsAtHand(difference) &&
           !CarryStops(from, to, difference) &&
           evolution_.getSignedRange(end).signedSubMayOverflow(
               evolution_.getSignedRange(start)) !=
               llvm::ConstantRange::OverflowResult::NeverOverflows &&
           !(IsDefined(from, to) && DifferenceFits(*from.narrow, *to.narrow));
  }

 private:
  // An index that is computed ahead of its branch may overflow, whatever it
  // says.
  static bool IsDefined(const Index& from, const Index& to) {
    return llvm::impliesPoison(*from.narrow, *to.narrow) ||
           llvm::programUndefinedIfPoison(from.address);
  }

  // Whether a bit that is known to be 0 takes up the carry before it reaches
  // the sign, as between the rows of a tile.
  bool CarryStops(const Index& from, const Index& to,
                  const SCEV* difference) const {
    const auto* constant = llvm::dyn_cast<llvm::SCEVConstant>(difference);
    if (constant == nullptr || constant->getAPInt().isMinSignedValue())
      return false;
    const llvm::APInt& step = constant->getAPInt();
    llvm::APInt zeros =
        llvm::computeKnownBits(*(step.isNegative() ? to : from).narrow,
                               function_.getDataLayout())
            .Zero;
    zeros.clearSignBit();
    // The room below the highest of them is their own value.
    return step.abs().ule(zeros);
  }

  // slsr computes no difference of its own.
  bool IsAtHand(const SCEV* difference) {
    if (llvm::isa<llvm::SCEVConstant, llvm::SCEVUnknown>(difference))
      return true;
    if (types_.insert(difference->getType()).second) {
      for (llvm::Instruction& each : llvm::instructions(function_)) {
        if (each.getType() == difference->getType())
          computed_.insert(evolution_.getSCEV(&each));
      }
    }
    return computed_.contains(difference);
  }

  llvm::Function& function_;
  llvm::TargetLibraryInfoImpl library_;
  llvm::TargetLibraryInfo calls_;
  llvm::AssumptionCache assumptions_;
  llvm::DominatorTree dominators_;
  llvm::LoopInfo loops_;
  llvm::ScalarEvolution evolution_;
  // The values of all instructions of those types.
  llvm::SmallPtrSet<llvm::Type*, 2> types_;
  llvm::SmallPtrSet<const SCEV*, 32> computed_;
};

}  // namespace

std::vector<llvm::Use*> FindDistantIndices(llvm::Function& function) {
  const std::vector<Index> indices = NarrowIndices(function);
  if (indices.size() < 2 || llvm::all_of(indices, [&](const Index& each) {
        return llvm::isKnownNonNegative(*each.narrow, function.getDataLayout());
      }))
    return {};
  Distances distances(function);
  llvm::MapVector<std::pair<const SCEV*, llvm::Type*>, std::vector<Index>>
      arrays;
  for (const Index& each : indices)
    arrays[distances.ArrayOf(each)].push_back(each);
  llvm::SetVector<llvm::Use*> distant;
  for (const auto& [array, members] : arrays) {
    for (const Index& to : members) {
      if (members.size() > kMostPairs ||
          llvm::any_of(members, [&](const Index& from) {
            return distances.MayBeMisjudged(from, to);
          }))
        distant.insert(to.narrow);
    }
  }
  return {distant.begin(), distant.end()};
}

}  // namespace kiln::errata
