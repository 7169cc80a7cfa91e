// Just enough of PTX to read the instructions of an `asm` statement.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_PTX_H
#define CUDAMEM_ANALYSIS_SYNTAX_PTX_H

#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

#include <vector>

namespace cudamem {

struct PtxInstruction {
  /// The opcode, split at its dots.
  llvm::SmallVector<llvm::StringRef> Parts;
  /// A braced list counts as one.
  llvm::SmallVector<llvm::StringRef, 4> Operands;
  /// The predicate under which it runs, or "".
  llvm::StringRef Guard;
  bool IsGuardNegated = false;

  /// Also true of a qualified part, such as `shared::cta`.
  bool has(llvm::StringRef Part) const;
  /// Whether it may write memory, or run code that does.
  bool mayWrite() const;
  /// The bytes that its type and vector length give, or 0.
  unsigned bytes() const;
};

/// The results refer to \p Text, and leave out its comments.
std::vector<PtxInstruction> parsePtx(llvm::StringRef Text);

} // namespace cudamem

#endif
