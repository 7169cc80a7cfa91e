// System headers must know that Clang reads them, or they use what only GCC
// has. The user's files must see what their own compiler defines. So the macros
// that tell compilers apart change wherever an `#include` crosses between them.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_MACROVIEWS_H
#define CUDAMEM_ANALYSIS_FRONTEND_MACROVIEWS_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudamem {

/// Defined while system headers have their view, with which a parse starts.
constexpr llvm::StringLiteral SystemViewMacro = "__CUDAMEM_SYSTEM_VIEW";

/// The user's view starts without any of these macros.
void keepMacroViewsApart(clang::Preprocessor &PP);

} // namespace cudamem

#endif
