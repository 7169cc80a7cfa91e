#include "analysis/device/StandIns.h"

namespace cudamem {

namespace {

/// A message that lists more is not read.
constexpr size_t MaxListed = 3;

} // namespace

Value StandIns::make(Origin From, int64_t Typical,
                     llvm::function_ref<InputName()> Name) {
  SymbolId Id =
      Inputs.input(reinterpret_cast<uintptr_t>(From.first), From.second);
  if (Id > Entries.size())
    Entries.push_back({From, Name(), Typical});
  StandInSet Bit = setOf(Id);
  int64_t Bits = Entries[Id - 1].Typical;
  if (Mode == StandInMode::UnitStrides && strides(Bit))
    Bits = 1;
  if (Mode == StandInMode::OddPitches && those(Role::Factor, Bit))
    Bits |= 1;
  return {.Bits = Bits, .StandIns = Bit, .IsRuntime = true};
}

Value StandIns::makeLoaded(Origin From, int64_t Typical,
                           llvm::function_ref<InputName()> Name) {
  size_t Before = Entries.size();
  Value Made = make(From, Typical, Name);
  Loads += Entries.size() - Before;
  mark(Role::Loaded, Made.StandIns);
  return Made;
}

bool StandIns::has(Role Which, Origin From) const {
  auto Found = std::ranges::find(Entries, From, &Entry::From);
  return Found != Entries.end() &&
         those(Which, setOf(Found - Entries.begin() + 1));
}

void StandIns::mark(Role Which, StandInSet Set) {
  // These two choose a variation's values, which must not change as it runs.
  if (Mode == StandInMode::Typical ||
      (Which != Role::Size && Which != Role::Factor))
    Inputs.mark(Which, Set);
}

void StandIns::observe(Operator Op, const Value &L, const Value &R,
                       Value &Result) {
  if ((isOrdering(Op) || Op == Operator::Minimum) &&
      ((L.IsIndex && L.PerLane) || (R.IsIndex && R.PerLane)))
    mark(Role::Guard, L.StandIns | R.StandIns);
  if (isOrdering(Op)) {
    // `incx > 0` asks for a sign, and bounds nothing.
    if (L.IsIndex || R.IsIndex)
      mark(Role::Size, (L.StandIns & ~L.Scales) | (R.StandIns & ~R.Scales));
    return;
  }
  if (Op >= Operator::Equal)
    return;
  if (L.StandIns && (L.StandIns & ~R.StandIns) && !Result.IsIndex &&
      !Result.Unknown && avoidDegenerate(Op, L, R, Result))
    mark(Role::LargerThanStandIn, L.StandIns & ~R.StandIns);
  // What is shared out among so many threads is a size.
  if (Op == Operator::Divide && !R.StandIns && !R.PerLane &&
      R.Kind == ValueKind::Integer && R.Bits >= TypicalSize)
    mark(Role::Size, L.StandIns);
  Result.Scales = L.Scales | R.Scales;
  bool IsSum = Op == Operator::Add || Op == Operator::Subtract ||
               Op == Operator::Advance;
  bool IsClamp = Op == Operator::Minimum || Op == Operator::Maximum;
  if (!IsSum && !IsClamp && (L.PerLane || R.PerLane) &&
      L.isUniform(AllLanes) != R.isUniform(AllLanes))
    mark(Role::SetsLanesApart, (L.isUniform(AllLanes) ? L : R).StandIns);
  if (Op == Operator::And && L.PerLane && !R.PerLane)
    mark(Role::Mask, R.StandIns);
  if ((Op == Operator::MultiplyHigh || Op == Operator::ShiftRight ||
       Op == Operator::ShiftLeft) &&
      those(Role::Unreliable, R.StandIns)) {
    Result.Unknown = AllLanes;
    Result.LanesAgree = !L.PerLane && !R.PerLane && !L.Unknown;
  }
  switch (Op) {
  case Operator::Multiply:
    if (L.IsIndex != R.IsIndex)
      Result.Scales |= (L.IsIndex ? R : L).StandIns;
    mark(Role::Factor, Result.Scales);
    break;
  case Operator::Minimum:
  case Operator::Maximum:
    // What scales a bound does not scale the index that it clamps.
    if (L.isUniform(AllLanes) != R.isUniform(AllLanes))
      Result.Scales = (L.isUniform(AllLanes) ? R : L).Scales;
    break;
  case Operator::Divide:
  case Operator::Remainder:
  case Operator::MultiplyHigh:
    if (L.IsIndex)
      mark(Role::Size, R.StandIns);
    break;
  case Operator::Add:
  case Operator::Subtract:
  case Operator::Advance:
    // With a pitch of 1, the rows would lie on top of each other.
    mark(Role::Size,
         (R.HasUnitTerm ? L.Scales : 0) | (L.HasUnitTerm ? R.Scales : 0));
    break;
  default:
    break;
  }
}

std::vector<AssumedInput> StandIns::describe(StandInSet Set) const {
  std::vector<AssumedInput> Found;
  for (auto [Index, E] : llvm::enumerate(Entries)) {
    StandInSet Bit = Set & setOf(Index + 1);
    if (Bit && Found.size() < MaxListed &&
        !std::ranges::count(Found, E.Name, &AssumedInput::Name))
      Found.push_back({E.Name, those(Role::LargerThanStandIn, Bit)
                                   ? std::nullopt
                                   : std::optional(E.Typical)});
  }
  return Found;
}

} // namespace cudamem
