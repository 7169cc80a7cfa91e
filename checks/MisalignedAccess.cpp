#include "checks/Registry.h"
#include "checks/Trial.h"
#include "findings/Words.h"

namespace cudamem {

namespace {

/// A caller may place its buffer so that a fixed offset comes out right.
Level levelOf(const Misalignment &M) {
  if (M.HasAlignedStart || M.Varies)
    return M.IsAssumed ? Level::Warning : Level::Error;
  return M.Declared ? Level::Warning : Level::Note;
}

Draft reportBulk(const Profile &Run, const Misalignment &M, Findings &Out) {
  bool IsOddSize = M.BulkBytes % BulkCopyUnit;
  return Out.report(
      IsOddSize ? Level::Error : levelOf(M), "bulk-copy", siteOf(M),
      "{0} {1} in bulk at byte {2:N} of {3}, but its {4} must be a multiple of "
      "{5}",
      deedText(Run, M), bytesText(M.BulkBytes), M.Offset,
      quoted(M.Name, "a buffer"), IsOddSize ? "size" : "address", BulkCopyUnit);
}

Draft report(const Facts &All, const Profile &Run, const Misalignment &M,
             Findings &Out) {
  if (M.BulkBytes)
    return reportBulk(Run, M, Out).fault(All, Run, M);
  unsigned Width = M.Evidence.Lanes.Width;
  Draft Finding = Out.report(
      levelOf(M), "access", siteOf(M),
      "{0} {1} bytes at byte {2:N} of {3}, which is no multiple of {1}",
      deedText(Run, M), Width, M.Offset,
      M.Evidence.In == Space::Shared && !M.Declared
          ? "dynamic shared memory"
          : quoted(M.Name, "a buffer"));
  if (M.RecordBytes)
    Finding->Message += ", for one of the records of " +
                        bytesText(M.RecordBytes) + " that data picks";
  if (Run.IsBlockAssumed)
    Finding->Message += ", assuming blocks are " + shapeText(Run.Launch.Block);
  if (M.Varies)
    Finding.note(M.Where,
                 "its addresses are off by different amounts, so make each row "
                 "or stride a multiple of {0} bytes",
                 Width);
  else if (M.HasAlignedStart)
    Finding.note(M.Where, "round the offset up to a multiple of {0} bytes",
                 Width);
  else
    Finding.note(
        M.Where,
        "this fails unless the memory starts as far off a multiple of {0}",
        Width);
  return Finding.fault(All, Run, M);
}

/// Whether the access starts a row whose length is an input and a little more.
bool startsPaddedRow(const Trial &Tried, const Profile &Run,
                     const Misalignment &M) {
  constexpr int64_t MostPadding = 32;
  return llvm::any_of(Tried.Run.Given->Values, [&](int64_t Length) {
    return Length > MostPadding && Run.isPassed(Length) &&
           llvm::any_of(llvm::seq(Length + 1, Length + MostPadding + 1),
                        [&](int64_t Padded) {
                          return M.Offset % Padded == 0 && Run.isPassed(Padded);
                        });
  });
}

/// Nearly all code that moves vectors takes its rows to be whole vectors, so
/// that alone is no fault for an odd size. Memory that the code carves up or
/// pads itself is.
std::optional<Level> judge(const Trial &Tried, const Profile &Run,
                           const Misalignment &M) {
  const Place &Site = *Run.Launch.Site;
  InputSet Inputs = Tried.Asked.at(Site).All;
  if (Tried.kind() == Scenario::Defaults)
    return Level::Error;
  if (Tried.kind() == Scenario::Round || Tried.areInGivenRanges(Inputs))
    return Level::Warning;
  // An input that counts bytes is never odd.
  if (Tried.kind() != Scenario::Ragged || (M.Offset % 2 && !M.HasAlignedStart))
    return std::nullopt;
  return (M.IsFirst || startsPaddedRow(Tried, Run, M)) && M.HasAlignedStart &&
                 !Tried.mayBeRefused(Site, Inputs)
             ? Level::Warning
             : Level::Note;
}
} // namespace

void checkMisalignedAccess(const Facts &All, Findings &Out) {
  for (const Profile &Run : All.Profiles)
    for (const Misalignment &M : Run.Misalignments)
      report(All, Run, M, Out);
  for (const Trial &Tried : trialsOf(All))
    for (const Profile &Run : Tried.Run.Profiles)
      for (const Misalignment &M : Run.Misalignments)
        if (std::optional<Level> Most = judge(Tried, Run, M))
          Tried.state(report(Tried.Run, Run, M, Out), {*Most},
                      Tried.Asked.at(Run.Launch.Site).All);
}

} // namespace cudamem
