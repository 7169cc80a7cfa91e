#include "checks/Shortfalls.h"

#include "llvm/Support/ErrorHandling.h"

namespace cudamem {

Skipped describe(const Shortfall &Left) {
  std::string Name = "'" + Left.Function + "'",
              Setting = "'" + Left.Setting + "'";
  auto Lost = [&](const std::string &Reason) {
    return Skipped{Left.Where, Reason};
  };
  auto Noted = [&](const std::string &Reason) {
    return Skipped{Left.Where, Reason, /*Lost=*/false};
  };
  switch (Left.Is) {
  case Shortfall::HostStepsSpent:
    return Lost("the host code from " + Name +
                " on takes too many steps to follow to its end");
  case Shortfall::HostCallsTooDeep:
    return Lost("the calls from " + Name + " are nested too deeply to follow");
  case Shortfall::HostRunCutShort:
    return Noted(
        "the host code from " + Name +
        " on is so long that its later calls were analysed one by one");
  case Shortfall::HostPathsLost:
    return Noted(
        "the host code from " + Name +
        " on has paths that were not followed, so its copies were not judged");
  case Shortfall::KernelStepsSpent:
    return Lost("kernel " + Name +
                " takes too many steps to follow to its end");
  case Shortfall::KernelCallsTooDeep:
    return Lost("the calls from kernel " + Name +
                " are nested too deeply to follow");
  case Shortfall::UnusedTemplate:
    return Noted("kernel template " + Name + " is never instantiated");
  case Shortfall::UncalledFunctor:
    return Noted("no launch that is followed calls this device functor");
  case Shortfall::MisnamedHint:
    return Noted("the settings for kernel " + Setting + " do not apply to " +
                 Name);
  case Shortfall::HintForNoParameter:
    return Noted("the settings give " + Setting +
                 ", which is no integer parameter of " + Name);
  }
  llvm_unreachable("every kind has its words");
}

} // namespace cudamem
