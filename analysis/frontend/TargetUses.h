// Where the user's text depends on whether it is compiled for the host or for a
// device, and for which device.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_TARGETUSES_H
#define CUDAMEM_ANALYSIS_FRONTEND_TARGETUSES_H

#include "findings/Place.h"
#include "llvm/ADT/ArrayRef.h"

#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudamem {

struct TargetUses {
  /// The lines of each `#if` that tests the target, and of each use of a macro
  /// that depends on it.
  std::vector<Place> Spans;
  /// The user's macros that such an `#if` defines.
  std::vector<std::string> Macros;

  bool touch(const Place &Text) const;
};

/// Adds to \p Found while \p PP runs. \p Earlier are the macros of precompiled
/// headers.
void recordTargetUses(clang::Preprocessor &PP,
                      llvm::ArrayRef<std::string> Earlier, TargetUses &Found);

} // namespace cudamem

#endif
