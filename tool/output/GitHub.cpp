// Workflow commands, which GitHub Actions turns into annotations.

#include "files/Paths.h"
#include "tool/output/Formats.h"
#include "tool/output/Text.h"
#include "tool/output/Wording.h"

namespace cudamem {
namespace {

std::string escaped(llvm::StringRef Text, llvm::StringRef Special) {
  // GitHub decodes the text and prints it, so encoding alone would not do.
  auto Lines = llvm::map_range(llvm::split(Text, '\n'), printable);
  std::vector<std::string> Shown(Lines.begin(), Lines.end());
  return percentEncoded(llvm::join(Shown, "\n"),
                        [&](char C) { return Special.contains(C); });
}

void annotate(const Results &Run, Level Severity, llvm::StringRef Title,
              const Place &Where, llvm::StringRef Message,
              llvm::raw_ostream &OS) {
  OS << "::" << (Severity == Level::Note ? "notice" : nameOf(Severity))
     << " file=" << escaped(shortPath(Where.File, Run.RepositoryRoot), "%\n:,");
  if (Where.Line)
    OS << ",line=" << Where.Line;
  if (Where.EndLine > Where.Line) {
    OS << ",endLine=" << Where.EndLine;
  } else if (Where.Column) {
    const SourceFile &File = Run.Files[Where.File];
    OS << ",col=" << File.utf16Column(Where.Line, Where.Column) << ",endColumn="
       << File.utf16Column(Where.Line, std::max(Where.Column, Where.EndColumn));
  }
  OS << ",title=" << Title << "::" << escaped(Message, "%\n") << '\n';
}

} // namespace

void writeGitHub(const Results &Run, llvm::raw_ostream &OS) {
  for (const Skipped &Skip : Run.Shown.Skips)
    if (Skip.Lost)
      annotate(Run, Level::Error, "not analysed", Skip.Where, Skip.Reason, OS);
  // GitHub shows only the first ten of each level.
  for (const Finding *Found : ranked(Run.Shown))
    annotate(Run, standingLevel(*Found), Found->Check, Found->Where,
             fullMessage(*Found, Run), OS);
  OS << summary(Run) << '\n';
}

} // namespace cudamem
