#include "analysis/hardware/Lanes.h"
#include "runtime-verify/verdicts/Traces.h"
#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace cudamem {
namespace {

/// Midway between an ideal access and the twofold cost that makes a finding.
constexpr double ConfirmingRatio = 1.5;
/// A tile gains nothing on data that a block reads fewer times.
constexpr double RereadTimes = 4;

/// The requests of one instruction in one launch, or a sum of such.
struct Tally {
  double Requests = 0, Actual = 0, Ideal = 0;
  bool IsFlagged = false, MadeWitness = false, DependsOnMemory = false;

  bool isWasteful() const { return Actual >= ConfirmingRatio * Ideal; }
};

Request requestOf(const Record &Made, const Record &Site) {
  Request R{.Active = LaneMask(Made.number("active")),
            .Width = std::min<unsigned>(Site.number("width"), MaxAccessBytes)};
  std::copy_n(parseNumbers(Made.text("offsets"), WarpSize).begin(), WarpSize,
              R.Addresses.begin());
  return R;
}

bool haveSameStrides(const Request &A, const Request &B) {
  if (!A.Active || A.Active != B.Active)
    return false;
  unsigned First = firstLane(A.Active);
  for (unsigned Lane : lanes(A.Active))
    if (A.Addresses[Lane] - A.Addresses[First] !=
        B.Addresses[Lane] - B.Addresses[First])
      return false;
  return true;
}

/// Adds \p Made, a `requests` record or one like it, to \p T.
void addRequests(Tally &T, const Record &Made, const RecordList &Sites,
                 const AccessWitness &Access) {
  if (size_t(Made.number("site")) >= Sites.size())
    return;
  const Record &Site = *Sites[Made.number("site")];
  Request R = requestOf(Made, Site);
  Cost Each = costOf(R, Access.In, Access.Op);
  double Count = double(Made.number("count"));
  T.Requests += Count;
  T.Actual += Count * Each.Actual;
  T.Ideal += Count * Each.Ideal;
  T.IsFlagged = Site.number("first");
  T.DependsOnMemory = Site.number("dependsOnMemory");
  T.MadeWitness |= haveSameStrides(R, Access.Lanes);
}

template <class Predicate> Tally sumWhere(const Evidence &E, Predicate Holds) {
  RecordList Sites = withTag(E.Results, "site");
  std::map<std::pair<int64_t, int64_t>, Tally> Tallies;
  bool NeededOnes = E.result("ones");
  for (const Record *Made : withTag(E.Results, "requests"))
    if (NeededOnes == (Made->number("run") < 0))
      addRequests(Tallies[{Made->number("run"), Made->number("site")}], *Made,
                  Sites, *E.Found.Evidence.Access);
  Tally Sum;
  for (const Tally &T : llvm::make_second_range(Tallies)) {
    if (!Holds(T))
      continue;
    Sum.Requests += T.Requests;
    Sum.Actual += T.Actual;
    Sum.Ideal += T.Ideal;
    Sum.DependsOnMemory |= T.DependsOnMemory;
  }
  return Sum;
}

Verification countsOf(const Evidence &E, const Tally &T, Verdict Result) {
  Space In = E.Found.Evidence.Access->In;
  std::string Each = numberText(T.Actual / T.Requests);
  return {Result,
          llvm::formatv("{0} {1} a request where {2} would do{3}", Each,
                        costUnit(In, Each == "1"),
                        numberText(T.Ideal / T.Requests), launchText(E)),
          {{"requests", T.Requests}, {"actual", T.Actual}, {"ideal", T.Ideal}}};
}

void addTimes(const Evidence &E, Verification &V) {
  auto Add = [&](const Record &Times, const std::string &Slow,
                 const std::string &Fast, const char *Wording) {
    double Before = double(Times.number(Slow)),
           After = double(Times.number(Fast));
    if (After <= 0)
      return;
    V.Detail += llvm::formatv(Wording, timeText(Before), timeText(After),
                              Before / After);
    llvm::append_values(V.Measurements,
                        Measurement{Slow + "Nanoseconds", Before},
                        Measurement{Fast + "Nanoseconds", After},
                        Measurement{"speedup", Before / After});
  };
  if (const Record *Times = E.result("kernel-times"))
    Add(*Times, "written", "fixed",
        "; the kernel takes {0}, and {1} with the fix: {2:F1}x");
  if (const Record *Outputs = E.result("outputs")) {
    V.RefutesFix = !Outputs->number("same") && !Outputs->number("varies");
    V.Detail += Outputs->number("same")
                    ? "; both give the same outputs on random data"
                : V.RefutesFix
                    ? "; the fix changes its outputs, and is withdrawn"
                    : "; its outputs vary between runs, so none were compared";
  }
  if (const Record *Times = E.result("pattern-times")) {
    Tally Replayed;
    addRequests(Replayed, *Times, withTag(E.Results, "site"),
                *E.Found.Evidence.Access);
    if (Replayed.isWasteful())
      Add(*Times, "recorded", "ideal",
          "; the recorded pattern alone takes {0}, an ideal one {1}: {2:F1}x");
  }
}

} // namespace

Verification judgeCounts(const Evidence &E) {
  Tally Flagged = sumWhere(E, [](const Tally &T) { return T.IsFlagged; });
  // A line may hold other accesses to the same object, and those may be fine.
  Tally Wasteful =
      sumWhere(E, [](const Tally &T) { return T.IsFlagged && T.isWasteful(); });
  // The compiler may have moved the access, or merged it with one elsewhere.
  if (!Wasteful.Requests && (!Flagged.Requests || !E.result("observed")))
    Wasteful = sumWhere(
        E, [](const Tally &T) { return T.MadeWitness && T.isWasteful(); });
  if (Wasteful.Requests) {
    Verification V = countsOf(E, Wasteful, Verdict::Confirmed);
    addTimes(E, V);
    return V;
  }
  if (!Flagged.Requests)
    return unreached(E);
  if (Flagged.DependsOnMemory)
    return inconclusive(FromMemory);
  if (E.result("ones"))
    return countsOf(E, Flagged, Verdict::Inconclusive);
  return ifComplete(E, countsOf(E, Flagged, Verdict::Refuted), false);
}

Verification judgeReuse(const Evidence &E) {
  double Times = 0;
  for (const Record *Reuse : withTag(E.Results, "reuse"))
    Times =
        std::max(Times, double(Reuse->number("reads")) /
                            std::max(1.0, double(Reuse->number("distinct"))));
  if (!Times)
    return unreached(E);
  std::string Detail = "a block reads each element " + numberText(Times) +
                       " times" + launchText(E);
  if (Times >= RereadTimes)
    return confirmed(Detail, {{"reads", Times}});
  return ifComplete(E, refuted(Detail, {{"reads", Times}}), true);
}

} // namespace cudamem
