#include "tool/select/Baseline.h"

#include "files/JsonText.h"
#include "files/Paths.h"
#include "files/Text.h"
#include "findings/Words.h"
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

/// The entries of version 1 have no level and no cost.
constexpr int64_t FormatVersion = 2;

bool readGrade(json::ObjectMapper &Fields, Grade &Read, json::Path At) {
  std::string Name = nameOf(Read.Severity).str();
  if (!Fields.mapOptional("level", Name) ||
      !Fields.mapOptional("costPercent", Read.Cost))
    return false;
  for (Level Severity : {Level::Note, Level::Warning, Level::Error})
    if (Name == nameOf(Severity)) {
      Read.Severity = Severity;
      return true;
    }
  At.field("level").report("expected note, warning or error");
  return false;
}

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
  if (Version < 1 || Version > FormatVersion)
    return llvm::createStringError(
        llvm::formatv("baseline '{0}' has format version {1}, but this program "
                      "reads 1 to {2}",
                      Path, Version, FormatVersion));
  const json::Array *Findings = Document->getAsObject()->getArray("findings");
  if (!Findings)
    return Invalid("it has no list of findings");
  for (auto [Index, Item] : llvm::enumerate(*Findings)) {
    json::Path Root(Where), List = Root.field("findings");
    json::ObjectMapper Fields(Item, List.index(Index));
    Entry Read;
    Grade Worst;
    uint64_t Count = 0;
    if (!Fields || !Fields.map("file", Read.File) ||
        !Fields.map("check", Read.Check) ||
        !Fields.map("function", Read.Function) ||
        !Fields.map("identity", Read.Identity) || !Fields.map("count", Count) ||
        !readGrade(Fields, Worst, List.index(Index)))
      return Invalid(llvm::toString(Where.getError()));
    if (Count)
      Counts[Read][Worst] += Count;
  }
  return llvm::Error::success();
}

std::string Baseline::print() const {
  // One entry a line keeps diffs and merges small.
  std::string Text;
  llvm::raw_string_ostream OS(Text);
  OS << "{\"version\": " << FormatVersion << ", \"findings\": [";
  llvm::ListSeparator Comma(",");
  for (const auto &[Accepted, Known] : Counts)
    for (const auto &[Worst, Count] : Known) {
      json::OStream J(OS << Comma << '\n');
      J.objectBegin();
      J.attribute("file", Accepted.File);
      J.attribute("check", Accepted.Check);
      J.attribute("function", Accepted.Function);
      J.attribute("identity", Accepted.Identity);
      J.attribute("level", nameOf(Worst.Severity));
      if (Worst.Cost)
        J.attribute("costPercent", Worst.Cost);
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
  std::map<Entry, Grades> Left = Counts;
  return removeKnown(
      Findings,
      [&](const Finding &Found) -> Grades & {
        return Left[entryFor(Found, Files)];
      },
      "the baseline accepted this when it was milder");
}

void Baseline::update(const Report &Result, llvm::ArrayRef<std::string> Judged,
                      const CheckChoices &Checks, Sources &Files) {
  llvm::StringSet<> Seen;
  for (const std::string &File : Judged)
    Seen.insert(relative(File));
  for (const Skipped &Skip : Result.Skips)
    if (Skip.Lost || !Skip.Where.Line)
      Seen.erase(relative(Skip.Where.File));

  std::map<Entry, Grades> Now;
  for (const auto &[Old, Known] : Counts) {
    bool WasOff = Checks.contains(Old.Check) && !Checks.lookup(Old.Check);
    if ((WasOff || !Seen.contains(Old.File)) &&
        llvm::sys::fs::exists(Directory + "/" + Old.File))
      Now[Old] = Known;
  }
  Counts = std::move(Now);
  // An entry that covers everything gives way to its finding's own grade.
  for (const Finding &Found : Result.Findings) {
    Grades &Known = Counts[entryFor(Found, Files)];
    if (auto Any = Known.find({}); Any != Known.end() && !--Any->second)
      Known.erase(Any);
  }
  std::vector<Finding> New = Result.Findings;
  removeAccepted(New, Files);
  for (const Finding &Found : New)
    ++Counts[entryFor(Found, Files)][gradeOf(Found)];
}

} // namespace cudamem
