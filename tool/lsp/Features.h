// What the server says about one analysed document, in the protocol's JSON.

#ifndef CUDAMEM_TOOL_LSP_FEATURES_H
#define CUDAMEM_TOOL_LSP_FEATURES_H

#include "tool/output/Results.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/LSP/Protocol.h"

namespace cudamem {

struct DocumentView {
  std::string Path;
  /// The client's own URI for each open file, which may lead through a link.
  std::map<std::string, std::string> Uris;
  Results Run;
};

llvm::json::Array diagnostics(const DocumentView &Seen);

/// The figures and lane map of the innermost access at \p Cursor, or null.
llvm::json::Value hover(const DocumentView &Seen, llvm::lsp::Position Cursor,
                        bool AsMarkdown);

/// Whether the diagnostic of \p Found is on one of the \p Selected lines.
bool isShownOn(const DocumentView &Seen, const Finding &Found,
               const llvm::lsp::Range &Selected);

/// \p Found must have a remedy.
llvm::json::Value quickFix(const DocumentView &Seen, const Finding &Found);

} // namespace cudamem

#endif
