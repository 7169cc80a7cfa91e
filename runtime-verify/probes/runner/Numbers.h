// Random contents for a buffer, and whether two kernels left the same in one.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_NUMBERS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_NUMBERS_H

#include <cstddef>
#include <cstdint>
#include <vector>

namespace cudamem {

struct NumberKind {
  /// 0 when the buffer holds other things, or several kinds.
  int64_t Bytes = 0;
  bool IsReal = false;
};

/// The same for each \p Seed. Integers are 0 or 1, since they may be indices.
std::vector<char> randomNumbers(NumberKind Kind, size_t Count, unsigned Seed);

/// Reals may differ as much as sums do that are made in another order.
bool areAlike(NumberKind Kind, const std::vector<char> &A,
              const std::vector<char> &B);

} // namespace cudamem

#endif
