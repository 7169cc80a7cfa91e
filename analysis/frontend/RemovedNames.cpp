#include "analysis/frontend/RemovedNames.h"

#include "clang/Sema/Lookup.h"

using namespace clang;

namespace cudamem {
namespace {

class RemovedNames : public ExternalSemaSource {
  bool LookupUnqualified(LookupResult &Result, Scope *) override {
    if (Result.isForRedeclaration() || !Result.getLookupName().isIdentifier())
      return false;
    ASTContext &AST = Result.getSema().getASTContext();
    if (!Removed)
      Removed = AST.getTranslationUnitDecl()
                    ->lookup(&AST.Idents.get("__removed"))
                    .find_first<NamespaceDecl>();
    return Removed && Result.getSema().LookupQualifiedName(Result, Removed);
  }

  NamespaceDecl *Removed = nullptr;
};

} // namespace

void offerRemovedNames(Sema &Semantics) {
  Semantics.addExternalSource(llvm::makeIntrusiveRefCnt<RemovedNames>());
}

} // namespace cudamem
