#include "tool/fix/Diff.h"

#include "files/Paths.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Unicode.h"

namespace cudamem {

namespace {

using Lines = llvm::SmallVector<llvm::StringRef>;

constexpr unsigned ContextLines = 3;

/// Takes the leading edits of \p Edits that are at most \p Gap lines apart.
EditRange takeRun(EditRange &Edits, unsigned Gap) {
  auto End = std::next(Edits.begin());
  while (End != Edits.end() &&
         End->Range.Line <= std::prev(End)->Range.EndLine + Gap)
    ++End;
  EditRange Run(Edits.begin(), End);
  Edits = {End, Edits.end()};
  return Run;
}

unsigned firstLine(EditRange Run) { return Run.begin()->Range.Line; }
unsigned endLine(EditRange Run) {
  return std::prev(Run.end())->Range.EndLine + 1;
}

Lines linesOf(llvm::StringRef Text) {
  Lines Split;
  for (; !Text.empty(); Text = Text.drop_front(Split.back().size()))
    Split.push_back(Text.take_front(Text.split('\n').first.size() + 1));
  return Split;
}

struct Hunk {
  std::string Body;
  size_t OldCount = 0, NewCount = 0;

  void add(char Mark, llvm::ArrayRef<llvm::StringRef> Added) {
    for (llvm::StringRef Line : Added)
      Body += Mark + Line.str() +
              (Line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
    OldCount += Mark == '+' ? 0 : Added.size();
    NewCount += Mark == '-' ? 0 : Added.size();
  }

  void addChange(llvm::StringRef Before, llvm::StringRef After) {
    Lines Old = linesOf(Before), New = linesOf(After);
    // Lines inserted before a statement leave it as it was.
    size_t Kept =
        std::mismatch(Old.rbegin(), Old.rend(), New.rbegin(), New.rend())
            .first -
        Old.rbegin();
    add('-', llvm::ArrayRef(Old).drop_back(Kept));
    add('+', llvm::ArrayRef(New).drop_back(Kept));
    add(' ', llvm::ArrayRef(Old).take_back(Kept));
  }
};

void writeHunks(const SourceFile &File, EditRange Edits,
                llvm::raw_ostream &OS) {
  for (int64_t Shift = 0; !Edits.empty();) {
    EditRange Near = takeRun(Edits, 2 * ContextLines + 1);
    unsigned Start = std::max(firstLine(Near), ContextLines + 1) - ContextLines;
    unsigned Done = Start;
    Hunk Patch;
    while (!Near.empty()) {
      EditRange Run = takeRun(Near, 0);
      Patch.add(' ', linesOf(File.storedLines(Done, firstLine(Run))));
      Done = endLine(Run);
      llvm::StringRef Old = File.storedLines(firstLine(Run), Done);
      Patch.addChange(Old, edited(File, Old, Run));
    }
    Patch.add(' ', linesOf(File.storedLines(Done, Done + ContextLines)));
    OS << llvm::formatv("@@ -{0},{1} +{2},{3} @@\n", Start, Patch.OldCount,
                        Start + Shift, Patch.NewCount)
       << Patch.Body;
    Shift += int64_t(Patch.NewCount) - int64_t(Patch.OldCount);
  }
}

} // namespace

void writeDiff(const EditSet &All, Sources &Files, llvm::StringRef Directory,
               llvm::raw_ostream &OS) {
  for (const auto &[Path, Edits] : All.byFile()) {
    llvm::StringRef Name = shortPath(Path, Directory).ltrim('/');
    for (llvm::StringRef Side : {"--- a/", "+++ b/"}) {
      // As git does: a tab ends a name with spaces, and quotes guard the rest.
      if (!Name.contains('"') && !Name.contains('\\') &&
          llvm::sys::unicode::columnWidthUTF8(Name) >= 0)
        OS << Side << Name << (Name.contains(' ') ? "\t\n" : "\n");
      else
        (OS << Side.take_front(4) << '"' << Side.drop_front(4))
                .write_escaped(Name)
            << "\"\n";
    }
    writeHunks(Files[Path], Edits, OS);
  }
}

} // namespace cudamem
