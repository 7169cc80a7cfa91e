#include "rewrites/Flow.h"
#include "rewrites/Rewrites.h"

using namespace clang;

namespace cudamem {

namespace {

bool isBarrier(const Stmt *S) {
  const auto *Call = dyn_cast<CallExpr>(S);
  return Call && identifierOf(Call->getDirectCallee()) == "__syncthreads";
}

const CompoundStmt *bodyOfLoop(const Stmt *S) {
  const Stmt *Body = nullptr;
  if (const auto *For = dyn_cast<ForStmt>(S))
    Body = For->getBody();
  else if (const auto *While = dyn_cast<WhileStmt>(S))
    Body = While->getBody();
  return dyn_cast_or_null<CompoundStmt>(Body);
}
} // namespace

std::optional<Fix> rewrite(Code &In, const AddBarrier &Asked) {
  std::optional<Located> One = In.find(Asked.One), Other = In.find(Asked.Other);
  // Only in a kernel do we see which threads come.
  if (!One || !Other || One->Function != Other->Function || !One->isInKernel())
    return std::nullopt;
  auto [OnlyOne, OnlyOther] = llvm::mismatch(One->Above, Other->Above);
  Located Spot{One->Function, nullptr, {One->Above.begin(), OnlyOne}};
  const auto *Block = dyn_cast<CompoundStmt>(Spot.Above.back());
  if (!Block || OnlyOne == One->Above.end() || OnlyOther == Other->Above.end())
    return std::nullopt;
  auto [First, Last] = std::minmax({llvm::find(Block->body(), *OnlyOne),
                                    llvm::find(Block->body(), *OnlyOther)});
  // With a barrier between them already, the race is with the next iteration.
  bool EndsLoop = std::any_of(First, Last, isBarrier);
  Spot.Node = *Last;
  if (EndsLoop) {
    while (Spot.Above.size() > 1 && !bodyOfLoop(Spot.Above.end()[-2]))
      Spot.Above.pop_back();
    if (Spot.Above.size() == 1 || !isa<CompoundStmt>(Spot.Above.back()))
      return std::nullopt;
    Spot.Node = cast<CompoundStmt>(Spot.Above.back())->body_back();
  }
  // A pragma has to stay next to its loop, so the barrier follows a statement.
  const Stmt *Followed = EndsLoop ? Spot.Node : *std::prev(Last);
  SourceRange Start =
      In.Sources.getExpansionRange(Followed->getSourceRange()).getAsRange();
  if (!Flow(One->Function).isReachedByAll(Spot) ||
      !Followed->getEndLoc().isFileID() || !Block->getLBracLoc().isFileID())
    return std::nullopt;
  if (const auto *Marked = dyn_cast<AttributedStmt>(Followed))
    Start.setBegin(Marked->getSubStmt()->getBeginLoc());
  return Fix{"add a barrier",
             {In.linesAfter({Start.getBegin(), In.endOfStatement(Followed)},
                            "__syncthreads();")}};
}

} // namespace cudamem
