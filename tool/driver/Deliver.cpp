#include "tool/driver/Deliver.h"

#include "files/WholeFile.h"
#include "tool/fix/Diff.h"
#include "tool/output/Text.h"
#include "tool/output/Wording.h"
#include "llvm/Support/Process.h"

namespace cudamem {
namespace {

bool isText(const Format &Chosen) { return Chosen.Write == writeText; }

bool wantsColour(const CommandLine &Line, const llvm::raw_ostream &Stream) {
  return Line.Colour.value_or(
      Stream.has_colors() &&
      llvm::sys::Process::GetEnv("NO_COLOR").value_or("").empty());
}

using Writer = llvm::function_ref<void(const Results &, llvm::raw_ostream &)>;

llvm::Error write(llvm::StringRef Path, bool Colour, const Results &Run,
                  Writer Write) {
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS.enable_colors(Colour);
  Write(Run, OS);
  return writeWholeFile(Path, Text);
}

void logSkips(const Results &Run, const CommandLine &Line) {
  llvm::errs().enable_colors(wantsColour(Line, llvm::errs()));
  writeTraceText(Run, llvm::errs());
  writeSkipsText(Run, Line.Selection.ShowNotes, llvm::errs());
}

} // namespace

llvm::Error deliver(const Results &Run, const CommandLine &Line) {
  // The file comes first, since a closed pipe ends the process.
  Format Log = Line.ReportFormat;
  if (!Line.OutputFile.empty()) {
    if (llvm::Error Failure = write(Line.OutputFile, Line.Colour == true, Run,
                                    Line.ReportFormat.Write))
      return Failure;
    Log = Line.LogFormat;
  }
  bool Colour = wantsColour(Line, llvm::outs());
  if (llvm::Error Failure =
          write("-", Colour, Run, isText(Log) ? writeFindingsText : Log.Write))
    return Failure;

  logSkips(Run, Line);
  if (sawNothing(Run.Shown) || !isText(Log))
    return llvm::Error::success();
  return write("-", Colour, Run, writeSummaryText);
}

llvm::Error deliverDiff(const EditSet &Edits, const Results &Run,
                        const CommandLine &Line) {
  logSkips(Run, Line);
  writeSummaryText(Run, llvm::errs());
  return write(Line.OutputFile.empty() ? "-" : Line.OutputFile,
               /*Colour=*/false, Run,
               [&](const Results &, llvm::raw_ostream &OS) {
                 writeDiff(Edits, Run.Files, Run.WorkingDirectory, OS);
               });
}

ExitStatus statusOf(const Report &Shown, std::optional<Level> FailOn) {
  if (!Shown.isComplete())
    return Trouble;
  auto Fails = [&](const Finding &F) {
    return FailOn && F.Severity >= *FailOn && !isRefuted(F);
  };
  return llvm::any_of(Shown.Findings, Fails) ? FoundFaults : Clean;
}

} // namespace cudamem
