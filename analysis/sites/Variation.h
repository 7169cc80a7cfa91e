// Which declarations may mean something else in another build, or in another
// translation unit.

#ifndef CUDAMEM_ANALYSIS_SITES_VARIATION_H
#define CUDAMEM_ANALYSIS_SITES_VARIATION_H

#include "analysis/frontend/OtherBuilds.h"
#include "analysis/sites/Program.h"

namespace cudamem {

/// Answers for code in one file, since other files may include that one.
class Variation {
public:
  Variation(Program &Source, clang::FileID User) : Source(Source), User(User) {}

  /// Whether \p D, or any constant or type that it is made from, may differ.
  /// Template arguments are left aside.
  bool mayDiffer(const clang::NamedDecl *D);
  bool mayDiffer(const clang::Expr *E);
  /// Whether the template that \p Function comes from, if any, may have
  /// instantiations that this parse lacks.
  bool mayHaveOtherInstances(const clang::FunctionDecl *Function);

private:
  bool argumentsMayDiffer(const clang::DeclRefExpr *Name,
                          llvm::ArrayRef<const clang::Stmt *> Ancestors);
  bool anyMayDiffer(llvm::ArrayRef<const clang::NamedDecl *> Parts);
  bool hasUnseenUses(const clang::FunctionTemplateDecl *Template);

  Program &Source;
  clang::FileID User;
  /// Both are false while they are being worked out, which ends recursion.
  llvm::DenseMap<const clang::Decl *, bool> Differs, HasOtherInstances;
};

} // namespace cudamem

#endif
