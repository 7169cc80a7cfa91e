#ifndef CUDAMEM_TOOL_SELECT_CHANGEDLINES_H
#define CUDAMEM_TOOL_SELECT_CHANGEDLINES_H

#include "findings/Place.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"

#include <map>

namespace cudamem {

/// The lines of a work tree that differ from an earlier commit.
class ChangedLines {
public:
  /// Compares with the commit at which HEAD parted from \p Revision.
  static llvm::Expected<ChangedLines> since(llvm::StringRef Revision,
                                            llvm::StringRef Root);

  /// A file outside the work tree has no history, and counts as changed.
  bool touch(const Place &Where) const;

private:
  void addPatch(llvm::StringRef Patch);

  std::string Root;
  /// By relative path, the last and the first line of each hunk.
  llvm::StringMap<std::map<unsigned, unsigned>> Hunks;
};

} // namespace cudamem

#endif
