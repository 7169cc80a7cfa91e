#include "runtime-verify/Results.h"

#include "runtime-verify/verdicts/Methods.h"
#include "llvm/ADT/STLExtras.h"

namespace cudamem {
namespace {

/// The records of each step, the first of them the `step` itself.
using StepResults = std::map<std::string, llvm::ArrayRef<Record>>;

StepResults splitSteps(llvm::ArrayRef<Record> Records) {
  StepResults Steps;
  auto IsStep = [](const Record &R) { return R.Tag == "step"; };
  for (Records = Records.drop_until(IsStep); !Records.empty();) {
    size_t Count = 1 + Records.drop_front().take_until(IsStep).size();
    Steps[Records[0].text("id")] = Records.take_front(Count);
    Records = Records.drop_front(Count);
  }
  return Steps;
}

Verification judge(const Finding &F, const Record &Probe, const Record &Machine,
                   StepResults &Steps) {
  llvm::ArrayRef<Record> Own = Steps[Probe.text("id")];
  if (Machine.Tag == "unavailable") {
    const Record *Failure = firstWithTag(Own, "failure");
    return inconclusive((Failure ? *Failure : Machine).text("reason"));
  }
  if (Own.empty())
    return inconclusive("the results are not for this finding; the sources, "
                        "flags or options have changed since the bundle was "
                        "written");
  std::string Gpu = "sm_" + Machine.text("major") + Machine.text("minor");
  if (!F.OlderTargets.empty() &&
      llvm::none_of(F.OlderTargets, [&](llvm::StringRef Target) {
        return Target.rtrim("af") == Gpu;
      }))
    return inconclusive("the finding is for " +
                        llvm::join(F.OlderTargets, ", ") +
                        ", and this GPU runs the code for " + Gpu);
  Verification V = methodFor(F)->Judge(
      {F, Probe, Machine, Own, Steps[Own[0].text("program")]});
  if (V.Result != Verdict::Inconclusive || !V.Measurements.empty())
    V.Detail += " (" + Machine.text("name") + ")";
  return V;
}

} // namespace

llvm::Error applyResults(Report &R, const Plan &P, const std::string &Text) {
  std::vector<Record> Records = parseRecords(Text);
  if (Records.empty() ||
      (Records[0].Tag != "gpu" && Records[0].Tag != "unavailable"))
    return llvm::createStringError("not the results of a bundle's run");
  StepResults Steps = splitSteps(Records);
  for (auto [F, Id] : llvm::zip_equal(R.Findings, P.Probes)) {
    F.Verified = Id.empty() ? inconclusive(whyNoMethod(F))
                            : judge(F, P.Steps.at(Id), Records[0], Steps);
    if (F.Verified->Result == Verdict::Refuted || F.Verified->RefutesFix)
      F.Remedy.reset();
  }
  return llvm::Error::success();
}

} // namespace cudamem
