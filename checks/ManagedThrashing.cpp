#include "checks/Checks.h"

namespace cudamem {
namespace {

/// Below this, measurements on an H100 showed no steady loss.
constexpr uint64_t CostlyBytes = 64 * 1024;

struct Turns {
  const Migration *ToHost = nullptr, *ToDevice = nullptr;
  unsigned Count = 0;
};

} // namespace

void checkManagedThrashing(const Facts &All, Findings &Out) {
  std::map<std::pair<unsigned, unsigned>, Turns> ByLoopAndBuffer;
  for (const Migration &M : All.Migrations) {
    if (M.IsTuned)
      continue;
    for (unsigned Loop : M.Loops) {
      Turns &T = ByLoopAndBuffer[{Loop, M.BufferKey}];
      (M.ToHost ? T.ToHost : T.ToDevice) = &M;
      ++T.Count;
    }
  }
  for (const auto &[Key, T] : ByLoopAndBuffer) {
    const LoopVisit &Loop = All.Loops[Key.first];
    // There and back once is the price of using it at all.
    if (T.Count < 3 || Loop.Trips.value_or(2) < 2)
      continue;
    const Buffer &Moved = T.ToHost->Moved;
    bool IsCostly =
        Moved.Bytes.value_or(CostlyBytes) >= CostlyBytes && !Loop.IsTimed;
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
    Finding->Evidence.Copy = {Direction::DeviceToHost, Moved.Bytes, Loop.Trips,
                              T.ToDevice->where()};
  }
}

} // namespace cudamem
