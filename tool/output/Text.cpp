#include "tool/output/Text.h"

#include "files/Text.h"
#include "tool/output/CoverageTable.h"
#include "tool/output/LaneMap.h"
#include "tool/output/Wording.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

namespace cudamem {
namespace {

using Colour = llvm::raw_ostream::Colors;

constexpr unsigned TabStop = 8;
/// Generated code has very long lines. This many bytes either side are shown.
constexpr size_t SnippetReach = 160;
constexpr llvm::StringLiteral Gutter = "      | ";

/// Appends what a terminal can show of \p Bytes. Returns the width reached.
unsigned appendShown(std::string &Out, llvm::StringRef Bytes, unsigned Width) {
  std::string Text = validText(Bytes);
  for (llvm::StringRef Left = Text; !Left.empty();) {
    llvm::StringRef Character =
        Left.take_front(llvm::getNumBytesForUTF8(Left.front()));
    Left = Left.drop_front(Character.size());
    int Cells = llvm::sys::unicode::columnWidthUTF8(Character);
    if (Character == "\t") {
      Cells = TabStop - Width % TabStop;
      Out.append(Cells, ' ');
    } else if (Cells < 0 || (Character == "[" && opensLogCommand(Out))) {
      Cells = 1;
      Out += "\uFFFD";
    } else {
      Out += Character;
    }
    Width += Cells;
  }
  return Width;
}

void paint(llvm::raw_ostream &OS, Colour Ink, const llvm::Twine &Text) {
  OS.changeColor(Ink, /*Bold=*/true) << Text;
  OS.resetColor();
}

Colour colourOf(Level Severity) {
  return Severity == Level::Error     ? Colour::RED
         : Severity == Level::Warning ? Colour::MAGENTA
                                      : Colour::CYAN;
}

void writeHeading(const Results &Run, const Place &Where, Level Severity,
                  llvm::raw_ostream &OS) {
  paint(OS, Colour::SAVEDCOLOR, printable(placeText(Where, Run)) + ": ");
  paint(OS, colourOf(Severity), nameOf(Severity) + ": ");
}

void writeNote(const Results &Run, const Place &Where, llvm::StringRef Message,
               llvm::raw_ostream &OS) {
  writeHeading(Run, Where, Level::Note, OS);
  OS << printable(Message) << '\n';
}

void writeSnippet(const SourceFile &File, const Place &Where,
                  llvm::raw_ostream &OS) {
  llvm::StringRef Line = File.line(Where.Line);
  if (Line.empty())
    return;
  size_t Start = File.before(Where.Line, Where.Column).size();
  size_t End = Where.EndLine > Where.Line
                   ? Line.size()
                   : File.before(Where.Line, Where.EndColumn).size();
  llvm::StringRef Rest = Line.substr(Start, SnippetReach);
  llvm::StringRef Marked = Rest.take_front(End > Start ? End - Start : 0);

  std::string Shown = Start > SnippetReach ? "..." : "";
  unsigned From = appendShown(
      Shown, Line.take_front(Start).take_back(SnippetReach), Shown.size());
  unsigned To = appendShown(Shown, Marked, From);
  appendShown(Shown, Rest.drop_front(Marked.size()), To);
  OS << llvm::format_decimal(Where.Line, 5) << " | " << Shown
     << (Rest.end() == Line.end() ? "\n" : "...\n") << Gutter;
  paint(OS.indent(From), Colour::GREEN,
        "^" + std::string(To > From ? To - From - 1 : 0, '~'));
  OS << '\n';
}

void writePicture(const AccessWitness &Access, llvm::raw_ostream &OS) {
  constexpr Colour Inks[] = {Colour::SAVEDCOLOR, Colour::RED, Colour::GREEN};
  for (auto [Row, Ink] :
       llvm::zip(drawLanes(Access.Lanes, Access.In, Access.Op, Access.Remedied),
                 Inks)) {
    paint(OS << Gutter, Ink, Row);
    OS << '\n';
  }
}

void writeFinding(const Results &Run, const Finding &Found,
                  llvm::raw_ostream &OS) {
  writeHeading(Run, Found.Where, Found.Severity, OS);
  paint(OS, Colour::SAVEDCOLOR,
        printable(Found.Message) + " [" + Found.Check + "]");
  OS << '\n';
  writeSnippet(Run.Files[Found.Where.File], Found.Where, OS);
  if (const AccessWitness *Access = pictured(Found.Evidence))
    writePicture(*Access, OS);
  for (const Note &N : Found.Notes)
    writeNote(Run, N.Where, N.Message, OS);
  if (Found.Verified)
    writeNote(Run, Found.Where, "verification: " + verdictText(*Found.Verified),
              OS);
}

void writeKernelTable(const Results &Run,
                      llvm::ArrayRef<const AccessFigures *> Accesses,
                      llvm::raw_ostream &OS) {
  std::vector<std::string> Places;
  size_t Width = 0;
  for (const AccessFigures *A : Accesses) {
    Places.push_back(printable(placeText(A->Where, Run)));
    Width = std::max(Width, Places.back().size());
  }
  constexpr const char *Row = "  {0,-6}  {1,-6} {2,9} {3,10} {4,10} {5,6}  "
                              "{6,-7}  {7}\n";
  OS << "  " << llvm::left_justify("place", Width)
     << llvm::formatv(Row, "space", "op", "requests", "actual", "ideal",
                      "ratio", "basis", "name");
  for (auto [A, Where] : llvm::zip(Accesses, Places)) {
    auto Figure = [IsKnown = A->Known != Basis::Unknown](uint64_t Value) {
      return IsKnown ? std::to_string(Value) : "?";
    };
    OS << "  " << llvm::left_justify(Where, Width)
       << llvm::formatv(Row, nameOf(A->In), nameOf(A->Op), A->Requests,
                        Figure(A->Actual), Figure(A->Ideal), ratioText(*A),
                        nameOf(A->Known), printable(A->Name));
  }
}

void writeAccesses(const Results &Run, llvm::raw_ostream &OS) {
  llvm::StringMap<size_t> Index;
  std::vector<std::vector<const AccessFigures *>> Kernels;
  for (const AccessFigures &A : Run.Shown.Accesses) {
    auto [Entry, IsNew] = Index.try_emplace(A.Kernel, Kernels.size());
    if (IsNew)
      Kernels.emplace_back();
    Kernels[Entry->second].push_back(&A);
  }
  for (const auto &Accesses : Kernels) {
    paint(OS, Colour::SAVEDCOLOR, "kernel " + printable(Accesses[0]->Kernel));
    writeKernelTable(Run, Accesses, OS << '\n');
    OS << '\n';
  }
}

} // namespace

bool opensLogCommand(llvm::StringRef Before) {
  return Before.ends_with("##") || Before.ends_with("##vso");
}

std::string printable(llvm::StringRef Bytes) {
  std::string Shown;
  appendShown(Shown, Bytes, 0);
  return Shown;
}

void writeFindingsText(const Results &Run, llvm::raw_ostream &OS) {
  if (Run.ListsAccesses)
    writeAccesses(Run, OS);
  if (Run.ListsCoverage)
    writeCoverageText(Run, OS);
  if (Run.ListsByPlace) {
    for (const Finding &Found : Run.Shown.Findings)
      writeFinding(Run, Found, OS);
    return;
  }
  for (llvm::ArrayRef<const Finding *> Cause : rankedCauses(Run.Shown)) {
    writeFinding(Run, *Cause.consume_front(), OS);
    for (const Finding *Other : Cause)
      writeNote(Run, Other->Where, sameCauseText(*Other), OS);
  }
}

void writeSkipsText(const Results &Run, bool AlsoNotes, llvm::raw_ostream &OS) {
  for (const Skipped &Skip : Run.Shown.Skips) {
    if (!Skip.Lost && Skip.Where.Line && !AlsoNotes)
      continue;
    writeHeading(Run, Skip.Where, Skip.Lost ? Level::Error : Level::Note, OS);
    OS << printable(Skip.Reason)
       << (Skip.Lost ? " [not analysed]\n" : " [coverage]\n");
  }
}

void writeTraceText(const Results &Run, llvm::raw_ostream &OS) {
  for (const TraceLine &Line : Run.Shown.Trace) {
    writeHeading(Run, Line.Where, Level::Note, OS);
    OS << printable(Line.Text) << " [trace]\n";
  }
}

void writeSummaryText(const Results &Run, llvm::raw_ostream &OS) {
  paint(OS, Colour::SAVEDCOLOR, summary(Run));
  OS << '\n';
}

} // namespace cudamem
