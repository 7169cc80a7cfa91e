// Proves fixes against the project, and writes them.

#ifndef CUDAMEM_TOOL_DRIVER_FIXES_H
#define CUDAMEM_TOOL_DRIVER_FIXES_H

#include "tool/engine/Engine.h"
#include "tool/fix/Proof.h"

namespace cudamem {

/// The analysis that fixes come from.
struct FixContext {
  Engine &Analyser;
  llvm::ArrayRef<std::string> Files;
  const Overlay &Unsaved;
  const Linted &Result;
  Sources &Texts;
  const std::atomic<bool> *Cancelled = nullptr;
};

/// Proves the fixes of \p Candidates in every configuration of every unit that
/// they would change, and takes away the others. When a file is no longer what
/// was parsed, it takes all away and fails.
llvm::Expected<ProvedFixes>
proveInProject(llvm::MutableArrayRef<Finding> Candidates,
               const FixContext &Context);

/// Replaces each file that is still as in \p Old, and calls \p Written for it.
/// Stops at the first failure.
llvm::Error writeFixes(const Overlay &Fixed, Sources &Old,
                       llvm::function_ref<void(const std::string &)> Written);

} // namespace cudamem

#endif
