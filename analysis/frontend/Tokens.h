#ifndef CUDAMEM_ANALYSIS_FRONTEND_TOKENS_H
#define CUDAMEM_ANALYSIS_FRONTEND_TOKENS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <vector>

namespace cudamem {

/// Each token as its own part of \p Text, with no preprocessing and no
/// comments. A null byte must follow \p Text.
std::vector<llvm::StringRef> tokenize(llvm::StringRef Text);

/// Likewise, up to the end of the first token's line, as a directive has it.
std::vector<llvm::StringRef> tokenizeLine(llvm::StringRef Text);

/// Whether \p Text has \p Words as tokens in a row.
bool hasTokens(llvm::StringRef Text, llvm::ArrayRef<llvm::StringRef> Words);

} // namespace cudamem

#endif
