#include "checks/TimeModel.h"

#include "analysis/facts/Shapes.h"
#include "analysis/hardware/Costs.h"
#include "analysis/hardware/Rates.h"
#include "checks/Thresholds.h"

#include <cmath>

namespace cudamem {

namespace {

// Fitted to benchmarks/gains/calibration.cu on an H200.
constexpr double LaunchNanoseconds = 3000, CyclesForBlock = 160;
constexpr double UsableBandwidth = 0.85, UsableCache = 0.5;
constexpr double CyclesForLine = 0.5, CyclesForLoadedSector = 0.6,
                 CyclesForStoredSector = 1;
/// Each line that a store fills only in part holds up the second level.
constexpr double CyclesForPartLine = 3;
constexpr double CyclesForConstant = 2;
constexpr double CyclesForLocal = 2, CyclesForLocalByLane = 8;
constexpr double ExpressionsInCycle = 45;
constexpr double CyclesForMemory = 800, CyclesForCache = 400,
                 MostLoadsInFlight = 16;
/// In the loop over a shared row, for each iteration that is unrolled.
constexpr double LoadsInFlightOfSharedRow = 0.21;
/// The parts overlap, so their times add up like a norm of this order.
constexpr double Overlap = 3;
constexpr double CopyNanoseconds = 8000, UsableLink = 0.83, PageableBytes = 7.3;

/// What the launch asks of each part of the GPU.
struct Demand {
  /// In cycles of one multiprocessor: its cache and shared memory, its way to
  /// the second level, and its constant cache.
  double FirstLevel = 0, Crossbar = 0, Constant = 0;
  /// Likewise, but shared out among all, even those that have no block.
  double SecondLevel = 0;
  /// Loads that the first level cannot serve, and stores.
  double Waits = 0, Stores = 0;
  double MemoryBytes = 0, FootprintBytes = 0;
};

/// The use of one buffer for reading, or for writing.
struct Traffic {
  double Bytes = 0, SpanBytes = 0, UsefulBytes = 0;
};

/// Whether nearby requests use the rest of its sectors.
bool sharesSectors(const Access &A) {
  return A.SharesSectors || A.RunFillsSectors || A.WalksInLoop ||
         A.IsContiguousInY;
}

/// The cache has banks, like shared memory.
double firstLevelCycles(const Access &A) {
  const Request &Worst = A.Worst.Lanes;
  if (Worst.Width > MaxAccessBytes)
    return A.Lines;
  double Passes = A.Actual / countSectors(Worst).Actual *
                  countWavefronts(Worst, A.Worst.Op).Actual;
  return std::max({A.Requests, Passes, A.Lines * CyclesForLine});
}

/// Other blocks find its sectors in the cache only within \p CachedBytes.
void addGlobal(Demand &Sum, Traffic &OfBuffer, const Access &A, bool IsMended,
               double CachedBytes) {
  constexpr double SectorsInLine = 4, ItemsInSector = 8, MostRefetches = 32;
  bool IsKnown = A.Known != Basis::Unknown, IsAsWritten = IsKnown && !IsMended;
  double Ideal = IsKnown ? A.Ideal : A.Requests * A.ElementBytes;
  double Sectors = IsAsWritten ? A.Actual : Ideal;
  bool IsSparse = isWasteful(Sectors, Ideal);
  Sum.FirstLevel += IsSparse ? firstLevelCycles(A)
                             : std::max(A.Requests, Ideal / SectorsInLine);
  if (A.Worst.Op == Operation::Load) {
    double Missed =
        (sharesSectors(A) ? Ideal : Sectors) / std::max(A.SharingWarps, 1U);
    // A sector that all lanes share also holds what the next requests want.
    if (Ideal <= A.Requests && A.ElementBytes > 1)
      Missed /= ItemsInSector;
    Sum.Crossbar += Missed * CyclesForLoadedSector;
    Sum.Waits += A.Requests * Missed / Sectors;
  } else {
    bool IsMerged =
        A.RunFillsSectors &&
        A.RunBytes < cheapRecordLimit(A.Worst.Op, A.Worst.Lanes.Width);
    Sum.Crossbar += (IsMerged ? Ideal : Sectors) * CyclesForStoredSector;
    if (IsSparse && !IsMerged)
      Sum.SecondLevel +=
          Sectors * CyclesForStoredSector + A.Lines * CyclesForPartLine;
    Sum.Stores += A.Requests;
  }
  bool IsFetchedOnce =
      IsKnown && !A.FollowsData &&
      (!IsSparse || sharesSectors(A) || A.SpanBytes <= CachedBytes ||
       A.SpanBytes <= Sectors * SectorBytes / MostRefetches);
  // Memory moves sectors in pairs.
  OfBuffer.Bytes +=
      Sectors * SectorBytes * (IsSparse && A.Lines > Sectors / 2 ? 2 : 1);
  OfBuffer.UsefulBytes += Ideal * SectorBytes;
  OfBuffer.SpanBytes = std::max(OfBuffer.SpanBytes,
                                IsFetchedOnce ? A.SpanBytes : OfBuffer.Bytes);
}

/// Whether each thread stores to the same element all through a loop.
bool isSumInMemory(const Profile &Run, const Access &A) {
  return A.Worst.In == Space::Global && A.Worst.Op == Operation::Store &&
         A.Known != Basis::Unknown && !A.WalksInLoop &&
         A.Requests >= threshold::RowWorthAWarp * warpsOf(Run.Launch) &&
         A.Ideal * SectorBytes >= threshold::RowWorthAWarp * A.SpanBytes;
}

Demand demandOf(const Profile &Run, const Mended &Without, double CachedBytes) {
  Demand Sum;
  std::map<std::pair<std::string, bool>, Traffic> Buffers;
  for (const Access &A : Run.Accesses) {
    // A warp that shares a row keeps its sum in a register.
    if (Without.SharesRows && isSumInMemory(Run, A))
      continue;
    bool IsMended = Without.Accesses && Without.Accesses(A);
    if (!A.Requests || (A.IsAlternative && !isWasteful(A.Actual, A.Ideal)))
      continue;
    double Cost = A.Known == Basis::Unknown ? A.Requests
                  : IsMended                ? A.Ideal
                                            : A.Actual;
    if (A.Worst.In == Space::Global)
      addGlobal(Sum, Buffers[{arrayOf(Run, A), A.Worst.Op != Operation::Load}],
                A, IsMended, CachedBytes);
    else if (A.Worst.In == Space::Shared)
      Sum.FirstLevel += Cost;
    else
      Sum.Constant += (Cost - A.Requests) * CyclesForConstant;
  }
  for (const LocalArray &Array : Run.LocalArrays)
    if (Array.DynamicIndex && &Array != Without.InRegisters)
      Sum.FirstLevel +=
          Array.Requests *
          (Array.IsIndexedByLane ? CyclesForLocalByLane : CyclesForLocal);
  for (const auto &[Use, Used] : Buffers) {
    double Moved = std::min(Used.Bytes, Used.SpanBytes);
    // A sector that stays partly written has to be read too.
    bool IsPartlyWritten = Use.second && isWasteful(Moved, Used.UsefulBytes);
    Sum.FootprintBytes += Moved;
    Sum.MemoryBytes += IsPartlyWritten ? 2 * Moved : Moved;
  }
  return Sum;
}

Target targetOf(const Facts &All) {
  return All.Options.Targets.empty() ? DefaultTarget
                                     : *llvm::max_element(All.Options.Targets);
}
} // namespace

bool walksLongRow(const Profile &Run, const Access &A) {
  return A.Worst.In == Space::Global && A.WalksInLoop && !A.Only &&
         A.Requests >= threshold::RowWorthAWarp * warpsOf(Run.Launch);
}

unsigned unrollingFor(const Profile &Run) {
  // The loads of a remainder wait for each other.
  constexpr unsigned Most = 16;
  bool LeavesRemainder = llvm::any_of(Run.Accesses, [&](const Access &A) {
    return walksLongRow(Run, A) &&
           std::llround(A.Requests / warpsOf(Run.Launch)) % (Most * WarpSize);
  });
  return LeavesRemainder ? Most / 2 : Most;
}

std::string arrayOf(const Profile &Run, const Access &A) {
  return A.Variable                 ? Run.Shared[*A.Variable].Name
         : A.Worst.Buffer           ? std::to_string(*A.Worst.Buffer)
         : A.Worst.Variable.empty() ? A.Name
                                    : A.Worst.Variable;
}

double kernelNanoseconds(const Facts &All, const Profile &Run, Size Taken,
                         const Mended &Without) {
  Target For = targetOf(All);
  const Rates &Gpu = ratesOf(For);
  const LaunchWitness &Launch = Run.Launch;
  bool Fills = Taken == Size::FillingTheGpu;
  double CachedBytes = Fills ? 0 : Gpu.CacheMebibytes * UsableCache * (1 << 20);
  Demand Asked = demandOf(Run, Without, CachedBytes);
  double Blocks = volume(Launch.Grid);
  double Resident =
      std::max(For.residentBlocks(volume(Launch.Block),
                                  All.Kernels[Run.Kernel].StaticSharedBytes +
                                      Launch.DynamicSharedBytes),
               1U);
  // The busiest multiprocessor's share of the work.
  double OwnBlocks = Fills ? Blocks / Gpu.Multiprocessors
                           : std::ceil(Blocks / Gpu.Multiprocessors);
  double Share = OwnBlocks / Blocks;
  double Warps = (Fills ? Resident : std::min(Resident, OwnBlocks)) *
                 warpsOf(Launch.Block);
  // A load cannot start before an earlier store that it might alias.
  double Fences = All.Kernels[Run.Kernel].RestrictsPointers ? 0 : Asked.Stores;
  double InFlight = std::clamp(
      Asked.Waits / std::max(Fences, warpsOf(Launch)), 1.0,
      Without.SharesRows ? LoadsInFlightOfSharedRow * unrollingFor(Run)
                         : MostLoadsInFlight);
  bool IsCached = Asked.FootprintBytes < CachedBytes;

  std::array Cycles{
      Asked.FirstLevel * Share,
      std::max(Asked.Crossbar * Share, Asked.SecondLevel / Gpu.Multiprocessors),
      Asked.Constant * Share,
      Run.Work / ExpressionsInCycle * Share,
      Fills ? 0 : OwnBlocks * CyclesForBlock,
      Asked.Waits * Share / Warps / InFlight *
          (IsCached ? CyclesForCache : CyclesForMemory),
      IsCached ? 0
               : Asked.MemoryBytes / (Gpu.MemoryBytes * UsableBandwidth) *
                     Gpu.Cycles};
  double Sum = 0;
  for (double Part : Cycles)
    Sum += std::pow(Part, Overlap);
  return std::pow(Sum, 1 / Overlap) / Gpu.Cycles +
         (Fills ? 0 : LaunchNanoseconds);
}

double copyNanoseconds(const Facts &All, double Bytes, bool IsPageable) {
  return CopyNanoseconds +
         Bytes / (IsPageable ? PageableBytes
                             : ratesOf(targetOf(All)).LinkBytes * UsableLink);
}

} // namespace cudamem
