// How long a launch or a copy takes. docs/gains.md has the method and how well
// it does.

#ifndef CUDAMEM_CHECKS_TIMEMODEL_H
#define CUDAMEM_CHECKS_TIMEMODEL_H

#include "analysis/facts/Facts.h"

namespace cudamem {

/// The same for the accesses of a launch to one array or buffer.
std::string arrayOf(const Profile &Run, const Access &A);

/// Whether each thread walks a row that is long enough for its warp to share.
bool walksLongRow(const Profile &Run, const Access &A);

/// How far a warp that shares the launch's long rows should unroll its loop.
unsigned unrollingFor(const Profile &Run);

/// What to take as mended.
struct Mended {
  llvm::function_ref<bool(const Access &)> Accesses = nullptr;
  const LocalArray *InRegisters = nullptr;
  /// They are mended by letting the warp walk its threads' rows in turn.
  bool SharesRows = false;
};

enum class Size {
  /// With the grid as it is, and the time to start it.
  AsLaunched,
  /// With so many such blocks that they fill the GPU and outgrow its cache.
  /// Starting them is left out.
  FillingTheGpu,
};

double kernelNanoseconds(const Facts &All, const Profile &Run, Size Taken,
                         const Mended &Without = {});

/// Over the link between host and device.
double copyNanoseconds(const Facts &All, double Bytes, bool IsPageable);

} // namespace cudamem

#endif
