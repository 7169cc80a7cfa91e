#include "checks/Trial.h"

#include "analysis/hardware/Lanes.h"

namespace cudamem {
namespace {

/// Bytes of a buffer that some work surely uses.
struct Touch {
  int64_t Begin, End;
  bool Writes;
  /// Data or a stand-in may decide whether a kernel makes the access.
  bool IsAssumed = false;
};

const Launch &launchOf(const Facts &All, const BufferWork &Work) {
  return All.Launches[Work.Launch];
}

std::vector<Touch> touchesOf(const Facts &All, const BufferWork &Work) {
  if (Work.Is != BufferWork::Kernel)
    return {{Work.Begin, Work.End, Work.Writes}};
  std::optional<unsigned> Run = launchOf(All, Work).Profile;
  if (!Run)
    return {};
  std::vector<Touch> Found;
  for (const Access &A : All.Profiles[*Run].Accesses) {
    if (A.Worst.Buffer != Work.Passed)
      continue;
    // Atomics are how concurrent kernels share memory on purpose.
    if (A.Worst.Op == Operation::Atomic)
      return {};
    if (A.Known == Basis::Unknown || A.FollowsData || A.IsAlternative)
      continue;
    const Request &Made = A.Worst.Lanes;
    // A stand-in for an offset leads anywhere but to the start.
    for (auto [Lane, Address] : llvm::enumerate(Made.Addresses))
      if ((Made.Active & laneBit(Lane)) &&
          (A.Known == Basis::Exact || !Address))
        Found.push_back({Address, Address + Made.Width,
                         A.Worst.Op == Operation::Store,
                         A.Known != Basis::Exact});
  }
  return Found;
}

/// A touch by each of the two that share a byte, one of them writing.
std::optional<std::pair<Touch, Touch>> findConflict(const Facts &All,
                                                    const UnorderedWork &Pair) {
  std::vector<Touch> Earlier = touchesOf(All, Pair.Earlier),
                     Later = touchesOf(All, Pair.Later);
  // Two kernels that both write may pick their own elements by the data.
  bool BothWrite = llvm::any_of(Earlier, std::mem_fn(&Touch::Writes)) &&
                   llvm::any_of(Later, std::mem_fn(&Touch::Writes));
  for (const Touch &A : Earlier)
    for (const Touch &B : Later)
      if ((A.Writes || B.Writes) && A.Begin < B.End && B.Begin < A.End &&
          !(BothWrite && A.IsAssumed && B.IsAssumed))
        return std::pair(A, B);
  return std::nullopt;
}

std::string doerText(const Facts &All, const BufferWork &Work) {
  switch (Work.Is) {
  case BufferWork::Kernel:
    return "'" + All.Kernels[launchOf(All, Work).Kernel].Name + "'";
  case BufferWork::Copy:
    return "a copy";
  case BufferWork::Set:
    return "a memset";
  default:
    return "the host";
  }
}

llvm::StringRef streamText(const BufferWork &Work) {
  switch (Work.In) {
  case BufferWork::Legacy:
    return "the default stream";
  case BufferWork::PerThread:
    return "the thread's default stream";
  case BufferWork::NonBlocking:
    return "a non-blocking stream";
  case BufferWork::Given:
    return "the given stream";
  default:
    return "a stream";
  }
}

bool dependsOnGivenStream(const UnorderedWork &Pair) {
  return Pair.Earlier.In == BufferWork::Given ||
         Pair.Later.In == BufferWork::Given;
}

/// Benchmarks run one launch in many streams, or one copy in both directions,
/// for the time and not the result.
bool isOnlyTimed(const Facts &All, const BufferWork &A, const BufferWork &B) {
  if (A.Is != B.Is)
    return false;
  return A.Is == BufferWork::Kernel
             ? launchOf(All, A).Profile == launchOf(All, B).Profile &&
                   A.Passed == B.Passed
             : A.Where == B.Where && A.Writes != B.Writes;
}

Level levelOf(const Facts &All, const UnorderedWork &Pair) {
  const BufferWork &A = Pair.Earlier, &B = Pair.Later;
  if (isOnlyTimed(All, A, B))
    return Level::Note;
  if (!dependsOnGivenStream(Pair) || B.In == BufferWork::Host)
    return Level::Warning;
  // A plain copy or set may count on a blocking stream. A launch has forgotten
  // its last argument.
  const BufferWork &ByDefault = A.In == BufferWork::Given ? B : A;
  return ByDefault.Is == BufferWork::Kernel ? Level::Warning : Level::Note;
}

WorkWitness witnessOf(const Facts &All, const BufferWork &Work,
                      const Touch &Used) {
  if (Work.Is == BufferWork::Kernel)
    for (auto [Index, Given] : llvm::enumerate(
             All.Profiles[*launchOf(All, Work).Profile].Launch.Arguments))
      for (const ArgumentSlot &Slot : Given.Slots)
        if (Slot.Buffer == Work.Passed)
          return {Work.Where,
                  Used.Writes,
                  Index,
                  Slot.Offset,
                  Used.Begin - Slot.Bits,
                  Used.End - Slot.Bits};
  return {Work.Where, Used.Writes};
}

Draft report(const Facts &All, const UnorderedWork &Pair, const Touch &Earlier,
             const Touch &Later, Findings &Out) {
  const BufferWork &A = Pair.Earlier, &B = Pair.Later;
  bool IsOnHost = B.In == BufferWork::Host;
  llvm::StringRef Verb = B.Is == BufferWork::HostFree ? "frees"
                         : Later.Writes               ? "writes"
                                                      : "reads";
  Draft Finding = Out.report(
      levelOf(All, Pair), IsOnHost ? "in-flight" : "unordered",
      Pair.Chain.back(), "{0} {1} {2}{3} while {4} in {5} may still be {6} it",
      doerText(All, B), Verb, quoted(Pair.Shared.Name, "a buffer"),
      IsOnHost ? "" : " in " + streamText(B).str(), doerText(All, A),
      A.In == B.In ? "another" : streamText(A),
      gerundOf(Earlier.Writes ? Operation::Store : Operation::Load));
  Finding->Evidence.Order = {witnessOf(All, A, Earlier),
                             witnessOf(All, B, Later)};
  Finding.step(A.Where, "the earlier work is queued here").calls(Pair.Chain);
  if (IsOnHost)
    Finding.note(B.Where, "wait for the copy first, with cudaStreamSynchronize "
                          "or cudaEventSynchronize");
  else if (dependsOnGivenStream(Pair))
    Finding.note(B.Where, "the default stream does not wait for a non-blocking "
                          "one; use the given stream for both");
  else
    Finding.note(B.Where, "use one stream for both, or order them with "
                          "cudaEventRecord and cudaStreamWaitEvent");
  return Finding;
}

/// \p Tried is the scenario that \p Run is of, or null.
void checkRun(const Facts &Run, const Trial *Tried, Level Severity,
              std::set<Place> &Reported, Findings &Out) {
  for (const UnorderedWork &Pair : Run.Unordered) {
    // A line in the wrong stream races with what follows it too.
    if (levelOf(Run, Pair) != Severity || Reported.contains(Pair.Later.Where) ||
        Reported.contains(Pair.Earlier.Where))
      continue;
    InputSet Inputs = Tried ? Tried->Asked.at(Pair.Earlier.Where).All |
                                  Tried->Asked.at(Pair.Later.Where).All
                            : 0;
    auto Conflict = findConflict(Run, Pair);
    if (!Conflict || (Tried && !Tried->areOnCommandLine(Inputs)))
      continue;
    Draft Finding = report(Run, Pair, Conflict->first, Conflict->second, Out);
    if (Tried)
      Tried->state(Finding, {Severity}, Inputs);
    Reported.insert(Pair.Later.Where);
  }
}

} // namespace

/// Reports unordered work that surely shares a byte, once for each cause.
void checkStreamRace(const Facts &All, Findings &Out) {
  std::set<Place> Reported;
  for (Level Severity : {Level::Warning, Level::Note}) {
    checkRun(All, nullptr, Severity, Reported, Out);
    for (const Trial &Tried : trialsOf(All))
      if (Tried.kind() <= Scenario::Round)
        checkRun(Tried.Run, &Tried, Severity, Reported, Out);
  }
}

} // namespace cudamem
