// The findings that a project has accepted, so that only new ones fail.

#ifndef CUDAMEM_TOOL_SELECT_BASELINE_H
#define CUDAMEM_TOOL_SELECT_BASELINE_H

#include "files/Sources.h"
#include "findings/Report.h"
#include "tool/select/CheckList.h"
#include "tool/select/Grade.h"

namespace cudamem {

class Baseline {
public:
  /// An empty one. Its files are relative to the folder of \p Path.
  explicit Baseline(llvm::StringRef Path);

  llvm::Error parse(llvm::StringRef Text);
  std::string print() const;

  /// Removes from \p Findings as many of each kind as were accepted, unless
  /// they have become much worse.
  size_t removeAccepted(std::vector<Finding> &Findings, Sources &Files) const;

  /// Accepts the findings of \p Result. It drops other entries only where the
  /// run would have shown them: for \p Checks that were on, in the \p Judged
  /// files that lost no code.
  void update(const Report &Result, llvm::ArrayRef<std::string> Judged,
              const CheckChoices &Checks, Sources &Files);

private:
  struct Entry {
    std::string File, Check, Function, Identity;
    auto operator<=>(const Entry &) const = default;
  };

  std::string relative(llvm::StringRef File) const;
  Entry entryFor(const Finding &Found, Sources &Files) const;

  std::string Path, Directory;
  std::map<Entry, Grades> Counts;
};

} // namespace cudamem

#endif
