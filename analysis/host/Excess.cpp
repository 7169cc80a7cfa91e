#include "analysis/host/Excess.h"

namespace cudamem {

namespace {

/// Their products then stay within an `int`.
constexpr size_t MaxLeaves = 6;
int64_t largeValue(size_t Leaves) { return Leaves <= 2 ? 1024 : 16; }
} // namespace

std::optional<Excess> findExcess(const Unknowns &Names, const Value &Used,
                                 const Value &Room, const PathFact *Path) {
  if (!Used.Symbol || !Room.Symbol || Used.Symbol == Room.Symbol)
    return std::nullopt;
  SymbolSet Leaves = Names.leaves(Used.Symbol),
            Others = Names.leaves(Room.Symbol);
  if (Leaves.size() > MaxLeaves || Leaves.size() != Others.size() ||
      !llvm::all_of(Others, [&](SymbolId Id) { return Leaves.contains(Id); }))
    return std::nullopt;
  int64_t Large = largeValue(Leaves.size());
  Excess Last;
  auto Given = [&](SymbolId Id) -> std::optional<int64_t> {
    for (auto [Leaf, Bits] : Last.Values)
      if (Leaf == Id)
        return Bits;
    return std::nullopt;
  };
  // The unknowns in `Chosen` get one value, and the others are large.
  auto Exceeds = [&](unsigned Chosen, int64_t OfChosen) {
    Last.Values.clear();
    for (auto [Index, Id] : llvm::enumerate(Leaves))
      Last.Values.push_back({Id, Chosen >> Index & 1 ? OfChosen : Large});

    Value A = Names.evaluate(Used.Symbol, Given),
          B = Names.evaluate(Room.Symbol, Given);
    Last.Used = A.Bits;
    Last.Room = B.Bits;
    // With nothing to move, or a division by 0, such values say nothing.
    return A.Unknown || B.Unknown || A.Bits <= 0 || A.Bits > B.Bits;
  };
  for (unsigned Chosen = 1; Chosen < 1U << Leaves.size(); ++Chosen)
    for (int64_t Small : {0, 1, 2, 7})
      if (!Exceeds(Chosen, Small))
        return std::nullopt;
  for (unsigned Index = 0; Index < Leaves.size(); ++Index)
    if (!Exceeds(1U << Index, Large * 8))
      return std::nullopt;
  if (!Exceeds(0, 0) || Last.Room <= 0 || Last.Used <= Last.Room)
    return std::nullopt;
  for (; Path; Path = Path->Older.get())
    if (Value Found = Names.evaluate(Path->Symbol, Given);
        Path->Certain && !Found.Unknown && Found.Bits != Path->Bits)
      return std::nullopt;
  return Last;
}

} // namespace cudamem
