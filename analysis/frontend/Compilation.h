// Runs Clang on an input, for a parse or for a precompiled header.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_COMPILATION_H
#define CUDAMEM_ANALYSIS_FRONTEND_COMPILATION_H

#include "analysis/frontend/Parse.h"
#include "analysis/frontend/ParseErrors.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

namespace cudamem {

using ConsumerFactory = llvm::function_ref<std::unique_ptr<clang::ASTConsumer>(
    clang::CompilerInstance &)>;

/// Gives the AST to the consumer that \p MakeConsumer returns, unless the parse
/// cannot start or is cancelled. The AST lasts as long as this object.
class Compilation {
public:
  Compilation(const ParseInput &Input, clang::TranslationUnitKind Kind,
              ParseErrors &Errors, ConsumerFactory MakeConsumer);
  ~Compilation();

  clang::CompilerInstance &compiler() const { return *Compiler; }

private:
  std::unique_ptr<clang::CompilerInstance> Compiler;
  std::unique_ptr<clang::FrontendAction> Run;
  bool HasBegun = false, MayLeak;
};

} // namespace cudamem

#endif
