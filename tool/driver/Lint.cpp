#include "tool/driver/Lint.h"

#include "files/Paths.h"
#include "files/WholeFile.h"
#include "tool/driver/Fixes.h"
#include "tool/driver/NewFindings.h"
#include "tool/driver/Overwrites.h"
#include "tool/engine/ProjectTree.h"
#include "tool/output/Text.h"
#include "tool/output/Wording.h"
#include "tool/select/Baseline.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cudamem {
namespace {

void showProgress(size_t Done, size_t Total, llvm::StringRef File) {
  constexpr size_t NameWidth = 50;
  llvm::errs() << "\r\x1b[K";
  if (Done < Total)
    llvm::errs() << '[' << Done << '/' << Total << "] "
                 << printable(
                        llvm::sys::path::filename(File).take_back(NameWidth));
}

llvm::Error withOutcome(llvm::Error Failure, size_t FilesFixed) {
  return llvm::createStringError(
      llvm::toString(std::move(Failure)) +
      (FilesFixed ? "; --fix stopped after " + counted(FilesFixed, "file")
                  : "; nothing was fixed"));
}

/// One run from the command line, as a series of steps that may each fail.
class LintRun {
public:
  explicit LintRun(const CommandLine &Line) : Line(Line) {
    Run.ListsAccesses = Line.ListAccesses;
    Run.ListsByPlace = Line.ListByPlace;
    Run.ListsCoverage = Line.ListCoverage;
    Run.WorkingDirectory = realPath(".");
    Run.RepositoryRoot = repositoryRoot(Run.WorkingDirectory);
  }

  llvm::Expected<ExitStatus> run() {
    // Whatever the user may have mistyped is checked before the slow part.
    for (auto Step :
         {&LintRun::readBaseline, &LintRun::readChanges, &LintRun::start,
          &LintRun::listFiles, &LintRun::checkOutputs, &LintRun::analyse,
          &LintRun::checkOutputs, &LintRun::select, &LintRun::fix,
          &LintRun::writeBaseline, &LintRun::report})
      if (llvm::Error Failure = (this->*Step)())
        return Failure;
    return statusOf(Run.Shown, Line.FailOn);
  }

private:
  bool writesBaseline() const { return !Line.NewBaselineFile.empty(); }

  llvm::Error readBaseline() {
    const std::string &Path =
        writesBaseline() ? Line.NewBaselineFile : Line.BaselineFile;
    if (Path.empty())
      return llvm::Error::success();
    Accepted.emplace(Path);
    uint64_t Size = 0;
    if (writesBaseline() && (llvm::sys::fs::file_size(Path, Size) || !Size))
      return llvm::Error::success();
    auto Text = readWholeFile(Path);
    return Text ? Accepted->parse(*Text) : Text.takeError();
  }

  llvm::Error readChanges() {
    if (Line.ChangedSince.empty())
      return llvm::Error::success();
    return Revision::open(Line.ChangedSince, Run.RepositoryRoot)
        .moveInto(Earlier);
  }

  llvm::Error start() {
    EngineOptions Options = Line.Engine;
    if (llvm::errs().has_colors())
      Options.Progress = showProgress;
    return Linter::create(Line, std::move(Options)).moveInto(Tool);
  }

  /// Whether \p File is only here as a copy in a bundle under a named folder.
  bool isBundled(llvm::StringRef File) const {
    const std::string &Given =
        Line.BundleFolder.empty() ? Line.BundleResults : Line.BundleFolder;
    if (Given.empty())
      return false;
    std::string Bundle = realPath(Given);
    return isWithin(File, Bundle) &&
           llvm::none_of(Line.Paths, [&](llvm::StringRef Path) {
             return isWithin(realPath(Path), Bundle);
           });
  }

  llvm::Error listFiles() {
    std::vector<std::string> Named;
    if (!Line.Paths.empty() || Line.StandardInputName.empty())
      Named = Tool->engine().expand(Line.Paths, Unusable);
    if (!Line.StandardInputName.empty()) {
      std::string Name = realPath(Line.StandardInputName);
      if (llvm::Error Failure = readWholeFile("-").moveInto(Unsaved[Name]))
        return Failure;
      if (!llvm::is_contained(Named, Name))
        Named.push_back(Name);
    }
    llvm::erase_if(Named,
                   [&](llvm::StringRef File) { return isBundled(File); });
    if (Line.TakesAffected)
      Named = Tool->engine().affectedBy(Named, Unsaved);
    size_t Position = 0;
    for (const std::string &File : Named) {
      auto Excluded = Tool->isExcluded(File);
      if (!Excluded)
        return Excluded.takeError();
      if (*Excluded)
        ++Run.Omitted.ExcludedFiles;
      else if (Position++ % Line.ShardCount == Line.ShardIndex)
        Files.push_back(File);
      else
        Tool->leaveOut(File);
    }
    return llvm::Error::success();
  }

  /// Only the analysis can tell all that it reads, so this is asked again then.
  llvm::Error checkOutputs() {
    if (!writesFiles(Line))
      return llvm::Error::success();
    std::set<std::string> Inputs = Analysed.Read.realPaths();
    Inputs.insert(Files.begin(), Files.end());
    for (const std::string &Path : Tool->configurationFiles())
      Inputs.insert(realPath(Path));
    return refuseOverwrites(Line, Inputs);
  }

  llvm::Error analyse() {
    Analysed = Tool->engine().lint(Files, Unsaved);
    Run.Files = Sources(Unsaved);
    return llvm::Error::success();
  }

  llvm::Error select() {
    Run.Shown = Analysed.Whole;
    llvm::append_range(Run.Shown.Skips, Unusable);
    if (llvm::Error Failure = Tool->select(Run))
      return Failure;
    // What is known is judged by the analysis's own levels, so that setting a
    // check's level makes nothing new.
    if (writesBaseline())
      return addVerdicts();
    if (Earlier)
      if (llvm::Error Failure = keepNewFindings(Run, Analysed, *Earlier, *Tool))
        return Failure;
    if (Accepted)
      Run.Omitted.InBaseline =
          Accepted->removeAccepted(Run.Shown.Findings, Run.Files);
    Tool->setLevels(Run);
    return addVerdicts();
  }

  llvm::Error addVerdicts() {
#ifdef CUDAMEM_VERIFY
    VerifyOptions Options = Line.Probes;
    Options.CudaPath = Line.Engine.CudaPath;
    if (!Line.BundleFolder.empty())
      return writeBundle(Run.Shown, Options, Line.BundleFolder);
    if (!Line.BundleResults.empty())
      return mergeResults(Run.Shown, Line.BundleResults);
    if (Line.Verify)
      return verify(Run.Shown, Options);
#endif
    return llvm::Error::success();
  }

  llvm::Expected<ProvedFixes> prove(std::vector<Finding> &Candidates) {
    return proveInProject(
        Candidates, {Tool->engine(), Files, Unsaved, Analysed, Run.Files});
  }

  bool isApplied(const Finding &Found) const {
    return Found.Remedy && (Found.Remedy->IsSafe || Line.UnsafeFixes);
  }

  void dropTriedFixes(std::vector<Finding> &Findings) const {
    for (Finding &Left : Findings)
      if (isApplied(Left))
        Left.Remedy.reset();
  }

  llvm::Error fix() {
    if (!Line.Fix)
      return llvm::Error::success();
    std::vector<Finding> Candidates = Run.Shown.Findings;
    llvm::erase_if(Candidates,
                   [&](const Finding &Found) { return !isApplied(Found); });
    llvm::Expected<ProvedFixes> Proved = prove(Candidates);
    if (!Proved)
      return withOutcome(Proved.takeError(), 0);
    if (!Proved->Count) {
      dropTriedFixes(Run.Shown.Findings);
      return llvm::Error::success();
    }
    Overlay Texts = Proved->Edits.applied(Run.Files);
    size_t Written = 0;
    // Said at once, so that it is known however the run ends.
    if (llvm::Error Failure =
            writeFixes(Texts, Run.Files, [&](const std::string &Path) {
              ++Written;
              llvm::errs() << printable(placeText({Path}, Run))
                           << ": note: changed by --fix\n";
            }))
      return withOutcome(std::move(Failure), Written);

    Run.Omitted.Fixed = Proved->Count;
    Run.Files = Sources(Texts);
    // With the texts of the proof, whose reports the cache still holds.
    Analysed = Tool->engine().lint(Files, Texts);
    dropTriedFixes(Analysed.Whole.Findings);
    if (llvm::Error Failure = readChanges())
      return Failure;
    return select();
  }

  /// The files whose findings this run alone decides.
  std::vector<std::string> judgedFiles() const {
    std::vector<std::string> Judged = Files;
    // Another shard's unit may find more in a header.
    if (Line.ShardCount > 1)
      llvm::erase_if(Judged, isHeader);
    else if (Line.Paths.empty() && Line.StandardInputName.empty())
      for (const Place &Kernel : Run.Shown.Kernels)
        Judged.push_back(Kernel.File);
    return Judged;
  }

  llvm::Error writeBaseline() {
    if (!writesBaseline())
      return llvm::Error::success();
    // Another run may have written since this one began.
    auto Update = [&](llvm::StringRef Old) -> llvm::Expected<std::string> {
      Baseline Latest(Line.NewBaselineFile);
      if (!Old.empty())
        if (llvm::Error Failure = Latest.parse(Old))
          return Failure;
      Latest.update(Run.Shown, judgedFiles(), Line.Selection.Checks, Run.Files);
      return Latest.print();
    };
    if (llvm::Error Failure = updateWholeFile(Line.NewBaselineFile, Update))
      return Failure;
    Run.Omitted.InBaseline = std::exchange(Run.Shown.Findings, {}).size();
    return llvm::Error::success();
  }

  llvm::Error report() {
    if (Line.Diff) {
      llvm::Expected<ProvedFixes> Proved = prove(Run.Shown.Findings);
      return Proved ? deliverDiff(Proved->Edits, Run, Line)
                    : Proved.takeError();
    }
    // The findings are still worth having when their fixes are stale.
    if (Line.ReportFormat.OffersFixes || Line.LogFormat.OffersFixes) {
      // What reads such a report may apply its fixes unseen.
      for (Finding &Found : Run.Shown.Findings)
        if (!isApplied(Found))
          Found.Remedy.reset();
      llvm::consumeError(prove(Run.Shown.Findings).takeError());
    }
    return deliver(Run, Line);
  }

  const CommandLine &Line;
  std::optional<Baseline> Accepted;
  std::optional<Revision> Earlier;
  std::unique_ptr<Linter> Tool;
  std::vector<std::string> Files;
  /// The named paths that stand for no file.
  std::vector<Skipped> Unusable;
  Overlay Unsaved;
  /// Before any selection.
  Linted Analysed;
  Results Run;
};

} // namespace

llvm::Expected<ExitStatus> lint(const CommandLine &Line) {
  return LintRun(Line).run();
}

} // namespace cudamem
