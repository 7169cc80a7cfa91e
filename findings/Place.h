#ifndef CUDAMEM_FINDINGS_PLACE_H
#define CUDAMEM_FINDINGS_PLACE_H

#include <compare>
#include <string>

namespace cudamem {

/// A range of a source file. Lines and columns start at 1, columns count bytes
/// as the file is stored, and the end is one past the last byte.
struct Place {
  /// Absolute, with symbolic links resolved.
  std::string File;
  /// 0 when the whole file is meant.
  unsigned Line = 0, Column = 0;
  unsigned EndLine = 0, EndColumn = 0;

  auto operator<=>(const Place &) const = default;
};

} // namespace cudamem

#endif
