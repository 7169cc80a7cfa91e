#ifndef CUDAMEM_TOOL_OUTPUT_FORMATS_H
#define CUDAMEM_TOOL_OUTPUT_FORMATS_H

#include "tool/output/Results.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/raw_ostream.h"

namespace cudamem {

struct Format {
  llvm::StringRef Name;
  void (*Write)(const Results &, llvm::raw_ostream &);
  /// It carries edits, which must be proved first.
  bool OffersFixes = false;
};

/// Text is the first.
llvm::ArrayRef<Format> allFormats();

void writeText(const Results &Run, llvm::raw_ostream &OS);
void writeJson(const Results &Run, llvm::raw_ostream &OS);
void writeSarif(const Results &Run, llvm::raw_ostream &OS);
void writeGitHub(const Results &Run, llvm::raw_ostream &OS);
void writeGitLab(const Results &Run, llvm::raw_ostream &OS);
void writeHtml(const Results &Run, llvm::raw_ostream &OS);

} // namespace cudamem

#endif
