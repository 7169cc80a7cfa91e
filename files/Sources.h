// The text behind a report's places, read once and indexed by line.

#ifndef CUDAMEM_FILES_SOURCES_H
#define CUDAMEM_FILES_SOURCES_H

#include "findings/Place.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/ADT/StringRef.h"

#include <map>
#include <vector>

namespace cudamem {

/// Text that stands in for files on disk, by absolute path.
using Overlay = std::map<std::string, std::string>;

/// Lines and byte columns are those of `Place`. A position past the end of its
/// line or file means that end, since a file may change after it was analysed.
class SourceFile {
public:
  explicit SourceFile(std::string Contents);

  llvm::StringRef text() const { return Text; }
  unsigned lineCount() const { return LineStarts.size(); }
  /// Without its line end or a byte order mark.
  llvm::StringRef line(unsigned Line) const;
  /// From the start of \p First to that of \p End, byte for byte.
  llvm::StringRef storedLines(unsigned First, unsigned End) const;
  /// \p New, whose lines end in LF, with the line ends in use at \p Line.
  std::string withLineEnds(llvm::StringRef New, unsigned Line) const;
  /// The part of `line()` that precedes \p Column.
  llvm::StringRef before(unsigned Line, unsigned Column) const;
  size_t offsetOf(unsigned Line, unsigned Column) const;
  unsigned lineAt(size_t Offset) const;
  llvm::StringRef textOf(const Place &Range) const;

  /// In bytes, leaving out a byte order mark.
  unsigned shownColumn(unsigned Line, unsigned Column) const;
  /// In UTF-16 units, as editors and SARIF count. Starts at 1.
  unsigned utf16Column(unsigned Line, unsigned Column) const;

private:
  size_t startOf(unsigned Line) const;

  std::string Text;
  std::vector<size_t> LineStarts;
  /// At the end of each run of non-ASCII text, how many more bytes than UTF-16
  /// units have gone by. It keeps columns cheap on very long lines.
  std::map<size_t, size_t> Surplus{{0, 0}};
};

class Sources {
public:
  Sources() = default;
  explicit Sources(const Overlay &Unsaved);

  /// A file that cannot be read is empty.
  const SourceFile &operator[](llvm::StringRef Path);
  /// These files, with \p Changed in place of some.
  Sources with(const Overlay &Changed) const;

private:
  llvm::StringMap<SourceFile> Files;
};

} // namespace cudamem

#endif
