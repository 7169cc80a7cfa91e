#ifndef CUDAMEM_ANALYSIS_SYNTAX_FALLBACKS_H
#define CUDAMEM_ANALYSIS_SYNTAX_FALLBACKS_H

#include "clang/AST/Expr.h"

namespace cudamem {

/// Whether \p Holder tests the status that \p Call returns, and has another
/// plan for when it fails.
bool expectsFailure(const clang::FunctionDecl *Holder, const clang::Expr *Call);

} // namespace cudamem

#endif
