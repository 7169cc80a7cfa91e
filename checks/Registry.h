#ifndef CUDAMEM_CHECKS_REGISTRY_H
#define CUDAMEM_CHECKS_REGISTRY_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace cudamem {

class Findings;
struct Facts;

/// A check. Its texts come from its page, `docs/checks/NAME.md`.
struct CheckInfo {
  llvm::StringRef Name;
  void (*Run)(const Facts &, Findings &);

  /// The whole page, in Markdown.
  llvm::StringRef page() const;
  /// The page's first paragraph, which is one line.
  llvm::StringRef summary() const;
  /// The page's second paragraph.
  llvm::StringRef description() const;
};

llvm::ArrayRef<CheckInfo> allChecks();
const CheckInfo *findCheck(llvm::StringRef Name);

} // namespace cudamem

#endif
