// SARIF 2.1.0, as GitHub code scanning wants it. Clang's own writer has no
// fixes, relative URIs or rule texts.

#include "Version.h"
#include "checks/Registry.h"
#include "files/Paths.h"
#include "files/Text.h"
#include "tool/output/Formats.h"
#include "tool/output/LineHashes.h"
#include "tool/output/Wording.h"
#include "tool/select/Fingerprint.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

namespace cudamem {
namespace {

using llvm::json::Array;
using llvm::json::Object;

// GitHub refuses a file that exceeds either.
constexpr size_t MaxResults = 25000, MaxDescription = 1024;

Object plain(llvm::StringRef Text) { return Object{{"text", validText(Text)}}; }

/// Code such as `f[0](1)` would be read as a link.
Object message(llvm::StringRef Text) {
  if (!Text.contains("]("))
    return plain(Text);
  std::string Escaped;
  for (char C : Text)
    Escaped += llvm::StringRef("[]\\").contains(C) ? std::string{'\\', C}
                                                   : std::string{C};
  return plain(Escaped);
}

Object rule(const CheckInfo &Check) {
  return Object{
      {"id", Check.Name},
      {"shortDescription", plain(Check.summary())},
      {"fullDescription",
       plain(Check.description().take_front(MaxDescription))},
      {"help", Object{{"text", Check.page()}, {"markdown", Check.page()}}},
      {"properties", Object{{"tags", Array{"cuda", "memory"}}}}};
}

class SarifWriter {
public:
  SarifWriter(const Results &Run, llvm::raw_ostream &OS)
      : Run(Run), J(OS, /*IndentSize=*/1) {}

  void write() {
    J.object([&] {
      J.attribute("$schema", "https://docs.oasis-open.org/sarif/sarif/v2.1.0/"
                             "errata01/os/schemas/sarif-schema-2.1.0.json");
      J.attribute("version", "2.1.0");
      J.attributeArray("runs", [&] { J.object([&] { run(); }); });
    });
  }

private:
  void run() {
    Array Rules;
    for (const CheckInfo &Check : allChecks())
      Rules.push_back(rule(Check));
    J.attribute("tool",
                Object{{"driver", Object{{"name", "cudamem-lint"},
                                         {"version", CUDAMEM_VERSION},
                                         {"rules", std::move(Rules)}}}});
    J.attribute("columnKind", "utf16CodeUnits");
    std::string Root = uriPath(llvm::StringRef(Run.RepositoryRoot).rtrim('/'));
    J.attribute("originalUriBaseIds",
                Object{{"%SRCROOT%", Object{{"uri", "file://" + Root + "/"}}}});
    // GitHub drops an unsuccessful run. That is right only for one that saw
    // nothing, which would otherwise close every alert.
    J.attribute("invocations",
                Array{Object{{"executionSuccessful", !sawNothing(Run.Shown)},
                             {"toolExecutionNotifications", notifications()}}});
    J.attributeArray("results", [&] { results(); });
  }

  Array notifications() const {
    // In SARIF, an error means that the run failed.
    const char *LossLevel = sawNothing(Run.Shown) ? "error" : "warning";
    Array All;
    for (const Skipped &Skip : Run.Shown.Skips)
      All.push_back(Object{{"level", Skip.Lost ? LossLevel : "note"},
                           {"message", message(Skip.Reason)},
                           {"locations", Array{location(Skip.Where)}}});
    if (Run.Shown.Findings.size() > MaxResults)
      All.push_back(
          Object{{"level", "warning"},
                 {"message",
                  plain(llvm::formatv(
                            "only the costliest {0} of {1} findings are here",
                            MaxResults, Run.Shown.Findings.size())
                            .str())}});
    return All;
  }

  void results() {
    std::vector<const Finding *> Order = ranked(Run.Shown);
    auto Excess = llvm::drop_begin(Order, std::min(Order.size(), MaxResults));
    llvm::DenseSet<const Finding *> Dropped(Excess.begin(), Excess.end());
    Fingerprints Names;
    for (const Finding &Found : Run.Shown.Findings) {
      std::string Name =
          Names.next(shortPath(Found.Where.File, Run.RepositoryRoot),
                     identityOf(Found, Run.Files));
      if (!Dropped.contains(&Found))
        J.value(result(Found, Name));
    }
  }

  Object fingerprints(const Place &Where, const std::string &Own) {
    auto [Entry, IsNew] = HashesByFile.try_emplace(Where.File);
    if (IsNew)
      Entry->second = lineHashes(Run.Files[Where.File].text());
    Object All{{"cudamemLint/v1", Own}};
    if (Where.Line && Where.Line <= Entry->second.size())
      All["primaryLocationLineHash"] = Entry->second[Where.Line - 1];
    return All;
  }

  Object result(const Finding &Found, const std::string &Fingerprint) {
    Object Result{
        {"ruleId", Found.Check},
        {"level", nameOf(standingLevel(Found))},
        {"message", message(fullMessage(Found, Run))},
        {"locations", Array{location(Found.Where)}},
        {"partialFingerprints", fingerprints(Found.Where, Fingerprint)}};
    if (const CheckInfo *Check = findCheck(Found.Check))
      Result["ruleIndex"] = Check - allChecks().begin();
    Array Related, Steps;
    for (const Note &N : Found.Notes) {
      if (N.IsStep)
        Steps.push_back(step(N.Where, N.Message));
      Object Location = location(N.Where, N.Message);
      Location["id"] = Related.size() + 1;
      Related.push_back(std::move(Location));
    }
    Result["relatedLocations"] = std::move(Related);
    if (!Steps.empty()) {
      Steps.push_back(step(Found.Where, Found.Message));
      Result["codeFlows"] = Array{Object{
          {"threadFlows", Array{Object{{"locations", std::move(Steps)}}}}}};
    }
    if (Found.Remedy)
      Result["fixes"] = Array{fix(*Found.Remedy)};
    if (Found.Verified)
      Result["properties"] =
          Object{{"verification",
                  Object{{"verdict", nameOf(Found.Verified->Result)},
                         {"detail", validText(Found.Verified->Detail)}}}};
    return Result;
  }

  Object fix(const Fix &Remedy) const {
    std::map<llvm::StringRef, Array> ByFile;
    for (const auto &[Range, Text] : Remedy.Edits)
      ByFile[Range.File].push_back(Object{
          {"deletedRegion", region(Range)},
          {"insertedContent",
           plain(Run.Files[Range.File].withLineEnds(Text, Range.Line))}});
    Array Changes;
    for (auto &[File, Replacements] : ByFile)
      Changes.push_back(Object{{"artifactLocation", artifact(File)},
                               {"replacements", std::move(Replacements)}});
    return Object{{"description", message(Remedy.Title)},
                  {"artifactChanges", std::move(Changes)}};
  }

  Object step(const Place &Where, llvm::StringRef Text) const {
    return Object{{"location", location(Where, Text)}};
  }

  Object location(const Place &Where, llvm::StringRef Text = "") const {
    Object Physical{{"artifactLocation", artifact(Where.File)}};
    if (Where.Line)
      Physical["region"] = region(Where);
    Object Location{{"physicalLocation", std::move(Physical)}};
    if (!Text.empty())
      Location["message"] = message(Text);
    return Location;
  }

  Object artifact(llvm::StringRef File) const {
    llvm::StringRef Path = shortPath(File, Run.RepositoryRoot);
    if (Path.starts_with("/"))
      return Object{{"uri", "file://" + uriPath(Path)}};
    return Object{{"uri", uriPath(Path)}, {"uriBaseId", "%SRCROOT%"}};
  }

  Object region(const Place &Where) const {
    const SourceFile &File = Run.Files[Where.File];
    Object Region{{"startLine", Where.Line}};
    if (Where.Column)
      Region["startColumn"] = File.utf16Column(Where.Line, Where.Column);
    if (Where.EndLine) {
      Region["endLine"] = Where.EndLine;
      Region["endColumn"] = File.utf16Column(Where.EndLine, Where.EndColumn);
    }
    return Region;
  }

  const Results &Run;
  llvm::json::OStream J;
  llvm::StringMap<std::vector<std::string>> HashesByFile;
};

} // namespace

void writeSarif(const Results &Run, llvm::raw_ostream &OS) {
  SarifWriter(Run, OS).write();
  OS << '\n';
}

} // namespace cudamem
