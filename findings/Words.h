// Names and quantities, as checks, verdicts and reports all write them.

#ifndef CUDAMEM_FINDINGS_WORDS_H
#define CUDAMEM_FINDINGS_WORDS_H

#include "findings/Report.h"
#include "llvm/ADT/StringRef.h"

namespace cudamem {

llvm::StringRef nameOf(Level Severity);
llvm::StringRef nameOf(Verdict Result);
llvm::StringRef nameOf(Space In);
llvm::StringRef nameOf(Operation Op);
llvm::StringRef nameOf(Basis Known);

/// "1 kernel", "2 passes".
std::string counted(uint64_t Count, llvm::StringRef Noun);
/// "4 sectors" or "32 passes".
std::string costText(uint64_t Count, Space In);
/// The noun of that text.
llvm::StringRef costUnit(Space In, bool IsOne);

/// Such as "49,152 bytes" or "4 MiB".
std::string bytesText(uint64_t Bytes);
/// Such as "8" or "6.6".
std::string numberText(double Number);

/// Such as "80.9 us" or "1.2 ms".
std::string timeText(double Nanoseconds);
/// Such as " * 8", or "" for a \p Number of 1.
std::string termText(char Operator, uint64_t Number);

} // namespace cudamem

#endif
