// Shadow memory: who has used which bytes since they were last ordered.

#ifndef CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_SHADOW_H
#define CUDAMEM_ANALYSIS_DEVICE_OBSERVERS_SHADOW_H

#include "analysis/device/WarpEvents.h"

namespace cudamem {

/// One request, with all that tells which others it is ordered with.
struct OrderedUse {
  unsigned Number;
  const AccessSource *Source;
  Sample Made;
  /// What a store writes, if the source says.
  std::optional<Value> Stored;
  /// Equal from one barrier of a block to the next; absent where we lost count.
  std::optional<uint64_t> Interval;
  /// Equal from one time that a warp's lanes meet to the next.
  uint64_t Meeting = 0;
  /// It happens only for some data.
  bool IsConditional = false;
  bool IsFromArgument = false;
  /// It is an asynchronous copy that has not been waited for.
  bool IsPending = false;

  bool writes() const { return Source->Op != Operation::Load; }
  int64_t address(unsigned Lane) const { return Made.Lanes.Addresses[Lane]; }
};

/// One lane's part in a request.
struct Touch {
  const OrderedUse *Whole = nullptr;
  unsigned Lane = 0;

  int64_t address() const { return Whole->address(Lane); }
  bool overlaps(const Touch &Other) const {
    return address() < Other.address() + Other.Whole->Made.Lanes.Width &&
           Other.address() < address() + Whole->Made.Lanes.Width;
  }
};

class Shadow {
public:
  /// Takes an earlier touch and a later one, of which one writes.
  using Conflict = llvm::function_ref<void(const Touch &, const Touch &)>;

  /// Touches conflict when they have the same \p Span and different owners.
  void add(const Touch &New, uint64_t Span, uint32_t Owner, Conflict Found);

private:
  struct Owned : Touch {
    uint32_t Owner = 0;
  };
  /// Of two owners, one differs from any that comes later.
  struct Word {
    std::array<Owned, 2> Writes, Reads;
  };

  llvm::DenseMap<std::pair<uint64_t, int64_t>, Word> Words;
};

} // namespace cudamem

#endif
