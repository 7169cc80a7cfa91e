#ifndef CUDAMEM_TOOL_LSP_DOCUMENT_H
#define CUDAMEM_TOOL_LSP_DOCUMENT_H

#include "tool/driver/Linter.h"
#include "tool/lsp/Features.h"
#include "llvm/ADT/DenseSet.h"

namespace cudamem {

/// One version of an open document, analysed.
class AnalysedDocument {
public:
  /// A failure, such as faulty settings, becomes one of its diagnostics.
  AnalysedDocument(Linter &Tool, DocumentView Start, Overlay Texts,
                   Effort Limits);

  const DocumentView &view() const { return Seen; }
  /// Whether an edit of the file at \p Path makes this out of date.
  bool dependsOn(const std::string &Path) const { return Read.contains(Path); }
  /// A header that more effort would analyse through more of its includers.
  bool isProvisional() const { return Analysed.LeavesIncluders; }
  /// Proves each fix when it is first asked for.
  llvm::json::Array quickFixes(const llvm::lsp::Range &Selected);

private:
  llvm::Error analyse();

  Linter &Tool;
  DocumentView Seen;
  Overlay Unsaved;
  Effort Limits;
  Linted Analysed;
  std::set<std::string> Read;
  llvm::DenseSet<const Finding *> Proved;
};

} // namespace cudamem

#endif
