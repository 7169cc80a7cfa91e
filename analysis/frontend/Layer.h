// A layer is a precompiled header followed by the choices that its directives
// made, and by a list of the user's top-level declarations in it. Without the
// list, finding those would load every declaration of the libraries, which
// takes longer than parsing most files.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_LAYER_H
#define CUDAMEM_ANALYSIS_FRONTEND_LAYER_H

#include "analysis/frontend/Choices.h"
#include "clang/Frontend/CompilerInstance.h"

namespace clang {
class ASTWriter;
} // namespace clang

namespace cudamem {

/// Makes a layer of the \p Bytes that \p Writer wrote for \p AST.
void completeLayer(llvm::SmallVectorImpl<char> &Bytes, clang::ASTWriter &Writer,
                   const clang::ASTContext &AST, const Choices &Made);

llvm::StringRef precompiledHeaderOf(llvm::StringRef Layer);

Choices choicesOf(llvm::ArrayRef<llvm::StringRef> Layers);

/// The top-level declarations outside system headers, in order, of a parse that
/// started from \p Layers.
std::vector<clang::Decl *>
userDeclarations(clang::CompilerInstance &Compiler,
                 llvm::ArrayRef<llvm::StringRef> Layers);

} // namespace cudamem

#endif
