#include "checks/Findings.h"

#include "checks/Thresholds.h"
#include "checks/TimeModel.h"

namespace cudamem {
namespace {

/// The driver moves at most this much around an address that faults.
constexpr int64_t LargestPage = 2 << 20;

struct Turns {
  const Migration *ToHost = nullptr, *ToDevice = nullptr;
};

bool useOtherPages(const Facts &All, const Turns &T) {
  if (!T.ToHost->HostRange || !T.ToDevice->KernelBuffer)
    return false;
  auto [LaunchIndex, BufferIndex] = *T.ToDevice->KernelBuffer;
  std::optional<unsigned> Index = All.Launches[LaunchIndex].Profile;
  if (!Index)
    return false;
  const Profile &Run = All.Profiles[*Index];
  const BufferUse &OfKernel = Run.Launch.Buffers[BufferIndex];
  auto [First, Past] = *T.ToHost->HostRange;
  return llvm::all_of(
             Run.Accesses,
             [](const Access &A) { return A.Known == Basis::Exact; }) &&
         !Run.Launch.ShapesAssumed &&
         (First / LargestPage > (OfKernel.Highest - 1) / LargestPage ||
          (Past - 1) / LargestPage < OfKernel.Lowest / LargestPage);
}

} // namespace

void checkManagedThrashing(const Facts &All, Findings &Out) {
  std::map<std::pair<unsigned, unsigned>, Turns> ByLoopAndBuffer;
  for (const Migration &M : All.Migrations) {
    if (M.IsTuned)
      continue;
    // The second iteration is the first that shows a habit.
    for (auto [Loop, Iteration] : llvm::zip(M.Loops, M.Iterations)) {
      if (Iteration != 2 || M.AllocatedWithin > size_t(&Loop - M.Loops.data()))
        continue;
      Turns &T = ByLoopAndBuffer[{Loop, M.BufferKey}];
      (M.ToHost ? T.ToHost : T.ToDevice) = &M;
    }
  }
  for (const auto &[Key, T] : ByLoopAndBuffer) {
    const LoopVisit &Loop = All.Loops[Key.first];
    if (!T.ToHost || !T.ToDevice || useOtherPages(All, T))
      continue;
    const Buffer &Moved = T.ToHost->Moved;
    bool IsCostly = Moved.Bytes.value_or(threshold::CostlyMigrationBytes) >=
                    threshold::CostlyMigrationBytes;
    Draft Finding =
        Out.report(IsCostly ? Level::Warning : Level::Note, "ping-pong",
                   T.ToHost->Chain.back(),
                   "managed memory {0}migrates between the host and the GPU in "
                   "each iteration",
                   Moved.Name.empty() ? "" : "'" + Moved.Name + "' ");
    Finding.step(Moved.Allocated, "allocated here")
        .step(Loop.Where, "in this loop")
        .step(T.ToDevice->where(),
              "this kernel faults the pages back in; keep the work on the "
              "device, "
              "copy explicitly, or call cudaMemPrefetchAsync");
    Finding->Waste = double(Moved.Bytes.value_or(0)) * Loop.Trips.value_or(2);
    // Page faults are no faster than a pageable copy, in each direction.
    Finding->Worth = {
        2 *
        copyNanoseconds(
            All, Moved.Bytes.value_or(threshold::CostlyMigrationBytes), true) *
        Loop.Trips.value_or(threshold::UsualRepeats)};
    Finding->Evidence.Copy = {Direction::DeviceToHost, Moved.Bytes, Loop.Trips,
                              T.ToDevice->where()};
  }
}

} // namespace cudamem
