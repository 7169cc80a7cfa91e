// The library functions that run a user's functor on the GPU. The front end
// gives each a short body from `prelude/Launchers.cuh` in place of its own.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_LAUNCHERS_H
#define CUDAMEM_ANALYSIS_SYNTAX_LAUNCHERS_H

#include "clang/AST/Decl.h"

namespace cudamem {

constexpr llvm::StringLiteral LaunchersNamespace = "__cudamem";

/// The macro that stands in for the body of a library's \p Function, or "".
llvm::StringRef standInMacroOf(const clang::FunctionDecl *Function);

/// Its body then shows a launch from the host, and nothing else that it does.
bool hasStandIn(const clang::FunctionDecl *Function);

} // namespace cudamem

#endif
