// Ends a parse that would outgrow the stack, memory or anyone's patience.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_PARSELIMITS_H
#define CUDAMEM_ANALYSIS_FRONTEND_PARSELIMITS_H

#include "clang/Lex/Preprocessor.h"

namespace cudamem {

/// Past a limit, a fatal error names it and the file seems to end. The result
/// must be given each token.
std::function<void(const clang::Token &)>
enforceParseLimits(clang::Preprocessor &PP);

/// Reports that there are more than \p Limit of \p What.
void reportLimit(clang::DiagnosticsEngine &Diagnostics,
                 clang::SourceLocation Where, unsigned Limit,
                 llvm::StringRef What);

} // namespace cudamem

#endif
