// What declarations, types and expressions are called.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_NAMES_H
#define CUDAMEM_ANALYSIS_SYNTAX_NAMES_H

#include "clang/AST/ASTContext.h"
#include "clang/AST/LambdaCapture.h"

namespace cudamem {

/// Whether \p Variable is CUDA's own, such as `threadIdx`, and has this name.
bool isBuiltinVariable(const clang::ValueDecl *Variable, llvm::StringRef Name);

/// The name, or "" for an operator, constructor or the like.
inline llvm::StringRef identifierOf(const clang::NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

/// Whether one of \p Words is a whole word of \p Name, as "Set" is of
/// `cublasSetStream` but not of `cudaSetupArgument`. It is only for libraries,
/// whose names follow their rules.
bool hasWord(llvm::StringRef Name, llvm::ArrayRef<llvm::StringRef> Words);

/// What a closure keeps in \p Field; null for any other field.
const clang::LambdaCapture *captureIn(const clang::FieldDecl *Field);

/// The outermost namespace around \p D, or "".
llvm::StringRef libraryOf(const clang::Decl *D);

inline bool isTorchNamespace(llvm::StringRef Name) {
  return llvm::is_contained({"at", "c10", "torch", "caffe2"}, Name);
}

/// Qualified, and without template arguments. A lambda has its function's name.
std::string plainName(const clang::FunctionDecl *Function);
/// Qualified, with template arguments.
std::string fullName(const clang::FunctionDecl *Function);
/// The same in every parse that has the function or variable.
std::string linkName(const clang::NamedDecl *D);

std::string typeName(clang::QualType Type, const clang::ASTContext &AST);
/// The array or pointer that an lvalue or address is made from, or "".
std::string baseName(const clang::Expr *E);

} // namespace cudamem

#endif
