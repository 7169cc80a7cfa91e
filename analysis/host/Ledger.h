// Integers of the run's own that differ between paths, such as the current
// device. They live in its memory, and so fork, join and widen like variables.

#ifndef CUDAMEM_ANALYSIS_HOST_LEDGER_H
#define CUDAMEM_ANALYSIS_HOST_LEDGER_H

#include "analysis/host/HostCore.h"

namespace cudamem {

class Ledger {
public:
  explicit Ledger(HostCore &H) : H(H), Records{H.Now.addZeroedRecord()} {}

  /// Each starts as 0.
  Value get(size_t Slot) {
    return H.Store.load(addressOfSlot(Slot), H.Source.AST.LongTy, nullptr);
  }
  void set(size_t Slot, const Value &New) {
    H.Store.store(addressOfSlot(Slot), H.Source.AST.LongTy, New, nullptr);
  }
  bool mayBeSet(size_t Slot) {
    Value Held = get(Slot);
    return !Held.isConstant() || Held.Bits;
  }

private:
  /// A write after a fork copies this many.
  static constexpr size_t SlotsPerRecord = 64;

  Value addressOfSlot(size_t Slot) {
    while (Records.size() <= Slot / SlotsPerRecord)
      Records.push_back(H.Now.addZeroedRecord());
    return Value::pointer(addressOf(Records[Slot / SlotsPerRecord]) +
                          Slot % SlotsPerRecord * LongType.Bytes);
  }

  HostCore &H;
  std::vector<ObjectId> Records;
};

} // namespace cudamem

#endif
