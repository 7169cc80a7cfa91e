#include "checks/Findings.h"

#include "checks/CopyVerdicts.h"
#include "checks/Thresholds.h"
#include "checks/TimeModel.h"

namespace cudamem {
namespace {

llvm::StringRef verbOf(const Copy &C) {
  return C.Way == Direction::HostToDevice ? "upload" : "download";
}

/// At the copy's own line a buffer goes by the name that the line gives it.
std::string nameOf(const Buffer &B, const std::string &Text, bool IsAtCopy) {
  return IsAtCopy && !Text.empty() ? Text : B.Name;
}

bool isAtCopy(const CopyVerdict &V) {
  return V.Depth + 1 == V.Example->Chain.size();
}

std::string subjectOf(const Copy &C, bool IsAtCopy = true) {
  std::string Text = verbOf(C).str();
  if (std::string Name = nameOf(C.From, C.FromText, IsAtCopy); !Name.empty())
    Text += " of '" + Name + "'";
  return C.Bytes ? Text + " (" + bytesText(*C.Bytes) + ")" : Text;
}

std::string complaintOf(const CopyVerdict &V) {
  const Copy &C = *V.Example;
  std::string Target =
      quoted(nameOf(C.To, C.ToText, isAtCopy(V)), "its destination");
  switch (V.Fault) {
  case CopyFault::Unchanged:
    if (V.Other->Way == C.Way)
      return (C.Way == Direction::DeviceToHost ? "fetches" : "sends") +
             (V.Loop ? " the same data again in each iteration"
                     : " data that " + Target + " already holds");
    return C.Way == Direction::DeviceToHost
               ? "fetches data that the device never changed"
               : "sends back data that the host never changed";
  case CopyFault::FreshBuffer:
    return "sends the same data again, into a new buffer each time";
  case CopyFault::Bounce:
    return "moves device data to " + Target + " by way of the host";
  case CopyFault::NeverRead:
    return "goes to " + Target + ", which nothing reads";
  case CopyFault::Overwritten:
  case CopyFault::OverwrittenByKernel:
    break;
  }
  return V.Loop
             ? "is overwritten by the next iteration before anything reads it"
             : "is overwritten before anything reads it";
}

bool crossesDevices(const CopyVerdict &V) {
  return V.Fault == CopyFault::Bounce &&
         (!V.Other->From.Owner.isSameAs(V.Example->To.Owner) ||
          (!V.Example->To.Allocated &&
           V.Other->Device.Selected != V.Example->Device.Selected));
}

bool isOverwritten(const CopyVerdict &V) {
  return V.Fault == CopyFault::Overwritten ||
         V.Fault == CopyFault::OverwrittenByKernel;
}

const Place &otherPlace(const CopyVerdict &V) {
  return isOverwritten(V) ? V.Example->OverwrittenBy.back().Where
                          : V.Other->where();
}

llvm::StringRef adviceForLoop(const CopyVerdict &V) {
  switch (V.Fault) {
  case CopyFault::Overwritten:
    return "copy once, when the data is final";
  case CopyFault::FreshBuffer:
    return "allocate and copy once, before it";
  case CopyFault::Bounce:
    return "only the first copy has to come from the host";
  default:
    break;
  }
  if (V.NeedsFirstIteration)
    return "only the copies of its first iteration are needed";
  return V.CanPrecedeLoop
             ? "only the first copy is needed, so make it before the loop"
             : "only the first copy is needed, where it stands";
}

void adviseOnLoop(Draft &Finding, const CopyVerdict &V) {
  std::string Times =
      V.Loop->Trips ? llvm::formatv("runs {0:N} times", *V.Loop->Trips).str()
                    : "repeats it";
  Finding.step(V.Loop->Where, "this loop {0}; {1}", Times, adviceForLoop(V));
}

/// Points to the copy that makes this one needless.
void advise(Draft &Finding, const CopyVerdict &V) {
  const Copy &C = *V.Example;
  bool IsSameLine = V.Other->where() == C.where();
  if (V.Fault == CopyFault::NeverRead) {
    Finding.step(C.To.Allocated, "allocated here; the copy can go");
  } else if (isOverwritten(V)) {
    Finding.step(otherPlace(V), "it is overwritten here, so the copy can go");
  } else if (V.Fault == CopyFault::Bounce && C.BouncedFromFreed) {
    Finding.step(V.Other->where(),
                 "it is fetched here from a buffer that is then freed; keep "
                 "that buffer, and pass it on");
  } else if (V.Fault == CopyFault::Bounce) {
    Finding.step(
        V.Other->where(),
        "it is fetched from {0} here; copy it directly, with {1}",
        quoted(nameOf(V.Other->From, V.Other->FromText, true), "the device"),
        crossesDevices(V) ? "cudaMemcpyPeer" : "cudaMemcpyDeviceToDevice");
  } else if (IsSameLine) {
    auto [Own, Earlier] = llvm::mismatch(C.Chain, V.Other->Chain);
    Finding.step(Earlier == V.Other->Chain.end() ? C.where() : Earlier->Where,
                 isAtCopy(V) ? "this earlier call has sent it, and needs to; "
                               "keep the data on the device between calls"
                             : "this earlier call has made the same copy");
  } else {
    Finding.step(V.Other->where(),
                 "after this {0} both sides hold the same bytes",
                 verbOf(*V.Other));
  }
}

/// Whether the program goes on to time a repeat of it.
bool isWarmUp(const Facts &All, const Copy &C) {
  return std::any_of(
      &C, All.Copies.data() + All.Copies.size(), [&](const Copy &Later) {
        return Later.TargetKey == C.TargetKey && Later.ChangesNothing &&
               Later.Chain.front().Function == C.Chain.front().Function &&
               Later.IsTimed;
      });
}

/// The line may only be edited if the verdict is about all that it does, and
/// the copy that it relies on is going to stay.
std::optional<Change> changeFor(const Facts &All, const CopyVerdict &V,
                                llvm::ArrayRef<CopyVerdict> Verdicts) {
  const Copy &C = *V.Example;
  bool HasOtherCallers =
      (C.Chain.size() > 1 && !All.HasMain) ||
      llvm::any_of(All.Copies, [&](const Copy &Other) {
        return Other.where() == C.where() && Other.Chain != C.Chain;
      });
  bool MayLoseGround = llvm::any_of(Verdicts, [&](const CopyVerdict &Other) {
    return &Other != &V && Other.Example->where() == otherPlace(V);
  });
  if (!isAtCopy(V) || HasOtherCallers || MayLoseGround ||
      V.Fault == CopyFault::FreshBuffer || V.Fault == CopyFault::Bounce)
    return std::nullopt;
  if (!V.Loop &&
      (V.Fault == CopyFault::NeverRead || otherPlace(V) != C.where()))
    return DropCopy{C.where()};
  if (V.Loop && V.Fault == CopyFault::Unchanged && V.CanPrecedeLoop &&
      !V.NeedsFirstIteration && V.Other->where() == C.where())
    return HoistCopy{C.where(), V.Loop->Where, V.Loop->Trips > 0U};
  return std::nullopt;
}

void report(const Facts &All, const CopyVerdict &V,
            llvm::ArrayRef<CopyVerdict> Verdicts, Findings &Out) {
  const Copy &C = *V.Example;
  if (C.Bytes.value_or(threshold::TinyCopyBytes) <= threshold::SignalBytes &&
      (C.Way == Direction::DeviceToHost || V.Fault != CopyFault::Unchanged))
    return;
  bool IsTimed = C.IsTimed || isWarmUp(All, C);
  // Samples and benchmarks send and fetch each buffer once, needed or not.
  bool IsOneOff = V.Fault >= CopyFault::OverwrittenByKernel &&
                  C.Loops.empty() && All.isInProgram(C);
  bool IsCheap =
      IsOneOff ||
      C.Bytes.value_or(threshold::TinyCopyBytes) < threshold::TinyCopyBytes ||
      IsTimed || C.AssumesDistinctPointers || crossesDevices(V) ||
      (V.Fault == CopyFault::Bounce && C.BouncedFromFreed);
  constexpr llvm::StringLiteral Kinds[] = {
      "unchanged",   "fresh-buffer",          "bounce",
      "overwritten", "overwritten-by-kernel", "never-read"};
  Draft Finding = Out.report(
      IsCheap ? Level::Note : Level::Warning, Kinds[unsigned(V.Fault)],
      C.Chain[V.Depth], "{0} {1}{2}", subjectOf(C, isAtCopy(V)), complaintOf(V),
      C.AssumesDistinctPointers ? ", unless the caller's pointers overlap"
                                : "");
  if (!V.Loop || V.Other->Way != C.Way)
    advise(Finding, V);
  if (V.Loop)
    adviseOnLoop(Finding, V);
  Finding.calls(C.Chain);
  if (std::optional<Change> Wanted = changeFor(All, V, Verdicts))
    Finding.ask(std::move(*Wanted));
  if (!isAtCopy(V))
    Finding.step(C.where(), "the copy is made here");
  if (IsTimed)
    Finding.note(C.Chain[V.Depth].Where,
                 "it is timed, so this may be a benchmark");
  std::optional<uint64_t> Repeats = V.Loop ? V.Loop->Trips : 1;
  Finding->Waste = double(C.Bytes.value_or(threshold::BulkCopyBytes)) *
                   Repeats.value_or(threshold::ManyCopies);
  Finding->Worth = {
      copyNanoseconds(All, C.Bytes.value_or(threshold::BulkCopyBytes),
                      isPageable(C.To.Kind) || isPageable(C.From.Kind)) *
      Repeats.value_or(threshold::UsualRepeats)};
  if (C.Bytes && !IsCheap)
    Finding.note(Finding->Where, "each such copy takes about {0}",
                 timeText(Finding->Worth->Nanoseconds /
                          Repeats.value_or(threshold::UsualRepeats)));
  Finding->Evidence.Copy = {C.Way, C.Bytes, Repeats, otherPlace(V)};
}

bool isBarelyRead(llvm::ArrayRef<const Copy *> Runs) {
  return llvm::all_of(Runs, [](const Copy *C) {
    return C->Way == Direction::DeviceToHost && !C->Doubt &&
           C->BytesRead > 0U &&
           C->Bytes >= std::max(threshold::TinyCopyBytes,
                                *C->BytesRead * threshold::BarelyReadFactor);
  });
}

/// Copies that are needed, but could be cheaper.
void checkManner(const Facts &All, llvm::ArrayRef<const Copy *> Runs,
                 Findings &Out) {
  const Copy &C = *Runs.front();
  const LoopVisit *Loop =
      C.Loops.empty() ? nullptr : &All.Loops[C.Loops.back()];
  bool IsBulk =
      C.Bytes.value_or(threshold::BulkCopyBytes) >= threshold::BulkCopyBytes;
  const Buffer &OnHost = C.Way == Direction::HostToDevice ? C.From : C.To;
  std::optional<Draft> Finding;
  if (Loop && Runs.size() > 1 && Runs[1]->ContinuesPrevious &&
      Runs[1]->NoLaunchBetween && C.Bytes <= threshold::BulkCopyBytes &&
      Loop->Trips.value_or(threshold::ManyCopies) >= threshold::ManyCopies) {
    Finding.emplace(Out.report(Level::Note, "small-copies", C.Chain.back(),
                               "{0} is one of many for adjacent ranges",
                               subjectOf(C)));
    Finding->step(Loop->Where,
                  "one copy of the whole range could replace this loop's");
  } else if (Loop && IsBulk && Runs.size() > 1 && Runs[1]->RepeatsUpload &&
             !Runs[1]->SentBefore && !C.IsTimed) {
    Finding.emplace(Out.report(Level::Note, "repeated-upload", C.Chain.back(),
                               "{0} sends the same data in each iteration",
                               subjectOf(C)));
    Finding->step(Loop->Where, "upload it before this loop, and copy it on the "
                               "device if each iteration needs its own");
  } else if (isBarelyRead(Runs)) {
    Finding.emplace(Out.report(
        Level::Note, "barely-read", C.Chain.back(),
        "{0} is for the sake of {1}, which is all that the host reads",
        subjectOf(C), bytesText(*C.BytesRead)));
  } else if (Loop && C.IsAsync && IsBulk && isPageable(OnHost.Kind)) {
    Finding.emplace(
        Out.report(Level::Note, "pageable-async", C.Chain.back(),
                   "asynchronous {0} uses pageable memory, so it is "
                   "staged and holds up the host",
                   subjectOf(C)));
    Finding->step(OnHost.Allocated, "allocate it with cudaMallocHost instead");
  } else if (C.Way == Direction::HostToDevice && IsBulk &&
             llvm::all_of(Runs,
                          [](const Copy *Run) { return Run->FilledAt; })) {
    Finding.emplace(Out.report(Level::Note, "constant-upload", C.Chain.back(),
                               "{0} sends one value over and over",
                               subjectOf(C)));
    Finding->step(C.FilledAt,
                  "it is filled here; cudaMemset or a kernel could do "
                  "that on the device");
  }
  if (Finding)
    (*Finding)->Evidence.Copy = {C.Way, C.Bytes, Loop ? Loop->Trips : 1};
}

} // namespace

void checkRedundantTransfer(const Facts &All, Findings &Out) {
  std::vector<CopyVerdict> Verdicts = judgeCopies(All);
  for (const CopyVerdict &V : Verdicts)
    report(All, V, Verdicts, Out);
  for (const std::vector<const Copy *> &Runs : groupCopies(All))
    if (Runs.front()->Doubt != Gap::LostPath)
      checkManner(All, Runs, Out);
}

} // namespace cudamem
