// The CUDA entries of a compile_commands.json.

#ifndef CUDAMEM_TOOL_ENGINE_DATABASE_H
#define CUDAMEM_TOOL_ENGINE_DATABASE_H

#include "analysis/frontend/SourceFiles.h"

namespace cudamem {

struct CompileCommand {
  std::string Directory;
  std::vector<std::string> Arguments;

  /// The path of nvcc, behind any launcher; empty for another compiler.
  llvm::StringRef nvcc() const;
};

struct Database {
  /// By the real path of the file.
  std::map<std::string, CompileCommand> Commands;

  /// The command for \p File, or else for the file nearest to it in the tree.
  const CompileCommand *nearest(llvm::StringRef File) const;
};

/// Reads databases, and again only when their contents change.
class Databases {
public:
  /// \p Path is a database or its folder.
  llvm::Expected<const Database *> load(llvm::StringRef Path);

  /// The database with CUDA entries in \p Dir or a build folder there, or else
  /// in the nearest folder above. Null if there is none.
  llvm::Expected<const Database *> findNear(llvm::StringRef Dir);

  /// Makes later calls look at the disk again.
  void refresh();

private:
  struct Loaded {
    Database Entries;
    Fingerprint Contents = Missing;
    bool IsFresh = false;
  };
  std::map<std::string, Loaded> ByPath;
  llvm::StringMap<const Database *> ByFolder;
};

} // namespace cudamem

#endif
