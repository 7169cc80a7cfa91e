#include "tool/output/Formats.h"

#include "tool/output/Text.h"
#include "llvm/Support/Format.h"

namespace cudamem {
namespace {

/// JSON may go to a log too. What that would obey can only be inside a string,
/// where an escape means the same.
template <auto WriteJson>
void writeInertly(const Results &Run, llvm::raw_ostream &OS) {
  std::string Json;
  llvm::raw_string_ostream Buffer(Json);
  WriteJson(Run, Buffer);
  for (llvm::StringRef Left = Json; !Left.empty(); Left = Left.drop_front()) {
    // LLVM escapes the controls below the space, but not U+0080 to U+009F.
    bool IsControl = Left.front() == '\xC2' && Left.bytes_begin()[1] <= 0x9F;
    Left = Left.drop_front(IsControl);
    if (IsControl ||
        (Left.front() == '[' &&
         opensLogCommand({Json.data(), Json.size() - Left.size()})))
      OS << "\\u" << llvm::format_hex_no_prefix(*Left.bytes_begin(), 4);
    else
      OS << Left.front();
  }
}

} // namespace

llvm::ArrayRef<Format> allFormats() {
  static constexpr Format Formats[] = {
      {"text", writeText},
      {"json", writeInertly<writeJson>},
      {"sarif", writeInertly<writeSarif>, /*OffersFixes=*/true},
      {"github", writeGitHub},
      {"gitlab", writeInertly<writeGitLab>},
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
