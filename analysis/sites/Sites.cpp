#include "analysis/sites/Sites.h"

#include "analysis/syntax/Marks.h"
#include "clang/ASTMatchers/ASTMatchFinder.h"
#include "clang/ASTMatchers/ASTMatchers.h"

using namespace clang;
using namespace clang::ast_matchers;

namespace cudamem {
namespace {

AST_MATCHER(Decl, isTemplatePattern) { return Node.isTemplated(); }
AST_MATCHER(Decl, isForHost) { return isMarked<CUDAHostAttr>(&Node); }
AST_MATCHER(Decl, isForDevice) { return isMarked<CUDADeviceAttr>(&Node); }
AST_MATCHER(Decl, isConstant) { return isMarked<CUDAConstantAttr>(&Node); }
AST_MATCHER(FunctionDecl, hasOwnBody) {
  return Node.doesThisDeclarationHaveABody() && Node.getBody() &&
         !Node.isInvalidDecl();
}
AST_MATCHER(VarDecl, runsCodeAtStartUp) {
  return Node.isFileVarDecl() && Node.getInit() &&
         !Node.getInit()->isValueDependent() &&
         !Node.hasConstantInitialization();
}

using DeclVisitor = llvm::function_ref<void(const Decl *)>;

/// Visits declarations without walking statements, and never enters those of
/// system headers, which outnumber the user's a thousand to one.
void visitUserDeclarations(const Decl *D, const SourceManager &Sources,
                           DeclVisitor Visit) {
  if (!isa<TranslationUnitDecl>(D) &&
      (D->getLocation().isInvalid() ||
       Sources.isInSystemHeader(D->getLocation())))
    return;
  auto Enter = [&](const Decl *Inner) {
    visitUserDeclarations(Inner, Sources, Visit);
  };
  if (const auto *Template = dyn_cast<FunctionTemplateDecl>(D)) {
    Visit(Template->getTemplatedDecl());
    if (Template->isCanonicalDecl())
      for (const FunctionDecl *Instance : Template->specializations())
        if (const FunctionDecl *Definition = Instance->getDefinition())
          Enter(Definition);
  } else if (const auto *Template = dyn_cast<ClassTemplateDecl>(D)) {
    if (Template->isCanonicalDecl())
      llvm::for_each(Template->specializations(), Enter);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(D)) {
    if (Friend->getFriendDecl())
      Enter(Friend->getFriendDecl());
  } else {
    Visit(D);
    // A function's own declarations include its lambdas and local classes.
    if (const auto *Context = dyn_cast<DeclContext>(D))
      for (const Decl *Inner : Context->decls())
        if (!isa<FunctionDecl>(D) || isa<RecordDecl>(Inner))
          Enter(Inner);
  }
}

class Collector : public MatchFinder::MatchCallback {
public:
  explicit Collector(Sites &Found) : Found(Found) {}

  void addTo(MatchFinder &Finder) {
    auto IsKernel = hasAttr(attr::CUDAGlobal);
    auto IsConcrete = unless(isTemplatePattern());
    auto RunsOnHost =
        anyOf(isForHost(), unless(anyOf(isForDevice(), IsKernel)));
    auto IsOnDevice =
        anyOf(isForDevice(), hasAttr(attr::CUDAShared), isConstant());
    Finder.addMatcher(
        functionDecl(hasOwnBody(),
                     anyOf(functionDecl(IsKernel, IsConcrete).bind("kernel"),
                           functionDecl(IsKernel).bind("template"),
                           functionDecl(RunsOnHost, IsConcrete).bind("host"))),
        this);
    Finder.addMatcher(cxxMethodDecl(hasOverloadedOperatorName("()"),
                                    hasOwnBody(), isForDevice(), IsConcrete)
                          .bind("functor"),
                      this);
    Finder.addMatcher(
        varDecl(IsConcrete, isDefinition(),
                anyOf(varDecl(isConstant()).bind("constant"),
                      varDecl(unless(IsOnDevice), runsCodeAtStartUp())
                          .bind("start-up"))),
        this);
  }

  void run(const MatchFinder::MatchResult &Match) override {
    auto Keep = [&]<class T>(StringRef Name, std::vector<const T *> &List) {
      if (const auto *Node = Match.Nodes.getNodeAs<T>(Name))
        List.push_back(Node);
    };
    Keep("kernel", Found.Kernels);
    Keep("template", Found.UnusedTemplates);
    Keep("host", Found.HostFunctions);
    Keep("functor", Found.Functors);
    Keep("constant", Found.ConstantVariables);
    Keep("start-up", Found.StartUpVariables);
  }

private:
  Sites &Found;
};

} // namespace

Sites findSites(ASTContext &AST) {
  Sites Found;
  Collector Matches(Found);
  MatchFinder Finder;
  Matches.addTo(Finder);
  llvm::DenseSet<const Decl *> Seen;
  for (const Decl *TopLevel : AST.getTraversalScope())
    visitUserDeclarations(TopLevel, AST.getSourceManager(), [&](const Decl *D) {
      if (isa<FunctionDecl, VarDecl>(D) && Seen.insert(D).second)
        Finder.match(*D, AST);
      const auto *Function = dyn_cast<FunctionDecl>(D);
      Found.ReplacesNew |= Function && !Function->isImplicit() &&
                           Function->getDeclName().isAnyOperatorNew() &&
                           !isa<CXXMethodDecl>(Function);
    });

  llvm::DenseSet<const FunctionDecl *> Used;
  for (const FunctionDecl *Kernel : Found.Kernels)
    Used.insert(Kernel->getTemplateInstantiationPattern());
  llvm::erase_if(Found.UnusedTemplates,
                 [&](const FunctionDecl *F) { return Used.contains(F); });
  for (const FunctionDecl *Function : Found.HostFunctions)
    if (Function->isMain())
      Found.Main = Function;
  return Found;
}

} // namespace cudamem
