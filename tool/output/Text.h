// A compiler's way of reporting. Colour follows the stream's setting.

#ifndef CUDAMEM_TOOL_OUTPUT_TEXT_H
#define CUDAMEM_TOOL_OUTPUT_TEXT_H

#include "tool/output/Results.h"
#include "llvm/Support/raw_ostream.h"

namespace cudamem {

/// The findings and, when asked for, the table of accesses.
void writeFindingsText(const Results &Run, llvm::raw_ostream &OS);
/// A line for each part that was lost and each note on a whole file, and with
/// \p AlsoNotes for the others.
void writeSkipsText(const Results &Run, bool AlsoNotes, llvm::raw_ostream &OS);
void writeTraceText(const Results &Run, llvm::raw_ostream &OS);
void writeSummaryText(const Results &Run, llvm::raw_ostream &OS);

/// Whether a `[` after \p Before starts a command in the log of GitHub or
/// Azure, wherever on a line it stands.
bool opensLogCommand(llvm::StringRef Before);

/// One line that a terminal or a CI log shows rather than obeys.
std::string printable(llvm::StringRef Bytes);

} // namespace cudamem

#endif
