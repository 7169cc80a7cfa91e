#include "tool/engine/UnitLinter.h"

#include "checks/Analyse.h"
#include "findings/Serialization.h"
#include "tool/engine/LinkedUnits.h"

using llvm::StringRef;

namespace cudamem {
namespace {

/// Changes whenever the tool is rebuilt or replaced.
std::string toolIdentity() {
  llvm::sys::fs::file_status Info;
  std::ignore = llvm::sys::fs::status(
      llvm::sys::fs::getMainExecutable("", nullptr), Info);
  return llvm::formatv(
      "{0} {1} {2}", Info.getSize(), Info.getUniqueID().getFile(),
      Info.getLastModificationTime().time_since_epoch().count());
}

std::string identityOf(const AnalysisOptions &Options) {
  // The binding stops the build when the options gain a field.
  const auto &[Targets, Hints, Budget, OptionalHeaders, Traces, CommandLine,
               Ranges, Footprints] = Options;
  llvm::json::Array All{Budget, Traces, llvm::json::Array(OptionalHeaders),
                        llvm::json::Array(Footprints)};
  if (CommandLine)
    All.push_back(llvm::json::Array(*CommandLine));
  for (const auto &[Name, Range] : Ranges)
    All.push_back({Name, Range.Lowest, Range.Highest, Range.Multiple});
  for (const Target &T : Targets)
    All.push_back(T.name());
  auto ShapeOf = [](const std::optional<Shape> &S) {
    return S ? llvm::json::Array(*S) : llvm::json::Array();
  };
  for (const auto &[Kernel, Grid, Block, Arguments] : Hints) {
    All.push_back({Kernel, ShapeOf(Grid), ShapeOf(Block)});
    for (const auto &[Name, Value] : Arguments)
      All.push_back({Name, Value});
  }
  return llvm::formatv("{0}", llvm::json::Value(std::move(All)));
}

std::string reportKey(const Job &Work) {
  static const std::string Tool = toolIdentity();
  return cacheKey({"report", Tool, Work.Source.File, Work.Setup.identity(),
                   identityOf(Work.Analysis)});
}

/// What is stored beside the files that it rests on.
struct StoredReport {
  Report Result;
  std::vector<std::vector<std::string>> Asked;
  /// Which of those files are only of linked units.
  std::vector<std::string> Linked;
};

bool fromJSON(const llvm::json::Value &In, StoredReport &Out,
              llvm::json::Path At) {
  llvm::json::ObjectMapper Fields(In, At);
  return Fields && Fields.map("report", Out.Result) &&
         Fields.map("asked", Out.Asked) && Fields.map("linked", Out.Linked);
}

CacheEntry entryFor(const Report &Result, const Transcript &Asked,
                    const Grounds &Needs) {
  llvm::json::Object Stored{
      {"report", toJSON(Result)},
      {"asked", llvm::json::Array(Asked)},
      {"linked", llvm::json::Array(llvm::make_first_range(Needs.Linked))}};
  Dependencies All = Needs.Own;
  All.insert(Needs.Linked.begin(), Needs.Linked.end());
  return CacheEntry::make(
      llvm::formatv("{0}", llvm::json::Value(std::move(Stored))).str(), All);
}

std::optional<Report> cachedReport(StringRef Key, const Run &Shared,
                                   LinkedUnits &Others, Grounds &Needs) {
  if (!Shared.CachesReports)
    return std::nullopt;
  std::optional<CacheEntry> Entry = Shared.Disk.get(Key);
  if (!Entry || !Shared.Now.changes(Entry->Needs).empty())
    return std::nullopt;
  auto Stored =
      llvm::expectedToOptional(llvm::json::parse<StoredReport>(Entry->Payload));
  if (!Stored ||
      !Others.answersAsIn({Stored->Asked.begin(), Stored->Asked.end()}))
    return std::nullopt;
  Needs = {std::move(Entry->Needs)};
  for (const std::string &Path : Stored->Linked)
    Needs.Linked.insert(Needs.Own.extract(Path));
  return std::move(Stored->Result);
}

llvm::Expected<Report> parseAndAnalyse(const Job &Work, const Run &Shared,
                                       LinkedUnits &Others, Grounds &Needs,
                                       Stopwatch &Clock, Timings &Took) {
  auto Files = llvm::makeIntrusiveRefCnt<RecordingFiles>(
      Shared.Now.Files, Work.Setup.libraryDirs());
  auto Text = readSource(*Files, Work.Source.File);
  if (!Text)
    return Text.takeError();
  ParseInput Input{Work.Setup,
                   *Files,
                   Work.Source.File,
                   (*Text)->getBuffer(),
                   {},
                   Shared.Cancelled,
                   Shared.MayLeak,
                   Work.Analysis.OptionalHeaders};
  std::vector<HeaderCache::Layer> Layers;
  auto Prepare = [&](ParseInput &Side) {
    Clock.charge(Took.Parse);
    llvm::append_range(
        Layers, Shared.Headers.prepare(Side, Shared.Now, Shared.Precompiling));
    Clock.charge(Took.Precompile);
  };
  Prepare(Input);
  Input.PrepareHostSide = Prepare;

  llvm::Expected<Report> Result = parse(Input, [&](const ParsedUnit &Parsed) {
    Clock.charge(Took.Parse);
    Report Found = analyse(Parsed, Work.Analysis, &Others);
    Clock.charge(Took.Analysis);
    return Found;
  });
  Clock.charge(Took.Parse);
  Needs = {std::move(Files->Seen), std::move(Others.Needs)};
  // One unit may have read a file of which another only knows that it is there.
  std::erase_if(Needs.Linked, [&](const auto &Need) {
    auto Own = Needs.Own.find(Need.first);
    if (Own != Needs.Own.end() && Own->second == Present)
      Own->second = Need.second;
    return Own != Needs.Own.end();
  });
  return Result;
}

} // namespace

llvm::Expected<Report> lintUnit(const Job &Work, const Run &Shared,
                                Grounds &Needs, Timings &Took) {
  Stopwatch Clock;
  LinkedUnits Others(Work, Shared, Clock, Took);
  std::string Key = reportKey(Work);
  std::optional<Report> Result = cachedReport(Key, Shared, Others, Needs);
  if (!Result && Shared.Now.HasUnsaved) {
    // The report of the file on disk will be wanted again.
    Key = cacheKey({"unsaved", Key});
    Result = cachedReport(Key, Shared, Others, Needs);
  }
  if (!Result) {
    if (llvm::Error Failure =
            parseAndAnalyse(Work, Shared, Others, Needs, Clock, Took)
                .moveInto(Result))
      return Failure;
    if (Shared.CachesReports)
      Shared.Disk.put(Key, entryFor(*Result, Others.Asked, Needs));
  }

  bool HasMain =
      llvm::any_of(Result->Units, [](const Unit &U) { return U.HasMain; });
  Result->Units = {Work.Source};
  Result->Units.front().HasMain = HasMain;
  for (Finding &F : Result->Findings)
    F.Unit = Work.Source.File;
  return std::move(*Result);
}

} // namespace cudamem
