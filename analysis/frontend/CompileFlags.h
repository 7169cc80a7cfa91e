// Reads compiler command lines, in nvcc or Clang spelling. Only flags that are
// listed here are understood and none is passed on to Clang, so no flag can
// load a plugin or write a file.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_COMPILEFLAGS_H
#define CUDAMEM_ANALYSIS_FRONTEND_COMPILEFLAGS_H

#include "analysis/frontend/TargetFlags.h"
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

/// Unknown unless the build's whole command is at hand.
enum class CudaCompiler { Unknown, Nvcc, Clang };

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
  /// Without GNU's extensions, as in `-std=c++17`.
  bool IsStrictStandard = false;
  /// Until `chooseTargets` reads them.
  TargetFlags NamedTargets;
  /// The real ones, oldest first.
  std::vector<Target> Targets;
  /// The virtual target of each real one that differs from it.
  std::map<Target, Target> CompiledAs;
  CudaCompiler Compiler = CudaCompiler::Unknown;
  /// As `-ccbin` names it, or Clang itself. It is never run or passed on.
  std::string HostProgram;
  /// Those that only change macros, such as `-mavx2` and `-O3`.
  std::vector<std::string> HostFlags;
  /// `-x cu`: the file is CUDA whatever its name.
  bool IsCuda = false;
  /// A C compiler builds it.
  bool IsC = false;
  bool OpenMP = false, UnsignedChar = false, ExtendedLambda = false;
  bool RelaxedConstexpr = false, Relocatable = false, ExtensibleProgram = false;
  bool DeviceDebug = false, DeviceOptimized = false;

  bool operator==(const CompileFlags &) const = default;

  /// Adds \p Arguments, whose paths are relative to \p Directory. Targets among
  /// them replace earlier ones. Fails when a response file cannot be read.
  llvm::Error add(llvm::ArrayRef<std::string> Arguments,
                  llvm::StringRef Directory, llvm::vfs::FileSystem &Files);

  /// Adds a build's command, from the compiler's name on, between the flags
  /// that nvcc takes from the environment. \p Command may be empty.
  llvm::Error addCommand(llvm::ArrayRef<std::string> Command,
                         llvm::StringRef Directory,
                         llvm::vfs::FileSystem &Files);

  /// Sets `Targets` to \p Chosen or, if that is empty, to those of the flags.
  /// Fails when the flags name only unknown ones.
  llvm::Error chooseTargets(llvm::ArrayRef<Target> Chosen,
                            unsigned ToolkitVersion);
  Target virtualTargetOf(Target Real) const;

  /// Include paths, macros and the language, as nvcc takes them.
  std::vector<std::string> forNvcc() const;
};

/// Splits a command as a POSIX shell does, without expanding anything.
std::vector<std::string> splitCommand(llvm::StringRef Command);

/// Whether a command has `-x cu`. It reads no file.
bool namesCudaLanguage(llvm::ArrayRef<std::string> Arguments);

} // namespace cudamem

#endif
