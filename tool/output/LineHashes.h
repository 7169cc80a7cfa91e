#ifndef CUDAMEM_TOOL_OUTPUT_LINEHASHES_H
#define CUDAMEM_TOOL_OUTPUT_LINEHASHES_H

#include "llvm/ADT/StringRef.h"

#include <string>
#include <vector>

namespace cudamem {

/// For each line of \p Text, SARIF's `primaryLocationLineHash`, by which GitHub
/// follows an alert from commit to commit. Its uploader warns of any value but
/// the one that it would compute.
std::vector<std::string> lineHashes(llvm::StringRef Text);

} // namespace cudamem

#endif
