#include "tool/driver/Lint.h"

#include "tool/files/Paths.h"
#include "tool/files/WholeFile.h"

namespace cudamem {

llvm::Expected<ExitStatus> lint(const CommandLine &Line) {
  EngineOptions Options = Line.Engine;
  Options.OptionsFor = [&](llvm::StringRef) -> llvm::Expected<FileOptions> {
    return FileOptions{.Analysis = {.Targets = Line.Targets}};
  };
  auto Linter = Engine::create(std::move(Options));
  if (!Linter)
    return Linter.takeError();

  std::vector<Skipped> Skips;
  std::vector<std::string> Files = (*Linter)->expand(Line.Paths, Skips);
  Overlay Unsaved;
  if (!Line.StandardInputName.empty()) {
    Files.push_back(resolvedPath(Line.StandardInputName));
    if (llvm::Error Failure =
            readWholeFile("-").moveInto(Unsaved[Files.back()]))
      return Failure;
  }
  Outcome Run{.Shown = (*Linter)->lint(Files, Unsaved),
              .ListsAccesses = Line.ListAccesses,
              .WorkingDirectory = resolvedPath("."),
              .Files = Sources(Unsaved)};
  llvm::append_range(Run.Shown.Skips, Skips);
  std::erase_if(Run.Shown.Findings, [&](const Finding &F) {
    auto Choice = Line.Checks.find(F.Check);
    return Choice != Line.Checks.end() && !Choice->second;
  });
  Run.Omitted.Notes = std::erase_if(Run.Shown.Findings, [&](const Finding &F) {
    return F.Severity == Level::Note && !Line.ShowNotes;
  });
  // --verify belongs here: after the selection, before the report.
  if (llvm::Error Failure = deliver(Run, Line))
    return Failure;
  return statusOf(Run.Shown, Line.FailOn);
}

} // namespace cudamem
