// What a file's preprocessor directives show without preprocessing it.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_DIRECTIVES_H
#define CUDAMEM_ANALYSIS_FRONTEND_DIRECTIVES_H

#include "llvm/ADT/StringRef.h"

#include <vector>

namespace cudamem {

struct Include {
  std::string Name;
  bool IsAngled = false;
};

/// Every `#include` with a literal name, whatever conditions surround it.
std::vector<Include> scanIncludes(llvm::StringRef Text);

/// The directives at the top of a file, up to its last `#include` before code.
struct IncludeBlock {
  /// 0 when the file has no such block.
  size_t Bytes = 0;
  /// The block without its comments, if other files that start alike can share
  /// it: no macro may be defined there, as its place would be in the wrong
  /// file.
  std::optional<std::string> Shared;
  /// An include is looked up beside the file.
  bool DependsOnFolder = false;
  /// The includes that nothing but `#pragma once` precedes.
  std::vector<Include> Leading;
};

/// A null byte must follow \p Text.
IncludeBlock findIncludeBlock(llvm::StringRef Text);

} // namespace cudamem

#endif
