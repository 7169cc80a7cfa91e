#include "tool/output/LineHashes.h"

#include "files/Text.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

namespace cudamem {
namespace {

using Units = llvm::SmallVector<llvm::UTF16, 0>;

constexpr size_t HashedUnits = 100;
constexpr uint64_t Radix = 37;
constexpr llvm::UTF16 EndOfFile = 0xFFFF;

/// Without spaces and tabs, and with one line feed for each line end.
Units significantUnits(llvm::StringRef Text) {
  Units All, Kept;
  llvm::convertUTF8ToUTF16String(validText(Text), All);
  llvm::UTF16 Previous = 0;
  for (llvm::UTF16 Unit : All) {
    if (Unit != ' ' && Unit != '\t' && (Unit != '\n' || Previous != '\r'))
      Kept.push_back(Unit == '\r' ? '\n' : Unit);
    Previous = Unit;
  }
  Kept.push_back(EndOfFile);
  return Kept;
}

} // namespace

std::vector<std::string> lineHashes(llvm::StringRef Text) {
  Units Kept = significantUnits(Text);
  std::vector<std::string> Hashes;
  std::map<uint64_t, unsigned> Occurrences;
  for (size_t Start = 0; Start < Kept.size(); ++Start) {
    if (Start && Kept[Start - 1] != '\n')
      continue;
    uint64_t Hash = 0;
    for (size_t At = Start; At < Start + HashedUnits; ++At)
      Hash = Hash * Radix + (At < Kept.size() ? Kept[At] : 0);
    Hashes.push_back(llvm::utohexstr(Hash, /*LowerCase=*/true) + ":" +
                     llvm::utostr(++Occurrences[Hash]));
  }
  return Hashes;
}

} // namespace cudamem
