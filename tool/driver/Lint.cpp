#include "tool/driver/Lint.h"

#include "files/Paths.h"
#include "files/WholeFile.h"
#include "tool/driver/Linter.h"
#include "tool/fix/Proof.h"
#include "tool/output/Text.h"
#include "tool/select/Baseline.h"
#include "tool/select/ChangedLines.h"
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

/// One run from the command line, as a series of steps that may each fail.
class LintRun {
public:
  explicit LintRun(const CommandLine &Line) : Line(Line) {
    Run.ListsAccesses = Line.ListAccesses;
    Run.WorkingDirectory = realPath(".");
    Run.RepositoryRoot = repositoryRoot(Run.WorkingDirectory);
  }

  llvm::Expected<ExitStatus> run() {
    // Whatever the user may have mistyped is checked before the slow part.
    for (auto Step :
         {&LintRun::readBaseline, &LintRun::readChanges, &LintRun::start,
          &LintRun::listFiles, &LintRun::checkOutputFile, &LintRun::analyse,
          &LintRun::fix, &LintRun::writeBaseline, &LintRun::report})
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
    return ChangedLines::since(Line.ChangedSince, Run.RepositoryRoot)
        .moveInto(Changes);
  }

  llvm::Error start() {
    EngineOptions Options = Line.Engine;
    if (llvm::errs().has_colors())
      Options.Progress = showProgress;
    return Linter::create(Line, std::move(Options)).moveInto(Tool);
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
    size_t Position = 0;
    for (const std::string &File : Named) {
      auto Excluded = Tool->isExcluded(File);
      if (!Excluded)
        return Excluded.takeError();
      if (*Excluded)
        ++Run.Omitted.ExcludedFiles;
      else if (Position++ % Line.ShardCount == Line.ShardIndex)
        Files.push_back(File);
    }
    return llvm::Error::success();
  }

  llvm::Error checkOutputFile() {
    llvm::StringRef Path = Line.OutputFile;
    llvm::StringRef Extension = llvm::sys::path::extension(Path);
    bool IsInput =
        !Path.empty() && (Extension == ".cu" || Extension == ".cuh" ||
                          llvm::is_contained(Files, realPath(Path)) ||
                          llvm::sys::fs::equivalent(Path, Line.BaselineFile));
    if (IsInput)
      return llvm::createStringError("-o would overwrite '" + Path + "'");
    return llvm::Error::success();
  }

  llvm::Error analyse() {
    Whole = Tool->engine().lint(Files, Unsaved);
    Run.Files = Sources(Unsaved);
    return select(Whole);
  }

  llvm::Error select(Report Result) {
    Run.Shown = std::move(Result);
    llvm::append_range(Run.Shown.Skips, Unusable);
    if (llvm::Error Failure = Tool->select(Run))
      return Failure;
    if (Accepted && !writesBaseline())
      Run.Omitted.InBaseline =
          Accepted->removeAccepted(Run.Shown.Findings, Run.Files);
    if (Changes)
      Run.Omitted.OnUnchangedLines =
          std::erase_if(Run.Shown.Findings, [&](const Finding &Found) {
            return !Changes->touch(Found.Where);
          });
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

  ProvedFixes prove() {
    return proveFixes(Run.Shown.Findings, Whole, Run.Files, [&](Overlay Texts) {
      Texts.insert(Unsaved.begin(), Unsaved.end());
      return Tool->engine().lint(Files, Texts);
    });
  }

  llvm::Error fix() {
    if (!Line.Fix)
      return llvm::Error::success();
    ProvedFixes Proved = prove();
    if (!Proved.Count)
      return llvm::Error::success();
    Overlay Texts = Proved.Edits.applied(Run.Files);
    Sources OnDisk;
    for (const std::string &Path : llvm::make_first_range(Texts))
      if (OnDisk[Path].text() != Run.Files[Path].text())
        return llvm::createStringError(
            "'" + Path + "' changed during the run; nothing was fixed");
    for (const auto &[Path, Text] : Texts)
      if (llvm::Error Failure = writeWholeFile(Path, Text))
        return Failure;

    Run.Omitted.Fixed = Proved.Count;
    Run.Files = Sources();
    Whole = std::move(Proved.After);
    for (Finding &Left : Whole.Findings)
      Left.Remedy.reset();
    if (llvm::Error Failure = readChanges())
      return Failure;
    return select(Whole);
  }

  llvm::Error writeBaseline() {
    if (!writesBaseline())
      return llvm::Error::success();
    Accepted->update(Run.Shown, Line.Selection.Checks, Run.Files);
    Run.Omitted.InBaseline = std::exchange(Run.Shown.Findings, {}).size();
    return writeWholeFile(Line.NewBaselineFile, Accepted->print());
  }

  llvm::Error report() {
    if (Line.Diff)
      return deliverDiff(prove().Edits, Run, Line);
    if (Line.ReportFormat.OffersFixes || Line.LogFormat.OffersFixes)
      prove();
    return deliver(Run, Line);
  }

  const CommandLine &Line;
  std::optional<Baseline> Accepted;
  std::optional<ChangedLines> Changes;
  std::unique_ptr<Linter> Tool;
  std::vector<std::string> Files;
  /// The named paths that stand for no file.
  std::vector<Skipped> Unusable;
  Overlay Unsaved;
  /// Before any selection.
  Report Whole;
  Results Run;
};

} // namespace

llvm::Expected<ExitStatus> lint(const CommandLine &Line) {
  return LintRun(Line).run();
}

} // namespace cudamem
