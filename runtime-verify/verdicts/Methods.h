// How each kind of finding is put to the test.

#ifndef CUDAMEM_RUNTIME_VERIFY_VERDICTS_METHODS_H
#define CUDAMEM_RUNTIME_VERIFY_VERDICTS_METHODS_H

#include "runtime-verify/verdicts/Evidence.h"

namespace cudamem {

enum class ProgramUse {
  None,
  /// To learn the real launch, when the witness's rests on stand-ins. A
  /// launch for chosen inputs is never replaced.
  ForAssumptions,
  Observed,
  /// Also to learn which lines ran.
  Covered,
  /// In a run of its own, with new memory marked.
  Marked,
  /// Likewise, with streams and waits in the log.
  Ordered,
  /// Likewise, and with the host's use of copied memory.
  Watched
};

/// The observer's name for what it adds to a run; empty for a plain one.
llvm::StringRef observerMode(ProgramUse Use);

struct Method {
  llvm::StringLiteral Check, Kind;
  /// What the runner does, beside running the program.
  llvm::StringLiteral Action;
  ProgramUse Program;
  Verification (*Judge)(const Evidence &);
};

/// Null when there is none, or when the witness lacks a part that it needs.
const Method *methodFor(const Finding &F);

/// For a finding that has none.
llvm::StringRef whyNoMethod(const Finding &F);

/// Between which threads \p F's two accesses race, as `summariseRaces` names
/// it.
llvm::StringRef raceScope(const Finding &F);

/// Whether the runner instruments the kernel's accesses for \p Action.
bool tracesAccesses(llvm::StringRef Action);

/// Whether it does so to see an access that may stop the kernel.
bool tracesFault(llvm::StringRef Action);

/// Whether a shape or an argument of the witness's launch is a stand-in.
bool hasAssumptions(const Finding &F);

} // namespace cudamem

#endif
