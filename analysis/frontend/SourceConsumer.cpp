#include "analysis/frontend/SourceConsumer.h"

#include "analysis/frontend/LibraryBodies.h"
#include "analysis/frontend/ParseLimits.h"
#include "analysis/frontend/RemovedNames.h"
#include "analysis/syntax/Marks.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/SemaConsumer.h"

using namespace clang;

namespace cudamem {
namespace {

void markSharedVariables(Decl &D) {
  // A pattern's attribute would be copied to its instantiations too early.
  if (D.isTemplated())
    return;
  auto IsMark = [](const AnnotateAttr *A) {
    return A->getAnnotation() == "shared";
  };
  if (auto *Variable = dyn_cast<VarDecl>(&D)) {
    if (Variable->getTSCSpec() == TSCS_unspecified ||
        llvm::none_of(D.specific_attrs<AnnotateAttr>(), IsMark))
      return;
    // Others stay `thread_local`, as what follows a precompiled header may
    // declare them again.
    if (Variable->isLocalVarDecl() && !Variable->hasExternalStorage()) {
      Variable->setTSCSpec(TSCS_unspecified);
      Variable->setStorageClass(SC_Static);
    }
    D.dropAttrs<CUDADeviceAttr, CUDAConstantAttr, CUDASharedAttr>();
    D.addAttr(CUDASharedAttr::Create(D.getASTContext(), D.getLocation()));
  } else if (auto *Context = dyn_cast<DeclContext>(&D)) {
    for (Decl *Inner : Context->noload_decls())
      markSharedVariables(*Inner);
  }
}

/// nvcc takes `x = {}` for a move, where Clang cannot choose between that and
/// an assignment from another class. A true `enable_if` only breaks such ties.
void preferMove(CXXMethodDecl &Method) {
  // A definition that came later would lack the attribute, and so not match.
  if (!Method.isMoveAssignmentOperator() || !Method.isDefined() ||
      Method.isVirtual() || Method.isTemplated() ||
      llvm::none_of(Method.getParent()->methods(), [](const CXXMethodDecl *M) {
        return M->getOverloadedOperator() == OO_Equal &&
               !M->isMoveAssignmentOperator() && !M->isCopyAssignmentOperator();
      }))
    return;
  ASTContext &AST = Method.getASTContext();
  for (FunctionDecl *Version : Method.redecls())
    Version->addAttr(EnableIfAttr::CreateImplicit(
        AST, CXXBoolLiteralExpr::Create(AST, true, AST.BoolTy, {}), ""));
}

class SourceConsumer : public SemaConsumer {
public:
  SourceConsumer(const ParseSetup &Setup, const std::atomic<bool> *Cancelled)
      : Libraries(Setup.libraryDirs()), Cancelled(Cancelled),
        IsForHost(Setup.IsForHost) {}

  void InitializeSema(Sema &S) override {
    Semantics = &S;
    offerRemovedNames(S);
  }

  bool HandleTopLevelDecl(DeclGroupRef Group) override {
    // These would be searched for breaches of the device's rules, which cost no
    // code, and each would be loaded from a precompiled header to that end.
    Semantics->DeclsToCheckForDeferredDiags.clear();
    llvm::append_range(Parsed, Group);
    for (Decl *D : Group)
      if (auto *Method = dyn_cast<CXXMethodDecl>(D))
        preferMove(*Method);
    return !Cancelled || !*Cancelled;
  }

  void HandleTagDeclDefinition(TagDecl *Class) override {
    if (auto *Record = dyn_cast<CXXRecordDecl>(Class);
        Record && Record->hasUserDeclaredMoveAssignment())
      for (CXXMethodDecl *Method : Record->methods())
        preferMove(*Method);
    // Templates that recurse in two directions never reach Clang's limit on
    // depth.
    constexpr unsigned MaxClasses = 500000;
    if (++Classes == MaxClasses)
      reportLimit(Class->getASTContext().getDiagnostics(), Class->getLocation(),
                  MaxClasses, "classes");
  }

  /// Declarations in a precompiled header were marked when it was built.
  void HandleInterestingDecl(DeclGroupRef) override {}

  void HandleTranslationUnit(ASTContext &) override {
    for (Decl *D : Parsed)
      markSharedVariables(*D);
  }

  bool shouldSkipFunctionBody(Decl *D) override {
    const SourceManager &Sources = D->getASTContext().getSourceManager();
    SourceLocation Where = Sources.getExpansionLoc(D->getLocation());
    FunctionDecl *Function = D->getAsFunction();
    if (!Sources.isInSystemHeader(Where)) {
      // Clang holds an inline function to the device's rules only once a kernel
      // calls it. A template is spared anyway, and if inline would ignore
      // `extern template`.
      if (Function && !Function->isTemplated() && !isDeviceCode(*Function))
        Function->setImplicitlyInline();
      return IsForHost && Function && runsOnlyOnDevice(*Function);
    }
    return Libraries.shouldSkip(*D, Semantics->getPreprocessor());
  }

private:
  LibraryBodies Libraries;
  const std::atomic<bool> *Cancelled;
  bool IsForHost;
  Sema *Semantics = nullptr;
  std::vector<Decl *> Parsed;
  unsigned Classes = 0;
};

} // namespace

std::unique_ptr<ASTConsumer>
makeSourceConsumer(const ParseSetup &Setup,
                   const std::atomic<bool> *Cancelled) {
  return std::make_unique<SourceConsumer>(Setup, Cancelled);
}

} // namespace cudamem
