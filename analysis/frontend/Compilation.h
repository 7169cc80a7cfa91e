// Runs Clang on an input, for a parse or for a precompiled header.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_COMPILATION_H
#define CUDAMEM_ANALYSIS_FRONTEND_COMPILATION_H

#include "analysis/frontend/Parse.h"
#include "analysis/frontend/ParseErrors.h"
#include "clang/Frontend/CompilerInstance.h"

namespace cudamem {

using ConsumerFactory = llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(
    clang::CompilerInstance &)>;

/// Gives the AST to the consumer that \p MakeConsumer returns, unless the parse
/// cannot start or is cancelled.
void compile(const ParseInput &Input, clang::TranslationUnitKind Kind,
             ParseErrors &Errors, ConsumerFactory MakeConsumer);

} // namespace cudamem

#endif
