#include "tool/engine/UnitLinter.h"

#include "checks/Analyse.h"
#include "findings/Serialization.h"

#include <ctime>

using llvm::StringRef;

namespace cudamem {
namespace {

/// Charges this thread's processor time to one account after another.
class Stopwatch {
public:
  void charge(double &Account) {
    double Then = std::exchange(Last, now());
    Account += Last - Then;
  }

private:
  static double now() {
    timespec Time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Time);
    return static_cast<double>(Time.tv_sec) +
           static_cast<double>(Time.tv_nsec) / 1e9;
  }

  double Last = now();
};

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
  const auto &[Targets, Hints, Budget, OptionalHeaders, HostCodeLost, Others] =
      Options;
  llvm::json::Array All{Budget, llvm::json::Array(OptionalHeaders)};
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

std::optional<Report> cachedReport(StringRef Key, const Run &Shared,
                                   Dependencies &Needs) {
  if (!Shared.CachesReports)
    return std::nullopt;
  std::optional<CacheEntry> Entry = Shared.Disk.get(Key);
  if (!Entry || !Shared.Now.changes(Entry->Needs).empty())
    return std::nullopt;
  Needs = std::move(Entry->Needs);
  return llvm::expectedToOptional(llvm::json::parse<Report>(Entry->Payload));
}

llvm::Expected<Report> parseAndAnalyse(const Job &Work, const Run &Shared,
                                       Dependencies &Needs, Timings &Took) {
  Stopwatch Clock;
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
  std::vector<HeaderCache::Layer> Layers =
      Shared.Headers.prepare(Input, Shared.Now, Shared.Precompiling);

  Clock.charge(Took.Precompile);
  llvm::Expected<Report> Result =
      parse(Input, [&](clang::ASTContext &AST, bool HostCodeLost,
                       OtherBuilds &Others) {
        AnalysisOptions Options = Work.Analysis;
        Options.HostCodeLost = HostCodeLost;
        Options.Others = &Others;
        Clock.charge(Took.Parse);
        Report Found = analyse(AST, Options);
        Clock.charge(Took.Analysis);
        return Found;
      });
  Clock.charge(Took.Parse);
  Needs = std::move(Files->Seen);
  return Result;
}

/// Drops what lies outside the files that were asked about.
void keepOnly(Report &Result, const std::set<std::string> &Files) {
  auto IsOutside = [&](const Place &Where) {
    return !Files.contains(Where.File);
  };
  llvm::erase_if(Result.Findings,
                 [&](const Finding &F) { return IsOutside(F.Where); });
  llvm::erase_if(Result.Accesses,
                 [&](const AccessFigures &A) { return IsOutside(A.Where); });
  llvm::erase_if(Result.Kernels, IsOutside);
  // A loss in the includer may be why a kernel was not reached.
  llvm::erase_if(Result.Skips, [&](const Skipped &S) {
    return !S.Lost && IsOutside(S.Where);
  });
}

} // namespace

llvm::Expected<Outcome> lintUnit(const Job &Work, const Run &Shared) {
  Outcome Done;
  Dependencies Needs;
  std::string Key = reportKey(Work);
  std::optional<Report> Cached = cachedReport(Key, Shared, Needs);
  if (!Cached && Shared.Now.HasUnsaved) {
    // The report of the file on disk will be wanted again.
    Key = cacheKey({"unsaved", Key});
    Cached = cachedReport(Key, Shared, Needs);
  }
  if (Cached) {
    Done.Result = std::move(*Cached);
  } else {
    if (llvm::Error Failure = parseAndAnalyse(Work, Shared, Needs, Done.Took)
                                  .moveInto(Done.Result))
      return Failure;
    if (Shared.CachesReports)
      Shared.Disk.put(
          Key, CacheEntry::make(llvm::formatv("{0}", toJSON(Done.Result)).str(),
                                Needs));
  }

  bool HasMain =
      llvm::any_of(Done.Result.Units, [](const Unit &U) { return U.HasMain; });
  Done.Result.Units = {Work.Source};
  Done.Result.Units.front().HasMain = HasMain;
  for (Finding &F : Done.Result.Findings)
    F.Unit = Work.Source.File;
  if (Work.Only)
    keepOnly(Done.Result, *Work.Only);
  // The planner cannot tell whether an `#include` stands in a branch not taken.
  for (const std::string &Guest : Work.Guests)
    if (!Shared.Now.isAmong(Guest, Needs))
      Done.Unseen.push_back(Guest);
  if (Work.Only && Done.Unseen == Work.Guests)
    Done.Result = {};
  return Done;
}

} // namespace cudamem
