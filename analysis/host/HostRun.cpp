#include "analysis/host/HostRun.h"

using namespace clang;

namespace cudamem {

HostRun::HostRun(Program &Source, HostLibrary &Library, HostCoverage &Coverage,
                 LaunchQueue &Queue, Facts &Out, const Replay *Given)
    : H(Source, Out, Given), Cuda(H, Queue), Thread(Cuda, Library, Coverage) {
  H.Values.Wrapped.CountsEveryConversion = Given && Given->IsHuge;
  H.Seen.IsScenario = Given;
  if (!Given)
    Wanted.emplace(Cuda);
  RunView View{H, Cuda.Buffers, Cuda.Work};
#define OBSERVER(Name) observe(observe##Name(View));
#include "analysis/host/observers/Observers.def"
  if (Out.Options.Traces)
    observe(observeForTrace(View));
}

void HostRun::observe(std::unique_ptr<HostObserver> New) {
  H.Events.add(*New);
  Others.push_back(std::move(New));
}

std::optional<InputGraph> HostRun::run(const FunctionDecl *Entry) {
  Thread.run(Entry);
  auto Note = [&](Shortfall::Kind Which) {
    H.Out.Shortfalls.push_back(
        {Which, H.Source.Where.of(Entry), plainName(Entry)});
  };
  if (H.Now.isSpent())
    Note(Shortfall::HostStepsSpent);
  else if (Thread.metTooDeepCall())
    Note(Shortfall::HostCallsTooDeep);
  else if (H.Seen.WasCutShort)
    Note(Shortfall::HostRunCutShort);
  else if (H.Seen.HasGaps && !Cuda.Copies.empty())
    Note(Shortfall::HostPathsLost);
  return Wanted && !H.Seen.RanDamagedCode ? Wanted->takeGraph(Entry)
                                          : std::nullopt;
}

} // namespace cudamem
