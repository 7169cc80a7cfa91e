#include "checks/Analyse.h"

#include "analysis/Analysis.h"
#include "analysis/frontend/Parse.h"
#include "checks/Findings.h"
#include "checks/Registry.h"
#include "checks/Shortfalls.h"
#include "checks/Trace.h"
#include "rewrites/Rewriter.h"

#include <cmath>

namespace cudamem {
namespace {

uint64_t rounded(double Estimate) {
  return std::llround(std::clamp(Estimate, 1.0, 0x1p62));
}

/// Each kernel's figures come from its first launch that makes the access.
std::vector<AccessFigures> figuresOf(const Facts &All) {
  std::vector<AccessFigures> Figures;
  for (const Profile &Run : All.Profiles) {
    // A helper that is called from several lines of a macro has one place.
    std::map<std::tuple<Place, Space, Operation, std::string, bool>, Access>
        Sums;
    for (const Access &A : Run.Accesses) {
      if (A.Worst.In == Space::Constant)
        continue;
      auto [Entry, IsNew] = Sums.try_emplace(
          {A.Where, A.Worst.In, A.Worst.Op, A.Name, A.Known == Basis::Unknown},
          A);
      if (IsNew)
        continue;
      Entry->second.Requests += A.Requests;
      Entry->second.Actual += A.Actual;
      Entry->second.Ideal += A.Ideal;
      Entry->second.Known = std::max(Entry->second.Known, A.Known);
    }
    for (const auto &[Key, A] : Sums)
      Figures.push_back({A.Where, Run.Launch.Kernel, A.Name, A.Worst.In,
                         A.Worst.Op, A.Known, rounded(A.Requests),
                         rounded(A.Actual), rounded(A.Ideal), A.Worst.Lanes});
  }
  return Figures;
}

} // namespace

/// What lies in other units is left to their own reports, but for findings
/// with a note in this one.
static void keepOwn(const Facts &All, Report &Whole) {
  auto IsForeign = [&](const auto &Item) {
    return !All.OwnFiles.contains(Item.Where.File);
  };
  llvm::erase_if(Whole.Findings, [&](const Finding &F) {
    return IsForeign(F) && llvm::none_of(F.Notes, [&](const Note &N) {
             return N.Where.File == All.MainFile;
           });
  });
  llvm::erase_if(Whole.Accesses, IsForeign);
  llvm::erase_if(Whole.Skips, IsForeign);
  llvm::erase_if(Whole.Sites, IsForeign);
}

/// A library's kernel is run for the user's code in it.
static void dropLibraryCode(const Facts &All, Report &Whole) {
  auto IsLibrary = [&](const auto &Item) {
    return All.LibraryFiles.contains(Item.Where.File);
  };
  llvm::erase_if(Whole.Findings, IsLibrary);
  llvm::erase_if(Whole.Accesses, IsLibrary);
  llvm::erase_if(Whole.Sites, IsLibrary);
}

Report judge(Facts All, Rewriter *Editor) {
  Findings Out;
  for (const CheckInfo &Check : allChecks()) {
    Out.Check = Check.Name;
    Check.Run(All, Out);
  }
  std::vector<Report> Parts(1);
  Report &Whole = Parts.front();
  for (auto [F, Asked] : llvm::zip(Out.All, Out.Changes)) {
    // Lost code may use what the edit changes.
    if (Asked && Editor && F.Severity != Level::Note &&
        All.Lost == HostLoss::None)
      F.Remedy = Editor->fixFor(*Asked);
    F.Unit = All.MainFile;
    // What the settings' command line leads to takes that command line.
    if (All.HasMain && All.Options.CommandLine && !F.Evidence.Inputs)
      F.Evidence.Inputs = {knownWords(*All.Options.CommandLine)};
    Whole.Findings.push_back(std::move(F));
  }
  Whole.Accesses = figuresOf(All);
  llvm::append_range(Whole.Skips, llvm::map_range(All.Shortfalls, describe));
  if (All.Options.Traces)
    Whole.Trace = traceOf(All);
  Whole.Sites = std::move(All.Sites);
  Whole.Footprints = std::move(All.Footprints);
  Whole.Units.push_back({.File = All.MainFile, .HasMain = All.HasMain});
  for (const Kernel &K : All.Kernels)
    if (!K.IsLinked)
      Whole.Kernels.push_back(K.Where);
  dropLibraryCode(All, Whole);
  if (!All.OwnFiles.empty())
    keepOwn(All, Whole);
  return merge(std::move(Parts));
}

Report analyse(const ParsedUnit &Parsed, const AnalysisOptions &Options,
               ProjectFiles *Project) {
  Rewriter Editor(Parsed.Device);
  return judge(gatherFacts(Parsed, Options, Project), &Editor);
}

} // namespace cudamem
