// The files of the project around a source file.

#ifndef CUDAMEM_TOOL_ENGINE_PROJECTTREE_H
#define CUDAMEM_TOOL_ENGINE_PROJECTTREE_H

#include "findings/Report.h"
#include "llvm/ADT/StringMap.h"

namespace cudamem {

bool isCudaSource(llvm::StringRef Path);
bool isHostSource(llvm::StringRef Path);
/// Whether the name is that of a file meant to be included.
bool isHeader(llvm::StringRef Path);
bool isSourceOrHeader(llvm::StringRef Path);
/// Each with its dot.
std::vector<llvm::StringRef> sourceAndHeaderExtensions();

/// Whether \p Dir holds many projects, as the home and temporary folders do.
bool isSharedFolder(llvm::StringRef Dir);

/// The files under \p Dir, sorted, without hidden folders and those of tools.
/// Stops after \p Limit. Adds the folders that it cannot read to \p Skips.
std::vector<std::string> filesUnder(llvm::StringRef Dir,
                                    std::vector<Skipped> &Skips,
                                    size_t Limit = SIZE_MAX);

/// The top of the project that \p Dir is in: its repository, or else the widest
/// of \p Hints and the folders that look like a project's top.
std::string projectRoot(llvm::StringRef Dir, llvm::ArrayRef<std::string> Hints);

class ProjectTree {
public:
  explicit ProjectTree(llvm::StringRef Root);

  /// The folder in which `#include <Name>` finds a file for \p Includer: the
  /// only one in the smallest part of the tree around it that has any.
  std::optional<std::string> folderOf(llvm::StringRef Name,
                                      llvm::StringRef Includer) const;

  std::vector<std::string> Files;

private:
  /// Indices into `Files`, by the last component.
  llvm::StringMap<std::vector<size_t>> ByName;
};

} // namespace cudamem

#endif
