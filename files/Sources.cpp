#include "files/Sources.h"

#include "files/Text.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

namespace cudamem {

SourceFile::SourceFile(std::string Contents) : Text(std::move(Contents)) {
  LineStarts.push_back(0);
  for (size_t I = 0; I < Text.size(); ++I)
    if (Text[I] == '\n' || (Text[I] == '\r' && Text[I + 1] != '\n'))
      LineStarts.push_back(I + 1);

  auto IsAscii = [](char C) { return llvm::isASCII(C); };
  size_t Total = 0;
  for (llvm::StringRef Left = withoutByteOrderMark(Text); !Left.empty();) {
    Left = Left.drop_while(IsAscii);
    llvm::StringRef Run = Left.take_until(IsAscii);
    Left = Left.drop_front(Run.size());
    llvm::SmallVector<llvm::UTF16, 64> Units;
    llvm::convertUTF8ToUTF16String(validText(Run), Units);
    Total += Run.size() - Units.size();
    Surplus[Run.end() - Text.data()] = Total;
  }
}

size_t SourceFile::startOf(unsigned Line) const {
  return Line > lineCount() ? Text.size() : LineStarts[Line ? Line - 1 : 0];
}

llvm::StringRef SourceFile::line(unsigned Line) const {
  llvm::StringRef Stored = storedLines(Line, Line + 1);
  return (Line == 1 ? withoutByteOrderMark(Stored) : Stored).rtrim("\r\n");
}

llvm::StringRef SourceFile::storedLines(unsigned First, unsigned End) const {
  return text().slice(startOf(First), startOf(End));
}

std::string SourceFile::withLineEnds(llvm::StringRef New, unsigned Line) const {
  if (lineCount() == 1)
    return New.str();
  // The last line has no end of its own.
  Line = std::clamp(Line, 1U, lineCount() - 1);
  return llvm::join(
      llvm::split(New, '\n'),
      text().slice(line(Line).end() - Text.data(), startOf(Line + 1)));
}

size_t SourceFile::offsetOf(unsigned Line, unsigned Column) const {
  return std::min<size_t>(startOf(Line) + (Column ? Column - 1 : 0),
                          line(Line).end() - Text.data());
}

llvm::StringRef SourceFile::before(unsigned Line, unsigned Column) const {
  return text().slice(line(Line).begin() - Text.data(), offsetOf(Line, Column));
}

unsigned SourceFile::lineAt(size_t Offset) const {
  return llvm::upper_bound(LineStarts, Offset) - LineStarts.begin();
}

llvm::StringRef SourceFile::textOf(const Place &Range) const {
  return text().slice(offsetOf(Range.Line, Range.Column),
                      offsetOf(Range.EndLine, Range.EndColumn));
}

unsigned SourceFile::shownColumn(unsigned Line, unsigned Column) const {
  return Line == 1 && Column && !Text.empty() ? before(Line, Column).size() + 1
                                              : Column;
}

unsigned SourceFile::utf16Column(unsigned Line, unsigned Column) const {
  auto UnitsBefore = [&](const char *Position) {
    size_t Offset = Position - Text.data();
    return Offset - std::prev(Surplus.upper_bound(Offset))->second;
  };
  llvm::StringRef Prefix = before(Line, Column);
  return UnitsBefore(Prefix.end()) - UnitsBefore(Prefix.begin()) + 1;
}

Sources::Sources(const Overlay &Unsaved) {
  for (const auto &[Path, Text] : Unsaved)
    Files.try_emplace(Path, Text);
}

const SourceFile &Sources::operator[](llvm::StringRef Path) {
  if (auto Known = Files.find(Path); Known != Files.end())
    return Known->second;
  std::string Text;
  if (llvm::sys::fs::is_regular_file(Path))
    if (auto Buffer = llvm::MemoryBuffer::getFile(Path))
      Text = (*Buffer)->getBuffer();
  return Files.try_emplace(Path, std::move(Text)).first->second;
}

Sources Sources::with(const Overlay &Changed) const {
  Sources New(Changed);
  for (const auto &[Path, File] : Files)
    New.Files.try_emplace(Path, File);
  return New;
}

} // namespace cudamem
