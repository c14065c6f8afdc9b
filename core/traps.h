// For accesses that are undefined only if they run, but that a vendor's tools
// refuse to compile at all.

#ifndef KILN_CORE_TRAPS_H_
#define KILN_CORE_TRAPS_H_

namespace llvm {
class Instruction;
class Value;
}  // namespace llvm

namespace kiln {

// The pointer of an atomic update or exchange; null for other instructions.
const llvm::Value* UpdatedPointer(const llvm::Instruction& instruction);

// Whether `pointer` certainly comes from one in that address space.
bool PointsInto(const llvm::Value& pointer, unsigned space);

// Erases `instruction`, which is no terminator.
void ReplaceWithTrap(llvm::Instruction& instruction);

}  // namespace kiln

#endif  // KILN_CORE_TRAPS_H_
