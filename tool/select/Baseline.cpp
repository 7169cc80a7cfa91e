#include "tool/select/Baseline.h"

#include "files/JsonText.h"
#include "files/Paths.h"
#include "files/Text.h"
#include "tool/select/Fingerprint.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/Path.h"

#include <filesystem>

namespace cudamem {
namespace {

namespace json = llvm::json;

constexpr int64_t FormatVersion = 1;

} // namespace

Baseline::Baseline(llvm::StringRef Path)
    : Path(Path), Directory(llvm::sys::path::parent_path(realPath(Path))) {}

llvm::Error Baseline::parse(llvm::StringRef Text) {
  auto Invalid = [&](const llvm::Twine &Why) {
    return llvm::createStringError("'" + Path + "' is not a baseline: " + Why);
  };
  auto Document = parseSavedJson(Text);
  if (!Document)
    return Invalid(llvm::toString(Document.takeError()));

  json::Path::Root Where("baseline");
  json::ObjectMapper Top(*Document, Where);
  int64_t Version = 0;
  if (!Top || !Top.map("version", Version))
    return Invalid(llvm::toString(Where.getError()));
  if (Version != FormatVersion)
    return llvm::createStringError(llvm::formatv(
        "baseline '{0}' has format version {1}, but this program reads {2}",
        Path, Version, FormatVersion));
  const json::Array *Findings = Document->getAsObject()->getArray("findings");
  if (!Findings)
    return Invalid("it has no list of findings");
  for (auto [Index, Item] : llvm::enumerate(*Findings)) {
    json::Path Root(Where), List = Root.field("findings");
    json::ObjectMapper Fields(Item, List.index(Index));
    Entry Read;
    uint64_t Count = 0;
    if (!Fields || !Fields.map("file", Read.File) ||
        !Fields.map("check", Read.Check) ||
        !Fields.map("function", Read.Function) ||
        !Fields.map("identity", Read.Identity) || !Fields.map("count", Count))
      return Invalid(llvm::toString(Where.getError()));
    Counts[Read] += Count;
  }
  return llvm::Error::success();
}

std::string Baseline::print() const {
  // One entry a line keeps diffs and merges small.
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << "{\"version\": " << FormatVersion << ", \"findings\": [";
  llvm::ListSeparator Comma(",");
  for (const auto &[Accepted, Count] : Counts) {
    json::OStream J(OS << Comma << '\n');
    J.objectBegin();
    J.attribute("file", Accepted.File);
    J.attribute("check", Accepted.Check);
    J.attribute("function", Accepted.Function);
    J.attribute("identity", Accepted.Identity);
    J.attribute("count", Count);
    J.objectEnd();
  }
  OS << "\n]}\n";
  return Text;
}

std::string Baseline::relative(llvm::StringRef File) const {
  return validText(
      std::filesystem::path(File.str()).lexically_relative(Directory).string());
}

Baseline::Entry Baseline::entryFor(const Finding &Found, Sources &Files) const {
  return {relative(Found.Where.File), Found.Check, validText(Found.Function),
          identityOf(Found, Files)};
}

size_t Baseline::removeAccepted(std::vector<Finding> &Findings,
                                Sources &Files) const {
  std::map<Entry, uint64_t> Left = Counts;
  size_t Removed = 0;
  // Notes come last, lest one use up the entry of a like warning.
  for (bool Notes : {false, true})
    Removed += std::erase_if(Findings, [&](const Finding &Found) {
      if ((Found.Severity == Level::Note) != Notes)
        return false;
      uint64_t &Count = Left[entryFor(Found, Files)];
      bool IsAccepted = Count > 0;
      Count -= IsAccepted;
      return IsAccepted;
    });
  return Removed;
}

void Baseline::update(const Report &Result, const CheckChoices &Checks,
                      Sources &Files) {
  llvm::StringSet<> Seen;
  for (const Unit &Analysed : Result.Units)
    Seen.insert(relative(Analysed.File));
  for (const Place &Kernel : Result.Kernels)
    Seen.insert(relative(Kernel.File));
  for (const Skipped &Skip : Result.Skips)
    if (Skip.Lost)
      Seen.erase(relative(Skip.Where.File));

  std::map<Entry, uint64_t> Now;
  for (const Finding &Found : Result.Findings)
    ++Now[entryFor(Found, Files)];
  for (const auto &[Old, Count] : Counts) {
    bool WasOff = Checks.contains(Old.Check) && !Checks.lookup(Old.Check);
    if ((WasOff || !Seen.contains(Old.File)) &&
        llvm::sys::fs::exists(Directory + "/" + Old.File))
      Now[Old] = std::max(Now[Old], Count);
  }
  Counts = std::move(Now);
}

} // namespace cudamem
