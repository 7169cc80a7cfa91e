#include "analysis/host/Whereabouts.h"

#include "analysis/interpreter/Unknowns.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {

Place Whereabouts::placeOf(const Expr *Site) const {
  for (const Frame *F = frame(); F; Site = F->CallSite, F = F->Caller)
    if (Site && !isInLibrary(F->Function))
      return Source.Where.of(Site);
  return Source.Where.of(frame()->Function);
}

int64_t Whereabouts::callers(const Expr *Site) const {
  llvm::hash_code Chain = llvm::hash_value(Site);
  for (const Frame *F = frame(); F; F = F->Caller)
    Chain = llvm::hash_combine(Chain, F->CallSite);
  // Maps keep the extreme values for themselves.
  return size_t(Chain) >> 2;
}

Event Whereabouts::eventAt(const Expr *Site) {

  Event Made{.SeesEverything = Seen.isEverything() && !Seen.HasGaps &&
                               Out.Lost == HostLoss::None,
             .IsGuarded = Unknowns::mentions(Now, FromDeviceQuery),
             .IsConditional = Now.facts() != nullptr};
  for (const Frame *F = frame(); F; Site = F->CallSite, F = F->Caller)
    if (Site && !isInLibrary(F->Function))
      Made.Chain.push_back({Source.Where.of(Site), plainName(F->Function),
                            isLambdaCallOperator(F->Function)});
  if (Made.Chain.empty())
    Made.Chain.push_back({Source.Where.of(frame()->Function)});
  std::ranges::reverse(Made.Chain);
  for (ActiveLoop &L : Loops) {
    if (!L.Visit) {
      L.Visit = Out.Loops.size();
      Out.Loops.push_back({Source.Where.startOf(L.Statement)});
    }
    Made.Loops.push_back(*L.Visit);
    Made.Iterations.push_back(L.Iteration);
  }
  return Made;
}

void Whereabouts::enterLoop(const Stmt *Loop) {
  Loops.push_back({Loop, Out.Copies.size(), Now.objectsMade(), Now.steps()});
}

void Whereabouts::leaveLoop() {
  const ActiveLoop &L = Loops.back();
  if (L.Visit && (!L.IsAbstract || L.Trips > 2U))
    Out.Loops[*L.Visit].Trips = L.Trips;
  Loops.pop_back();
}

} // namespace cudamem
