// Lossless JSON for findings, for the cache and for verification bundles. It is
// not the `--format=json` contract: only the same version reads it back.

#ifndef CUDAMEM_FINDINGS_SERIALIZATION_H
#define CUDAMEM_FINDINGS_SERIALIZATION_H

#include "findings/Report.h"
#include "llvm/Support/JSON.h"

namespace cudamem {

llvm::json::Value toJSON(const Witness &Item);
llvm::json::Value toJSON(const Finding &Item);
llvm::json::Value toJSON(const Report &Item);

/// For `llvm::json::parse<T>`.
bool fromJSON(const llvm::json::Value &In, Witness &Item, llvm::json::Path At);
bool fromJSON(const llvm::json::Value &In, Finding &Item, llvm::json::Path At);
bool fromJSON(const llvm::json::Value &In, Report &Item, llvm::json::Path At);

} // namespace cudamem

#endif
