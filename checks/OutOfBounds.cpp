#include "checks/FairOverruns.h"
#include "checks/Registry.h"
#include "findings/Words.h"

namespace cudamem {

namespace {

/// Such as "element 129 of 'x', which has 129". An access that starts inside
/// its object is named by its end too.
std::string reachText(const Overrun &O) {
  int64_t Room = O.Evidence.ObjectBytes.value_or(0);
  std::string Object = O.Evidence.In == Space::Shared && !O.Declared
                           ? "dynamic shared memory"
                           : quoted(O.Name, "a buffer");
  llvm::StringRef OrLater = O.IsAtLeast ? " or later" : "";
  if (O.ElementBytes && O.Offset % O.ElementBytes == 0 &&
      Room % O.ElementBytes == 0)
    return llvm::formatv("element {0:N}{1} of {2}, which has {3:N}",
                         O.Offset / O.ElementBytes, OrLater, Object,
                         Room / O.ElementBytes);
  if (O.Offset < 0 || O.Offset >= Room)
    return llvm::formatv("at byte {0:N}{1} of {2}, which has {3}", O.Offset,
                         OrLater, Object, bytesText(Room));
  return llvm::formatv("bytes {0:N} to {1:N} of {2}, which has {3}", O.Offset,
                       O.Offset + O.Bytes - 1, Object, bytesText(Room));
}

/// The only argument that counts the buffer's elements, if the grid was rounded
/// up from it.
const Argument *countOf(const Profile &Run, const Overrun &O) {
  const LaunchWitness &Launch = Run.Launch;
  if (!O.Evidence.Buffer || !O.ElementBytes || O.IsAtLeast)
    return nullptr;
  int64_t Items = O.Evidence.ObjectBytes.value_or(0) / O.ElementBytes;
  if (!(Items % Launch.Block[0]) ||
      Items / Launch.Block[0] + 1 != Launch.Grid[0])
    return nullptr;
  return llvm::find_singleton<const Argument>(
      Launch.Arguments, [&](const Argument &Passed, bool) {
        return Passed.Slots.size() == 1 && !Passed.Slots[0].Buffer &&
                       Passed.Slots[0].Bits == Items
                   ? &Passed
                   : nullptr;
      });
}

Draft report(const Facts &All, const Profile &Run, const Overrun &O,
             Findings &Out) {
  Draft Finding =
      Out.report(O.IsAtLeast ? Level::Warning : Level::Error,
                 O.IsLocal     ? "local-access"
                 : O.IsAtLeast ? "known-part"
                               : "access",
                 siteOf(O), "{0} {1}", deedText(Run, O), reachText(O));
  if (O.IsAtLeast)
    Finding.note(O.Where,
                 "only negative data would bring the index back inside");
  if (const Argument *Count = countOf(Run, O))
    Finding.ask(GuardTail{O.Where, Count->Name});
  return Finding.fault(All, Run, O);
}

Draft report(const Misuse &M, Findings &Out) {
  if (M.Kind == MisuseKind::RowOverPitch)
    return Out
        .report(Level::Error, "invalid-call", M.Chain.back(),
                "'{0}' fails: rows of {1} do not fit the pitch of {2}, which "
                "is {3}",
                M.Callee, bytesText(M.End), quoted(M.Target.Name, "a buffer"),
                bytesText(M.Pitch))
        .calls(M.Chain);
  Draft Finding =
      Out.report(Level::Error, "copy", M.Chain.back(),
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

constexpr const char *ForAllSizes = "the two sizes differ so for every input";

bool failsByFormula(const Facts &All, const Place &Where) {
  return llvm::any_of(All.Misuses, [&](const Misuse &M) {
    return M.Example && M.where() == Where;
  });
}

void checkTail(const Trial &Tried, const Profile &Run, Findings &Out) {
  if (Run.Tails.empty() || !Tried.launchIn(Scenario::Round, *Run.Launch.Site))
    return;
  const UnguardedTail &Tail = Run.Tails.front();
  SiteInputs Inputs = Tried.Asked.at(Run.Launch.Site);
  if (Inputs.GuardedAxes || !isInAddedBlock(Tried, Run, Tail))
    return;
  Draft Finding =
      Out.report(Level::Warning, "unguarded-tail", siteOf(Tail),
                 "{0} {1} for an item past the {2:N} that '{3}' counts",
                 deedText(Run, Tail), quoted(Tail.Name, "a buffer"), Tail.Items,
                 Tail.Count);
  Finding.note(Tail.Where,
               "the launch rounds its grid up, and the kernel never compares "
               "its index with '{0}'",
               Tail.Count);
  Finding.ask(GuardTail{Tail.Where, Tail.Count});
  Tried.state(Finding.fault(Tried.Run, Run, Tail), {Level::Warning},
              Inputs.grid());
}

void checkTrial(const Facts &All, const Trial &Tried, Findings &Out) {
  for (const Profile &Run : Tried.Run.Profiles) {
    // One guard or size mends all of a kernel's accesses to one array.
    llvm::StringMap<Level> Reported;
    for (const Overrun &O : Run.Overruns) {
      std::optional<Judgement> Fair = judgeOverrun(Tried, Run, O);
      if (!Fair ||
          (Reported.contains(O.Name) && Reported[O.Name] >= Fair->Severity))
        continue;
      Reported[O.Name] = Fair->Severity;
      Tried.state(report(Tried.Run, Run, O, Out), *Fair,
                  Tried.Asked.at(Run.Launch.Site).All);
    }
    checkTail(Tried, Run, Out);
  }
  for (const Misuse &M : Tried.Run.Misuses) {
    if (!M.isOverrun() || M.Example)
      continue;
    std::optional<Judgement> Fair = judgeOverrun(Tried, M);
    if (Tried.kind() <= Scenario::Round && failsByFormula(All, M.where()))
      Fair = {Level::Error, ForAllSizes};
    if (Fair)
      Tried.state(report(M, Out), *Fair, Tried.Asked.at(M.where()).All);
  }
}
} // namespace

void checkOutOfBounds(const Facts &All, Findings &Out) {
  for (const Profile &Run : All.Profiles)
    for (const Overrun &O : Run.Overruns)
      report(All, Run, O, Out);
  for (const Misuse &M : All.Misuses)
    if (M.isOverrun() && !M.Example)
      report(M, Out);
  for (const Trial &Tried : trialsOf(All))
    checkTrial(All, Tried, Out);
  // Last, since a scenario that shows the same can be run again.
  for (const Misuse &M : All.Misuses) {
    if (!M.Example)
      continue;
    Draft Finding = report(M, Out);
    Finding->Message.insert(0, valuesText(*M.Example));
    Finding.note(M.where(), ForAllSizes)->Evidence.Inputs.emplace();
  }
}

} // namespace cudamem
