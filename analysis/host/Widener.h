// Makes unknown what the iterations of one host loop change.
//
// The law, which debug builds assert: after widening, a cell that differs from
// what it held an iteration ago is no constant. Each cell can lose something
// new only a bounded number of times, so the passes come to an end.

#ifndef CUDAMEM_ANALYSIS_HOST_WIDENER_H
#define CUDAMEM_ANALYSIS_HOST_WIDENER_H

#include "analysis/host/CopyRecords.h"
#include "llvm/ADT/DenseSet.h"

namespace cudamem {

class Widener {
public:
  Widener(HostCore &H, CopyRecords &Copies)
      : H(H), Copies(Copies), StartSerial(H.Now.objectsMade()) {}

  /// Whether the last iteration put a pointer back where the one before found
  /// it.
  bool swapsPointers(const Memory &Before, const Memory &Earlier);
  /// Marks with \p Origins the values that differ from \p Before. Returns
  /// whether that loses anything new, so that another pass is needed.
  bool widen(const Memory &Before, OriginSet Origins);

private:
  bool widenMemory(const Memory &Before);
  bool widenObject(ObjectId Id, const Contents &Old);
  bool widenCell(ObjectId Id, Cell &C, const Value &Old);
  bool isMadeInLoop(ObjectId Id) const {
    return H.Now.object(Id)->Serial > StartSerial;
  }
  /// Each pass may make more objects, so all of those count as one.
  bool isFirstChange(ObjectId Id, int64_t Offset) {
    return Widened.insert({isMadeInLoop(Id) ? 0 : Id, Offset}).second;
  }

  HostCore &H;
  CopyRecords &Copies;
  uint32_t StartSerial;
  OriginSet NewOrigins = 0;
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
