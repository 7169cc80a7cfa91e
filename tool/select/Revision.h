#ifndef CUDAMEM_TOOL_SELECT_REVISION_H
#define CUDAMEM_TOOL_SELECT_REVISION_H

#include "files/Sources.h"
#include "tool/select/Git.h"
#include "llvm/ADT/StringSet.h"

namespace cudamem {

/// A work tree and its submodules as they were at an earlier commit. Paths are
/// absolute.
class Revision {
public:
  /// The commit at which HEAD parted from \p Name.
  static llvm::Expected<Revision> open(llvm::StringRef Name,
                                       llvm::StringRef Root);

  /// Where \p File was then. Nothing if git has no history of it, as for a file
  /// that is new, ignored or outside the work tree.
  std::optional<std::string> formerPath(const std::string &File) const;

  /// By former path, the text of each changed or deleted file that \p Matters.
  llvm::Expected<Overlay>
  formerTexts(llvm::function_ref<bool(const std::string &)> Matters) const;

private:
  struct Blob {
    size_t Repository;
    std::string Id;
  };

  llvm::Error add(Git Repository, llvm::StringRef Commit);
  void addChanges(llvm::StringRef List, size_t Repository);
  void addSubmodule(const std::string &Root, llvm::StringRef Commit);

  std::vector<Git> Repositories;
  llvm::StringSet<> Files;
  /// What links that have changed lead to now.
  llvm::StringSet<> NewTargets;
  /// From the present path to the former.
  std::map<std::string, std::string> Renamed;
  std::map<std::string, Blob> Changed;
};

} // namespace cudamem

#endif
