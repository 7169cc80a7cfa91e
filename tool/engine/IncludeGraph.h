// Which of a project's files include which, judged from their `#include` lines
// alone.

#ifndef CUDAMEM_TOOL_ENGINE_INCLUDEGRAPH_H
#define CUDAMEM_TOOL_ENGINE_INCLUDEGRAPH_H

#include "analysis/frontend/Directives.h"
#include "analysis/frontend/ParseSetup.h"
#include "tool/engine/ProjectTree.h"
#include "llvm/ADT/StringSet.h"

#include <set>

namespace cudamem {

/// What following a file's includes led to.
struct Reach {
  /// The project's files, by real path, with the first one.
  std::set<std::string> Files;
  /// The project's folders that were needed beyond those in the flags.
  std::vector<std::string> FoundDirs;
  /// One of the files includes a standard header that C++20 brought.
  bool UsesCxx20 = false;
  /// One of them includes a header of PyTorch that no flag leads to.
  bool LacksTorch = false;
};

class IncludeGraph {
public:
  IncludeGraph(llvm::vfs::FileSystem &Files, std::vector<std::string> RootHints)
      : Files(Files), RootHints(std::move(RootHints)) {}

  /// With \p MayGuess, a header that \p Setup does not lead to is looked for in
  /// the whole project.
  Reach follow(const std::string &File, const ParseSetup &Setup, bool MayGuess);

  /// The sources that lead to a file of \p File's name, likeliest first: among
  /// the CUDA files of its project, \p Built, and with \p AlsoHost its host
  /// files.
  std::vector<std::string>
  possibleIncluders(const std::string &File,
                    llvm::ArrayRef<llvm::StringRef> Built, bool AlsoHost);

  /// The top of the project that \p File is in.
  const std::string &rootOf(llvm::StringRef File);
  /// All the files of the project that \p File is in.
  llvm::ArrayRef<std::string> filesAround(llvm::StringRef File) {
    return projectOf(File).Tree.Files;
  }

private:
  struct Project {
    ProjectTree Tree;
    /// The files that include each name, by its last component: among the CUDA
    /// files, and among headers and host files too.
    llvm::StringMap<std::vector<llvm::StringRef>> Includers[2];
    /// The files that each of those covers.
    llvm::StringSet<> Indexed[2];
    bool HasIndexedHostFiles = false;
  };

  Project &projectOf(llvm::StringRef File);
  const std::vector<Include> &includesOf(llvm::StringRef File);
  /// The real path of \p Name in \p Dir; empty if it is not there.
  llvm::StringRef lookUp(llvm::StringRef Dir, llvm::StringRef Name);

  llvm::vfs::FileSystem &Files;
  std::vector<std::string> RootHints;
  llvm::StringMap<std::string> Roots, RealPaths;
  llvm::StringMap<std::vector<Include>> Includes;
  std::map<std::string, Project> Projects;
};

} // namespace cudamem

#endif
