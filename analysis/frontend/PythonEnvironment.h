// Finds installed Python packages, without running Python.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_PYTHONENVIRONMENT_H
#define CUDAMEM_ANALYSIS_FRONTEND_PYTHONENVIRONMENT_H

#include "llvm/ADT/StringRef.h"

#include <optional>
#include <string>

namespace cudamem {

struct PythonPackage {
  std::string Dir;
  /// The folder that holds its environment's `bin` and `lib`.
  std::string Prefix;
  /// Such as "python3.12".
  std::string Interpreter;

  /// The folder of that interpreter's Python.h.
  std::optional<std::string> pythonHeaders() const;
};

/// The first folder of this \p Name among the packages of the active
/// environment, of one in \p ProjectDir, of the tool's own, or of the user.
std::optional<PythonPackage> findPythonPackage(llvm::StringRef Name,
                                               llvm::StringRef ProjectDir);

} // namespace cudamem

#endif
