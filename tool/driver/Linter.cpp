#include "tool/driver/Linter.h"

namespace cudamem {

llvm::Expected<std::unique_ptr<Linter>> Linter::create(const CommandLine &Line,
                                                       EngineOptions Options) {
  std::unique_ptr<Linter> Made(new Linter(Line));
  Options.OptionsFor = [Self = Made.get()](llvm::StringRef File) {
    return Self->optionsFor(File);
  };
  if (llvm::Error Failure =
          Engine::create(std::move(Options)).moveInto(Made->Analyser))
    return Failure;
  return Made;
}

llvm::Expected<FileOptions> Linter::optionsFor(llvm::StringRef File) {
  auto Project = Finder.forFile(File);
  if (!Project)
    return Project.takeError();
  FileOptions Options{Project->Flags, Project->Directory,
                      Project->analysisOf(File),
                      Project->excludes(File) || OfOtherShards.contains(File)};
  if (!Line.Targets.empty())
    Options.Analysis.Targets = Line.Targets;
  Options.Analysis.Traces = Line.Traces;
  return Options;
}

llvm::Expected<bool> Linter::isExcluded(llvm::StringRef File) {
  auto Project = Finder.forFile(File);
  if (!Project)
    return Project.takeError();
  return Project->excludes(File);
}

llvm::Error Linter::select(Results &Run) {
  return applyPolicy(Line.Selection, Finder, Run.Files, Run.Shown, Run.Omitted);
}

std::vector<std::string> Linter::configurationFiles() const {
  std::vector<std::string> Paths = Finder.paths();
  llvm::append_range(Paths, Analyser->databases());
  return Paths;
}

} // namespace cudamem
