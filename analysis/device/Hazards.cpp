#include "analysis/device/Hazards.h"

#include "llvm/ADT/DenseSet.h"

namespace cudamem {

void Hazards::checkBounds(unsigned Record, const Sample &S, int64_t Bytes) {
  uint64_t Last = Bytes - S.Lanes.Width;
  LaneMask Outside = Bytes < S.Lanes.Width ? AllLanes : 0;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Outside |= LaneMask(uint64_t(S.Lanes.Addresses[Lane]) > Last) << Lane;
  for (unsigned Lane : lanes(Outside & S.Lanes.Active))
    // Lanes may point into different objects.
    if (!objectOf(S.Lanes.Addresses[Lane]))
      Escapes.try_emplace(Record, LaneUse{Record, Lane, S});
}

void Hazards::addShared(unsigned Record, const Sample &S, Operation Op,
                        uint64_t Barrier, std::optional<int64_t> Stored) {
  auto [Entry, IsNew] =
      Indices.try_emplace({Barrier, S.Object}, Intervals.size());
  if (IsNew)
    Intervals.emplace_back();
  Interval &Between = Intervals[Entry->second];
  Between.HasStore |= Op == Operation::Store;
  Between.Uses.push_back({Record, Op, S, Stored});
}

std::vector<std::pair<LaneUse, LaneUse>> Hazards::races() const {
  std::vector<std::pair<LaneUse, LaneUse>> Found;
  llvm::DenseSet<std::pair<unsigned, unsigned>> Reported;
  struct Writers {
    const Use *First;
    unsigned Lane;
    /// Bit `i` stands for warp `i`, for the access that wrote first.
    uint32_t Warps;
  };
  llvm::DenseMap<int64_t, Writers> Written;
  for (const Interval &Between : Intervals) {
    if (!Between.HasStore)
      continue;
    Written.clear();
    for (const Use &U : Between.Uses) {
      for (unsigned Lane :
           lanes(U.Op == Operation::Store ? U.Made.Lanes.Active : 0)) {
        Writers &W =
            Written
                .try_emplace(U.Made.Lanes.Addresses[Lane], Writers{&U, Lane, 0})
                .first->second;
        if (W.First->Record == U.Record)
          W.Warps |= 1U << U.Made.By.Warp;
      }
    }
    for (const Use &U : Between.Uses) {
      for (unsigned Lane : lanes(U.Made.Lanes.Active)) {
        auto W = Written.find(U.Made.Lanes.Addresses[Lane]);
        // Warps that run one store to one word agree on the value, as a rule.
        if (W == Written.end() || (W->second.Warps & 1U << U.Made.By.Warp))
          continue;
        const Use &Write = *W->second.First;
        if (U.Stored && U.Stored == Write.Stored)
          continue;
        LaneUse First{Write.Record, W->second.Lane, Write.Made};
        LaneUse Second{U.Record, Lane, U.Made};
        // Of two stores, the later one in the code is the one that overwrites.
        if (U.Op == Operation::Store && Second.Record < First.Record)
          std::swap(First, Second);
        if (Reported.insert({First.Record, Second.Record}).second)
          Found.emplace_back(First, Second);
        break;
      }
    }
  }
  return Found;
}

} // namespace cudamem
