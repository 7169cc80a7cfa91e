// The entries of a compile_commands.json.

#ifndef CUDAMEM_TOOL_ENGINE_DATABASE_H
#define CUDAMEM_TOOL_ENGINE_DATABASE_H

#include "analysis/frontend/SourceFiles.h"

namespace cudamem {

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";

struct CompileCommand {
  std::string Directory;
  std::vector<std::string> Arguments;

  /// The path of nvcc, behind any launcher; empty for another compiler.
  llvm::StringRef nvcc() const;
  /// The folder that CMake keeps for the objects of its target, or "".
  llvm::StringRef target() const;
};

struct Database {
  std::string Path;
  /// By the real path of the file, which a build may compile more than once.
  std::map<std::string, std::vector<CompileCommand>> Commands, HostCommands;

  /// None of its CUDA files exists.
  bool isForAnotherTree() const;
  /// Null if \p File has no entry.
  const std::vector<CompileCommand> *commandsFor(const std::string &File) const;
  /// The commands for \p File, or else the first of the CUDA file nearest to it
  /// in the tree.
  llvm::ArrayRef<CompileCommand> nearest(const std::string &File) const;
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

  /// The databases that were found for \p Dir but are those of another tree.
  std::vector<const Database *> passedOverFor(llvm::StringRef Dir) const;
  /// Of all that were read.
  std::vector<std::string> paths() const;

private:
  struct Loaded {
    Database Entries;
    Fingerprint Contents = Missing;
    bool IsFresh = false;
  };
  std::map<std::string, Loaded> ByPath;
  llvm::StringMap<const Database *> ByFolder;
  /// By the folder in which each was found.
  std::multimap<std::string, const Database *> PassedOver;
};

} // namespace cudamem

#endif
