// Makes unknown what the iterations of one host loop change.

#ifndef CUDAMEM_ANALYSIS_HOST_WIDENER_H
#define CUDAMEM_ANALYSIS_HOST_WIDENER_H

#include "analysis/host/HostThread.h"
#include "llvm/ADT/DenseSet.h"

namespace cudamem {

class Widener {
public:
  explicit Widener(HostThread &H) : H(H), StartSerial(H.Objects.created()) {}

  /// Whether the last iteration put a pointer back where the one before found
  /// it.
  bool swapsPointers(const Memory &Before, const Memory &Earlier);
  /// Marks with \p Doubt the values that differ from \p Before. Returns whether
  /// that loses anything new, so that another pass is needed.
  bool widen(const Memory &Before, OriginSet Doubt);

private:
  bool widenMemory(const Memory &Before);
  bool widenObject(ObjectId Id, const Contents &Old);
  bool widenCell(ObjectId Id, Cell &C, const Value &Old);
  bool isMadeInLoop(ObjectId Id) const {
    return H.Objects.find(Id)->Serial > StartSerial;
  }
  /// Each pass may make more objects, so all of those count as one.
  bool isFirstChange(ObjectId Id, int64_t Offset) {
    return Widened.insert({isMadeInLoop(Id) ? 0 : Id, Offset}).second;
  }

  HostThread &H;
  uint32_t StartSerial;
  OriginSet NewDoubt = 0;
  bool HasWidened = false;
  llvm::DenseSet<std::pair<ObjectId, int64_t>> Widened;
  /// The copies whose two ends are taken to be equal at the head of the loop,
  /// until an abstract iteration leaves them otherwise.
  std::vector<unsigned> Mirrors;
  /// The versions that were made to say so.
  llvm::DenseSet<uint32_t> Assumed;
};

} // namespace cudamem

#endif
