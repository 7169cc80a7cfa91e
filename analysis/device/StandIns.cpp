#include "analysis/device/StandIns.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {
namespace {

/// A message that lists more is not read.
constexpr size_t MaxListed = 3;

/// Stand-ins past the last bit share it.
StandInSet bitOf(size_t Index) {
  return StandInSet(1) << std::min<size_t>(Index, 63);
}

} // namespace

Value StandIns::make(Origin From, int64_t Typical,
                     llvm::function_ref<std::string()> Name) {
  auto [Found, IsNew] = Indices.try_emplace(From, Entries.size());
  if (IsNew)
    Entries.push_back({Name(), Typical});
  StandInSet Bit = bitOf(Found->second);
  int64_t Bits = Entries[Found->second].Typical;
  if (Mode == Variation::UnitStrides && strides(Bit))
    Bits = 1;
  if (Mode == Variation::OddPitches && factors(Bit))
    Bits |= 1;
  return {.Bits = Bits, .StandIns = Bit, .IsRuntime = true};
}

void StandIns::markAsSizes(StandInSet Set) {
  if (Mode == Variation::Typical)
    Sizes |= Set;
}

void StandIns::observe(Operator Op, const Value &L, const Value &R,
                       Value &Result) {
  if (isOrdering(Op)) {
    // `incx > 0` asks for a sign, and bounds nothing.
    if (L.IsIndex || R.IsIndex)
      markAsSizes((L.StandIns & ~L.Scales) | (R.StandIns & ~R.Scales));
    return;
  }
  if (Op >= Operator::Equal)
    return;
  Result.Scales = L.Scales | R.Scales;
  bool IsSum = Op == Operator::Add || Op == Operator::Subtract ||
               Op == Operator::Advance;
  if (!IsSum && (L.PerLane || R.PerLane) &&
      L.isUniform(AllLanes) != R.isUniform(AllLanes))
    Shapers |= (L.isUniform(AllLanes) ? L : R).StandIns;
  if ((Op == Operator::MultiplyHigh || Op == Operator::ShiftRight ||
       Op == Operator::ShiftLeft) &&
      (R.StandIns & Unreliable)) {
    Result.Unknown = AllLanes;
    Result.Alike = !L.PerLane && !R.PerLane && !L.Unknown;
  }
  switch (Op) {
  case Operator::Multiply:
    if (L.IsIndex != R.IsIndex)
      Result.Scales |= (L.IsIndex ? R : L).StandIns;
    if (Mode == Variation::Typical)
      Factors |= Result.Scales;
    break;
  case Operator::Divide:
  case Operator::Remainder:
  case Operator::MultiplyHigh:
    if (L.IsIndex)
      markAsSizes(R.StandIns);
    break;
  case Operator::Add:
  case Operator::Subtract:
  case Operator::Advance:
    // With a pitch of 1, the rows would lie on top of each other.
    markAsSizes((R.HasUnitTerm ? L.Scales : 0) |
                (L.HasUnitTerm ? R.Scales : 0));
    break;
  default:
    break;
  }
}

std::string StandIns::names(StandInSet Set) const {
  std::vector<std::string> Parts;
  for (auto [Index, E] : llvm::enumerate(Entries))
    if ((Set & bitOf(Index)) && Parts.size() < MaxListed &&
        !llvm::is_contained(Parts, E.Name))
      Parts.push_back(E.Name);
  return llvm::join(Parts, " or ");
}

std::string StandIns::values(StandInSet Set) const {
  std::vector<std::string> Parts;
  for (auto [Index, E] : llvm::enumerate(Entries))
    if ((Set & bitOf(Index)) && Parts.size() < MaxListed)
      Parts.push_back(llvm::formatv("{0} is {1}", E.Name, E.Typical));
  return llvm::join(Parts, " and ");
}

} // namespace cudamem
