#include "tool/engine/Harvest.h"

#include "tool/engine/HostCode.h"

namespace cudamem {
namespace {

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
  llvm::erase_if(Result.Sites,
                 [&](const SiteCoverage &S) { return IsOutside(S.Where); });
  llvm::erase_if(Result.Trace,
                 [&](const TraceLine &L) { return IsOutside(L.Where); });
  // A loss in the includer may be why a kernel was not reached.
  llvm::erase_if(Result.Skips, [&](const Skipped &S) {
    return !S.Lost && IsOutside(S.Where);
  });
}

} // namespace

void Harvest::add(const Plans &Planned) {
  Parts.push_back({.Skips = Planned.Skips});
  All.LeavesIncluders |= Planned.LeavesIncluders;
}

void Harvest::add(const UnitPlan &Plan, Variant Parsed) {
  // The planner cannot tell whether an `#include` is in a branch not taken.
  bool SawAGuest = false;
  for (const std::string &Guest : Plan.Guests) {
    bool IsSeen = Now.isAmong(Guest, Parsed.Needs.Own);
    WasSeen[Guest] |= IsSeen;
    SawAGuest |= IsSeen;
  }
  All.Read.add(std::move(Parsed.Needs.Own));
  All.Read.add(std::move(Parsed.Needs.Linked));
  Report &Result = Parsed.Result;
  if (Plan.IsHostCode)
    keepHostResults(Result, Plan.File);
  if (!Result.isComplete())
    All.DamagedUnits.insert(Plan.File);
  if (Plan.Only && !SawAGuest && !Result.Units.empty())
    return;
  if (Plan.Only)
    keepOnly(Result, *Plan.Only);
  llvm::append_range(All.Sightings, Result.Findings);
  Parts.push_back(std::move(Result));
}

std::vector<std::string> Harvest::unseenGuests() const {
  std::vector<std::string> Unseen;
  for (const auto &[Guest, IsSeen] : WasSeen)
    if (!IsSeen)
      Unseen.push_back(Guest);
  return Unseen;
}

Linted Harvest::finish(const Dependencies &FlagFiles) && {
  All.Read.add(FlagFiles);
  All.Whole = merge(std::move(Parts));
  return std::move(All);
}

} // namespace cudamem
