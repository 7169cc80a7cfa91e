#include "checks/BlockRuns.h"
#include "checks/Registry.h"
#include "findings/Words.h"

namespace cudamem {

namespace {

std::string unsetText(const UnsetUse &Use) {
  return Use.SetBytes ? "of which only the first " + bytesText(Use.SetBytes) +
                            " have been written"
                      : "which nothing has written";
}

std::optional<Draft> reportLaunch(const Facts &All, const UnsetUse &Use,
                                  Findings &Out) {
  const Launch &L = All.Launches[Use.LaunchIndex];
  if (!L.Profile)
    return std::nullopt;
  const Profile &Run = All.Profiles[*L.Profile];
  for (const EarlyRead &Read : Run.EarlyReads) {
    bool IsPastSet = Read.IsPlaced && uint64_t(Read.Offset) >= Use.SetBytes &&
                     uint64_t(Read.Offset) < Use.Target.Bytes.value_or(0);
    if (Read.Evidence.Buffer != Use.BufferIndex || (Use.SetBytes && !IsPastSet))
      continue;
    std::string Deed = Use.SetBytes
                           ? llvm::formatv("{0} byte {1:N} of",
                                           deedText(Run, Read), Read.Offset)
                                 .str()
                           : "'" + Run.Launch.Kernel + "' reads";
    Draft Finding =
        Out.report(Level::Warning, "global", siteOf(Read), "{0} {1}, {2}", Deed,
                   quoted(Read.Name, "a buffer"), unsetText(Use));
    Finding
        .step(Use.Target.Allocated,
              "allocated here; it does not start as zeros")
        .launch(All, Run)
        ->Evidence.Access = Read.Evidence;
    return Finding;
  }
  return std::nullopt;
}

std::optional<Draft> report(const Facts &All, const UnsetUse &Use,
                            Findings &Out) {
  if (Use.Is == UnsetUse::Launch)
    return reportLaunch(All, Use, Out);
  if (Use.Is == UnsetUse::Free)
    return Out
        .report(Level::Error, "free", Use.Chain.back(),
                "'{0}' is given {1}, which was never set", Use.Callee,
                quoted(Use.Target.Name, "a pointer"))
        .calls(Use.Chain);
  // A benchmark of the link does not care what it moves.
  bool IsTimed = llvm::any_of(All.Copies, [&](const Copy &C) {
    return C.IsTimed && C.where() == Use.where();
  });
  return Out
      .report(IsTimed || Use.SetBytes ? Level::Note : Level::Warning,
              "download", Use.Chain.back(), "this downloads {0}, {1}",
              quoted(Use.Target.Name, "a buffer"), unsetText(Use))
      .step(Use.Target.Allocated, "allocated here; it does not start as zeros")
      .calls(Use.Chain);
}

void reportInKernel(const BlockRun &Of, const EarlyRead &Read, Findings &Out) {
  Draft Finding = Out.report(
      Level::Warning, Read.IsLocal ? "local" : "shared", siteOf(Read),
      "{0} {1}{2}, which nothing has written", deedText(Of.Run, Read),
      Read.IsPlaced && !Read.IsLocal
          ? llvm::formatv("byte {0:N} of ", Read.Offset).str()
          : "",
      quoted(Read.Name, "shared memory"));
  if (Read.Declared)
    Finding.note(*Read.Declared,
                 "it is declared here, and does not start as zeros");
  Finding->Evidence.Access = Read.Evidence;
  Of.finish(Finding);
}
} // namespace

void checkUninitialisedMemory(const Facts &All, Findings &Out) {
  if (All.Lost == HostLoss::None)
    for (const UnsetUse &Use : All.Unset)
      report(All, Use, Out);
  for (const Trial &Tried : trialsOf(All))
    for (const UnsetUse &Use : Tried.Run.Unset) {
      InputSet Inputs = Tried.Asked.at(Use.where()).All;
      // A branch that sets it may be one that every real input takes, and which
      // part is set may hang on inputs that a caller keeps in step.
      bool IsFair = Tried.kind() == Scenario::Defaults ||
                    (Tried.kind() == Scenario::Round && Use.SetBytes &&
                     std::has_single_bit(Inputs));
      if (!IsFair)
        continue;
      if (std::optional<Draft> Finding = report(Tried.Run, Use, Out))
        Tried.state(*Finding, {Level::Warning}, Inputs);
    }
  for (const BlockRun &Of : blockRunsOf(All)) {
    for (const EarlyRead &Read : Of.Run.EarlyReads)
      if (Read.IsLocal)
        reportInKernel(Of, Read, Out);
    for (const EarlyRead &Read : Of.Run.Block.UnsetReads)
      if (!Read.IsPlaced || Of.trustsArguments())
        reportInKernel(Of, Read, Out);
  }
}

} // namespace cudamem
