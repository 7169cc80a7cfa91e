// How bad a finding is, so that a known one does not hide what it grows into.

#ifndef CUDAMEM_TOOL_SELECT_GRADE_H
#define CUDAMEM_TOOL_SELECT_GRADE_H

#include "findings/Finding.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/StringRef.h"

#include <map>

namespace cudamem {

/// The default covers every finding.
struct Grade {
  Level Severity = Level::Error;
  /// In percent of the ideal cost. 0 when there is no such figure.
  uint64_t Cost = 0;

  auto operator<=>(const Grade &) const = default;
  /// Whether \p Other has no higher level, and costs less than twice as much.
  bool covers(const Grade &Other) const;
};

Grade gradeOf(const Finding &Found);

/// How many like findings are known, of each grade.
using Grades = std::map<Grade, uint64_t>;

/// Removes each finding that a known one covers, which it uses up, and returns
/// how many. One that has outgrown its like gets \p WasMilder as a note.
size_t removeKnown(std::vector<Finding> &Findings,
                   llvm::function_ref<Grades &(const Finding &)> KnownLike,
                   llvm::StringRef WasMilder);

} // namespace cudamem

#endif
