#ifndef CUDAMEM_TOOL_SELECT_CHECKLIST_H
#define CUDAMEM_TOOL_SELECT_CHECKLIST_H

#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

namespace cudamem {

/// Whether each check is on. Checks without an entry are left as they were.
using CheckChoices = llvm::StringMap<bool>;

/// Reads comma-separated globs, in which a leading `-` turns checks off and
/// later entries win. A list that starts by naming a check turns the others
/// off.
llvm::Expected<CheckChoices> parseCheckList(llvm::StringRef List);

/// Fails when \p Glob matches no check.
llvm::Expected<std::vector<llvm::StringRef>>
checksMatching(llvm::StringRef Glob);

} // namespace cudamem

#endif
