// Which of a project's files define and name which functions, judged from their
// text. It reads outwards from the file that asks, and only as far as it must.

#ifndef CUDAMEM_TOOL_ENGINE_PROJECTINDEX_H
#define CUDAMEM_TOOL_ENGINE_PROJECTINDEX_H

#include "tool/engine/FunctionScan.h"
#include "tool/engine/Planner.h"

namespace cudamem {

class ProjectIndex {
public:
  ProjectIndex(Planner &Project, llvm::vfs::FileSystem &Files)
      : Project(Project), Files(Files) {}

  /// As in `ProjectFiles`.
  std::vector<std::string> definersOf(const FunctionName &Function,
                                      const std::string &Caller);

  struct Mention {
    std::string File;
    const ScannedFunction *In;
  };
  /// The functions that name the one that \p File defines: those of that file,
  /// and those of the nearest others.
  std::vector<Mention> mentionsOf(const FunctionName &Function, bool IsStatic,
                                  const std::string &File);

  llvm::ArrayRef<ScannedFunction> functionsOf(llvm::StringRef File);
  /// Whether the project of \p Near has \p Word, or is too large to search.
  bool maySpell(llvm::StringRef Word, const std::string &Near);
  /// How many source files are in or under the folder of either.
  size_t sourcesBeside(const std::string &A, const std::string &B);
  /// Empty if it cannot be read.
  llvm::StringRef textOf(llvm::StringRef File);

private:
  struct Source {
    std::unique_ptr<llvm::MemoryBuffer> Text;
    std::optional<FunctionScan> Scan;
  };
  using Filter = llvm::function_ref<bool(const std::string &File)>;

  bool defines(llvm::StringRef File, const FunctionName &Function);
  bool hasMain(llvm::StringRef File) { return defines(File, {"", "main"}); }
  /// Among the sources directly in \p Folder.
  unsigned mainsIn(llvm::StringRef Folder, const std::string &Near);
  enum class Until { ProjectEnds, ProgramEnds };
  /// The files that \p Accepts in the smallest folder around \p File that has
  /// any.
  std::vector<std::string> nearest(const std::string &File, Until End,
                                   Filter Accepts);
  bool shareDeclaration(const std::string &A, const std::string &B,
                        llvm::StringRef Name);
  bool mayBeLinked(const std::string &Caller, const std::string &Definer,
                   llvm::StringRef Name);

  Planner &Project;
  llvm::vfs::FileSystem &Files;
  llvm::StringMap<Source> Sources;
  llvm::StringMap<unsigned> MainsByFolder;
  std::map<std::pair<FunctionName, std::string>, std::vector<std::string>>
      Definers;
};

} // namespace cudamem

#endif
