#include "checks/Registry.h"
#include "checks/Trial.h"

namespace cudamem {

namespace {

constexpr int64_t SmallFactor = 16;

Draft report(const Overflow &Cause, llvm::StringRef Kind, Findings &Out) {
  Draft Finding = Out.report(
      Level::Error, Kind, {Cause.Where, Cause.Function},
      "this {0} comes to {1:N}, which does not fit {2} of 32 bits", Kind,
      Cause.Exact, Cause.IsSigned ? "an integer" : "an unsigned integer");
  return Finding.ask(WidenIndex{Cause.Where})
      .note(Cause.Where, "{0}",
            Cause.IsNarrowed ? "keep the result in 64 bits"
            : Cause.IsWidenedLate
                ? "it is widened only after it has wrapped; widen a factor "
                  "instead"
                : "widen a factor to 64 bits, or refuse such sizes");
}

Draft report(const Facts &All, const Profile &Run, const IndexOverflow &O,
             Findings &Out) {
  Draft Finding = report(O.Cause, "index", Out);
  Finding.note(O.Where, "{0} {1} at the wrong place", deedText(Run, O),
               quoted(O.Name, "a buffer"));
  return Finding.fault(All, Run, O);
}

Draft report(const SizeOverflow &O, Findings &Out) {
  return report(O.Cause, "size", Out)
      .calls(O.Chain)
      .step(O.where(), "{0} gets the wrong value",
            quoted(O.Callee, "the launch"));
}

/// Whether the kernel is told in 64 bits of a size that needs them.
bool isGivenHugeCount(const Profile &Run) {
  return llvm::any_of(Run.Launch.Arguments, [](const Argument &Passed) {
    return Passed.Slots.size() == 1 && Passed.Size == sizeof(int64_t) &&
           !Passed.Slots[0].Buffer && !Passed.Slots[0].Assumed &&
           Passed.Type != "double" && Passed.Slots[0].Bits > INT32_MAX;
  });
}

/// Nearly every index of 32 bits wraps at some size, so it takes a sign that
/// such sizes are meant. What wraps for round sizes too is a hash or the like.
std::optional<Level> judge(const Trial &Tried, const Overflow &Cause,
                           const Place &Site, double Bytes,
                           bool ShowsHugeSizes) {
  InputSet Inputs = Tried.Asked.at(Site).All;
  if (Tried.kind() == Scenario::Defaults)
    return Level::Error;
  if (Tried.kind() == Scenario::Named && Tried.areInGivenRanges(Inputs))
    return Level::Warning;
  if (Tried.kind() != Scenario::Huge || !Tried.fitsInMemory(Bytes))
    return std::nullopt;
  // A count of 32 bits times a small constant passes the limit only just.
  bool IsNearItsInput = !Tried.hasWide(Inputs) &&
                        Cause.Exact / SmallFactor < Tried.largestOf(Inputs);
  bool IsShown = (Cause.IsWidenedLate && !IsNearItsInput) || ShowsHugeSizes ||
                 Tried.Asked.TestsForHugeSizes;
  bool IsMeant = (IsShown && !Tried.Asked.HasUnfollowedCaller) ||
                 Tried.areInGivenRanges(Inputs);
  return IsMeant && !Tried.mayBeRefused(Site, Inputs) ? Level::Warning
                                                      : Level::Note;
}

void checkTrial(const Trial &Tried, Findings &Out) {
  // A kernel's first index stands for its others, which get the same mend.
  for (const Profile &Run : Tried.Run.Profiles)
    for (const IndexOverflow &O : llvm::ArrayRef(Run.Overflows).take_front()) {
      const Place &Site = *Run.Launch.Site;
      bool HasWideBuffer =
          O.Evidence.ObjectBytes && Tried.hasWide(Tried.sizing(Run, O));
      if (std::optional<Level> Most =
              judge(Tried, O.Cause, Site,
                    double(O.Cause.Exact) * O.Evidence.Lanes.Width,
                    HasWideBuffer || isGivenHugeCount(Run)))
        Tried.state(report(Tried.Run, Run, O, Out), {*Most},
                    Tried.Asked.at(Site).All);
    }
  for (const SizeOverflow &O : Tried.Run.Overflows)
    if (std::optional<Level> Most = judge(
            Tried, O.Cause, O.where(), double(O.Cause.Exact) * sizeof(float),
            O.Cause.IsNarrowed && Tried.hasWide(Tried.Asked.at(O.where()).All)))
      Tried.state(report(O, Out), {*Most}, Tried.Asked.at(O.where()).All);
}
} // namespace

void checkIndexOverflow(const Facts &All, Findings &Out) {
  for (const Profile &Run : All.Profiles)
    for (const IndexOverflow &O : Run.Overflows)
      report(All, Run, O, Out);
  for (const SizeOverflow &O : All.Overflows)
    report(O, Out);
  for (const Trial &Tried : trialsOf(All))
    checkTrial(Tried, Out);
}

} // namespace cudamem
