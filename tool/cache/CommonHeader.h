// Files of one project seldom start with the same includes, but those often
// lead straight to one heavy header that they all share.

#ifndef CUDAMEM_TOOL_CACHE_COMMONHEADER_H
#define CUDAMEM_TOOL_CACHE_COMMONHEADER_H

#include "analysis/frontend/Parse.h"

namespace cudamem {

/// A header that the preprocessor enters before it has seen anything else, so
/// that including it ahead of the file changes nothing if it has a guard.
struct CommonHeader {
  /// An `#include` line that finds it from anywhere.
  std::string Directive;
  /// The files on the way to it, from the input on.
  std::vector<std::string> Includers;
};

/// Follows first includes from the input, and picks the header on that path
/// that includes the most. Includes that \p Prelude has already read do not
/// count.
std::optional<CommonHeader> findCommonHeader(const ParseInput &Input,
                                             const Dependencies &Prelude);

} // namespace cudamem

#endif
