#include "checks/Findings.h"

namespace cudamem {
namespace {

/// torch's allocator keeps the memory, so the use works until it is given out
/// again.
Draft reportTemporary(const std::string &User, const Buffer &B,
                      const CallStep &At, Findings &Out) {
  return Out
      .report(Level::Warning, "temporary-tensor", At,
              "{0} uses {1}, which points into a temporary from '{2}'",
              quoted(User, "host code"), quoted(B.Name, "a pointer"),
              B.Allocator)
      .step(B.Allocated, "a new tensor is freed at the end of this statement; "
                         "keep it in a variable");
}

Draft report(const std::string &Kernel, const Launch &L,
             const PassedBuffer &Passed, Findings &Out) {
  const CallStep &At = L.Chain.back();
  std::string Subject = quoted(Passed.Name, "an argument");
  if (Passed.Within)
    Subject +=
        ", found through " + quoted(L.Buffers[*Passed.Within].Name, "a table");
  if (Passed.Freed)
    return Out.report(Level::Error, "use-after-free", At,
                      "'{0}' uses {1} after it was freed", Kernel, Subject);
  if (Passed.IsSymbol)
    return Out.report(Level::Error, "host-memory-in-kernel", At,
                      "'{0}' is given the host's address of device variable "
                      "{1}; get the device's with cudaGetSymbolAddress",
                      Kernel, Subject);
  // A program that asks for the device's properties may have asked for HMM.
  // A caller's vector may have been registered with the runtime.
  return Out.report(L.IsGuarded        ? Level::Note
                    : Passed.Allocated ? Level::Error
                                       : Level::Warning,
                    "host-memory-in-kernel", At,
                    "'{0}' dereferences {1}, which is {2}; that works only on "
                    "systems with HMM or ATS",
                    Kernel, Subject, memoryText(Passed));
}

void checkLaunch(const Facts &All, const Launch &L, Findings &Out) {
  const std::string &Name = All.Kernels[L.Kernel].Name;
  for (auto [Index, Passed] : llvm::enumerate(L.Buffers)) {
    const Access *Use = All.useOf(L, Index);
    if (!Use || (!Passed.Freed && !Passed.IsSymbol && !isPageable(Passed.Kind)))
      continue;
    if (Passed.Freed && Passed.IsOfTemporary) {
      reportTemporary(Name, Passed, L.Chain.back(), Out).calls(L.Chain);
      continue;
    }
    Draft Finding = report(Name, L, Passed, Out);
    if (Passed.IsCapturedThis)
      Finding.note(L.where(), "the lambda captures 'this'; capture '*this', or "
                              "copies of the members");
    Finding.step(Passed.Allocated, "allocated here")
        .step(Passed.Freed, "freed here")
        .calls(L.Chain)
        .step(Use->Where, "the kernel uses it here");
    Finding->Evidence.Launch = All.witnessFor(L);
  }
}

llvm::StringRef sideText(const Misuse &M) {
  return isOnDevice(M.Target.Kind) ? "the host" : "the device";
}

llvm::StringRef freeFor(const Buffer &B) {
  if (B.Kind == Storage::Pinned)
    return "use cudaFreeHost";
  if (B.Kind == Storage::Heap)
    return B.Allocator == "new" ? "use delete" : "use free";
  return B.Allocator.empty() ? "it needs no freeing" : "use cudaFree";
}

std::optional<Draft> report(const Misuse &M, Findings &Out) {
  const CallStep &At = M.Chain.back();
  std::string Subject = quoted(M.Target.Name, "a buffer");
  std::string Memory = memoryText(M.Target);
  if (M.Target.Kind == Storage::External && !M.Freed)
    return std::nullopt;
  switch (M.Kind) {
  case MisuseKind::HostDereference:
    return Out.report(Level::Error, "device-memory-on-host", At,
                      "host code dereferences {0}, which is {1}", Subject,
                      Memory);
  case MisuseKind::CopyKind:
    return Out.report(Level::Error, "copy-kind", At,
                      "'{0}' is told that its {1} is on {2}, but {3} is {4}",
                      M.Callee, M.IsSource ? "source" : "destination",
                      sideText(M), Subject, Memory);
  case MisuseKind::CopyOfSymbol:
    return Out.report(Level::Error, "copy-kind", At,
                      "'{0}' is given the host's address of device variable "
                      "{1}; use cudaMemcpy{2}Symbol",
                      M.Callee, Subject, M.IsSource ? "From" : "To");
  case MisuseKind::WrongFree:
    return Out.report(Level::Error, "wrong-free", At,
                      "'{0}' cannot free {1}, which is {2}; {3}", M.Callee,
                      Subject, Memory, freeFor(M.Target));
  case MisuseKind::UseAfterFree:
    return Out.report(Level::Error, "use-after-free", At,
                      "{0} uses {1} after it was freed",
                      quoted(M.Callee, "host code"), Subject);
  case MisuseKind::InteriorFree:
    return Out.report(Level::Error, "wrong-free", At,
                      "'{0}' is given a pointer into {1}, not the one that was "
                      "allocated",
                      M.Callee, Subject);
  case MisuseKind::SetOfHostMemory:
    return Out.report(Level::Error, "invalid-call", At,
                      "'{0}' cannot set {1}, which is {2}; use memset",
                      M.Callee, Subject, Memory);
  case MisuseKind::NotASymbol:
    return Out.report(
        Level::Error, "invalid-call", At,
        "'{0}' is given the address of {1}, and takes the variable "
        "itself",
        M.Callee, Subject);
  case MisuseKind::CopyOverrun:
  case MisuseKind::RowOverPitch:
    break;
  }
  return std::nullopt;
}

} // namespace

void checkWrongMemorySpace(const Facts &All, Findings &Out) {
  for (const Launch &L : All.Launches)
    checkLaunch(All, L, Out);
  for (const Misuse &M : All.Misuses)
    if (M.Freed && M.Target.IsOfTemporary)
      reportTemporary(M.Callee, M.Target, M.Chain.back(), Out).calls(M.Chain);
    else if (std::optional<Draft> Finding = report(M, Out))
      Finding->step(M.Target.Allocated, "allocated here")
          .step(M.Freed, "freed here")
          .calls(M.Chain);
}

} // namespace cudamem
