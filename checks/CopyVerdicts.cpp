#include "checks/CopyVerdicts.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace cudamem {
namespace {

using Executions = std::vector<const Copy *>;
using Link = std::optional<unsigned> Copy::*;

/// Whether \p Holds of each execution and the one before it in the same visit
/// of loop \p Level. Returns one from a later iteration, which shows a repeat.
const Copy *
repeatsIn(const Executions &Runs, size_t Level,
          llvm::function_ref<bool(const Copy &, const Copy &)> Holds) {
  const Copy *Repeat = nullptr;
  for (auto [Before, Run] : llvm::zip(Runs, llvm::drop_begin(Runs))) {
    if (Before->Loops[Level] != Run->Loops[Level])
      continue;
    if (!Holds(*Before, *Run))
      return nullptr;
    // In an abstract iteration, a test such as `i == 0` seems to pass again.
    if (!Repeat && Before->Iterations[Level] + 1 == Run->Iterations[Level] &&
        Run->Iterations[Level] == 2)
      Repeat = Run;
  }
  // An abstract iteration alone would hide its own repeats.
  std::map<unsigned, std::set<unsigned>> Seen;
  for (const Copy *Run : Runs)
    Seen[Run->Loops[Level]].insert(Run->Iterations[Level]);
  bool IsAlwaysRepeated = llvm::all_of(
      Seen, [](const auto &Visit) { return Visit.second.size() > 1; });
  return IsAlwaysRepeated ? Repeat : nullptr;
}

size_t loopsAround(const Executions &Runs) {
  size_t Count = Runs.front()->Loops.size();
  return llvm::all_of(Runs,
                      [&](const Copy *C) { return C->Loops.size() == Count; })
             ? Count
             : 0;
}

std::optional<CopyVerdict> judgeByLink(const HostFacts &All,
                                       const Executions &Runs, CopyFault Fault,
                                       Link Earlier) {
  if (llvm::all_of(Runs, [&](const Copy *C) { return C->*Earlier; }))
    return CopyVerdict{Fault, Runs.front(),
                       &All.Copies[*(Runs.front()->*Earlier)]};
  for (size_t Level = 0; Level < loopsAround(Runs); ++Level)
    if (const Copy *Repeat =
            repeatsIn(Runs, Level, [&](const Copy &, const Copy &C) {
              return (C.*Earlier).has_value();
            }))
      return CopyVerdict{Fault, Repeat, &All.Copies[*(Repeat->*Earlier)],
                         &All.Loops[Repeat->Loops[Level]],
                         Runs.front()->UsedWithin <= Level};
  return std::nullopt;
}

std::optional<CopyVerdict> judgeUnchanged(const HostFacts &All,
                                          const Executions &Runs) {
  if (auto Verdict =
          judgeByLink(All, Runs, CopyFault::Unchanged, &Copy::Unchanged))
    return Verdict;
  for (size_t Level = 0; Level < loopsAround(Runs); ++Level)
    if (const Copy *Repeat =
            repeatsIn(Runs, Level, [&](const Copy &, const Copy &C) {
              return C.Unchanged || C.Iterations[Level] == 1;
            }))
      return CopyVerdict{.Fault = CopyFault::Unchanged,
                         .Example = Repeat,
                         .Other = &All.Copies[*Repeat->Unchanged],
                         .Loop = &All.Loops[Repeat->Loops[Level]],
                         .NeedsFirstIteration = true};
  return std::nullopt;
}

std::optional<CopyVerdict> judgeBounce(const HostFacts &All,
                                       const Executions &Runs) {
  // The remedy names one download, and what became of its source.
  std::set<std::pair<Place, bool>> Fetches;
  for (const Copy *C : Runs)
    if (C->Bounced)
      Fetches.emplace(All.Copies[*C->Bounced].where(), C->BouncedFromFreed);
  if (Fetches.size() > 1)
    return std::nullopt;
  return judgeByLink(All, Runs, CopyFault::Bounce, &Copy::Bounced);
}

std::optional<CopyVerdict> judgeFreshBuffer(const HostFacts &All,
                                            const Executions &Runs) {
  return judgeByLink(All, Runs, CopyFault::FreshBuffer, &Copy::SentBefore);
}

std::optional<CopyVerdict> judgeOverwriting(const HostFacts &All,
                                            const Executions &Runs) {
  const Copy &First = *Runs.front();
  if (First.OverwrittenBy.empty())
    return std::nullopt;
  if (First.OverwrittenBy != First.Chain) {
    if (llvm::any_of(Runs, [](const Copy *C) { return C->ReadWithin; }))
      return std::nullopt;
    return CopyVerdict{First.IsOverwrittenByKernel
                           ? CopyFault::OverwrittenByKernel
                           : CopyFault::Overwritten,
                       &First, &First};
  }
  for (size_t Level = 0; Level < loopsAround(Runs); ++Level)
    if (llvm::all_of(Runs,
                     [&](const Copy *C) {
                       return std::max(C->ReadWithin.value_or(0),
                                       C->UnsettledWithin) <= Level;
                     }) &&
        repeatsIn(Runs, Level, [](const Copy &Before, const Copy &C) {
          return Before.TargetKey == C.TargetKey;
        }))
      return CopyVerdict{CopyFault::Overwritten, &First, &First,
                         &All.Loops[First.Loops[Level]]};
  return std::nullopt;
}

std::optional<CopyVerdict> judgeUnread(const HostFacts &,
                                       const Executions &Runs) {
  if (llvm::any_of(Runs, [](const Copy *C) {
        return C->ReadWithin || C->BytesRead != 0U;
      }))
    return std::nullopt;
  return CopyVerdict{CopyFault::NeverRead, Runs.front(), Runs.front()};
}

std::optional<CopyVerdict> judge(const HostFacts &All, const Executions &Runs) {
  auto MustStay = [](const Copy *C) { return C->Doubt || C->IsNeededAsWait; };
  if (llvm::any_of(Runs, MustStay))
    return std::nullopt;
  for (auto Judge : {judgeUnchanged, judgeBounce, judgeFreshBuffer,
                     judgeOverwriting, judgeUnread})
    if (std::optional<CopyVerdict> Verdict = Judge(All, Runs))
      // The remedy for a bounce takes the download away too.
      if (Verdict->Fault != CopyFault::Bounce || !MustStay(Verdict->Other))
        return Verdict;
  return std::nullopt;
}

/// Whether the call that leads to \p First, and not to \p Again, also launches.
bool alsoLaunches(const HostFacts &All, const Copy &First, const Copy &Again) {
  size_t Shared =
      llvm::mismatch(First.Chain, Again.Chain).first - First.Chain.begin();
  auto Call = llvm::ArrayRef(First.Chain).take_front(Shared + 1);
  return Shared == First.Chain.size() ||
         llvm::any_of(All.Launches, [&](const Launch &L) {
           return llvm::ArrayRef(L.Chain).take_front(Call.size()) == Call;
         });
}

} // namespace

std::vector<Executions> groupCopies(const HostFacts &All) {
  std::map<std::vector<CallStep>, Executions> ByChain;
  for (const Copy &C : All.Copies)
    ByChain[C.Chain].push_back(&C);
  auto Groups = llvm::make_second_range(ByChain);
  return {Groups.begin(), Groups.end()};
}

std::vector<CopyVerdict> judgeCopies(const HostFacts &All) {
  std::vector<CopyVerdict> Verdicts;
  std::vector<const Copy *> Needed;
  for (const Executions &Runs : groupCopies(All)) {
    if (std::optional<CopyVerdict> Verdict = judge(All, Runs))
      Verdicts.push_back(*Verdict);
    else
      Needed.push_back(Runs.front());
  }
  // A line that other calls need is not at fault; the call that leads to it is.
  // A helper that copies and launches has to change itself, to keep the data on
  // the device, so its first call is no such other call.
  std::set<std::vector<CallStep>> Firsts;
  for (const CopyVerdict &V : Verdicts)
    if (V.Fault == CopyFault::FreshBuffer ||
        (V.Fault == CopyFault::Unchanged &&
         alsoLaunches(All, *V.Other, *V.Example)))
      Firsts.insert(V.Other->Chain);
  std::set<Place> NeededPlaces;
  for (const Copy *C : Needed)
    if (!Firsts.contains(C->Chain))
      for (const CallStep &Step : C->Chain)
        NeededPlaces.insert(Step.Where);
  for (CopyVerdict &V : Verdicts) {
    V.Depth = V.Example->Chain.size() - 1;
    while (V.Depth && NeededPlaces.contains(V.Example->Chain[V.Depth].Where))
      --V.Depth;
  }
  return Verdicts;
}

} // namespace cudamem
