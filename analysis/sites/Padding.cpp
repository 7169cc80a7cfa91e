#include "analysis/sites/Padding.h"

#include "analysis/hardware/Costs.h"
#include "analysis/sites/Variation.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"

#include <set>

using namespace clang;

namespace cudamem {
namespace {

/// Finds every use of an array, also in types and in code that cannot run.
class UseFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit UseFinder(const VarDecl *Array) : Array(Array) {
    TraverseDecl(cast<Decl>(Array->getDeclContext()));
  }

  /// The last subscript of each use that reaches an element.
  std::vector<const ArraySubscriptExpr *> Elements;
  unsigned Uses = 0;

private:
  bool VisitDeclRefExpr(const DeclRefExpr *Name) override {
    Uses += Name->getDecl() == Array;
    return true;
  }

  bool VisitArraySubscriptExpr(const ArraySubscriptExpr *E) override {
    const Expr *Base = E->getBase()->IgnoreParenImpCasts();
    while (isa<ArraySubscriptExpr>(Base) && Base->getType()->isArrayType())
      Base = cast<ArraySubscriptExpr>(Base)->getBase()->IgnoreParenImpCasts();
    if (const auto *Name = dyn_cast<DeclRefExpr>(Base);
        Name && Name->getDecl() == Array && !E->getType()->isArrayType())
      Elements.push_back(E);
    return true;
  }

  const VarDecl *Array;
};

bool isConstant(const Expr *E, const ASTContext &AST) {
  return !E->isValueDependent() && E->isIntegerConstantExpr(AST);
}

/// `tile[0][i]` is how an array is used flat, and other arguments than those
/// that we saw may take `i` further.
bool mayRunOnFromFixedRow(const ArraySubscriptExpr *E, const ASTContext &AST) {
  const auto *Row =
      cast<ArraySubscriptExpr>(E->getBase()->IgnoreParenImpCasts());
  return isConstant(Row->getIdx(), AST) && !isConstant(E->getIdx(), AST);
}

/// Whether every use is of one element, within the row that it names.
/// With \p Builds, in all of them.
bool staysInRows(Program &Source, Variation *Builds, const VarDecl *Array) {
  UseFinder Found(Array);
  auto Verdict = [&](const ArraySubscriptExpr *E) -> std::optional<bool> {
    auto Entry = Source.StaysInRow.find(E->getRBracketLoc());
    return Entry == Source.StaysInRow.end() ? std::nullopt
                                            : std::optional(Entry->second);
  };
  auto ColumnOf = [&](const ArraySubscriptExpr *E) {
    llvm::FoldingSetNodeID Column;
    E->getIdx()->Profile(Column, Source.AST, /*Canonical=*/true);
    return Column;
  };
  auto Stays = [&](const ArraySubscriptExpr *E) {
    if (mayRunOnFromFixedRow(E, Source.AST) ||
        (Builds && Builds->mayDiffer(E->getIdx())))
      return false;
    if (std::optional<bool> Seen = Verdict(E))
      return *Seen;
    // No run came here, as to the zeros for a tile's edge.
    return llvm::any_of(Found.Elements, [&](const ArraySubscriptExpr *Other) {
      return Verdict(Other) && ColumnOf(Other) == ColumnOf(E);
    });
  };
  return Found.Uses == Found.Elements.size() &&
         llvm::all_of(Found.Elements, Stays);
}

/// Whether \p Callee takes shared memory that we cannot count, or needs all the
/// blocks to stay resident.
bool hasUnseenNeeds(const FunctionDecl *Callee) {
  if (!isInLibrary(Callee))
    return !Callee->hasBody() && !Callee->isDefaulted() &&
           !Callee->getBuiltinID() && !Callee->isImplicit();
  const auto *Constructor = dyn_cast<CXXConstructorDecl>(Callee);
  // Without storage from the caller, CUB declares its own.
  return (libraryOf(Callee) == "cub" && Constructor &&
          Constructor->isDefaultConstructor()) ||
         identifierOf(Callee) == "this_grid";
}

bool callsThroughPointer(const FunctionDecl *Function) {
  bool Calls = false;
  walkFunction(Function, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    const auto *Call = dyn_cast<CallExpr>(S);
    Calls |= Call && !Call->getDirectCallee();
  });
  return Calls;
}

class KernelJudge {
public:
  KernelJudge(Program &Source, const FunctionDecl *Kernel, Variation &Builds)
      : Source(Source), Kernel(Kernel), Sources(Source.AST.getSourceManager()),
        Builds(Builds) {}

  /// Whether every build gives the kernel the code and the static shared memory
  /// that this one does, and no other shared memory.
  bool isSettled() {
    return llvm::all_of(Source.Code.reachableFrom(Kernel),
                        [&](const FunctionDecl *F) { return isSettled(F); });
  }

  bool mayPad(const VarDecl *Array) {
    const auto *Owner = cast<FunctionDecl>(Array->getDeclContext());
    auto LeadsOthersToIt = [&](const FunctionDecl *Helper) {
      return Helper != Kernel &&
             llvm::is_contained(Source.Code.reachableFrom(Helper), Owner) &&
             mayHaveOtherCallers(Helper);
    };
    return llvm::none_of(Source.Code.reachableFrom(Kernel), LeadsOthersToIt) &&
           staysInRows(Source, &Builds, Array);
  }

private:
  /// Kernels that this parse lacks, with arrays of their own.
  bool mayHaveOtherCallers(const FunctionDecl *Helper) const {
    return !Sources.isInMainFile(Helper->getLocation()) ||
           !Source.Found.UnusedTemplates.empty() ||
           (Helper->isExternallyVisible() && !Helper->isInlined() &&
            !Helper->isTemplateInstantiation() && !Source.Found.Main);
  }

  bool isSettled(const FunctionDecl *Function) {
    const auto &Arrays = Source.Code.of(Function).SharedVariables;
    if (isInLibrary(Function) || !Function->getBody())
      return Arrays.empty();
    if (Source.Others.changeCode(Function->getSourceRange()) ||
        Source.Others.mention(identifierOf(Function)) ||
        callsThroughPointer(Function))
      return false;
    if ((Function == Kernel || !Arrays.empty()) &&
        Builds.mayHaveOtherInstances(Function))
      return false;
    return llvm::none_of(Arrays, [&](const VarDecl *Array) {
      return Array->hasExternalStorage() || Builds.mayDiffer(Array);
    });
  }

  Program &Source;
  const FunctionDecl *Kernel;
  const SourceManager &Sources;
  Variation &Builds;
};

bool mayGetDynamicMemory(const Facts &All, unsigned Kernel) {
  return llvm::any_of(All.Kernels[Kernel].Launches,
                      [&](unsigned Index) {
                        return All.Launches[Index].DynamicBytes != 0U;
                      }) ||
         llvm::any_of(All.OptIns,
                      [&](const OptIn &O) { return O.Kernel == Kernel; });
}

std::set<Place> conflictedArrays(const Facts &All) {
  std::set<Place> Found;
  for (const Profile &Run : All.Profiles)
    for (const Access &A : Run.Accesses)
      if (A.Variable && isWasteful(A.Actual, A.Ideal))
        Found.insert(Run.Shared[*A.Variable].Where);
  return Found;
}

} // namespace

void findPaddableArrays(Program &Source, Facts &Out) {
  // Lost code may have held launches, callers and instantiations.
  if (Source.Others.haveLostCode())
    return;
  std::set<Place> Conflicted = conflictedArrays(Out);
  auto IsWanted = [&](const DeviceVariable &Array) {
    return Array.ColumnsText && Conflicted.contains(Array.Where);
  };
  const SourceManager &Sources = Source.AST.getSourceManager();
  // By a kernel's body, as its instantiations ask the same questions.
  std::map<SourceLocation, Variation> Variations;
  for (auto [Index, Definition] : llvm::enumerate(Source.Found.Kernels)) {
    std::vector<DeviceVariable> &Arrays = Out.Kernels[Index].Shared;
    if (llvm::none_of(Arrays, IsWanted))
      continue;
    SourceLocation Body = Definition->getBody()->getBeginLoc();
    KernelJudge Judge(
        Source, Definition,
        Variations
            .try_emplace(Body, Source,
                         Sources.getFileID(Sources.getExpansionLoc(Body)))
            .first->second);
    if (llvm::any_of(Source.Code.reachableFrom(Definition), hasUnseenNeeds))
      continue;
    bool IsSettled = !mayGetDynamicMemory(Out, Index) && Judge.isSettled();
    for (const FunctionDecl *Function : Source.Code.reachableFrom(Definition))
      for (const VarDecl *Variable : Source.Code.of(Function).SharedVariables)
        for (DeviceVariable &Array : Arrays)
          if (IsWanted(Array) && Array.Where == Source.Where.of(Variable)) {
            Array.StaysInRows =
                !Source.Others.changeCode(Function->getSourceRange()) &&
                staysInRows(Source, nullptr, Variable);
            Array.MayBePadded = IsSettled && Judge.mayPad(Variable);
          }
  }
}

} // namespace cudamem
