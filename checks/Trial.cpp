#include "checks/Trial.h"

#include "checks/Thresholds.h"

namespace cudamem {

namespace {

/// A message that lists more is not read.
constexpr size_t MaxListed = 6;
} // namespace

std::vector<const Facts *> Trial::family() const {
  std::vector<const Facts *> Members;
  for (const Facts &Other : Asked.Scenarios)
    if (Other.Given->Is != Scenario::Defaults &&
        Other.Given->Family == Run.Given->Family)
      Members.push_back(&Other);
  return Members;
}

const Facts *Trial::sibling(Scenario::Kind Which) const {
  for (const Facts *Other : family())
    if (Other->Given->Is == Which)
      return Other;
  return nullptr;
}

const Launch *Trial::launchIn(Scenario::Kind Which, const Place &Site) const {
  const Facts *Other = sibling(Which);
  return Other ? Other->launchAt(Site) : nullptr;
}

InputSet Trial::variable(InputSet Inputs) const {
  for (auto [Index, Input] : llvm::enumerate(Asked.Inputs))
    Inputs &= ~(InputSet(Input.From == InputSource::Machine) << Index);
  return Inputs;
}

bool Trial::areNamed(InputSet Inputs) const {
  return Run.Given->AtNamedValue &&
         !(variable(Inputs) & ~Run.Given->AtNamedValue);
}

int64_t Trial::largestOf(InputSet Inputs) const {
  int64_t Largest = 0;
  for (auto [Index, Value] : llvm::enumerate(Run.Given->Values))
    Largest = std::max(Largest, isIn(Inputs, Index) ? Value : 0);
  return Largest;
}

bool Trial::areOnCommandLine(InputSet Inputs) const {
  return llvm::all_of(indicesOf(variable(Inputs)), [&](size_t Index) {
    return Asked.Inputs[Index].From == InputSource::CommandLine;
  });
}

bool Trial::hasWide(InputSet Inputs) const {
  return llvm::any_of(llvm::enumerate(Asked.Inputs), [&](const auto &Each) {
    return isIn(Inputs, Each.index()) && Each.value().IsWide &&
           Each.value().From != InputSource::Machine;
  });
}

bool Trial::fitsInMemory(double Bytes) const {
  return std::max(Run.DeviceBytes, Bytes) <=
         Run.Options.DeviceMemoryBudget.value_or(threshold::DeviceMemoryBytes);
}

InputSet Trial::likelyInputs() const {
  InputSet Likely = 0;
  if (const Facts *Round =
          kind() == Scenario::Defaults ? nullptr : sibling(Scenario::Round))
    for (auto [Index, Own, Usual] :
         llvm::enumerate(Run.Given->Values, Round->Given->Values))
      Likely |= InputSet(Own != Usual) << Index;
  if (!Likely)
    for (const SiteInputs &Site : llvm::make_second_range(Asked.Sites))
      Likely |= Site.All;
  return Likely;
}

Draft Trial::state(Draft Finding, const Judgement &Fair,
                   InputSet Inputs) const {
  const Scenario &Given = *Run.Given;
  Finding->Severity = std::min(Finding->Severity, Fair.Severity);
  if (!Fair.Reason.empty())
    Finding.note(Finding->Where, "{0}", Fair.Reason);
  Inputs = (Inputs ? Inputs : likelyInputs()) & ~Given.Idle;

  std::vector<std::pair<std::string, int64_t>> Values;
  for (auto [Index, Value] : llvm::enumerate(Given.Values)) {
    const ProgramInput &Input = Asked.Inputs[Index];
    if (!isIn(Inputs, Index) &&
        (Given.Is != Scenario::Named || !isIn(Given.AtNamedValue, Index)))
      continue;
    Values.emplace_back(Input.Name, Value);
  }
  // If some are to be left out, let them be those that are alike.
  auto Peers = [All = Values](const auto &Each) {
    return llvm::count(llvm::make_second_range(All), Each.second);
  };
  if (Values.size() > MaxListed)
    std::ranges::stable_sort(Values, {}, Peers);
  Finding->Message.insert(0, Given.Is == Scenario::Defaults
                                 ? "with no arguments, "
                                 : valuesText(Values));
  InputWitness &Told = Finding->Evidence.Inputs.emplace();
  if (Given.CommandLine && areOnCommandLine(Inputs))
    Told.CommandLine = knownWords(*Given.CommandLine);
  if (Told.CommandLine && !Told.CommandLine->empty())
    Finding.note(Finding->Where, "run the program with '{0}' to see it",
                 llvm::join(*Told.CommandLine, " "));
  return Finding;
}

std::vector<Trial> trialsOf(const Facts &All) {
  std::vector<Trial> Trials;
  for (const Inquiry &Asked : All.Inquiries)
    for (const Facts &Run : Asked.Scenarios)
      Trials.emplace_back(Asked, Run);
  return Trials;
}

std::string valuesText(llvm::ArrayRef<std::pair<std::string, int64_t>> Values) {
  std::vector<std::string> Parts;
  for (const auto &[Name, Value] : Values)
    if (std::string Part = llvm::formatv("'{0}' = {1}", Name, Value);
        !Name.empty() && !llvm::is_contained(Parts, Part))
      Parts.push_back(std::move(Part));
  if (Parts.empty())
    return "for some input, ";
  if (Parts.size() > MaxListed) {
    Parts[MaxListed - 1] =
        llvm::formatv("{0} more", Parts.size() - MaxListed + 1);
    Parts.resize(MaxListed);
  }
  std::string Last = std::move(Parts.back());
  Parts.pop_back();
  return "with " + llvm::join(Parts, ", ") + (Parts.empty() ? "" : " and ") +
         Last + ", ";
}

} // namespace cudamem
