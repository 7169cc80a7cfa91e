#ifndef CUDAMEM_TOOL_OUTPUT_FORMATS_H
#define CUDAMEM_TOOL_OUTPUT_FORMATS_H

#include "tool/output/Outcome.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace cudamem {

struct Format {
  llvm::StringRef Name;
  void (*Write)(const Outcome &, llvm::raw_ostream &);
  /// It carries edits, which must be proved first.
  bool OffersFixes = false;
};

/// Text is the first.
llvm::ArrayRef<Format> allFormats();

void writeText(const Outcome &Run, llvm::raw_ostream &OS);
void writeJson(const Outcome &Run, llvm::raw_ostream &OS);
void writeSarif(const Outcome &Run, llvm::raw_ostream &OS);
void writeGitHub(const Outcome &Run, llvm::raw_ostream &OS);
void writeGitLab(const Outcome &Run, llvm::raw_ostream &OS);
void writeHtml(const Outcome &Run, llvm::raw_ostream &OS);

} // namespace cudamem

#endif
