#include "rewrites/Flow.h"
#include "rewrites/Rewrites.h"

using namespace clang;

namespace cudamem {

namespace {

/// A copy that is a statement of a block, perhaps in a check of its status.
struct CopyStatement {
  /// The statement.
  Located At;
  const CallExpr *Call;
  SourceRange Text;
};

std::optional<CopyStatement> findCopy(Code &In, const Place &Where) {
  std::optional<Located> At = In.find(Where, llvm::IsaPred<CallExpr>);
  if (!At)
    return std::nullopt;
  const auto *Call = cast<CallExpr>(At->Node);
  if (!Call->getDirectCallee() ||
      !identifierOf(Call->getDirectCallee()).starts_with("cudaMemcpy") ||
      !llvm::all_of(Call->arguments(), isPure))
    return std::nullopt;
  // A macro's own blocks are part of the statement.
  while (!isa<CompoundStmt>(At->Above.back()) ||
         !At->Above.back()->getBeginLoc().isFileID()) {
    At->Node = At->Above.back();
    At->Above.pop_back();
    if (At->Above.empty())
      return std::nullopt;
  }
  SourceRange Text = In.wholeStatement(At->Node);
  std::string Whole = Text.isValid() ? In.text(Text) : "", Own = In.text(Call);
  auto [Before, After] = StringRef(Whole).split(Own);
  Before = Before.trim();
  bool IsBare = Before.empty() && After.trim() == ";";
  bool IsChecked =
      Before.consume_back("(") && isValidAsciiIdentifier(Before.rtrim()) &&
      (isa<Expr>(At->Node) || At->Node->getBeginLoc().isMacroID()) &&
      After.trim().rtrim("; ") == ")";
  if (Own.empty() || !(IsBare || IsChecked))
    return std::nullopt;
  return CopyStatement{std::move(*At), Call, Text};
}

bool mayJump(const Stmt *S) {
  bool May = false;
  walk(S, [&](const Stmt *Inner, ArrayRef<const Stmt *>) {
    May |= isa<BreakStmt, ContinueStmt, GotoStmt>(Inner) ||
           (isa<ReturnStmt>(Inner) && Inner->getBeginLoc().isFileID());
  });
  return May;
}
} // namespace

std::optional<Fix> rewrite(Code &In, const DropCopy &Asked) {
  std::optional<CopyStatement> Copy = findCopy(In, Asked.Call);
  if (!Copy)
    return std::nullopt;
  return Fix{"drop the copy", {In.removal(Copy->Text)}};
}

std::optional<Fix> rewrite(Code &In, const HoistCopy &Asked) {
  std::optional<CopyStatement> Copy = findCopy(In, Asked.Call);
  if (!Copy || Copy->At.Above.size() < 3)
    return std::nullopt;
  ArrayRef<const Stmt *> Above = Copy->At.Above;
  const Stmt *Body = Above.back(), *Loop = Above.end()[-2];
  if (In.Where.startOf(Loop) != Asked.Loop || !Loop->getBeginLoc().isFileID() ||
      !isa<CompoundStmt>(Above.end()[-3]) ||
      std::any_of(Body->child_begin(),
                  llvm::find(Body->children(), Copy->At.Node), mayJump))
    return std::nullopt;
  Flow Variables(Copy->At.Function);
  for (const auto &[Variable, Uses] : variablesIn(Copy->Call))
    if (In.Sources.isPointWithin(Variable->getLocation(), Loop->getBeginLoc(),
                                 Loop->getEndLoc()) ||
        (!Variable->getType()->isArrayType() &&
         Variables.isChanged(Variable, Loop)))
      return std::nullopt;
  std::string Text =
      unindented(In.text(Copy->Text), In.indentAt(Copy->Text.getBegin()));
  if (!Asked.LoopSurelyRuns) {
    std::optional<CountedLoop> Counted = asCountedLoop(Loop);
    if (!Counted || In.text(Counted->First).empty() ||
        In.text(Counted->End).empty())
      return std::nullopt;
    Text = llvm::formatv("if ({0} > {1}) {2}", In.operand(Counted->End),
                         In.operand(Counted->First),
                         braced(Text, In.indentStep(Copy->At.Function)));
  }
  return Fix{
      "make the copy before the loop",
      {In.linesBefore(Loop->getSourceRange(), Text), In.removal(Copy->Text)}};
}

} // namespace cudamem
