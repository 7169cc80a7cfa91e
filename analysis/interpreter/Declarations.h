// Answers about declarations that Clang works out anew each time it is asked,
// and that the interpreter needs at every call and constant.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_DECLARATIONS_H
#define CUDAMEM_ANALYSIS_INTERPRETER_DECLARATIONS_H

#include "clang/AST/Decl.h"

namespace cudamem {

struct FunctionTraits {
  /// Null when there is no body to run.
  const clang::FunctionDecl *Definition = nullptr;
  unsigned Builtin = 0;
  bool NeverReturns = false;
};

class Declarations {
public:
  FunctionTraits of(const clang::FunctionDecl *Function);
  /// The value of a `const` variable, or null when only a run can tell it.
  const clang::APValue *constantOf(const clang::VarDecl *Variable);

private:
  llvm::DenseMap<const clang::FunctionDecl *, FunctionTraits> Functions;
  llvm::DenseMap<const clang::VarDecl *, const clang::APValue *> Constants;
};

} // namespace cudamem

#endif
