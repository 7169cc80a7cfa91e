// Calls and launches that a program makes to see whether they work.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_FALLBACKS_H
#define CUDAMEM_ANALYSIS_SYNTAX_FALLBACKS_H

#include "analysis/syntax/Outline.h"

namespace cudamem {

/// Whether a function tests the status that \p Call returns, or that a launch
/// leaves behind, and has another plan for when it fails.
bool expectsFailure(const Outline &Holder, const clang::Expr *Call);

/// Whether \p Handler only says what went wrong, and ends the program.
bool onlyGivesUp(const clang::Stmt *Handler);

} // namespace cudamem

#endif
