// Everything besides files that decides what a parse sees. A parse reads, in
// order: the prelude, which few flags affect, so that it can be precompiled
// once for most files; the rest of the flags; and the file.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_PARSESETUP_H
#define CUDAMEM_ANALYSIS_FRONTEND_PARSESETUP_H

#include "analysis/frontend/CompileFlags.h"
#include "analysis/frontend/Toolkit.h"

namespace cudamem {

/// Where the files of `prelude/` appear to Clang.
constexpr llvm::StringLiteral PreludeDir = "/<cudamem-lint>";

struct ParseSetup {
  ParseSetup(CompileFlags Flags, Target Arch, const Toolkit &Kit,
             llvm::ArrayRef<std::string> HostDirs);

  /// The same, but for what the prelude does not depend on.
  ParseSetup forPrelude() const;
  /// As the host's compiler sees the file, with no device code.
  ParseSetup forHost() const;
  /// Text that is equal for two setups only if they parse alike.
  std::string identity() const;
  /// Where `#include <...>` looks, in order.
  std::vector<std::string> searchDirs() const;
  /// Folders of the toolkit, its libraries and the standard libraries, whose
  /// functions are modelled and not read.
  std::vector<std::string> libraryDirs() const;

  std::vector<std::string> QuoteDirs, UserDirs, ThirdPartyDirs, FoundDirs;
  /// The project's own copies of the toolkit's libraries, such as CUB.
  std::vector<std::string> VendoredDirs;
  std::vector<std::string> ToolkitDirs, HostDirs;
  /// Directives that are read before the prelude, and after it.
  std::string BeforePrelude, AfterPrelude;
  unsigned Standard;
  bool OpenMP, UnsignedChar;
  bool IsForHost = false;
};

struct PreludeFile {
  llvm::StringLiteral Name, Text;
};
llvm::ArrayRef<PreludeFile> preludeFiles();

} // namespace cudamem

#endif
