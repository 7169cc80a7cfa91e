#include "runtime-verify/verdicts/Methods.h"

#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/ADT/STLExtras.h"

namespace cudamem {
namespace {

using enum ProgramUse;

constexpr Method Methods[] = {
    {"uncoalesced-access", "strided", "count", ForAssumptions, judgeCounts},
    {"uncoalesced-access", "reread", "reuse", ForAssumptions, judgeReuse},
    {"bank-conflict", "conflict", "count", ForAssumptions, judgeCounts},
    {"divergent-constant", "divergent", "count", ForAssumptions, judgeCounts},
    {"missing-barrier", "race", "race", ForAssumptions, judgeRace},
    {"missing-barrier", "warp-race", "race", ForAssumptions, judgeRace},
    {"missing-barrier", "pending-copy", "race", ForAssumptions, judgeRace},
    {"data-race", "update", "race", ForAssumptions, judgeRace},
    {"data-race", "write", "race", ForAssumptions, judgeRace},
    {"data-race", "read", "race", ForAssumptions, judgeRace},
    {"out-of-bounds", "access", "bounds", ForAssumptions, judgeBounds},
    {"out-of-bounds", "known-part", "bounds", ForAssumptions, judgeBounds},
    {"out-of-bounds", "unguarded-tail", "lanes", None, judgeTail},
    {"out-of-bounds", "copy", "observe", Observed, judgeCopyBounds},
    {"out-of-bounds", "invalid-call", "observe", Observed, judgeInvalidCall},
    {"misaligned-access", "access", "alignment", ForAssumptions,
     judgeAlignment},
    {"index-overflow", "index", "lanes", None, judgeWrappedIndex},
    {"index-overflow", "size", "observe", Observed, judgeWrappedSize},
    {"shared-memory-size", "static-over-limit", "assemble", None,
     judgeStaticSize},
    {"shared-memory-size", "missing-opt-in", "launch", Observed,
     judgeDynamicSize},
    {"shared-memory-size", "over-opt-in", "launch", Observed, judgeDynamicSize},
    {"shared-memory-size", "dynamic-over-limit", "launch", Observed,
     judgeDynamicSize},
    {"shared-memory-size", "unbounded", "launch", None, judgeDynamicSize},
    {"shared-memory-size", "opt-in-over-limit", "opt-in", None, judgeOptIn},
    {"shared-memory-size", "occupancy", "launch", None, judgeOccupancy},
    {"launch-limits", "block-size", "launch", Observed, judgeLaunchShape},
    {"launch-limits", "grid-size", "launch", Observed, judgeLaunchShape},
    {"launch-limits", "constant-size", "assemble", None, judgeConstantSize},
    {"launch-limits", "device-budget", "observe", Observed, judgeBudget},
    {"local-memory", "dynamic-index", "assemble", None, judgeLocalMemory},
    {"local-memory", "too-large", "assemble", None, judgeLocalMemory},
    {"redundant-transfer", "unchanged", "copy", Observed, judgeUnchanged},
    {"redundant-transfer", "fresh-buffer", "copy", Observed, judgeFreshBuffer},
    {"redundant-transfer", "bounce", "copy", Observed, judgeBounce},
    {"redundant-transfer", "overwritten", "copy", Observed, judgeOverwritten},
    {"redundant-transfer", "constant-upload", "copy", Observed,
     judgeConstantUpload},
    {"redundant-transfer", "small-copies", "copy", Observed, judgeSmallCopies},
    {"redundant-transfer", "pageable-async", "copy", Observed,
     judgePageableAsync},
    {"peer-access", "no-access", "peer", Observed, judgePeerAccess},
    {"peer-access", "foreign-stream", "peer", Observed, judgePeerAccess},
    {"wrong-memory-space", "host-memory-in-kernel", "observe", Observed,
     judgeHostMemoryInKernel},
    {"wrong-memory-space", "device-memory-on-host", "observe", Covered,
     judgeDeviceMemoryOnHost},
    {"wrong-memory-space", "copy-kind", "observe", Observed, judgeCopyKind},
    {"wrong-memory-space", "invalid-call", "observe", Observed,
     judgeInvalidCall},
    {"wrong-memory-space", "wrong-free", "observe", Covered, judgeWrongFree},
    {"wrong-memory-space", "use-after-free", "observe", Observed,
     judgeUseAfterFree},
    {"managed-thrashing", "ping-pong", "observe", Observed, judgePingPong},
    {"divergent-barrier", "barrier", "arrivals", None, judgeArrivals},
    {"divergent-barrier", "mask", "arrivals", None, judgeArrivals},
    {"divergent-barrier", "not-in-mask", "arrivals", None, judgeOwnMask},
    {"uninitialised-memory", "global", "unset", Marked, judgeUnsetRead},
    {"uninitialised-memory", "shared", "unset", ForAssumptions, judgeUnsetRead},
    {"uninitialised-memory", "download", "observe", Marked, judgeUnsetDownload},
    {"uninitialised-memory", "free", "observe", Observed, judgeUnsetFree},
    {"stream-race", "unordered", "observe", Ordered, judgeStreamRace},
    {"stream-race", "in-flight", "observe", Watched, judgeStreamRace},
    {"memory-leak", "call", "observe", Observed, judgeLeak},
    {"memory-leak", "iteration", "observe", Observed, judgeLeak},
};

constexpr struct {
  llvm::StringLiteral Check, Kind, Reason;
} Unprobed[] = {
    {"out-of-bounds", "local-access",
     "a per-thread array has no bounds to observe: nvcc keeps it in "
     "registers, or in one frame with the thread's other arrays"},
    {"missing-barrier", "scratch-reuse",
     "the accesses are the library's; try compute-sanitizer --tool racecheck"},
    {"missing-barrier", "unwaited-copy",
     "no probe follows a copy that ends at an mbarrier or a pipeline; try "
     "compute-sanitizer --tool racecheck"},
    {"misaligned-access", "bulk-copy",
     "no probe follows a bulk copy; try compute-sanitizer"},
    {"data-race", "scatter",
     "the places depend on the program's data; try compute-sanitizer --tool "
     "racecheck"},
    {"uninitialised-memory", "local",
     "nvcc may keep a per-thread array in registers, where no read can be "
     "observed"},
};

bool hasWhatItNeeds(const Finding &F, llvm::StringRef Action) {
  const Witness &W = F.Evidence;
  if (F.Check == "stream-race")
    return W.Order.has_value();
  if (Action == "observe" || Action == "copy" || F.Kind == "constant-size")
    return true;
  return W.Launch && (W.Access || !tracesAccesses(Action)) &&
         (W.OtherAccess || Action != "race") && (W.Peer || Action != "peer") &&
         (W.Barrier || Action != "arrivals") &&
         (W.SharedSize || F.Check != "shared-memory-size");
}

} // namespace

llvm::StringRef observerMode(ProgramUse Use) {
  return Use == Marked    ? "marks"
         : Use == Ordered ? "order"
         : Use == Watched ? "watches"
                          : "";
}

const Method *methodFor(const Finding &F) {
  const Method *Found = llvm::find_if(Methods, [&](const Method &M) {
    return M.Check == F.Check && M.Kind == F.Kind;
  });
  return Found != std::end(Methods) && hasWhatItNeeds(F, Found->Action)
             ? Found
             : nullptr;
}

llvm::StringRef whyNoMethod(const Finding &F) {
  for (const auto &[Check, Kind, Reason] : Unprobed)
    if (Check == F.Check && Kind == F.Kind)
      return Reason;
  return "no probe fits this finding";
}

llvm::StringRef raceScope(const Finding &F) {
  const AccessWitness &A = *F.Evidence.Access, &B = *F.Evidence.OtherAccess;
  return F.Kind == "pending-copy"       ? "copy"
         : A.BlockIndex != B.BlockIndex ? "blocks"
         : A.Warp != B.Warp             ? "warps"
                                        : "lanes";
}

bool tracesAccesses(llvm::StringRef Action) {
  return llvm::is_contained({"count", "reuse", "race", "unset"}, Action) ||
         tracesFault(Action);
}

bool tracesFault(llvm::StringRef Action) {
  return llvm::is_contained({"bounds", "alignment", "lanes"}, Action);
}

bool hasAssumptions(const Finding &F) {
  const std::optional<LaunchWitness> &L = F.Evidence.Launch;
  return L && (!L->Site || L->ShapesAssumed ||
               llvm::any_of(L->Arguments, [](const Argument &A) {
                 return llvm::any_of(A.Slots, [](const ArgumentSlot &Slot) {
                   return Slot.Assumed && !Slot.Buffer;
                 });
               }));
}

} // namespace cudamem
