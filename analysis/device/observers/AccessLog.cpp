#include "analysis/device/observers/AccessLog.h"

#include "analysis/device/observers/Gathers.h"
#include "analysis/facts/Budgets.h"
#include "analysis/hardware/Costs.h"

namespace cudamem {

namespace {

uint64_t mix(uint64_t Hash, uint64_t Next) {
  Hash = (Hash ^ Next) * 0x9E3779B97F4A7C15;
  return Hash ^ Hash >> 32;
}

/// The least distance between two lanes at different addresses.
int64_t closestLanes(const Request &R) {
  int64_t Closest = INT64_MAX, Previous = R.Addresses[firstLane(R.Active)];
  for (unsigned Lane : lanes(R.Active)) {
    if (int64_t Gap = std::abs(R.Addresses[Lane] - Previous))
      Closest = std::min(Closest, Gap);
    Previous = R.Addresses[Lane];
  }
  return Closest;
}

/// Whether lanes that each cover \p Run bytes use up the sectors they touch.
bool fillsSectors(const Request &R, int64_t Run) {
  if (Run >= SectorBytes)
    return true;
  llvm::SmallVector<int64_t, WarpSize * 2> Sectors;
  for (unsigned Lane : lanes(R.Active))
    Sectors.push_back(sectorOf(R.Addresses[Lane]));
  llvm::sort(Sectors);
  int64_t Touched = llvm::unique(Sectors) - Sectors.begin();
  return !isWasteful(Touched,
                     llvm::divideCeil(laneCount(R.Active) * Run, SectorBytes));
}

} // namespace

Cost Tally::add(const Sample &S, uint64_t Pattern, Space In, Operation Op,
                double Weight) {
  const Request &R = S.Lanes;
  uint64_t Key = mix(Pattern, R.Addresses[firstLane(R.Active)] % SectorBytes);
  if (Key != std::exchange(LastKey, Key)) {
    LastCost = costOf(R, In, Op);
    LastLines = In == Space::Global ? countLines(R) : 0;
  }
  auto [Low, High] = std::minmax(R.Addresses.front(), R.Addresses.back());
  Lowest = std::min(Lowest, Low);
  Highest = std::max(Highest, High + R.Width);
  Lines += LastLines * Weight;
  Requests += Weight;
  Actual += LastCost.Actual * Weight;
  Ideal += LastCost.Ideal * Weight;
  if (double Ratio = double(LastCost.Actual) / LastCost.Ideal;
      Ratio > WorstRatio) {
    WorstRatio = Ratio;
    Worst = S;
  }
  size_t Index = llvm::find(PatternKeys, Pattern) - PatternKeys.begin();
  if (Index < Patterns.size()) {
    Patterns[Index].Weight += Weight;
  } else if (Index < budget::MaxPatterns && In == Space::Shared) {
    PatternKeys.push_back(Pattern);
    Patterns.push_back({R, Weight});
  }
  return LastCost;
}

const Tally &AccessRecord::issued() const {
  // One instruction serves every request, but sampling hides a walk's
  // neighbours from some.
  unsigned Issued = std::min(
      {MostFilled, FusableWidth, WalksInLoop ? MostFilled : LeastFilled});
  return Issued <= Width || Issued < 8 ? Plain : Fused[Issued / 16];
}

void AccessLog::warpStarted(const WarpPosition &Next, double Weight) {
  Running = Next;
  if (!Warps++)
    FirstWeight = Weight;
}

void AccessLog::addFused(AccessRecord &R, const Sample &Current,
                         uint64_t Pattern, double Weight) {
  const Request &Lanes = Current.Lanes;
  int64_t Base = Lanes.Addresses[firstLane(Lanes.Active)], Spread = 0;
  for (unsigned Lane : lanes(Lanes.Active))
    Spread |= Lanes.Addresses[Lane] - Base;
  while (R.FusableWidth > R.Width && Spread % R.FusableWidth)
    R.FusableWidth /= 2;
  for (unsigned Width = 8; Width <= R.FusableWidth; Width *= 2) {
    if (Width <= R.Width)
      continue;
    Sample Whole = Current;
    Whole.Lanes.Width = Width;
    for (int64_t &Address : Whole.Lanes.Addresses)
      Address &= -int64_t(Width);
    R.Fused[Width / 16].add(Whole, Pattern, R.In, R.Op,
                            Weight * R.Width / Width);
  }
}

bool AccessLog::noteNeighbours(AccessRecord &R, const Sample &Current,
                               uint64_t Pattern, int64_t Base,
                               bool IsWasteful) {
  const Request &Lanes = Current.Lanes;
  if (Warps != std::exchange(R.Last.Warp, Warps))
    R.Last.Count = 0;
  int64_t Moved = std::abs(Base - R.Last.Base);
  bool Walks = R.Last.Count && Pattern == R.Last.Pattern && Moved &&
               Moved <= MaxAccessBytes;
  if (Walks) {
    R.WalksInLoop = true;
    // It may turn out to be a piece of a record.
    Shown.Surprises +=
        IsWasteful && (R.FusableWidth > R.Width ||
                       closestLanes(Lanes) < CheapLoadRecordBytes);
  }
  if (Current.By.IsFirstBlock && R.Last.Count < 2) {
    if (!R.Last.Count)
      R.Openings.push_back(0);
    // A warp that stays on the same elements has them in registers.
    bool Stays = R.Last.Count && !Moved;
    R.Openings.back() =
        mix(mix(R.Openings.back(), Stays ? Warps : Pattern), Base);
  }
  if (Current.By.IsFirstBlock && !R.Last.Count) {
    auto AddressOfRank = [&](unsigned Rank, std::optional<int64_t> &Out) {
      if (Rank / WarpSize == Current.By.Warp &&
          (Lanes.Active & laneBit(Rank % WarpSize)))
        Out = Lanes.Addresses[Rank % WarpSize];
    };
    AddressOfRank(0, R.AtOrigin);
    AddressOfRank(BlockWidth, R.AtSecondRow);
  }
  ++R.Last.Count;
  R.Last.Pattern = Pattern;
  R.Last.Base = Base;
  return Walks;
}

void AccessLog::addUnknown(AccessRecord &R, const AccessEvent &E) const {
  R.UnknownRequests += E.Weight;
  // Lanes that meet on a bank by chance cost little, and have no remedy.
  if (R.In == Space::Shared)
    return;
  std::optional<Sample> Guess = typicalSample(E, Running);
  if (!Guess)
    return;
  R.IsScattered |= E.Address.FollowsData;
  R.Typical.add(*Guess, mix(E.Active, Guess->Lanes.Addresses.back()), R.In,
                R.Op, E.Weight);
  R.IsEverCertain |= !E.Path.Reasons.has(Doubt::Data);
  int64_t Base = E.Address.first(E.Active),
          Moved = std::abs(Base - std::exchange(R.Last.Base, Base));
  R.WalksInLoop |= E.Address.DataStep && Moved == R.Width;
}

void AccessLog::accessed(const AccessEvent &E) {
  if (E.Number == Records.size())
    static_cast<AccessSource &>(Records.emplace_back()) = E.Source;
  AccessRecord &R = Records[E.Number];
  const Value &Address = E.Address;
  Shown.Signature = mix(Shown.Signature, E.Number);
  R.IsEverTaken |= !E.Path.Contradicted;
  R.IsEverOutsideFork |= !E.IsInFork;
  if (!E.Made)
    return addUnknown(R, E);
  bool IsLikely = !(E.Path.Contradicted & Address.StandIns) &&
                  E.Path.Contradicted != ~StandInSet(0);
  // Requests that contradict the stand-ins count only while there is no other.
  if (!IsLikely && R.IsEverLikely)
    return;
  if (IsLikely && !std::exchange(R.IsEverLikely, true)) {
    R.Plain = {};
    R.Fused = {};
  }
  R.IsEverCertain |= !E.Path.Reasons.has(Doubt::Data);
  R.Contradicted |= E.Path.Contradicted;
  R.StandIns |= Address.StandIns;
  R.Scales |= Address.Scales;

  const Sample &Current = *E.Made;
  const Request &Lanes = Current.Lanes;
  int64_t Base = Address.first(Lanes.Active);
  uint64_t Pattern = Lanes.Active;
  for (uint64_t At : Lanes.Addresses)
    Pattern = Pattern * 0x100000001B3 + (At - offsetOf(Base));
  Cost Paid = R.Plain.add(Current, Pattern, R.In, R.Op, E.Weight);
  Shown.Signature = mix(mix(Shown.Signature, Pattern), Paid.Actual);
  // The compiler cannot prove a row aligned when it does not know the pitch.
  if (Address.Scales && R.In == Space::Shared)
    R.FusableWidth = 0;
  if (R.FusableWidth > R.Width)
    addFused(R, Current, Pattern, E.Weight);
  bool IsWasteful = isWasteful(Paid.Actual, Paid.Ideal);
  bool IsAdjacent = std::abs(Base - R.Last.Base) == R.Width;
  double Iterations = E.Weight / std::exchange(R.Last.Weight, E.Weight);
  int64_t Bytes = R.Width;
  if (noteNeighbours(R, Current, Pattern, Base, IsWasteful) && IsAdjacent &&
      R.In == Space::Global)
    Bytes *= int64_t(std::clamp<double>(Iterations, 1, CheapLoadRecordBytes));
  Trace.push_back({E.Number, Interval, Pattern, Base, Bytes, IsWasteful});
  if (R.In == Space::Global && R.Op == Operation::Load) {
    Trace.back().Load = Loads.size();
    Loads.push_back(Lanes);
  }
}

llvm::ArrayRef<AccessLog::TraceEntry> AccessLog::nearby(size_t Index) const {
  return llvm::ArrayRef(Trace)
      .take_front(Index + budget::NearbyRequests)
      .drop_front(Index - std::min(Index, budget::NearbyRequests));
}

/// The bytes in a row that the first lane covers, with this and nearby
/// requests.
std::pair<int64_t, int64_t> AccessLog::runAround(size_t Index,
                                                 bool OfAnyKind) const {
  const TraceEntry &Own = Trace[Index];
  const AccessRecord &R = Records[Own.Record];
  llvm::SmallVector<std::pair<int64_t, int64_t>> Pieces;
  for (const TraceEntry &Other : nearby(Index)) {
    if (Other.Pattern == Own.Pattern && Other.Interval == Own.Interval &&
        (OfAnyKind || Records[Other.Record].Op == R.Op))
      Pieces.push_back({Other.Base, Other.Base + Other.Bytes});
  }
  llvm::sort(Pieces);
  int64_t Low = Pieces.front().first, High = Low;
  for (auto [Begin, Past] : Pieces) {
    if (Begin > High && High > Own.Base)
      break;
    if (Begin > High)
      Low = Begin;
    High = std::max(High, Past);
  }
  return {Low, High};
}

/// As when lanes share small packed records, each reading other fields of them.
bool AccessLog::isSectorUsedUp(size_t Index) const {
  const TraceEntry &Own = Trace[Index];
  const Request &Lanes = Loads[*Own.Load];
  if (closestLanes(Lanes) >= CheapLoadRecordBytes)
    return false;
  // For each sector, a bit for each byte.
  llvm::SmallDenseMap<int64_t, uint32_t, 2 * WarpSize> Used;
  for (unsigned Lane : lanes(Lanes.Active))
    Used[sectorOf(Lanes.Addresses[Lane])] = 0;
  for (const TraceEntry &Near : nearby(Index)) {
    if (!Near.Load || objectOf(Near.Base) != objectOf(Own.Base) ||
        std::abs(Near.Base - Own.Base) > WarpSize * CheapLoadRecordBytes)
      continue;
    const Request &Other = Loads[*Near.Load];
    for (unsigned Lane : lanes(Other.Active))
      if (auto Sector = Used.find(sectorOf(Other.Addresses[Lane]));
          Sector != Used.end())
        Sector->second |= firstLanes(Other.Width)
                          << (Other.Addresses[Lane] & (SectorBytes - 1));
  }
  double Bytes = 0;
  for (uint32_t Bits : llvm::make_second_range(Used))
    Bytes += std::popcount(Bits);
  return !isWasteful(Used.size() * SectorBytes, Bytes);
}

void AccessLog::measureRun(size_t Index) {
  const TraceEntry &Own = Trace[Index];
  AccessRecord &R = Records[Own.Record];
  R.SharesSectors = R.SharesSectors || (Own.Load && isSectorUsedUp(Index));
  auto [Low, High] = runAround(Index, false);
  unsigned Filled = 0;
  for (int64_t Width : {8, 16})
    if (int64_t Chunk = Own.Base & -Width;
        Low <= Chunk && Chunk + Width <= High)
      Filled = Width;
  R.MostFilled = std::max(R.MostFilled, Filled);
  R.LeastFilled = std::min(R.LeastFilled, Filled);
  // A sector that is written anyway is not loaded for nothing.
  if (R.In == Space::Global && R.Op == Operation::Load)
    std::tie(Low, High) = runAround(Index, true);
  if (High - Low > R.RunBytes) {
    R.RunBytes = High - Low;
    R.RunFillsSectors =
        R.RunBytes > R.Width && fillsSectors(R.Plain.Worst.Lanes, R.RunBytes);
  }
}

void AccessLog::warpEnded() {
  std::vector<unsigned> Measured(Records.size());
  for (auto [Index, Entry] : llvm::enumerate(Trace))
    if (Entry.IsWasteful && Measured[Entry.Record]++ < budget::RunsPerRecord)
      measureRun(Index);
  Trace.clear();
  Loads.clear();
}

} // namespace cudamem
