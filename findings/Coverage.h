// How far each launch, copy and barrier in the source was judged.

#ifndef CUDAMEM_FINDINGS_COVERAGE_H
#define CUDAMEM_FINDINGS_COVERAGE_H

#include "findings/Place.h"
#include "llvm/ADT/StringRef.h"

#include <optional>

namespace cudamem {

enum class SiteKind { Launch, Copy, Barrier };

/// Why a site was not judged in full. A later one leaves more unjudged, and is
/// the one given when there are several.
enum class Gap {
  SkippedIterations,
  UnknownOrdering,
  DataDependent,
  UnknownBufferSize,
  RunTimeSize,
  AfterFailure,
  Contended,
  UnknownBuffer,
  OneWarp,
  RunTimeShape,
  DeepRecursion,
  LostPath,
  InputsUntried,
  OverBudget,
  NoModel,
  CompiledOut,
  KernelElsewhere,
  NotReached,
};

struct SiteCoverage {
  Place Where;
  SiteKind Kind = SiteKind::Launch;
  /// Absent when every execution was judged.
  std::optional<Gap> Why;
};

/// Such as "run-time-size", for programs to read.
llvm::StringRef nameOf(Gap Why);
/// Such as "a size is known only at run time".
llvm::StringRef reasonFor(Gap Why);
/// "launch", "copy" or "barrier".
llvm::StringRef nameOf(SiteKind Kind);

} // namespace cudamem

#endif
