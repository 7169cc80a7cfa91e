// Which launches that fail in scenarios do so for inputs that the program means
// to accept.

#ifndef CUDAMEM_CHECKS_FAIRLAUNCHES_H
#define CUDAMEM_CHECKS_FAIRLAUNCHES_H

#include "checks/Trial.h"

namespace cudamem {

/// What is wrong with a launch's shape.
struct ShapeFault {
  enum Kind : uint8_t {
    EmptyBlock,
    LargeBlock,
    EmptyGrid,
    LargeGrid,
    BrokenCluster
  };
  Kind Is;
  unsigned Axis = 0;
  bool operator==(const ShapeFault &) const = default;
};

llvm::SmallVector<ShapeFault, 1> shapeFaults(const Kernel &K, const Launch &L);

/// The inputs that decide \p Fault.
InputSet inputsOf(const SiteInputs &Site, const ShapeFault &Fault);

/// Absent when the failure says nothing about the program.
std::optional<Judgement> judgeLaunch(const Trial &Tried, const Launch &L,
                                     const ShapeFault &Fault);

} // namespace cudamem

#endif
