#ifndef CUDAMEM_TOOL_SELECT_OMISSIONS_H
#define CUDAMEM_TOOL_SELECT_OMISSIONS_H

#include <cstddef>

namespace cudamem {

/// What a report leaves out, by the reason. All but the last count findings.
struct Omissions {
  size_t Notes = 0, Suppressed = 0, InBaseline = 0, NotNew = 0;
  size_t Fixed = 0, ExcludedFiles = 0;
};

} // namespace cudamem

#endif
