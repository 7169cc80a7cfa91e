#ifndef CUDAMEM_ANALYSIS_SYNTAX_WALK_H
#define CUDAMEM_ANALYSIS_SYNTAX_WALK_H

#include "clang/AST/Decl.h"

namespace cudamem {

/// Takes a statement and its ancestors, innermost last.
using StatementVisitor = llvm::function_ref<void(
    const clang::Stmt *, llvm::ArrayRef<const clang::Stmt *>)>;

/// Visits each statement that can run under \p Root. The bodies of lambdas are
/// functions of their own.
void walk(const clang::Stmt *Root, StatementVisitor Visit);

/// Walks the body and, for a constructor, the initialisers.
void walkFunction(const clang::FunctionDecl *Definition,
                  StatementVisitor Visit);

} // namespace cudamem

#endif
