// How many launches, copies and barriers were judged, and why not the rest.

#ifndef CUDAMEM_TOOL_OUTPUT_COVERAGETABLE_H
#define CUDAMEM_TOOL_OUTPUT_COVERAGETABLE_H

#include "tool/output/Results.h"

#include <map>

namespace cudamem {

struct SiteCounts {
  SiteKind Kind;
  /// "launches", "copies" or "barriers".
  llvm::StringRef Plural;
  size_t Judged = 0, All = 0;
  std::map<Gap, std::vector<const Place *>> Rest;
};

std::array<SiteCounts, 3> countSites(const Report &Result);

/// For the summary. Empty when there is no site.
std::string judgedText(const Results &Run);
void writeCoverageText(const Results &Run, llvm::raw_ostream &OS);

} // namespace cudamem

#endif
