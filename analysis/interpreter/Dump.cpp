// Values and state as text, for debuggers and tests.

#include "analysis/interpreter/State.h"
#include "clang/AST/Decl.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Format.h"

namespace cudamem {

namespace {

void printLane(llvm::raw_ostream &OS, const Value &V, unsigned Lane) {
  int64_t Bits = V.at(Lane);
  bool IsUnknown = V.Unknown & laneBit(Lane);
  if (V.Kind == ValueKind::Pointer && objectOf(Bits)) {
    OS << '&' << objectOf(Bits) << '+';
    Bits = offsetOf(Bits);
  }
  if (IsUnknown)
    OS << '?';
  else if (V.Kind == ValueKind::Real)
    OS << llvm::format("%g", std::bit_cast<double>(Bits));
  else
    OS << Bits;
}

} // namespace

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, DoubtSet Doubts) {
  constexpr llvm::StringLiteral Names[] = {
      "target",      "guess",      "data", "flag", "skipped-iterations",
      "unseen-code", "failed-call"};
  static_assert(std::size(Names) == size_t(Doubt::FailedCall) + 1);
  for (auto [Index, Name] : llvm::enumerate(Names))
    if (Doubts.has(Doubt(Index)))
      OS << " doubt:" << Name;
  return OS;
}

llvm::raw_ostream &operator<<(llvm::raw_ostream &OS, const Value &V) {
  uint64_t Step = uint64_t(V.at(1)) - V.at(0);
  bool IsRegular = V.Unknown == AllLanes ||
                   (!V.Unknown && (!Step || V.Kind != ValueKind::Real) &&
                    llvm::all_of(llvm::seq(WarpSize), [&](unsigned Lane) {
                      return uint64_t(V.at(Lane)) == V.at(0) + Step * Lane;
                    }));
  for (unsigned Lane = 0; Lane < (IsRegular ? 1 : WarpSize); ++Lane)
    printLane(OS << (Lane ? ", " : ""), V, Lane);
  if (IsRegular && Step && !V.Unknown)
    OS << " + " << int64_t(Step) << " * lane";
  if (V.Unknown && V.LanesAgree)
    OS << " in all lanes";
  if (V.Symbol)
    OS << " as #" << V.Symbol;
  for (StandInSet Left = V.StandIns; Left; Left &= Left - 1)
    OS << " from #" << std::countr_zero(Left) + 1;
  return OS << V.Doubts;
}

LLVM_DUMP_METHOD void Value::dump() const { llvm::errs() << *this << '\n'; }

void State::print(llvm::raw_ostream &OS) {
  OS << "lanes " << llvm::format_hex(active(), 10) << doubt().Reasons << '\n';
  for (const PathFact *Fact = facts(); Fact; Fact = Fact->Older.get())
    OS << '#' << Fact->Symbol << (Fact->Certain ? " is " : " may be ")
       << Fact->Bits << '\n';
  for (ObjectId Id : Current.Held.differences({})) {
    const Object *O = object(Id);
    for (const Cell &C : read(Id).Cells)
      OS << '&' << Id << '+' << C.Offset
         << (O && O->Declaration ? " " + O->Declaration->getNameAsString() : "")
         << ": " << C.Held << '\n';
  }
}

LLVM_DUMP_METHOD void State::dump() { print(llvm::errs()); }

} // namespace cudamem
