// What goes wrong in single accesses of a kernel.

#ifndef CUDAMEM_ANALYSIS_FACTS_ACCESSFAULTS_H
#define CUDAMEM_ANALYSIS_FACTS_ACCESSFAULTS_H

#include "findings/Witness.h"

namespace cudamem {

/// One thread's access that goes wrong.
struct AccessFault {
  Place Where;
  /// The array or pointer, or "".
  std::string Name, Function;
  AccessWitness Evidence;
  Shape Thread{};
  int64_t Offset = 0;
  /// The size of what is accessed, or 0 for a part of an element.
  int64_t ElementBytes = 0;
  /// Where the object is declared, if it is a variable of known size.
  std::optional<Place> Declared;
};

/// A thread that leaves an object of known size.
struct Overrun : AccessFault {
  int64_t Bytes = 0;
  /// The array is the thread's own.
  bool IsLocal = false;
  /// Loaded data is added to the offset.
  bool IsAtLeast = false;
  /// It is the thread's first such access, and no argument goes into it.
  bool FollowsFromBlock = false;
};

/// An address that is no multiple of its access's width.
struct Misalignment : AccessFault {
  /// The object is known to start at a multiple.
  bool HasAlignedStart = false;
  /// Other addresses of the access are off by other amounts, so no start helps.
  bool Varies = false;
  /// The first thread of the launch makes it, as its first such access.
  bool IsFirst = false;
  /// It rests on an assumed block, or a stand-in chose the way to it.
  bool IsAssumed = false;
  /// Unless it is 0, loaded data picks a record of this size, and the offset is
  /// in one of the first two.
  unsigned RecordBytes = 0;
  /// Unless it is 0, it is a bulk copy of this size, which may be what is odd.
  int64_t BulkBytes = 0;
};

/// A thread past the count that the grid was rounded up from writes on, in a
/// buffer of unknown size.
struct UnguardedTail : AccessFault {
  /// The kernel's parameter.
  std::string Count;
  int64_t Items = 0;
};

/// Arithmetic in 32 bits whose result is wrong, and is used as an offset or
/// size.
struct Overflow {
  Place Where;
  std::string Function;
  int64_t Exact = 0;
  /// As in `Wrap`.
  bool IsSigned = true, IsNarrowed = false, IsWidenedLate = false;
};

struct IndexOverflow : AccessFault {
  Overflow Cause;
};

/// A load that comes before any store to its object could have.
struct EarlyRead : AccessFault {
  /// Its address is known.
  bool IsPlaced = false;
  bool IsLocal = false;
};

} // namespace cudamem

#endif
