#include "checks/Findings.h"

#include "checks/FairInputs.h"

namespace cudamem {
namespace {

/// An access that starts inside its object is named by its end too.
std::string bytesReached(const Overrun &O) {
  if (uint64_t(O.Offset) >= O.Evidence.ObjectBytes.value_or(0))
    return llvm::formatv("at byte {0:N}", O.Offset);
  return llvm::formatv("bytes {0:N} to {1:N}", O.Offset,
                       O.Offset + O.Evidence.Lanes.Width - 1);
}

Draft report(const Facts &All, const Profile &Run, const Overrun &O,
             Findings &Out) {
  const Access &A = Run.Accesses[O.Access];
  const LaunchWitness &Launch = Run.Launch;
  const DeviceVariable *Array = A.Variable ? &Run.Shared[*A.Variable] : nullptr;
  bool IsDynamic = Array && !Array->Bytes;
  Draft Finding = Out.report(
      Level::Error, "access", siteOf(A),
      "thread {0} of block {1} is {2} {3} of {4}, which has {5}",
      indexText(O.Thread, Launch.Block),
      indexText(O.Evidence.BlockIndex, Launch.Grid), gerundOf(O.Evidence.Op),
      bytesReached(O),
      IsDynamic ? "dynamic shared memory" : quoted(A.Name, "a buffer"),
      bytesText(O.Evidence.ObjectBytes.value_or(0)));
  if (Array && !IsDynamic)
    Finding.note(Array->Where, "'{0}' is declared here", Array->Name);
  for (unsigned Index : All.Kernels[Run.Kernel].Launches) {
    const cudamem::Launch &L = All.Launches[Index];
    if (L.Profile && &All.Profiles[*L.Profile] == &Run && O.Evidence.Buffer) {
      Finding.step(L.Buffers[*O.Evidence.Buffer].Allocated, "allocated here");
      break;
    }
  }
  Finding.launch(All, Run)->Evidence.Access = O.Evidence;
  return Finding;
}

Draft report(const Misuse &M, llvm::StringRef Kind, Findings &Out) {
  Draft Finding =
      Out.report(Level::Error, Kind, M.Chain.back(),
                 "'{0}' {1} up to byte {2:N} of {3}, which has {4}", M.Callee,
                 M.IsSource ? "reads" : "writes", M.End,
                 quoted(M.Target.Name, "a buffer"), bytesText(*M.Target.Bytes));
  uint64_t Factor = M.End % *M.Target.Bytes ? 0 : M.End / *M.Target.Bytes;
  Finding.step(M.Target.Allocated,
               Factor == 4 || Factor == 8
                   ? "allocated here; is a sizeof missing, or is there one too "
                     "many in the copy?"
                   : "allocated here");
  Finding.calls(M.Chain)->Evidence.Size = {M.End, *M.Target.Bytes};
  return Finding;
}

void checkScenario(const Inquiry &Asked, const Facts &Tried, Findings &Out) {
  Scenario::Kind Is = Tried.Given->Is;
  auto IsFair = [&](const Place &Where) {
    return Is == Scenario::Defaults ||
           (Is == Scenario::Round && overrunsForEveryInput(Asked, Where));
  };
  auto Qualify = [&](Draft Finding) {
    Finding->Message =
        scenarioText(Asked, *Tried.Given) + ", " + Finding->Message;
    if (Is != Scenario::Defaults)
      Finding->Severity = Level::Warning;
    if (Is == Scenario::Round)
      Finding.note(Finding->Where,
                   "no other input that was tried stays in bounds here");
    else if (Is == Scenario::Ragged)
      Finding.note(
          Finding->Where,
          "the launch rounds its grid up, so the last threads need a guard");
  };
  for (const Profile &Run : Tried.Profiles)
    for (const Overrun &O : Run.Overruns)
      if (IsFair(Run.Accesses[O.Access].Where) ||
          (Is == Scenario::Ragged &&
           overrunsInAddedBlock(Asked, Tried, Run, O)))
        Qualify(report(Tried, Run, O, Out));
  for (const Misuse &M : Tried.Misuses)
    if (M.Kind == MisuseKind::CopyOverrun && IsFair(M.where()))
      // A probe runs the program with no arguments, and would refute the other.
      Qualify(
          report(M, Is == Scenario::Defaults ? "copy" : "copy-for-input", Out));
}

} // namespace

void checkOutOfBounds(const Facts &All, Findings &Out) {
  for (const Profile &Run : All.Profiles)
    for (const Overrun &O : Run.Overruns)
      report(All, Run, O, Out);
  for (const Misuse &M : All.Misuses) {
    if (M.Kind == MisuseKind::RowOverPitch)
      Out.report(Level::Error, "invalid-call", M.Chain.back(),
                 "'{0}' fails: rows of {1} do not fit the pitch of {2}, which "
                 "is {3}",
                 M.Callee, bytesText(M.End), quoted(M.Target.Name, "a buffer"),
                 bytesText(M.Pitch))
          .calls(M.Chain);
    if (M.Kind == MisuseKind::CopyOverrun)
      report(M, "copy", Out);
  }
  for (const Inquiry &Asked : All.Inquiries)
    for (const Facts &Tried : Asked.Scenarios)
      checkScenario(Asked, Tried, Out);
}

} // namespace cudamem
