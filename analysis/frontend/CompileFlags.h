// Reads compiler command lines, in nvcc or Clang spelling. Only flags that are
// listed here are understood and none is passed on to Clang, so no flag can
// load a plugin or write a file.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_COMPILEFLAGS_H
#define CUDAMEM_ANALYSIS_FRONTEND_COMPILEFLAGS_H

#include "analysis/hardware/Target.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/VirtualFileSystem.h"

#include <vector>

namespace cudamem {

struct MacroFlag {
  /// With its parameters, if it has any.
  std::string Name;
  /// Absent when the flag undefines the macro.
  std::optional<std::string> Value;

  bool operator==(const MacroFlag &) const = default;
};

/// What a command line says about the meaning of the source.
struct CompileFlags {
  /// Absolute.
  std::vector<std::string> QuoteDirs, IncludeDirs, SystemDirs;
  /// Folders of the project that no flag names. They are searched last, so that
  /// a guess hides no other header.
  std::vector<std::string> FoundDirs;
  /// Absolute, or a name to look up along the include path.
  std::vector<std::string> ForcedIncludes;
  std::vector<MacroFlag> Macros;
  /// 17 for C++17, or 0.
  unsigned Standard = 0;
  /// Oldest first.
  std::vector<Target> Targets;
  std::vector<std::string> UnknownTargets;
  /// `-x cu`: the file is CUDA whatever its name.
  bool IsCuda = false;
  bool OpenMP = false, UnsignedChar = false, ExtendedLambda = false;

  bool operator==(const CompileFlags &) const = default;

  /// Adds \p Arguments, whose paths are relative to \p Directory. Targets among
  /// them replace earlier ones. Fails when a response file cannot be read.
  llvm::Error add(llvm::ArrayRef<std::string> Arguments,
                  llvm::StringRef Directory, llvm::vfs::FileSystem &Files);

  /// Include paths, macros and the language, as nvcc takes them.
  std::vector<std::string> forNvcc() const;
};

/// Splits a command as a POSIX shell does, without expanding anything.
std::vector<std::string> splitCommand(llvm::StringRef Command);

/// Whether a command has `-x cu`. It reads no file.
bool namesCudaLanguage(llvm::ArrayRef<std::string> Arguments);

} // namespace cudamem

#endif
