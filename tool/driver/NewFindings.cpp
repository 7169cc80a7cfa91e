#include "tool/driver/NewFindings.h"

#include "analysis/frontend/Tokens.h"
#include "files/Paths.h"
#include "tool/engine/ProjectTree.h"
#include "tool/select/Fingerprint.h"
#include "tool/select/Grade.h"

namespace cudamem {
namespace {

/// The former paths of the units that have one of \p Shown.
std::set<std::string> formerUnits(llvm::ArrayRef<Finding> Shown,
                                  const Linted &Now, const Revision &Then) {
  std::set<Place> Places;
  for (const Finding &Found : Shown)
    if (Then.formerPath(Found.Where.File))
      Places.insert(Found.Where);
  std::set<std::string> Units;
  for (const Finding &Seen : Now.Sightings)
    if (Places.contains(Seen.Where))
      if (std::optional<std::string> Unit = Then.formerPath(Seen.Unit))
        Units.insert(*Unit);
  return Units;
}

/// What \p Units showed with \p Texts, under the settings among those.
std::vector<Finding> formerFindings(const std::set<std::string> &Units,
                                    const Overlay &Texts, Linter &Tool) {
  auto FormerSettings = Tool.withSettings(Texts);
  std::vector<std::string> Files(Units.begin(), Units.end());
  Results Former{.Files = Sources(Texts)};
  Former.Shown.Findings = Tool.engine().lint(Files, Texts).Sightings;
  // A file that is new since may include one of them.
  llvm::erase_if(Former.Shown.Findings,
                 [&](const Finding &F) { return !Units.contains(F.Unit); });
  Former.Shown = merge({std::move(Former.Shown)});
  // Settings that no longer parse leave nothing known.
  if (llvm::errorToBool(Tool.select(Former)))
    return {};
  return std::move(Former.Shown.Findings);
}

/// A function whose name the \p Other version of the file lacks may have been
/// renamed, so that name does not count.
std::string keyOf(Finding Found, Sources &Own, const SourceFile &Other) {
  llvm::StringRef Name = Found.Function;
  if (!hasTokens(Other.text(), {Name.drop_front(Name.rfind(':') + 1)}))
    Found.Function.clear();
  return identityOf(Found, Own);
}

} // namespace

llvm::Error keepNewFindings(Results &Run, const Linted &Now,
                            const Revision &Then, Linter &Tool) {
  Run.Omitted.NotNew = 0;
  std::set<std::string> Units = formerUnits(Run.Shown.Findings, Now, Then);
  if (Units.empty())
    return llvm::Error::success();
  std::set<std::string> Read = Now.Read.realPaths();
  for (const std::string &Path : Tool.configurationFiles())
    Read.insert(realPath(Path));
  auto Texts = Then.formerTexts([&](const std::string &Path) {
    return isSourceOrHeader(Path) || Read.contains(Path) ||
           llvm::sys::path::filename(Path) == SettingsName;
  });
  if (!Texts)
    return Texts.takeError();

  std::map<std::string, std::string> PresentPaths;
  for (const Finding &Found : Run.Shown.Findings)
    if (std::optional<std::string> Former = Then.formerPath(Found.Where.File))
      PresentPaths[*Former] = Found.Where.File;
  Sources FormerFiles(*Texts);
  std::map<std::pair<std::string, std::string>, Grades> Known;
  for (const Finding &Old : formerFindings(Units, *Texts, Tool))
    if (auto Path = PresentPaths.find(Old.Where.File);
        Path != PresentPaths.end())
      ++Known[{Path->second, keyOf(Old, FormerFiles, Run.Files[Path->second])}]
             [gradeOf(Old)];

  Run.Omitted.NotNew = removeKnown(
      Run.Shown.Findings,
      [&](const Finding &Found) -> Grades & {
        const std::string &Path = Found.Where.File;
        const SourceFile &Former =
            FormerFiles[Then.formerPath(Path).value_or(Path)];
        return Known[{Path, keyOf(Found, Run.Files, Former)}];
      },
      "this was milder at the revision of --changed-since");
  return llvm::Error::success();
}

} // namespace cudamem
