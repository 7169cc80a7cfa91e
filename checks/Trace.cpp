#include "checks/Trace.h"

#include "checks/Assumptions.h"
#include "checks/Findings.h"
#include "checks/Trial.h"

namespace cudamem {

namespace {

std::string verdictOn(const Copy &Made) {
  if (Made.Doubt)
    return "is not judged: " + reasonFor(*Made.Doubt).str();
  if (Made.ChangesNothing)
    return "brings bytes that are already there";
  return Made.ReadWithin ? "may bring new bytes, which may be read"
                         : "may bring new bytes, which nothing reads";
}

std::string launchText(const Profile &Run) {
  const LaunchWitness &Launch = Run.Launch;
  std::string Text = llvm::formatv(
      "run of '{0}' with grid {1} and block {2}{3}", Launch.Kernel,
      shapeText(Launch.Grid), shapeText(Launch.Block),
      Run.IsBlockAssumed ? " (assumed)" : "");
  for (const Argument &Passed : Launch.Arguments) {
    if (Passed.Slots.size() != 1)
      continue;
    const ArgumentSlot &Slot = Passed.Slots.front();
    if (!Slot.Buffer)
      Text += llvm::formatv(", '{0}' = {1}{2}", Passed.Name, Slot.Bits,
                            Slot.Assumed ? " (assumed)" : "");
    else if (std::optional<uint64_t> Bytes = Launch.Buffers[*Slot.Buffer].Bytes)
      Text += llvm::formatv(", '{0}' of {1} bytes", Passed.Name, *Bytes);
    else
      Text += llvm::formatv(", '{0}' of unknown size", Passed.Name);
  }
  return Text;
}

void traceScenario(const Trial &Tried, std::vector<TraceLine> &Lines) {
  constexpr llvm::StringLiteral Kinds[] = {
      "default", "round", "ragged",       "small", "large",
      "larger",  "named", "past a limit", "huge",  "challenge"};
  std::string Text = llvm::formatv("scenario ({0})", Kinds[Tried.kind()]);
  for (auto [Input, Value] :
       llvm::zip(Tried.Asked.Inputs, Tried.Run.Given->Values))
    Text += llvm::formatv(", '{0}' = {1}", Input.Name, Value);
  Lines.push_back({Tried.Asked.Entry, Text});
  std::set<std::pair<Place, Gap>> Gaps;
  for (const SiteCoverage &Site : Tried.Run.Sites)
    if (Site.Why && Gaps.emplace(Site.Where, *Site.Why).second)
      Lines.push_back(
          {Site.Where, "in it, not judged: " + reasonFor(*Site.Why).str()});
  for (const Profile &Run : Tried.Run.Profiles)
    if (Run.Steps)
      Lines.push_back({*Run.Launch.Site, "in it, " + launchText(Run)});
}

std::string figureText(const Access &A) {
  std::string Text =
      llvm::formatv("in all: {0:F0} {1} {2} requests ", A.Requests,
                    nameOf(A.Worst.In), nameOf(A.Worst.Op));
  if (A.Known == Basis::Unknown)
    return Text + "get no figure, as too many have unknown addresses";
  return Text + llvm::formatv("cost {0:F0}, ideal {1:F0} ({2}){3}", A.Actual,
                              A.Ideal, nameOf(A.Known), assumptionsText(A))
                    .str();
}

} // namespace

std::vector<TraceLine> traceOf(const Facts &All) {
  std::vector<TraceLine> Lines = All.Trace;
  for (const Copy &Made : All.Copies)
    Lines.push_back({Made.where(), "host: the copy " + verdictOn(Made)});
  for (const Profile &Run : All.Profiles) {
    Lines.push_back({Run.Launch.Site.value_or(All.Kernels[Run.Kernel].Where),
                     launchText(Run)});
    llvm::append_range(Lines, Run.Trace);
    for (const Access &A : Run.Accesses)
      Lines.push_back({A.Where, figureText(A)});
    if (Run.BoundsGap)
      Lines.push_back(
          {All.Kernels[Run.Kernel].Where,
           "some bounds were not checked: " + reasonFor(*Run.BoundsGap).str()});
    if (Run.Block.RaceGap)
      Lines.push_back({All.Kernels[Run.Kernel].Where,
                       "some accesses were not searched for races: " +
                           reasonFor(*Run.Block.RaceGap).str()});
  }
  for (const Trial &Tried : trialsOf(All))
    traceScenario(Tried, Lines);
  return Lines;
}

} // namespace cudamem
