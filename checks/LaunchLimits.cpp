#include "checks/Findings.h"

#include "analysis/facts/Shapes.h"

namespace cudamem {
namespace {

/// A program that tries a launch to see whether it works is right.
Level levelOf(const Launch &L) {
  return L.ExpectsFailure ? Level::Note : Level::Error;
}

void checkEmpty(const Facts &All, const Launch &L, Findings &Out) {
  bool HasEmptyBlock = L.Block && !volume(*L.Block);
  if (!L.HasEmptyGrid && !HasEmptyBlock)
    return;
  Draft Finding = Out.report(
      levelOf(L), HasEmptyBlock ? "block-size" : "grid-size", L.Chain.back(),
      "launch of '{0}' fails: its {1}", All.Kernels[L.Kernel].Name,
      HasEmptyBlock ? "block has no threads" : "grid has no blocks");
  Finding.calls(L.Chain)->Evidence.Launch = All.witnessFor(L);
  if (L.HasEmptyGrid)
    Finding->Evidence.Launch->Grid = L.Grid;
}

void checkBlock(const Facts &All, const Launch &L, Findings &Out) {
  const Kernel &K = All.Kernels[L.Kernel];
  if (!L.Block)
    return;
  uint64_t Threads = volume(*L.Block);
  bool IsTooDeep = (*L.Block)[2] > MaxBlockDepth;
  bool BreaksBounds = K.MaxThreads && Threads > *K.MaxThreads;
  if (Threads <= MaxBlockThreads && !IsTooDeep && !BreaksBounds)
    return;
  std::string Limit =
      Threads > MaxBlockThreads
          ? llvm::formatv("no GPU allows over {0:N}", MaxBlockThreads)
      : IsTooDeep
          ? llvm::formatv("no GPU allows over {0} along z", MaxBlockDepth).str()
          : llvm::formatv("its __launch_bounds__ allow {0:N}", *K.MaxThreads)
                .str();
  Draft Finding =
      Out.report(levelOf(L), "block-size", L.Chain.back(),
                 "launch of '{0}' fails: block {1} has {2:N} threads, and {3}",
                 K.Name, shapeText(*L.Block), Threads, Limit);
  Finding.calls(L.Chain);
  Finding->Evidence.Launch = All.witnessFor(L);
}

void checkGrid(const Facts &All, const Launch &L, Findings &Out) {
  for (auto [Axis, Blocks, Most] : llvm::enumerate(L.Grid, MaxGrid)) {
    if (Blocks <= Most)
      continue;
    Draft Finding =
        Out.report(levelOf(L), "grid-size", L.Chain.back(),
                   "launch of '{0}' fails: its grid has {1:N} blocks along "
                   "{2}, and no GPU allows over {3:N}",
                   All.Kernels[L.Kernel].Name, Blocks, "xyz"[Axis], Most);
    Finding.calls(L.Chain)->Evidence.Launch = All.witnessFor(L);
    Finding->Evidence.Launch->Grid[Axis] = Blocks;
  }
}

void checkCluster(const Facts &All, const Launch &L, Findings &Out) {
  const Kernel &K = All.Kernels[L.Kernel];
  for (unsigned Axis = 0; K.Cluster && Axis < 3; ++Axis)
    if (L.Grid[Axis] % (*K.Cluster)[Axis])
      Out.report(levelOf(L), "grid-size", L.Chain.back(),
                 "launch of '{0}' fails: its grid has {1:N} blocks along {2}, "
                 "which is no multiple of its cluster's {3}",
                 K.Name, L.Grid[Axis], "xyz"[Axis], (*K.Cluster)[Axis])
          .calls(L.Chain)
          ->Evidence.Launch = All.witnessFor(L);
}

void checkConstants(const Facts &All, Findings &Out) {
  uint64_t Total = 0;
  for (const DeviceVariable &V : All.Constants)
    Total += V.Bytes;
  if (Total <= ConstantMemoryLimit)
    return;
  const DeviceVariable &Largest = *llvm::max_element(
      All.Constants, [](auto &A, auto &B) { return A.Bytes < B.Bytes; });
  Draft Finding = Out.report(Level::Error, "constant-size", {Largest.Where},
                             "this file has {0} of constant memory, and {1} "
                             "are allowed; '{2}' takes {3}",
                             bytesText(Total), bytesText(ConstantMemoryLimit),
                             Largest.Name, bytesText(Largest.Bytes));
  Finding->Evidence.Size = {Total, ConstantMemoryLimit};
}

void checkBudget(const Facts &All, Findings &Out) {
  for (const Allocation &A : All.Allocations) {
    uint64_t Budget = *All.Options.DeviceMemoryBudget;
    // Only the allocation that crosses the line is reported.
    if (A.LiveBytes <= Budget || A.LiveBytes - *A.Made.Bytes > Budget)
      continue;
    Draft Finding = Out.report(
        Level::Error, "device-budget", A.Chain.back(),
        "allocating {0} brings device memory to {1}, over the budget of {2}",
        bytesText(*A.Made.Bytes), bytesText(A.LiveBytes), bytesText(Budget));
    Finding.calls(A.Chain)->Evidence.Size = {A.LiveBytes, Budget};
  }
}

} // namespace

void checkLaunchLimits(const Facts &All, Findings &Out) {
  for (const Launch &L : All.Launches) {
    checkEmpty(All, L, Out);
    checkBlock(All, L, Out);
    checkGrid(All, L, Out);
    checkCluster(All, L, Out);
  }
  checkConstants(All, Out);
  checkBudget(All, Out);
}

} // namespace cudamem
