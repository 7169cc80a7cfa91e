#include "tool/lsp/Document.h"

#include "tool/engine/ProjectTree.h"
#include "tool/fix/Proof.h"

namespace cudamem {
namespace {

/// Some editors count CUDA as C++, and send every C++ file.
bool holdsCuda(llvm::StringRef Path, llvm::StringRef Text) {
  return isCudaSource(Path) || Path.ends_with(".cuh") ||
         Text.contains("__global__") || Text.contains("__device__");
}

} // namespace

AnalysedDocument::AnalysedDocument(Linter &Tool, DocumentView Start,
                                   Overlay Texts,
                                   const std::atomic<bool> &Cancelled)
    : Tool(Tool), Seen(std::move(Start)), Unsaved(std::move(Texts)),
      Cancelled(Cancelled) {
  Seen.Run.Files = Sources(Unsaved);
  if (llvm::Error Failure = analyse())
    Seen.Run.Shown = {
        .Skips = {{{Seen.Path}, llvm::toString(std::move(Failure))}}};
}

llvm::Error AnalysedDocument::analyse() {
  if (!holdsCuda(Seen.Path, Unsaved[Seen.Path]))
    return llvm::Error::success();
  Tool.forgetSettings();
  auto Excluded = Tool.isExcluded(Seen.Path);
  if (!Excluded || *Excluded)
    return Excluded.takeError();
  Seen.Run.Shown = Whole = Tool.engine().lint(Seen.Path, Unsaved, &Cancelled);
  return Tool.select(Seen.Run);
}

llvm::json::Array
AnalysedDocument::quickFixes(const llvm::lsp::Range &Selected) {
  auto Lint = [&](Overlay Texts) {
    Texts.insert(Unsaved.begin(), Unsaved.end());
    return Tool.engine().lint(Seen.Path, Texts, &Cancelled);
  };
  llvm::json::Array Actions;
  std::set<std::vector<Edit>> Offered;
  for (Finding &Found : Seen.Run.Shown.Findings) {
    if (Cancelled || !Found.Remedy || !isShownOn(Seen, Found, Selected) ||
        Offered.contains(Found.Remedy->Edits))
      continue;
    if (Proved.insert(&Found).second)
      proveFixes(Found, Whole, Seen.Run.Files, Lint);
    if (Found.Remedy && Offered.insert(Found.Remedy->Edits).second)
      Actions.push_back(quickFix(Seen, Found));
  }
  return Actions;
}

} // namespace cudamem
