#include "analysis/device/StandIns.h"

#include "llvm/ADT/StringExtras.h"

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

Value StandIns::makeLoaded(Origin From, int64_t Typical,
                           llvm::function_ref<std::string()> Name) {
  Loads += !Indices.contains(From);
  Value Made = make(From, Typical, Name);
  Loaded |= Made.StandIns;
  return Made;
}

bool StandIns::isMask(Origin From) const {
  auto Found = Indices.find(From);
  return Found != Indices.end() && (Masks & bitOf(Found->second));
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
  if (L.StandIns && (L.StandIns & ~R.StandIns) && !Result.IsIndex &&
      !Result.Unknown && avoidDegenerate(Op, L, R, Result))
    Outgrown |= L.StandIns & ~R.StandIns;
  // What is shared out among so many threads is a size.
  if (Op == Operator::Divide && !R.StandIns && !R.PerLane &&
      R.Kind == ValueKind::Integer && R.Bits >= TypicalSize)
    markAsSizes(L.StandIns);
  Result.Scales = L.Scales | R.Scales;
  bool IsSum = Op == Operator::Add || Op == Operator::Subtract ||
               Op == Operator::Advance;
  bool IsClamp = Op == Operator::Minimum || Op == Operator::Maximum;
  if (!IsSum && !IsClamp && (L.PerLane || R.PerLane) &&
      L.isUniform(AllLanes) != R.isUniform(AllLanes))
    Shapers |= (L.isUniform(AllLanes) ? L : R).StandIns;
  if (Op == Operator::And && L.PerLane && !R.PerLane)
    Masks |= R.StandIns;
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

std::vector<const StandIns::Entry *> StandIns::listed(StandInSet Set) const {
  std::vector<const Entry *> Found;
  for (auto [Index, E] : llvm::enumerate(Entries))
    if ((Set & bitOf(Index)) && Found.size() < MaxListed &&
        llvm::none_of(
            Found, [&](const Entry *Other) { return Other->Name == E.Name; }))
      Found.push_back(&E);
  return Found;
}

std::string StandIns::names(StandInSet Set) const {
  return llvm::join(
      llvm::map_range(listed(Set), [](const Entry *E) { return E->Name; }),
      " or ");
}

std::string StandIns::values(StandInSet Set) const {
  return llvm::join(llvm::map_range(listed(Set),
                                    [&](const Entry *E) {
                                      return E->Name + " is " +
                                             (Outgrown &
                                                      bitOf(E - Entries.data())
                                                  ? "large"
                                                  : std::to_string(E->Typical));
                                    }),
                    " and ");
}

} // namespace cudamem
