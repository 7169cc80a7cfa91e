#include "tool/driver/Fixes.h"

#include "files/WholeFile.h"
#include "tool/engine/ProjectTree.h"

namespace cudamem {
namespace {

llvm::Error changedMeanwhile(llvm::StringRef Path) {
  return llvm::createStringError("'" + Path + "' changed during the run");
}

Report sightingsOf(const Linted &Result) {
  return {.Findings = Result.Sightings,
          .Accesses = Result.Whole.Accesses,
          .Skips = Result.Whole.Skips,
          .Footprints = Result.Whole.Footprints};
}

/// By each file that \p Candidates would edit, the units that read it.
using Readers = std::map<std::string, std::vector<std::string>>;

Readers readersOfEdits(llvm::ArrayRef<Finding> Candidates,
                       const FixContext &Context) {
  Readers ByFile;
  for (const Finding &Found : Candidates)
    if (Found.Remedy)
      for (const Edit &E : Found.Remedy->Edits)
        ByFile[E.Range.File];
  for (auto &[File, Units] : ByFile) {
    Units = Context.Analyser.affectedBy(File, Context.Unsaved);
    llvm::erase_if(Units, isHeader);
  }
  return ByFile;
}

/// Code that another unit lost may be just what the edit would break.
bool reachesLostCode(const Finding &Found, const Readers &ByFile,
                     const Linted &Result) {
  return llvm::any_of(Found.Remedy->Edits, [&](const Edit &E) {
    return llvm::any_of(ByFile.at(E.Range.File), [&](const std::string &Unit) {
      return Unit != Found.Unit && Result.DamagedUnits.contains(Unit);
    });
  });
}

llvm::Error checkUnchanged(const Linted &Result, const Readers &Edited,
                           const FixContext &Context) {
  if (auto Changed = Result.Read.firstChanged(Context.Unsaved))
    return changedMeanwhile(*Changed);
  // The text that gets the edits was read at another time than the parse's.
  for (const std::string &File : llvm::make_first_range(Edited))
    if (!Result.Read.saw(File, Context.Texts[File].text()))
      return changedMeanwhile(File);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<ProvedFixes>
proveInProject(llvm::MutableArrayRef<Finding> Candidates,
               const FixContext &Context) {
  Readers ByFile = readersOfEdits(Candidates, Context);
  if (ByFile.empty())
    return ProvedFixes();
  std::set<std::string> Wanted(Context.Files.begin(), Context.Files.end());
  size_t Asked = Wanted.size();
  for (const auto &Units : llvm::make_second_range(ByFile))
    Wanted.insert(Units.begin(), Units.end());
  std::vector<std::string> Files(Wanted.begin(), Wanted.end());
  Effort Limits{Context.Cancelled};
  for (const Finding &Found : Candidates)
    if (Found.Remedy && Found.Remedy->KeepsElements)
      Limits.Footprints[Found.Unit].insert(Found.Evidence.Launch->Kernel);
  auto Lint = [&](Overlay Texts) {
    Texts.insert(Context.Unsaved.begin(), Context.Unsaved.end());
    return Context.Analyser.lint(Files, Texts, Limits);
  };
  std::optional<Linted> Wider;
  if (Files.size() > Asked || Context.Result.LeavesIncluders ||
      !Limits.Footprints.empty())
    Wider = Lint({});
  const Linted &Before = Wider ? *Wider : Context.Result;

  for (Finding &Found : Candidates)
    if (Found.Remedy && reachesLostCode(Found, ByFile, Before))
      Found.Remedy.reset();
  ProvedFixes Proved = proveFixes(
      Candidates, sightingsOf(Before), Context.Texts,
      [&](const Overlay &Texts) { return sightingsOf(Lint(Texts)); });

  llvm::Error Stale = checkUnchanged(Context.Result, ByFile, Context);
  if (!Stale && Wider)
    Stale = checkUnchanged(*Wider, {}, Context);
  if (!Stale)
    return Proved;
  for (Finding &Found : Candidates)
    Found.Remedy.reset();
  return Stale;
}

llvm::Error writeFixes(const Overlay &Fixed, Sources &Old,
                       llvm::function_ref<void(const std::string &)> Written) {
  for (const auto &[Path, Text] : Fixed) {
    if (Sources()[Path].text() != Old[Path].text())
      return changedMeanwhile(Path);
    if (llvm::Error Failure = writeWholeFile(Path, Text))
      return Failure;
    Written(Path);
  }
  return llvm::Error::success();
}

} // namespace cudamem
