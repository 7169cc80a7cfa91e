// The words that all formats share.

#ifndef CUDAMEM_TOOL_OUTPUT_WORDING_H
#define CUDAMEM_TOOL_OUTPUT_WORDING_H

#include "findings/Words.h"
#include "tool/output/Results.h"

namespace cudamem {

bool isRefuted(const Finding &Found);
/// A refuted finding stands as a note.
Level standingLevel(const Finding &Found);
/// By level; in each, faults and then the rest by the time that they cost.
std::vector<const Finding *> ranked(const Report &Shown);
/// Likewise, with the findings of one cause behind the first of them.
std::vector<std::vector<const Finding *>> rankedCauses(const Report &Shown);
/// For each of those but the first.
std::string sameCauseText(const Finding &Found);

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

/// Whether there was code to analyse, and none of it was.
bool sawNothing(const Report &Result);
size_t unknownAccesses(const Report &Result);
/// One line on what was found, seen and left out.
std::string summary(const Results &Run);

} // namespace cudamem

#endif
