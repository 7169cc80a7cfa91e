// The words that all formats share.

#ifndef CUDAMEM_TOOL_OUTPUT_WORDING_H
#define CUDAMEM_TOOL_OUTPUT_WORDING_H

#include "tool/output/Results.h"

namespace cudamem {

llvm::StringRef nameOf(Level Severity);
llvm::StringRef nameOf(Verdict Result);
llvm::StringRef nameOf(Space In);
llvm::StringRef nameOf(Operation Op);
llvm::StringRef nameOf(Basis Known);

bool isRefuted(const Finding &Found);
/// A refuted finding stands as a note.
Level standingLevel(const Finding &Found);
/// The most severe first, then the most wasteful.
std::vector<const Finding *> ranked(const Report &Shown);

/// "1 kernel", "2 passes".
std::string counted(uint64_t Count, llvm::StringRef Noun);
/// "4 sectors" or "32 passes".
std::string costText(uint64_t Count, Space In);
/// "64 passes for 2 requests, ideal 2 (exact)".
std::string figuresText(const AccessFigures &Access);
/// The cost as a multiple of the ideal, or 0 for an unknown access.
double ratioOf(const AccessFigures &Access);
/// "8.0x", or "?" for an unknown access.
std::string ratioText(const AccessFigures &Access);
/// "confirmed: " and the detail.
std::string verdictText(const Verification &Verified);
/// "file:line:column" as people read it, without the parts that are absent.
std::string placeText(const Place &Where, const Results &Run);
/// A finding's message, verdict and notes, a line each.
std::string fullMessage(const Finding &Found, const Results &Run);

size_t unknownAccesses(const Report &Result);
/// One line on what was found, seen and left out.
std::string summary(const Results &Run);

} // namespace cudamem

#endif
