#include "analysis/frontend/InactiveCode.h"

#include "analysis/frontend/Tokens.h"
#include "analysis/hardware/Target.h"
#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Names.h"
#include "analysis/syntax/Places.h"
#include "analysis/syntax/Walk.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace cudamem {
namespace {

/// The least target that meets \p Condition, if it tests nothing else.
std::optional<Target> targetFor(StringRef Condition) {
  static const llvm::Regex Test(
      "^(defined ?\\(? ?__CUDA_ARCH__ ?\\)? ?&& ?)?\\(?("
      "(defined ?\\(? ?)?__CUDA_ARCH_FEAT_SM([0-9]+)_ALL|"
      "(__CUDA_ARCH__ ?[>=]= ?|!\\(__CUDA_ARCH__ ?< ?)([0-9]+)0)[ )]*$");
  SmallVector<StringRef> Parts;
  if (!Test.match(Condition, &Parts))
    return std::nullopt;
  return parseTarget(Parts[4].empty() ? Parts[6].str() : Parts[4].str() + "a");
}

std::string needsOf(const UntakenBranch &Branch) {
  std::optional<Target> Arch = targetFor(Branch.Condition);
  return "it needs `" + Branch.Condition + "`" +
         (Arch ? ", as with --arch=" + Arch->name() : "");
}

/// Whether what is left of \p Function is a stub, such as a trap or a message.
bool isStub(const FunctionDecl *Function, const Places &Where) {
  bool Works = false;
  walk(Function->getBody(), [&](const Stmt *S, ArrayRef<const Stmt *>) {
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    const auto *Member = dyn_cast<MemberExpr>(S);
    const auto *Call = dyn_cast<CallExpr>(S);
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    bool Complains =
        Callee && Where.isInLibrary(Callee->getLocation()) &&
        llvm::is_contained({"__trap", "__brkpt", "printf", "__assert_fail"},
                           identifierOf(Callee));
    Works |= isa<ArraySubscriptExpr>(S) || (Member && Member->isArrow()) ||
             (Unary && Unary->getOpcode() == UO_Deref) || (Call && !Complains);
  });
  return !Works;
}

/// Finds the device code whose body is mostly in branches that were not taken.
class HollowFinder : public DynamicRecursiveASTVisitor {
public:
  HollowFinder(ASTContext &AST, ArrayRef<UntakenBranch> Untaken, Report &Result)
      : Where(AST), Untaken(Untaken), Result(Result) {}

private:
  bool TraverseStmt(Stmt *) override { return true; }

  bool VisitFunctionDecl(FunctionDecl *Function) override {
    if (!Function->doesThisDeclarationHaveABody() ||
        !runsOnlyOnDevice(*Function))
      return true;
    Place Whole = Where.around(Function->getSourceRange());
    const UntakenBranch *Largest = nullptr;
    size_t Missing = 0, Most = 0;
    for (const UntakenBranch &Branch : Untaken) {
      size_t Size = Branch.isWithin(Whole) ? tokenize(Branch.Text).size() : 0;
      Missing += Size;
      if (Size > Most)
        std::tie(Largest, Most) = std::pair(&Branch, Size);
    }
    if (Largest && Function->getBody())
      note(Function, *Largest, Missing);
    return true;
  }

  void note(const FunctionDecl *Function, const UntakenBranch &Largest,
            size_t MissingTokens) {
    std::string Body =
        Where.textOf(Function->getBody()->getSourceRange()).str();
    // Two versions of about one size are alternatives, of which we saw one.
    bool IsMostlyMissing = 3 * MissingTokens > 2 * tokenize(Body).size();
    bool IsStub = isStub(Function, Where);
    auto Add = [&](const Place &At, StringRef What) {
      Result.Skips.push_back(
          {At,
           llvm::formatv("{0} '{1}' is in a branch that is not taken: {2}",
                         What, plainName(Function), needsOf(Largest)),
           /*Lost=*/false});
    };
    Place Name = Where.of(Function), Branch{Largest.File, Largest.Line};
    if (!Function->hasAttr<CUDAGlobalAttr>()) {
      if (IsStub && IsMostlyMissing && hasTokens(Largest.Text, {"["}) &&
          (Function->isReferenced() || Function->isTemplated()))
        Add(Branch, "the body of device function");
    } else if (!llvm::is_contained(Result.Kernels, Name)) {
      // It has a note for another reason.
    } else if (IsStub) {
      std::erase(Result.Kernels, Name);
      Add(Name, "the body of kernel");
    } else if (IsMostlyMissing) {
      Add(Branch, "most of kernel");
    }
  }

  Places Where;
  ArrayRef<UntakenBranch> Untaken;
  Report &Result;
};

} // namespace

void noteInactiveCode(ASTContext &AST, ArrayRef<UntakenBranch> Untaken,
                      Report &Result) {
  for (const UntakenBranch &Branch : Untaken)
    // A header may be included again with other macros.
    if (Branch.HasKernel && llvm::none_of(Result.Kernels, [&](const Place &K) {
          return Branch.holds(K);
        }))
      Result.Skips.push_back(
          {{Branch.File, Branch.Line},
           "this branch holds a kernel, but is not taken: " + needsOf(Branch),
           /*Lost=*/false});
  if (!Untaken.empty())
    HollowFinder(AST, Untaken, Result).TraverseAST(AST);
}

} // namespace cudamem
