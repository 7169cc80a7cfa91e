#include "files/EditSet.h"

namespace cudamem {
namespace {

/// Two insertions at one point clash too, since their order is open.
bool overlap(const Place &Earlier, const Place &Later) {
  auto Start = std::tie(Later.Line, Later.Column);
  return Start < std::tie(Earlier.EndLine, Earlier.EndColumn) ||
         Start == std::tie(Earlier.Line, Earlier.Column);
}

} // namespace

bool EditSet::clashes(const Edit &New) const {
  auto File = ByFile.find(New.Range.File);
  if (File == ByFile.end() || File->second.contains(New))
    return false;
  const std::set<Edit> &Edits = File->second;
  auto Next = Edits.lower_bound(New);
  return (Next != Edits.end() && overlap(New.Range, Next->Range)) ||
         (Next != Edits.begin() && overlap(std::prev(Next)->Range, New.Range));
}

bool EditSet::add(const Fix &Remedy) {
  if (llvm::any_of(Remedy.Edits, [&](const Edit &E) { return clashes(E); }))
    return false;
  for (const Edit &E : Remedy.Edits)
    ByFile[E.Range.File].insert(E);
  return true;
}

Overlay EditSet::applied(Sources &Files) const {
  Overlay Texts;
  for (const auto &[Path, Edits] : ByFile)
    Texts[Path] = edited(Files[Path], Files[Path].text(), Edits);
  return Texts;
}

std::string edited(const SourceFile &File, llvm::StringRef Part,
                   EditRange Edits) {
  std::string Text;
  const char *Done = Part.begin();
  for (const Edit &E : Edits) {
    llvm::StringRef Old = File.textOf(E.Range);
    Text.append(Done, std::max(Done, Old.begin()));
    Text += File.withLineEnds(E.Text, E.Range.Line);
    Done = std::max(Done, Old.end());
  }
  return Text.append(Done, Part.end());
}

} // namespace cudamem
