// Finds in one AST what a declaration of another stands for.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_LOOKUP_H
#define CUDAMEM_ANALYSIS_SYNTAX_LOOKUP_H

#include "clang/AST/DeclCXX.h"

namespace cudamem {

/// Qualifiers aside. The two may be from different ASTs.
bool isSameType(clang::QualType A, clang::QualType B);

/// The definition in \p AST that has the link name of \p Declared, or null.
/// It loads no more of a precompiled file than the names on the way.
const clang::FunctionDecl *definitionIn(clang::ASTContext &AST,
                                        const clang::FunctionDecl *Declared);

/// The method of \p Class, or of its bases, that a call of the virtual \p
/// Method runs. The two may be from different ASTs. Null if there is none.
const clang::CXXMethodDecl *overriderIn(const clang::CXXRecordDecl *Class,
                                        const clang::CXXMethodDecl *Method);

} // namespace cudamem

#endif
