// Renumbers the threads of a block so that neighbouring lanes step along y. The
// block keeps its shape and its work, so the edit is right for every launch.

#include "rewrites/Flow.h"
#include "rewrites/Rewrites.h"

using namespace clang;

namespace cudamem {

namespace {

/// The new numbers, and the statements that declare them.
struct Renumbering {
  Renumbering(const Code &In, const FunctionDecl *Kernel)
      : Rank(In.freshName(Kernel, "rank")), X(In.freshName(Kernel, "thread_x")),
        Y(In.freshName(Kernel, "thread_y")) {}

  std::string declarations() const {
    return llvm::formatv(
        "const unsigned {0} = threadIdx.y * blockDim.x + threadIdx.x;\n"
        "const unsigned {1} = {0} / blockDim.y, {2} = {0} % blockDim.y;",
        Rank, X, Y);
  }
  /// Absent when \p S uses `threadIdx` as a whole.
  std::optional<std::vector<Code::Replacement>>
  replacementsIn(const Stmt *S) const {
    std::vector<Code::Replacement> New;
    bool IsWhole = false;
    walk(S, [&](const Stmt *Inner, ArrayRef<const Stmt *> Above) {
      if (char Axis = axisOf(Inner, "threadIdx"); Axis == 'x' || Axis == 'y')
        New.emplace_back(Inner->getSourceRange(), Axis == 'x' ? X : Y);
      const auto *Name = dyn_cast<DeclRefExpr>(Inner);
      IsWhole |= Name && isBuiltinVariable(Name->getDecl(), "threadIdx") &&
                 (Above.empty() || !axisOf(Above.back(), "threadIdx"));
    });
    return IsWhole ? std::nullopt : std::optional(New);
  }

  std::string Rank, X, Y;
};

bool usesDepth(const Stmt *Body) {
  bool Uses = false;
  walk(Body, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    Uses |= axisOf(S, "threadIdx") == 'z';
  });
  return Uses;
}

/// The only statement of a block, or else the statement.
const Stmt *unwrapped(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return Block && Block->size() == 1 ? Block->body_front() : S;
}

/// Adds the variables of \p S that differ between threads, each after those
/// that it is made from. They have to be integers that are set only once.
bool addIndices(const Stmt *S, Flow &Variables,
                llvm::SetVector<const VarDecl *> &Found) {
  return llvm::all_of(variablesIn(S).keys(), [&](const VarDecl *Variable) {
    if (!Variable->hasLocalStorage() || Variables.isUniform(Variable))
      return true;
    const Expr *Init = Variable->getInit();
    bool IsFixed =
        Init && Variable->getInitStyle() == VarDecl::CInit && isPure(Init) &&
        Variable->getType()->isIntegerType() &&
        !Variables.isChanged(Variable) &&
        llvm::none_of(variablesIn(Init).keys(), [&](const VarDecl *Part) {
          return Variables.isChanged(Part);
        });
    if (!IsFixed || !addIndices(Init, Variables, Found))
      return false;
    Found.insert(Variable);
    return true;
  });
}
} // namespace

std::optional<Fix> rewrite(Code &In, const SwapAxes &Asked) {
  std::optional<Located> At = In.find(Asked.Access);
  if (!At || !At->isInKernel() || !Flow(At->Function).leavesThreadsApart())
    return std::nullopt;
  const auto *Body = dyn_cast<CompoundStmt>(At->Function->getBody());
  Renumbering New(In, At->Function);
  auto Uses = New.replacementsIn(Body);
  if (!Body || !Uses || usesDepth(Body) || !Body->getLBracLoc().isFileID() ||
      In.spellings(Body->getSourceRange(), "threadIdx") != Uses->size())
    return std::nullopt;
  Fix Made{"let neighbouring lanes step along y"};
  Made.Edits.push_back(
      {In.after(Body->getLBracLoc()),
       indented("\n// Neighbouring lanes step along y, as the elements do.\n" +
                    New.declarations(),
                (In.indentAt(Body->getRBracLoc()) + In.indentStep(At->Function))
                    .str())});
  for (const auto &[Range, Text] : *Uses) {
    if (!In.Where.isSpelledOut(Range))
      return std::nullopt;
    Made.Edits.push_back({In.Where.of(Range), Text});
  }
  Made.KeepsElements = true;
  return Made;
}

std::optional<Fix> rewrite(Code &In, const StageThroughTile &Asked) {
  std::optional<Located> At = In.find(Asked.Store);
  const auto *Set = At ? dyn_cast_or_null<BinaryOperator>(At->user()) : nullptr;
  if (!Set || Set->getOpcode() != BO_Assign || !At->isInKernel() ||
      !isPure(Set->getLHS()) || !isPure(Set->getRHS()))
    return std::nullopt;
  const FunctionDecl *Kernel = At->Function;
  Flow Variables(Kernel);
  // The store, with the guard that holds nothing else.
  Located Outer{Kernel, Set, {At->Above.begin(), llvm::find(At->Above, Set)}};
  auto Guard = llvm::find_if(Outer.Above, [&](const Stmt *S) {
    const auto *If = dyn_cast<IfStmt>(S);
    return If && unwrapped(If->getThen()) == Set && !If->getElse() &&
           !If->getInit() && !If->getConditionVariable() &&
           isPure(If->getCond());
  });
  const Expr *Condition = nullptr;
  if (Guard != Outer.Above.end()) {
    Outer.Node = *Guard;
    Condition = cast<IfStmt>(*Guard)->getCond();
    Outer.Above.erase(Guard, Outer.Above.end());
  }
  const auto *Element =
      dyn_cast<ArraySubscriptExpr>(Set->getLHS()->IgnoreParens());
  const VarDecl *Target = Element ? variableOf(Element->getBase()) : nullptr;
  SourceRange Whole = In.wholeStatement(Outer.Node);
  llvm::SetVector<const VarDecl *> Indices;
  if (!Target || Variables.usesOf(Target).size() != 1 || Whole.isInvalid() ||
      !Element->getType()->isArithmeticType() ||
      Element->getType()->isBooleanType() ||
      !isa<CompoundStmt, ForStmt>(Outer.Above.back()) ||
      !Variables.isReachedByAll(Outer) || usesDepth(Kernel->getBody()) ||
      !addIndices(Element, Variables, Indices) ||
      !addIndices(Condition, Variables, Indices))
    return std::nullopt;

  Renumbering New(In, Kernel);
  bool IsSpelled = true;
  auto Renumbered = [&](const Expr *E) {
    auto Uses = New.replacementsIn(E);
    std::string Text = Uses ? In.text(E->getSourceRange(), *Uses) : "";
    IsSpelled &= !Text.empty();
    return Text;
  };
  auto TypeOf = [&](const VarDecl *Variable) {
    std::string Text =
        In.text(Variable->getTypeSourceInfo()->getTypeLoc().getSourceRange());
    IsSpelled &= !Text.empty();
    return "const " + Text;
  };
  std::string Step = In.indentStep(Kernel), Tile = In.freshName(Kernel, "tile"),
              Slot = In.freshName(Kernel, "slot"),
              Value = In.text(Set->getRHS());
  auto Guarded = [&](const std::string &Test) {
    return Condition ? "if (" + Test + ")\n" + Step : "";
  };
  std::vector<std::string> Lines{
      "// The values change hands, so that the store is coalesced.",
      llvm::formatv("__shared__ decltype(+{0}[0]) {1}[1024 + 32];",
                    Target->getName(), Tile),
      "const unsigned " + Slot + " = threadIdx.x * blockDim.y + threadIdx.y;",
      Guarded(Condition ? In.text(Condition) : "") +
          llvm::formatv("{0}[{1} + {1} / 32] = {2};", Tile, Slot, Value).str(),
      "__syncthreads();"};
  std::vector<std::string> Turned{New.declarations()};
  for (const VarDecl *Index : Indices)
    Turned.push_back(llvm::formatv("{0} {1} = {2};", TypeOf(Index),
                                   Index->getName(),
                                   Renumbered(Index->getInit())));
  Turned.push_back(Guarded(Condition ? Renumbered(Condition) : "") +
                   llvm::formatv("{0} = {1}[{2} + {2} / 32];",
                                 Renumbered(Element), Tile, New.Rank)
                       .str());
  Lines.push_back(braced(Turned, Step));
  if (llvm::any_of(Outer.Above, llvm::IsaPred<ForStmt, WhileStmt, DoStmt>))
    Lines.emplace_back("__syncthreads();");
  if (!IsSpelled || Value.empty())
    return std::nullopt;
  return Fix{
      .Title = "stage the store through a tile in shared memory",
      .Edits = {{In.Where.of(Whole),
                 indented(braced(Lines, Step), In.indentAt(Whole.getBegin()))}},
      .KeepsElements = true};
}

} // namespace cudamem
