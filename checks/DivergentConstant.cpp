#include "checks/Findings.h"

#include "analysis/facts/Shapes.h"
#include "analysis/hardware/Lanes.h"
#include "checks/Thresholds.h"
#include "checks/Waste.h"

#include <cmath>

namespace cudamem {
namespace {

/// As when a block copies the table to shared memory, which is the remedy.
bool readsEachElementOnce(const Wasteful &W) {
  const LaunchWitness &Launch = W.Run.Launch;
  double BytesOfBlock = W.Made.Requests / volume(Launch.Grid) *
                        laneCount(W.Made.Worst.Lanes.Active) *
                        W.Made.Worst.Lanes.Width;
  return !W.Run.Shared.empty() &&
         std::round(BytesOfBlock) <= W.Made.Worst.ObjectBytes.value_or(0);
}

} // namespace

void checkDivergentConstant(const Facts &All, Findings &Out) {
  for (const Wasteful &W : wastefulAccesses(All, Space::Constant)) {
    const Access &A = W.Made;
    const LaunchWitness &Launch = W.Run.Launch;
    double Warps = warpsOf(Launch);
    bool IsCostly = A.ratio() >= (A.Requests >= threshold::LoopRequests * Warps
                                      ? threshold::CostlyAddressesInLoop
                                      : threshold::CostlyAddresses) &&
                    A.Requests >= Warps / 2;
    // Data may well use only a few entries of a small table.
    bool Matters =
        A.isScattered() ? A.ratio() >= threshold::CostlyAddresses : W.Matters;
    Draft Finding = Out.report(
        Matters && IsCostly && !readsEachElementOnce(W) ? Level::Warning
                                                        : Level::Note,
        "divergent", siteOf(A),
        "a warp reads {0} different addresses of {1}, one after another",
        numberText(A.ratio()), quoted(A.Name, "constant memory"));
    Finding.note(A.Where,
                 "constant memory is fast only when all lanes read one "
                 "address; keep this table in global or shared memory");
    finish(Finding, All, W);
  }
}

} // namespace cudamem
