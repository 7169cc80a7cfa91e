#include "checks/FairInputs.h"

#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

namespace cudamem {

namespace {

/// Fewer may all have missed the inputs that are meant.
constexpr unsigned LeastFailingScenarios = 3;

/// The size of a buffer that is left at \p Where.
std::optional<uint64_t> overrunAt(const Facts &Run, const Place &Where) {
  for (const Profile &P : Run.Profiles)
    for (const Overrun &O : P.Overruns)
      if (P.Accesses[O.Access].Where == Where)
        return O.Evidence.ObjectBytes;
  for (const Misuse &M : Run.Misuses)
    if (M.Kind == MisuseKind::CopyOverrun && M.where() == Where)
      return M.Target.Bytes;
  return std::nullopt;
}

bool reachesSizedBuffer(const Profile &Run, const Place &Where) {
  return llvm::any_of(Run.Accesses, [&](const Access &A) {
    return A.Where == Where && A.Worst.ObjectBytes && !A.IsAlternative;
  });
}

bool reachesSizedBuffer(const Facts &Run, const Place &Where) {
  return llvm::any_of(
             Run.Profiles,
             [&](const Profile &P) { return reachesSizedBuffer(P, Where); }) ||
         Run.FittingCalls.contains(Where);
}

} // namespace

bool overrunsForEveryInput(const Inquiry &Asked, const Place &Where) {
  std::set<uint64_t> Sizes;
  unsigned Failing = 0;
  for (const Facts &Run : Asked.Scenarios) {
    if (std::optional<uint64_t> Bytes = overrunAt(Run, Where)) {
      Sizes.insert(*Bytes);
      Failing += Run.Given->Is != Scenario::Defaults;
    } else if (reachesSizedBuffer(Run, Where)) {
      return false;
    }
  }
  return Failing >= LeastFailingScenarios && Sizes.size() > 1;
}

bool overrunsInAddedBlock(const Inquiry &Asked, const Facts &Ragged,
                          const Profile &Run, const Overrun &Found) {
  const Place &Where = Run.Accesses[Found.Access].Where;
  auto Round = llvm::find_if(Asked.Scenarios, [](const Facts &Other) {
    return Other.Given->Is == Scenario::Round;
  });
  // Code out of sight may be there to refuse such a size.
  bool IsInSight = llvm::any_of(Ragged.Launches, [&](const Launch &L) {
    return L.SeesEverything && L.Profile &&
           &Ragged.Profiles[*L.Profile] == &Run;
  });
  if (!IsInSight || overrunAt(*Round, Where))
    return false;
  int64_t Size = Round->Given->Values.begin()->second;
  return llvm::any_of(Round->Profiles, [&](const Profile &Clean) {
    if (Clean.Launch.Site != Run.Launch.Site ||
        Clean.Launch.Block != Run.Launch.Block ||
        !reachesSizedBuffer(Clean, Where))
      return false;
    return llvm::any_of(llvm::seq(3), [&](int Axis) {
      // A grid with a block for each item grows without any rounding.
      bool Divides = Run.Launch.Grid[Axis] % (Size + 1);
      return Divides &&
             Found.Evidence.BlockIndex[Axis] >= Clean.Launch.Grid[Axis];
    });
  });
}

std::string scenarioText(const Inquiry &Asked, const Scenario &Given) {
  std::vector<std::string> Parts;
  Parts.reserve(Given.Values.size());
  for (auto [Index, Value] : Given.Values) {
    const std::string &Name = Asked.Inputs.at(Index);
    Parts.push_back(Name.empty()
                        ? llvm::formatv("argv[{0}] = {1}", Index, Value).str()
                        : llvm::formatv("'{0}' = {1}", Name, Value).str());
  }
  return "with " +
         (Parts.empty() ? "no arguments" : llvm::join(Parts, " and "));
}

} // namespace cudamem
