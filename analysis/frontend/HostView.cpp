#include "analysis/frontend/HostView.h"

#include "analysis/frontend/Tokens.h"
#include "analysis/syntax/Marks.h"
#include "analysis/syntax/NameFinder.h"
#include "analysis/syntax/Places.h"

using namespace clang;

namespace cudamem {
namespace {

/// Whether \p Branch, which the host may take, has code that we would look at.
bool holdsHostCode(const UntakenBranch &Branch) {
  return hasTokens(Branch.Text, {"<<", "<"}) ||
         hasTokens(Branch.Text, {"main", "("}) ||
         llvm::any_of(tokenize(Branch.Text), [](StringRef Word) {
           return Word.starts_with("cudaM") || Word.starts_with("cudaLaunch");
         });
}

/// Follows the names in host functions, to all that they rely on.
class Reliance : public ConstDynamicRecursiveASTVisitor {
public:
  Reliance(ASTContext &AST, const TargetUses &Uses) : Where(AST), Uses(Uses) {
    ShouldVisitTemplateInstantiations = true;
    Names.FindsConstructors = true;
  }

  bool reachesTarget(const ASTContext &AST) {
    TraverseAST(AST);
    for (size_t Next = 0; Next < Names.Named.size(); ++Next)
      if (dependsOnTarget(Names.Named[Next]))
        return true;
    return false;
  }

private:
  bool TraverseStmt(const Stmt *) override { return true; }
  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && !isDeviceCode(*Function))
      Names.add(Function);
    return true;
  }

  bool isTouched(const Decl *D) {
    return Uses.touch(Where.around(D->getSourceRange()));
  }

  bool dependsOnTarget(const NamedDecl *D) {
    if (D->getLocation().isInvalid() || Where.isInLibrary(D->getLocation()) ||
        isa<TemplateDecl>(D))
      return false;
    if (const auto *Function = dyn_cast<FunctionDecl>(D)) {
      D = Function->getDefinition();
      if (!D || runsOnlyOnDevice(*Function))
        return false;
    } else if (const auto *Class = dyn_cast<RecordDecl>(D)) {
      // Its methods count when they are called.
      Names.Named.insert_range(Class->fields());
      return false;
    } else if (D->getParentFunctionOrMethod()) {
      return false;
    }
    Names.TraverseDecl(D);
    return isTouched(D);
  }

  Places Where;
  const TargetUses &Uses;
  NameFinder Names;
};

} // namespace

bool hostViewDiffers(ASTContext &AST, const Choices &Made) {
  if (Made.HostViewDiffers)
    return *Made.HostViewDiffers;
  const TargetUses &Uses = Made.Target;
  return !Uses.Spans.empty() &&
         (llvm::any_of(Made.Untaken,
                       [&](const UntakenBranch &Branch) {
                         return Uses.touch({Branch.File, Branch.Line, 0,
                                            Branch.Line}) &&
                                holdsHostCode(Branch);
                       }) ||
          Reliance(AST, Uses).reachesTarget(AST));
}

} // namespace cudamem
