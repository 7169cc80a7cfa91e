// Where and when an event happens: its call chain, loops and clock reads.

#include "analysis/host/Runtime.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {

void Runtime::start(HostThread &Thread) {
  H = &Thread;
  FirstCopy = Out.Copies.size();
  FirstMigration = Out.Migrations.size();
  ContentsPtr Blank = new Contents;
  Blank->RestIsZero = true;
  Ledger = H->Objects.add({.Kind = Storage::Abstract, .Initial = Blank});
  if (!H->SeesEverything)
    forgetDevice();
}

bool Runtime::isTimed(uint64_t Frame, uint64_t From, uint64_t To) const {
  auto Reads = Clocks.find(Frame);
  return Reads != Clocks.end() && Reads->second.first < To &&
         Reads->second.second > From &&
         Reads->second.first != Reads->second.second;
}

void Runtime::finish() {
  for (auto [Visit, Frame, From, To] : LoopTimes)
    Out.Loops[Visit].IsTimed = isTimed(Frame, From, To);
  for (auto [State, Made] :
       llvm::zip(Copies, llvm::drop_begin(Out.Copies, FirstCopy)))
    Made.IsTimed = isTimed(State.Frame, State.Tick, State.Tick);
  for (Migration &Move : llvm::drop_begin(Out.Migrations, FirstMigration))
    Move.IsTuned = Tuned.contains(Move.BufferKey) || Tuned.contains(0);
  if (H->HasGaps || Out.Options.HostCodeLost)
    Out.Copies.resize(FirstCopy);
}

Event Runtime::eventAt(const Expr *Site) {
  ++Events;
  Event Made{.SeesEverything =
                 H->SeesEverything && !H->HasGaps && !Out.Options.HostCodeLost,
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
      LoopTimes.push_back({*L.Visit, L.Frame, Ticks, UINT64_MAX});
    }
    Made.Loops.push_back(*L.Visit);
    Made.Iterations.push_back(L.Iteration);
  }
  return Made;
}

void Runtime::enterLoop(const Stmt *Loop) {
  Loops.push_back({Loop, H->Top->Serial, Copies.size()});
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
  if (const ActiveLoop &L = Loops.back(); L.Visit) {
    if (!L.IsAbstract || L.Trips > 2U)
      Out.Loops[*L.Visit].Trips = L.Trips;
    for (auto &Times : llvm::reverse(LoopTimes)) {
      if (Times[0] == *L.Visit) {
        Times[3] = ++Ticks;
        break;
      }
    }
  }
  Loops.pop_back();
}

void Runtime::startClock() {
  ++Ticks;
  for (const Frame *F = H->Top; F; F = F->Caller)
    Clocks.try_emplace(F->Serial, Ticks, 0);
}

void Runtime::readClock() {
  startClock();
  for (const Frame *F = H->Top; F; F = F->Caller)
    Clocks[F->Serial].second = Ticks;
}

} // namespace cudamem
