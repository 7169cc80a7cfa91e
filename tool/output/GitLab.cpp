// GitLab's Code Quality report.

#include "files/Paths.h"
#include "files/Text.h"
#include "tool/output/Formats.h"
#include "tool/output/Wording.h"
#include "tool/select/Fingerprint.h"
#include "llvm/Support/JSON.h"

namespace cudamem {

void writeGitLab(const Results &Run, llvm::raw_ostream &OS) {
  llvm::json::OStream J(OS, /*IndentSize=*/2);
  Fingerprints Names;
  auto Issue = [&](llvm::StringRef Check, Level Severity, const Place &Where,
                   llvm::StringRef Description, llvm::StringRef Identity) {
    constexpr const char *Severities[] = {"info", "major", "critical"};
    std::string Path = validText(shortPath(Where.File, Run.RepositoryRoot));
    using llvm::json::Object;
    Object Lines{{"begin", std::max(Where.Line, 1U)}};
    J.value(Object{
        {"description", validText(Description)},
        {"check_name", Check},
        {"fingerprint", Names.next(Path, Identity)},
        {"severity", Severities[llvm::to_underlying(Severity)]},
        {"location", Object{{"path", Path}, {"lines", std::move(Lines)}}}});
  };
  J.array([&] {
    for (const Finding &Found : Run.Shown.Findings)
      Issue(Found.Check, standingLevel(Found), Found.Where,
            Found.Verified
                ? Found.Message + " (" + verdictText(*Found.Verified) + ")"
                : Found.Message,
            identityOf(Found, Run.Files));
    for (const Skipped &Skip : Run.Shown.Skips)
      if (Skip.Lost)
        Issue("not-analysed", Level::Error, Skip.Where, Skip.Reason,
              Skip.Reason);
  });
  OS << '\n';
}

} // namespace cudamem
