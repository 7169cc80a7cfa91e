#include "checks/FairLaunches.h"
#include "checks/Findings.h"

#include "analysis/facts/Shapes.h"

namespace cudamem {
namespace {

/// A program that tries a launch to see whether it works is right.
Level levelOf(const Launch &L) {
  return L.ExpectsFailure ? Level::Note : Level::Error;
}

std::string blockLimitText(const Kernel &K, const Shape &Block) {
  if (volume(Block) > MaxBlockThreads)
    return llvm::formatv("no GPU allows over {0:N}", MaxBlockThreads);
  if (Block[2] > MaxBlockDepth)
    return llvm::formatv("no GPU allows over {0} along z", MaxBlockDepth);
  return llvm::formatv("its __launch_bounds__ allow {0:N}", *K.MaxThreads);
}

std::string faultText(const Kernel &K, const Launch &L,
                      const ShapeFault &Fault) {
  std::string Blocks = llvm::formatv("its grid has {0:N} blocks along {1}",
                                     L.Grid[Fault.Axis], "xyz"[Fault.Axis]);
  switch (Fault.Is) {
  case ShapeFault::EmptyBlock:
    return "its block has no threads";
  case ShapeFault::LargeBlock:
    return llvm::formatv("block {0} has {1:N} threads, and {2}",
                         shapeText(*L.Block), volume(*L.Block),
                         blockLimitText(K, *L.Block));
  case ShapeFault::EmptyGrid:
    return "its grid has no blocks";
  case ShapeFault::LargeGrid:
    return llvm::formatv("{0}, and no GPU allows over {1:N}", Blocks,
                         MaxGrid[Fault.Axis]);
  case ShapeFault::BrokenCluster:
    return llvm::formatv("{0}, which is no multiple of its cluster's {1}",
                         Blocks, (*K.Cluster)[Fault.Axis]);
  }
  llvm_unreachable("every kind has its words");
}

Draft report(const Facts &All, const Launch &L, const ShapeFault &Fault,
             Findings &Out) {
  const Kernel &K = All.Kernels[L.Kernel];
  Draft Finding = Out.report(levelOf(L),
                             Fault.Is <= ShapeFault::LargeBlock ? "block-size"
                                                                : "grid-size",
                             L.Chain.back(), "launch of '{0}' fails: {1}",
                             K.Name, faultText(K, L, Fault));
  LaunchWitness &Witness =
      Finding.calls(L.Chain)->Evidence.Launch.emplace(All.witnessFor(L));
  if (L.HasEmptyGrid)
    Witness.Grid = L.Grid;
  else if (Fault.Is == ShapeFault::LargeGrid)
    Witness.Grid[Fault.Axis] = L.Grid[Fault.Axis];
  return Finding;
}

void checkTrial(const Trial &Tried, Findings &Out) {
  for (const Launch &L : Tried.Run.Launches)
    for (const ShapeFault &Fault : shapeFaults(Tried.Run.Kernels[L.Kernel], L))
      if (std::optional<Judgement> Fair = judgeLaunch(Tried, L, Fault))
        Tried.state(report(Tried.Run, L, Fault, Out), *Fair,
                    inputsOf(Tried.Asked.at(L.where()), Fault));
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
  for (const Launch &L : All.Launches)
    for (const ShapeFault &Fault : shapeFaults(All.Kernels[L.Kernel], L))
      report(All, L, Fault, Out);
  for (const Trial &Tried : trialsOf(All))
    checkTrial(Tried, Out);
  checkConstants(All, Out);
  checkBudget(All, Out);
}

} // namespace cudamem
