// Buffers that a kernel fills from their start without reading them. Sampled
// warps cannot prove that, so only the usual ways to write it are known.

#ifndef CUDAMEM_ANALYSIS_HOST_FULLWRITES_H
#define CUDAMEM_ANALYSIS_HOST_FULLWRITES_H

#include "analysis/sites/Program.h"

namespace cudamem {

/// A constant times some of the kernel's parameters.
struct Product {
  int64_t Constant = 1;
  /// Their places, in order.
  llvm::SmallVector<unsigned, 2> Parameters;

  bool operator==(const Product &) const = default;
};

struct FullWrite {
  /// An axis of the grid, along which each thread writes its own element.
  struct Dimension {
    unsigned Axis = 0;
    /// Absent when every thread writes.
    std::optional<Product> Count;
    /// A loop takes the threads on to the end, however few they are.
    bool Strides = false;
  };
  unsigned Parameter = 0;
  int64_t ElementBytes = 0;
  /// Innermost first.
  llvm::SmallVector<Dimension, 3> Dimensions;
};

std::vector<FullWrite> findFullWrites(Program &Source,
                                      const clang::FunctionDecl *Kernel);

} // namespace cudamem

#endif
