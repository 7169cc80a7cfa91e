// A compiler's way of reporting. Colour follows the stream's setting.

#ifndef CUDAMEM_TOOL_OUTPUT_TEXT_H
#define CUDAMEM_TOOL_OUTPUT_TEXT_H

#include "tool/output/Results.h"
#include "llvm/Support/raw_ostream.h"

namespace cudamem {

/// The findings and, when asked for, the table of accesses.
void writeFindingsText(const Results &Run, llvm::raw_ostream &OS);
/// A line for each part that was lost, and with \p AlsoNotes for the others.
void writeSkipsText(const Results &Run, bool AlsoNotes, llvm::raw_ostream &OS);
void writeSummaryText(const Results &Run, llvm::raw_ostream &OS);

/// One line that a terminal shows rather than obeys.
std::string printable(llvm::StringRef Bytes);

} // namespace cudamem

#endif
