#include "tool/select/Policy.h"

#include "tool/select/Suppressions.h"

namespace cudamem {
namespace {

/// A header outside any project follows the file that included it.
llvm::Expected<const Settings &> settingsOf(const Finding &Found,
                                            SettingsFinder &Finder) {
  auto Own = Finder.forFile(Found.Where.File);
  if (!Own || !Own->Directory.empty())
    return Own;
  return Finder.forFile(Found.Unit);
}

/// The finding's settings must have been read before.
Level levelOf(const Finding &Found, SettingsFinder &Finder) {
  const Settings &Project = llvm::cantFail(settingsOf(Found, Finder));
  std::optional<Level> Set = Project.Checks.lookup(Found.Check).Severity;
  return Set && Found.Severity != Level::Note ? *Set : Found.Severity;
}

llvm::Error applyChecks(const CheckChoices &Checks, SettingsFinder &Finder,
                        std::vector<Finding> &Findings) {
  std::vector<Finding> Kept;
  for (Finding &Found : Findings) {
    auto Project = settingsOf(Found, Finder);
    if (!Project)
      return Project.takeError();
    CheckSetting Setting = Project->Checks.lookup(Found.Check);
    if (auto Choice = Checks.find(Found.Check); Choice != Checks.end())
      Setting.IsOn = Choice->second;
    if (Found.Remedy && llvm::any_of(Found.Remedy->Edits, [&](const Edit &E) {
          return Project->excludes(E.Range.File);
        }))
      Found.Remedy.reset();
    if (Setting.IsOn && !Project->excludes(Found.Where.File))
      Kept.push_back(std::move(Found));
  }
  Findings = std::move(Kept);
  return llvm::Error::success();
}

size_t applySuppressions(Sources &Files, Report &Result) {
  llvm::StringMap<Suppressions> ByFile;
  return std::erase_if(Result.Findings, [&](const Finding &Found) {
    const std::string &Path = Found.Where.File;
    auto [Entry, IsNew] = ByFile.try_emplace(Path, Files[Path]);
    if (IsNew)
      for (unsigned Line : Entry->second.unpaired())
        Result.Skips.push_back(
            {{Path, Line},
             "this suppression block has no matching start or end"});
    return Entry->second.covers(Found.Check, Found.Where.Line);
  });
}

} // namespace

llvm::Error applyPolicy(const Policy &Wanted, SettingsFinder &Finder,
                        Sources &Files, Report &Result, Omissions &Omitted) {
  if (llvm::Error Failure = applyChecks(Wanted.Checks, Finder, Result.Findings))
    return Failure;
  Omitted.Suppressed = applySuppressions(Files, Result);
  Omitted.Notes = std::erase_if(Result.Findings, [&](const Finding &Found) {
    return levelOf(Found, Finder) == Level::Note && !Wanted.ShowNotes;
  });
  return llvm::Error::success();
}

void applyLevels(SettingsFinder &Finder, std::vector<Finding> &Findings) {
  for (Finding &Found : Findings)
    Found.Severity = levelOf(Found, Finder);
}

} // namespace cudamem
