// What shows only when the warps of a block are held against each other.

#ifndef CUDAMEM_ANALYSIS_FACTS_BLOCKFACTS_H
#define CUDAMEM_ANALYSIS_FACTS_BLOCKFACTS_H

#include "analysis/facts/AccessFaults.h"
#include "findings/Coverage.h"

namespace cudamem {

/// Two threads use the same bytes with nothing to order them, and one writes.
struct Race {
  enum Scope : uint8_t {
    Lanes,
    Warps,
    Blocks,
    /// The write is an asynchronous copy that nothing has waited for.
    PendingCopy,
  };
  Scope Between = Warps;
  AccessFault Write, Other;
  /// Each loads the word and stores it again.
  bool IsUpdate = false;
  /// It is volatile, or happens only for some data.
  bool IsTentative = false;
  /// An integer argument goes into an address.
  bool RestsOnArguments = false;

  /// Whether a barrier would mend it, and not an atomic or another index.
  bool needsBarrier() const {
    return Write.Evidence.In == Space::Shared &&
           (Write.Where != Other.Where ||
            Write.Evidence.Op != Other.Evidence.Op);
  }
};

/// A place in device code.
struct DeviceSite {
  Place Where;
  std::string Function;
};

/// A barrier or warp intrinsic that some of its threads miss, without exiting.
struct Divergence : DeviceSite {
  enum Kind : uint8_t {
    /// The absent thread waits at another barrier.
    OtherBarrier,
    /// It goes on with other work.
    GoesOn,
    /// It is in the mask of an intrinsic, and goes on.
    MaskedLaneGoesOn,
    /// The present thread is not in its own mask.
    NotInMask,
  };
  Kind Is = GoesOn;
  Shape Present{}, Absent{};
  bool IsInOneWarp = true;
  /// Where the absent thread is next seen.
  std::optional<Place> Elsewhere;
  Shape BlockIndex{};
};

/// A use of shared memory that an earlier call may not have finished with.
struct HastyUse : DeviceSite {
  Place Earlier;
  std::string Name;
};

/// Threads update an array at places that data chooses, with no atomic.
struct Crowd : DeviceSite {
  std::string Name;
  unsigned Threads = 0, Elements = 0;
};

struct BlockFacts {
  std::vector<Race> Races;
  std::vector<Divergence> Divergences;
  std::vector<Crowd> Crowds;
  /// Of a library's temporary storage, with no barrier.
  std::vector<HastyUse> ScratchReuses;
  /// Of where an asynchronous copy is going.
  std::vector<HastyUse> UnwaitedReads;
  /// Of shared memory.
  std::vector<EarlyRead> UnsetReads;
  /// Why some accesses to shared memory were not searched for races.
  std::optional<Gap> RaceGap;
};

} // namespace cudamem

#endif
