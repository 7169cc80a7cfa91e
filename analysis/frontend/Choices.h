// What conditional directives in the user's files left out of a parse. Those in
// a precompiled header travel with it.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_CHOICES_H
#define CUDAMEM_ANALYSIS_FRONTEND_CHOICES_H

#include "analysis/frontend/TargetUses.h"
#include "findings/Place.h"
#include "llvm/Support/JSON.h"

#include <vector>

namespace clang {
class Preprocessor;
} // namespace clang

namespace cudamem {

/// Neighbouring branches of one `#if` that another build may take.
struct UntakenBranch {
  std::string File;
  unsigned Line = 0, EndLine = 0;
  /// As an expression, without comments.
  std::string Condition;
  std::string Text;
  /// It defines one, perhaps through a macro.
  bool HasKernel = false;

  bool isWithin(const Place &Outer) const {
    return File == Outer.File && Outer.Line <= Line && EndLine <= Outer.EndLine;
  }
  bool holds(const Place &Inner) const {
    return File == Inner.File && Line < Inner.Line && Inner.Line < EndLine;
  }
};

struct Choices {
  std::vector<UntakenBranch> Untaken;
  /// Macros that were tested while undefined, so that `-D` is meant for them.
  std::vector<std::string> UnsetMacros;
  TargetUses Target;
  /// Kept with a whole file's layer, as finding out loads most of it.
  std::optional<bool> HostViewDiffers;

  void add(const Choices &Later);
};

/// Adds to \p Made while \p PP runs.
void recordChoices(clang::Preprocessor &PP, Choices &Made);

llvm::json::Value toJSON(const Choices &Made);
bool fromJSON(const llvm::json::Value &In, Choices &Made, llvm::json::Path At);

} // namespace cudamem

#endif
