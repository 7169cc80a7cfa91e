// Findings built by hand over text that is not on disk.

#ifndef CUDAMEM_TEST_UNIT_TOOL_SAMPLES_H
#define CUDAMEM_TEST_UNIT_TOOL_SAMPLES_H

#include "findings/Finding.h"
#include "llvm/ADT/StringRef.h"

namespace cudamem {

inline constexpr const char *SamplePath = "/project/a.cu";

/// The place of the first \p Needle in \p Text, from byte \p From on.
inline Place placeIn(llvm::StringRef Text, llvm::StringRef Needle,
                     size_t From = 0) {
  auto Position = [&](size_t Offset) {
    llvm::StringRef Before = Text.take_front(Offset);
    return std::pair<unsigned, unsigned>(Before.count('\n') + 1,
                                         Offset - Before.rfind('\n'));
  };
  size_t Start = Text.find(Needle, From);
  auto [Line, Column] = Position(Start);
  auto [EndLine, EndColumn] = Position(Start + Needle.size());
  return {SamplePath, Line, Column, EndLine, EndColumn};
}

inline Finding conflictAt(Place Where) {
  return {.Check = "bank-conflict",
          .Where = std::move(Where),
          .Message = "32-way conflict",
          .Function = "kernel",
          .Unit = SamplePath};
}

} // namespace cudamem

#endif
