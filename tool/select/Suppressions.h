// The suppression comments of clang-tidy, which a file may share with it.

#ifndef CUDAMEM_TOOL_SELECT_SUPPRESSIONS_H
#define CUDAMEM_TOOL_SELECT_SUPPRESSIONS_H

#include "files/Sources.h"

namespace cudamem {

class Suppressions {
public:
  explicit Suppressions(const SourceFile &File);

  bool covers(llvm::StringRef Check, unsigned Line) const;
  /// The lines of block markers that name one of our checks and lack their
  /// other half. They suppress nothing.
  llvm::ArrayRef<unsigned> unpaired() const { return Unpaired; }

private:
  /// For each check, the first and last lines of disjoint spans.
  llvm::StringMap<std::map<unsigned, unsigned>> Spans;
  std::vector<unsigned> Unpaired;
};

} // namespace cudamem

#endif
