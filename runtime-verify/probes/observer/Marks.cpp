#include "runtime-verify/probes/observer/Marks.h"

#include "runtime-verify/probes/common/Driver.h"

#include <cstring>
#include <map>
#include <mutex>

namespace cudamem {
namespace {

/// Signalling NaNs, which no arithmetic on floats gives.
constexpr uint32_t FirstMark = 0x7fa5c3e1, DistinctMarks = 1 << 16;
constexpr uint64_t MarkBytes = sizeof FirstMark;
/// Keeps a launch's record short when a kernel has written every other word.
constexpr size_t MaxUnsetParts = 32;

struct Mark {
  uint64_t Bytes = 0;
  uint32_t Word = 0;
  /// All of it has been written, so it need not be read again.
  bool IsGone = false;
};

std::mutex MarkLock;
auto &Marks = *new std::map<uint64_t, Mark>;

bool holdsMark(const std::string &Bytes, uint64_t At, const Mark &M) {
  return !std::memcmp(&Bytes[At], &M.Word, MarkBytes);
}

} // namespace

void markAllocation(uint64_t Address, uint64_t Bytes) {
  static uint32_t Count = 0;
  std::lock_guard<std::mutex> Guard(MarkLock);
  uint32_t Word = FirstMark + Count++ % DistinctMarks;
  // Memory from a pool is there only once its stream has come that far.
  DRIVER(cuCtxSynchronize)();
  if (DRIVER(cuMemsetD32)(Address, Word, Bytes / MarkBytes) == CUDA_SUCCESS)
    Marks[Address] = {Bytes / MarkBytes * MarkBytes, Word};
  DRIVER(cuCtxSynchronize)();
}

void forgetMark(uint64_t Address) {
  std::lock_guard<std::mutex> Guard(MarkLock);
  Marks.erase(Address);
}

void describeUnsetSource(Record &Copy, const Region &From) {
  std::lock_guard<std::mutex> Guard(MarkLock);
  auto After = Marks.upper_bound(From.Address);
  if (After == Marks.begin())
    return;
  const auto &[Base, M] = *std::prev(After);
  uint64_t End = From.Address + From.span();
  std::optional<std::string> Bytes =
      End <= Base + M.Bytes ? readRegion(From) : std::nullopt;
  if (!Bytes || Bytes->empty())
    return;
  uint64_t Unset = 0;
  for (uint64_t At = -From.Address % MarkBytes; At + MarkBytes <= Bytes->size();
       At += MarkBytes)
    Unset += holdsMark(*Bytes, At, M) * MarkBytes;
  char LastOfMark = char(M.Word >> (End - 1) % MarkBytes * 8);
  Copy.add("unset", Unset).add("endsInMark", Bytes->back() == LastOfMark);
}

Numbers unsetParts(uint64_t Base) {
  std::lock_guard<std::mutex> Guard(MarkLock);
  auto Found = Marks.find(Base);
  if (Found == Marks.end())
    return {};
  Mark &M = Found->second;
  std::optional<std::string> Bytes =
      M.IsGone ? std::string() : readRegion({Base, M.Bytes, M.Bytes});
  if (!Bytes)
    return {};
  Numbers Parts;
  uint64_t At = 0;
  for (; At < Bytes->size(); At += MarkBytes) {
    if (!holdsMark(*Bytes, At, M))
      continue;
    if (!Parts.empty() && Parts.back() == int64_t(At))
      Parts.back() += MarkBytes;
    else if (Parts.size() < 2 * MaxUnsetParts)
      Parts.insert(Parts.end(), {int64_t(At), int64_t(At + MarkBytes)});
    else
      break;
  }
  M.IsGone = Parts.empty();
  Parts.insert(Parts.begin(), At == Bytes->size());
  return Parts;
}

} // namespace cudamem
