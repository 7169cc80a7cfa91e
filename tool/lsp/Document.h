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
                   const std::atomic<bool> &Cancelled);

  const DocumentView &view() const { return Seen; }
  /// Proves each fix when it is first asked for.
  llvm::json::Array quickFixes(const llvm::lsp::Range &Selected);

private:
  llvm::Error analyse();

  Linter &Tool;
  DocumentView Seen;
  Overlay Unsaved;
  const std::atomic<bool> &Cancelled;
  Report Whole;
  llvm::DenseSet<const Finding *> Proved;
};

} // namespace cudamem

#endif
