#ifndef CUDAMEM_TOOL_ENGINE_FILESREAD_H
#define CUDAMEM_TOOL_ENGINE_FILESREAD_H

#include "analysis/frontend/SourceFiles.h"

#include <set>

namespace cudamem {

/// The files that an analysis read, as they were then.
class FilesRead {
public:
  void add(Dependencies Needs) { ByParse.push_back(std::move(Needs)); }

  std::set<std::string> realPaths() const;
  /// Whether \p Text is what was read at \p RealPath.
  bool saw(llvm::StringRef RealPath, llvm::StringRef Text) const;
  /// One that would not be read the same now, if any.
  std::optional<std::string> firstChanged(const Overlay &Unsaved) const;

private:
  /// Most runs never ask, so these are not joined.
  std::vector<Dependencies> ByParse;
};

} // namespace cudamem

#endif
