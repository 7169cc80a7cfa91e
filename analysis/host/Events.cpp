// Where and when an event happens: its call chain and loops.

#include "analysis/host/Runtime.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {

void Runtime::start(HostThread &Thread) {
  H = &Thread;
  FirstCopy = Out.Copies.size();
  FirstMigration = Out.Migrations.size();
  Ledger = H->newZeroedRecord();
  Work.start(Thread);
  if (!H->SeesEverything)
    forgetDevice();
}

void Runtime::finish() {
  auto IsShared = [&](const Value &End) {
    const Object *O = H->Objects.find(objectOf(End.Bits));
    return O && O->Volatile;
  };
  for (auto [State, Made] :
       llvm::zip(Copies, llvm::drop_begin(Out.Copies, FirstCopy))) {
    Made.IsNeededAsWait =
        State.Wait == CopyWait::ProtectsHost ||
        (State.Wait == CopyWait::OrdersQueues && Work.hasUnorderedQueues());
    // Our run meets the other threads' uses only after this one has ended.
    if (State.IsOnOtherThread && (IsShared(State.To) || IsShared(State.From)))
      Made.Doubt = Gap::Contended;
    if (H->HasGaps || Out.HostCodeLost)
      Made.Doubt = Gap::LostPath;
  }
  for (Migration &Move : llvm::drop_begin(Out.Migrations, FirstMigration))
    Move.IsTuned = Tuned.contains(Move.BufferKey) || Tuned.contains(0);
}

Place Runtime::placeOf(const Expr *Site) {
  for (const Frame *F = H->Top; F; Site = F->CallSite, F = F->Caller)
    if (Site && !H->Source.isInLibrary(F->Function))
      return H->Source.Where.of(Site);
  return H->Source.Where.of(H->Top->Function);
}

Event Runtime::eventAt(const Expr *Site) {
  ++Events;
  Event Made{.SeesEverything =
                 H->SeesEverything && !H->HasGaps && !Out.HostCodeLost,
             .IsGuarded = H->Names.mentions(H->Now, FromDeviceQuery),
             .IsConditional = H->Now.Facts != nullptr};
  Program &Source = H->Source;
  for (const Frame *F = H->Top; F; Site = F->CallSite, F = F->Caller)
    if (Site && !Source.isInLibrary(F->Function))
      Made.Chain.push_back({Source.Where.of(Site), plainName(F->Function),
                            isLambdaCallOperator(F->Function)});
  if (Made.Chain.empty())
    Made.Chain.push_back({Source.Where.of(H->Top->Function)});
  std::ranges::reverse(Made.Chain);
  for (ActiveLoop &L : Loops) {
    if (!L.Visit) {
      L.Visit = Out.Loops.size();
      Out.Loops.push_back({Source.Where.of(L.Statement->getBeginLoc())});
    }
    Made.Loops.push_back(*L.Visit);
    Made.Iterations.push_back(L.Iteration);
  }
  return Made;
}

void Runtime::enterLoop(const Stmt *Loop) {
  Loops.push_back({Loop, Copies.size()});
  Loops.back().ObjectsBefore = H->Objects.created();
  Loops.back().StepsBefore = H->steps();
}

void Runtime::assumedDeviceCount() {
  // More GPUs could do more to the buffers that the loop copies.
  for (const CopyState &State :
       llvm::drop_begin(Copies, Loops.back().FirstCopy))
    for (const Value &Pointer : {State.To, State.From})
      H->markRead(objectOf(Pointer.Bits));
  Loops.back().IsAbstract = true;
}

void Runtime::leaveLoop() {
  const ActiveLoop &L = Loops.back();
  if (L.Visit && (!L.IsAbstract || L.Trips > 2U))
    Out.Loops[*L.Visit].Trips = L.Trips;
  Loops.pop_back();
}

} // namespace cudamem
