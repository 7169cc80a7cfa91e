// Runs git on a repository that is not trusted. Its configuration can name
// programs for git to run, and all of those are turned off.

#ifndef CUDAMEM_TOOL_SELECT_GIT_H
#define CUDAMEM_TOOL_SELECT_GIT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace cudamem {

class Git {
public:
  static llvm::Expected<Git> open(llvm::StringRef Root,
                                  bool IsSubmodule = false);

  const std::string &root() const { return Root; }

  /// The output of a plumbing command, or its complaint. Porcelain would also
  /// run pagers and external diff programs.
  llvm::Expected<std::string>
  run(llvm::ArrayRef<llvm::StringRef> Arguments) const;

private:
  void configure(const llvm::Twine &Key, llvm::StringRef Value);

  std::string Program, Root;
  bool IsSubmodule = false;
  /// In pairs of `GIT_CONFIG_KEY_n` and `GIT_CONFIG_VALUE_n`.
  std::vector<std::string> Overrides;
  /// With those that the environment already has.
  unsigned OverrideCount = 0;
};

} // namespace cudamem

#endif
