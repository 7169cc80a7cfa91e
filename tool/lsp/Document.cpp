#include "tool/lsp/Document.h"

#include "tool/driver/Fixes.h"
#include "tool/engine/ProjectTree.h"

namespace cudamem {

AnalysedDocument::AnalysedDocument(Linter &Tool, DocumentView Start,
                                   Overlay Texts, Effort Limits)
    : Tool(Tool), Seen(std::move(Start)), Unsaved(std::move(Texts)),
      Limits(std::move(Limits)) {
  Seen.Run.Files = Sources(Unsaved);
  if (llvm::Error Failure = analyse())
    Seen.Run.Shown = {
        .Skips = {{{Seen.Path}, llvm::toString(std::move(Failure))}}};
}

llvm::Error AnalysedDocument::analyse() {
  Tool.forgetSettings();
  // Some editors count CUDA as C++, and send every C++ file.
  if (!isCudaSource(Seen.Path) && !Seen.Path.ends_with(".cuh") &&
      Tool.engine().affectedBy(Seen.Path, Unsaved).empty())
    return llvm::Error::success();
  auto Excluded = Tool.isExcluded(Seen.Path);
  if (!Excluded || *Excluded)
    return Excluded.takeError();
  Analysed = Tool.engine().lint(Seen.Path, Unsaved, Limits);
  Read = Analysed.Read.realPaths();
  Seen.Run.Shown = Analysed.Whole;
  if (llvm::Error Failure = Tool.select(Seen.Run))
    return Failure;
  Tool.setLevels(Seen.Run);
  return llvm::Error::success();
}

llvm::json::Array
AnalysedDocument::quickFixes(const llvm::lsp::Range &Selected) {
  // An earlier proof, too, is for the files as they were.
  if (Analysed.Read.firstChanged(Unsaved))
    return {};
  FixContext Context{Tool.engine(), Seen.Path,      Unsaved,
                     Analysed,      Seen.Run.Files, Limits.Cancelled};
  llvm::json::Array Actions;
  std::set<std::vector<Edit>> Offered;
  for (Finding &Found : Seen.Run.Shown.Findings) {
    if (*Limits.Cancelled || !Found.Remedy ||
        !isShownOn(Seen, Found, Selected) ||
        Offered.contains(Found.Remedy->Edits))
      continue;
    if (Proved.insert(&Found).second)
      llvm::consumeError(proveInProject(Found, Context).takeError());
    if (Found.Remedy && Offered.insert(Found.Remedy->Edits).second)
      Actions.push_back(quickFix(Seen, Found));
  }
  return Actions;
}

} // namespace cudamem
