#include "tool/output/Formats.h"

#include "tool/output/Text.h"

namespace cudamem {

llvm::ArrayRef<Format> allFormats() {
  static constexpr Format Formats[] = {
      {"text", writeText},
      {"json", writeJson},
      {"sarif", writeSarif, /*OffersFixes=*/true},
      {"github", writeGitHub},
      {"gitlab", writeGitLab},
      {"html", writeHtml},
  };
  return Formats;
}

void writeText(const Results &Run, llvm::raw_ostream &OS) {
  writeFindingsText(Run, OS);
  writeSkipsText(Run, /*AlsoNotes=*/true, OS);
  writeSummaryText(Run, OS);
}

} // namespace cudamem
