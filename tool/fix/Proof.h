// A fix is offered only after the fixed code has been analysed: its finding
// must be gone, with no new warning, error or lost code in its place. A kernel
// that is only made faster must use the same elements.

#ifndef CUDAMEM_TOOL_FIX_PROOF_H
#define CUDAMEM_TOOL_FIX_PROOF_H

#include "files/EditSet.h"
#include "findings/Report.h"

namespace cudamem {

struct ProvedFixes {
  EditSet Edits;
  /// How many findings they remove.
  size_t Count = 0;
};

/// Analyses the same files again, with the given texts in place of theirs.
using Reanalyse = llvm::function_ref<Report(const Overlay &)>;

/// Tries the fixes of \p Candidates together and takes away those that fail.
/// \p Before is the whole report that they were selected from. It and those of
/// \p Lint hold a finding once for each unit and configuration that has it.
ProvedFixes proveFixes(llvm::MutableArrayRef<Finding> Candidates,
                       const Report &Before, Sources &Files, Reanalyse Lint);

} // namespace cudamem

#endif
