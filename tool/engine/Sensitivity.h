// Which other flags and targets would give the same parse, judged from the text
// of the files that one parse read.

#ifndef CUDAMEM_TOOL_ENGINE_SENSITIVITY_H
#define CUDAMEM_TOOL_ENGINE_SENSITIVITY_H

#include "analysis/frontend/CompileFlags.h"
#include "analysis/frontend/SourceFiles.h"

namespace cudamem {

class Sensitivity {
public:
  /// \p Macros are those of that parse's flags.
  Sensitivity(const Dependencies &Read, llvm::ArrayRef<MacroFlag> Macros,
              std::vector<std::string> LibraryDirs,
              llvm::vfs::FileSystem &Files)
      : Read(Read), Macros(Macros), LibraryDirs(std::move(LibraryDirs)),
        Files(Files) {}

  /// Whether the user's code may take other branches for \p A than for \p B.
  bool tellsApart(Target A, Target B);
  /// Whether the flags differ, targets aside, in more than macros that no file
  /// names.
  bool tellsApart(CompileFlags A, CompileFlags B);

private:
  /// `__CUDA_ARCH__`, an operator and a number.
  struct Comparison {
    llvm::StringRef Operator;
    unsigned Bound;

    bool holdsFor(Target Arch) const;
  };

  /// Of the user's files and the values of the macros, or of the libraries.
  const std::vector<std::string> &texts(bool OfLibraries);
  bool isNamed(llvm::StringRef Macro);
  /// Every value that \p Token may have. Empty if one is no plain number.
  std::vector<unsigned> valuesOf(llvm::StringRef Token);
  bool readUse(llvm::ArrayRef<llvm::StringRef> Tokens, size_t At);
  void readComparisons();

  const Dependencies &Read;
  llvm::ArrayRef<MacroFlag> Macros;
  std::vector<std::string> LibraryDirs;
  llvm::vfs::FileSystem &Files;
  std::optional<std::vector<std::string>> Texts[2];
  llvm::StringMap<std::vector<unsigned>> Values;
  std::optional<std::vector<Comparison>> Comparisons;
  /// The code uses the target in some way that is no such comparison.
  bool HasOtherUse = false;
};

} // namespace cudamem

#endif
