#include "analysis/scenarios/Search.h"

#include "analysis/facts/Budgets.h"
#include "analysis/scenarios/Variations.h"
#include "llvm/Support/SaveAndRestore.h"

#include <cmath>

namespace cudamem {

namespace {

/// Far enough past the limit for the blocks that are run to pass it too.
constexpr double PastSigned = 1.2 * 0x1p31, PastUnsigned = 1.2 * 0x1p32;

bool runsNothing(const Place &, unsigned) { return false; }

/// The highest index that each launch uses, and that of all buffers in words.
std::map<Place, double> reachOf(const Facts &Run) {
  std::map<Place, double> Highest{{Place(), Run.LargestBuffer / sizeof(float)}};
  for (const Profile &P : Run.Profiles) {
    if (!P.Steps)
      continue;
    double &AtSite = Highest[*P.Launch.Site];
    AtSite = std::max<double>(AtSite, P.HighestIndex);
  }
  return Highest;
}

std::set<Place> overflowsOf(const Facts &Run) {
  std::set<Place> Causes;
  for (const SizeOverflow &O : Run.Overflows)
    Causes.insert(O.Cause.Where);
  for (const Profile &P : Run.Profiles)
    if (!P.Overflows.empty())
      Causes.insert(P.Overflows.front().Cause.Where);
  return Causes;
}

/// Runs the scenarios of one family.
class FamilySearch {
public:
  FamilySearch(ScenarioRunner &Runner, const Family &Of, const Facts &First,
               Inquiry &Asked)
      : Runner(Runner), Of(Of), Graph(Of.graph()), First(First), Asked(Asked),
        Round(Asked.Scenarios.size()) {}

  void search();

private:
  /// Whether the launch is this family's, or one that no family expects.
  bool isOwn(const Place &Site, unsigned Kernel) const;
  /// Absent, or null, once the budget is spent.
  std::optional<Facts> run(Scenario Given, bool RunsKernels = true);
  const Facts *add(Scenario Given, bool RunsKernels = true);
  /// An access or copy that overruns.
  struct Suspect {
    Place Where, Site;
    InputSet OfBuffer = 0;
    bool IsLocal = false, FollowsFromBlock = false, IsCopy = false;
    /// It overruns in the first launch from its site.
    bool IsEarly = false;
  };
  void challenge(const Scenario &Failing, const Suspect &Found);
  void challengeOverruns(const Facts &Run);
  bool meansHugeSizes() const;
  /// \p Inputs are those that have grown.
  void addHuge(const Valuation &Values, InputSet Inputs);
  /// With those of \p Inputs small that play no part in the overflow.
  void addShrunk(Scenario Least, InputSet Inputs, const Place &Cause);
  void growPast(double Index, const std::map<Place, double> &Doubled,
                InputSet Growing);
  void growHuge();

  ScenarioRunner &Runner;
  const Family &Of;
  const InputGraph &Graph;
  const Facts &First;
  Inquiry &Asked;
  unsigned Round;
  std::set<Valuation> Grown;
  std::set<Place> Shrunk;
};

bool FamilySearch::isOwn(const Place &Site, unsigned Kernel) const {
  auto IsIt = [&](const Demand &D) {
    return D.Kernel == Kernel && D.Where == Site;
  };
  if (llvm::any_of(llvm::make_pointee_range(Of.members()), IsIt) ||
      llvm::none_of(Graph.Demands, IsIt))
    return true;
  // No round size leads to the launch for a remainder.
  return Asked.Scenarios.size() > Round &&
         !Asked.Scenarios[Round].launchAt(Site);
}

std::optional<Facts> FamilySearch::run(Scenario Given, bool RunsKernels) {
  Given.Family = Round;
  auto IsOwn = [&](const Place &Site, unsigned Kernel) {
    return isOwn(Site, Kernel);
  };
  return Runner.run(Graph, std::move(Given),
                    RunsKernels ? ScenarioRunner::Filter(IsOwn) : runsNothing);
}

const Facts *FamilySearch::add(Scenario Given, bool RunsKernels) {
  std::optional<Facts> Run = run(std::move(Given), RunsKernels);
  return Run ? &Asked.Scenarios.emplace_back(std::move(*Run)) : nullptr;
}

void FamilySearch::challenge(const Scenario &Failing, const Suspect &Found) {
  const Place &Where = Found.Where;
  // A limit of the code's own is at fault only if nothing else sizes the
  // object.
  bool IsAtLimit = Failing.Is == Scenario::Large;
  SiteInputs Site = Asked.at(Found.Site);
  InputSet Held = IsAtLimit ? Failing.AtNamedValue & Site.All
                  : Found.FollowsFromBlock && Site.GuardedAxes ? Site.grid()
                                                               : 0;
  if ((IsAtLimit && (Found.OfBuffer || !Held)) || First.overrunsAt(Where) ||
      Asked.Challenges.contains({Where, Failing.Is}))
    return;
  // The work has to be large enough to meet that limit.
  if (IsAtLimit && Site.GuardedAxes && (Held & ~Site.grid()))
    Held |= Site.grid();
  InputSet Inputs = Site.All & Of.sizes();
  // A branch on any other may have led here.
  for (auto [Index, V] : llvm::enumerate(Graph.Variables))
    if (Index != Graph.Count && !V.Cases.empty() && !V.IsSize)
      Inputs |= InputSet(1) << Index;
  ChallengeResult &Result =
      Asked.Challenges[{Where, Failing.Is}] = {.Held = Held};
  // Padding may hide a copy's excess for tiny sizes, if all are the buffer's
  // own.
  bool TriesTiny = !Found.IsCopy || (Inputs & ~Found.OfBuffer);
  for (Scenario &Given : challenges(Of, Failing.Values, Inputs & ~Held,
                                    Found.OfBuffer, TriesTiny)) {
    std::optional<Facts> Run = Runner.run(
        Graph, std::move(Given),
        [&](const Place &Other, unsigned) { return Other == Found.Site; },
        Found.IsEarly ? std::optional(Found.Site) : std::nullopt);
    if (!Run)
      return;
    bool Overruns = Run->overrunsAt(Where);
    // A thread's own array is only heard of when it is left.
    auto WasRun = [](const Profile &P) { return P.Steps != 0; };
    bool Fits = Found.IsLocal ? !Overruns && llvm::any_of(Run->Profiles, WasRun)
                              : Run->fitsAt(Where);
    if (Fits)
      return;
    ++Result.Tried;
    Result.Failed += Overruns;
  }
  Result.Stands = true;
}

void FamilySearch::challengeOverruns(const Facts &Run) {
  for (const Misuse &M : Run.Misuses)
    if (M.isOverrun())
      challenge(*Run.Given, {.Where = M.where(),
                             .Site = M.where(),
                             .OfBuffer = Asked.Sizes.lookup(M.Target.Origin),
                             .IsCopy = true});
  for (const Profile &P : Run.Profiles)
    for (const Overrun &O : P.Overruns) {
      SiteInputs Site = Asked.at(P.Launch.Site);
      bool IsDynamicShared = O.Evidence.In == Space::Shared && !O.Declared;
      challenge(
          *Run.Given,
          {O.Where, *P.Launch.Site,
           IsDynamicShared ? Site.SharedBytes
                           : Asked.Sizes.lookup(Run.bufferOf(P, O).Origin),
           O.IsLocal,
           O.FollowsFromBlock && O.Evidence.In == Space::Shared &&
               !Site.ChoosesBlock && !Site.SharedBytes,
           /*IsCopy=*/false, Run.launchOf(P) == Run.launchAt(*P.Launch.Site)});
    }
}

bool FamilySearch::meansHugeSizes() const {
  for (auto [Index, Input] : llvm::enumerate(Asked.Inputs))
    if (Input.IsWide && isIn(Of.sizes(), Index))
      return true;
  return Graph.WidensLate || Asked.TestsForHugeSizes ||
         std::ranges::count(Asked.Scenarios[Round].Profiles, true,
                            &Profile::WidensLate);
}

void FamilySearch::addHuge(const Valuation &Values, InputSet Inputs) {
  std::optional<Facts> Whole = run({Scenario::Huge, 0, Values});
  if (!Whole)
    return;
  for (auto [Index, V] : llvm::enumerate(Graph.Variables))
    Inputs |= Of.sizes() & InputSet(V.IsMargin) << Index;
  // Notes are not worth the runs.
  if (!std::has_single_bit(Inputs) && meansHugeSizes() &&
      !Asked.HasUnfollowedCaller)
    for (const Place &Cause : overflowsOf(*Whole))
      if (Shrunk.size() < budget::MaxShrunkOverflows &&
          Shrunk.insert(Cause).second)
        addShrunk(*Whole->Given, Inputs, Cause);
  Asked.Scenarios.push_back(std::move(*Whole));
}

void FamilySearch::addShrunk(Scenario Least, InputSet Inputs,
                             const Place &Cause) {
  // A better witness must not cost other launches their search.
  llvm::SaveAndRestore Spent(Runner.steps());
  std::optional<Facts> Best;
  for (size_t Index : indicesOf(Inputs)) {
    Scenario Given = Least;
    Given.Values[Index] = Of.round()[Index];
    Given.Values = smallest(Of, Given.Values, InputSet(1) << Index, true);
    Given.Idle |= InputSet(1) << Index;
    std::optional<Facts> Run =
        Of.launches(Given.Values) ? run(Given) : std::nullopt;
    if (Run && overflowsOf(*Run).contains(Cause)) {
      Least = std::move(Given);
      Best = std::move(Run);
    }
  }
  if (Best)
    Asked.Scenarios.push_back(std::move(*Best));
}

void FamilySearch::growPast(double Index,
                            const std::map<Place, double> &Doubled,
                            InputSet Growing) {
  // For each power by which indices grow, the highest of them.
  std::map<long, double> Highest;
  for (const auto &[Site, Before] : reachOf(Asked.Scenarios[Round]))
    if (auto After = Doubled.find(Site);
        Before > 1 && After != Doubled.end() && After->second > 1.5 * Before) {
      double &OfPower = Highest[std::lround(std::log2(After->second / Before))];
      OfPower = std::max(OfPower, Before);
    }
  auto Try = [&](InputSet Inputs, double Factor) {
    std::optional<Valuation> Values = scaled(Of, Inputs, Factor);
    if (Values && Grown.insert(*Values).second)
      addHuge(*Values, Inputs);
    return Values.has_value();
  };
  // The highest power gives the most modest sizes.
  for (auto [Power, Reach] : llvm::reverse(Highest))
    // A check on the whole may leave one size free.
    if (!Try(Growing, std::pow(Index / Reach, 1.0 / Power)) &&
        Asked.TestsForHugeSizes)
      for (InputSet Left = Growing; Left; Left &= Left - 1)
        Try(Left & -Left, Index / Reach);
}

void FamilySearch::growHuge() {
  Valuation Twice = doubled(Of);
  InputSet Growing = 0;
  for (auto [Index, New, Old] : llvm::enumerate(Twice, Of.round()))
    Growing |= InputSet(New != Old) << Index;
  std::optional<Facts> Run =
      Growing ? run({Scenario::Challenge, 0, Twice}) : std::nullopt;
  if (!Run)
    return;
  std::map<Place, double> Doubled = reachOf(*Run);
  growPast(PastSigned, Doubled, Growing);
  if (meansHugeSizes())
    growPast(PastUnsigned, Doubled, Growing);
}

void FamilySearch::search() {
  if (!add({Scenario::Round, 0, Of.round()}))
    return;
  for (auto Vary : {raggedScenarios, smallScenarios, largeScenarios,
                    namedScenarios, scenariosPastLimits})
    for (Scenario &Given : Vary(Of)) {
      bool RunsKernels =
          Given.Is != Scenario::Larger && Given.Is != Scenario::PastLimit;
      add(std::move(Given), RunsKernels);
    }
  for (const Facts &Run : llvm::drop_begin(Asked.Scenarios, Round))
    if (Run.Given->Is == Scenario::Round || Run.Given->Is == Scenario::Large)
      challengeOverruns(Run);
  // Sizes that break a buffer as they are can show nothing more by growing.
  const Facts &Usual = Asked.Scenarios[Round];
  if (llvm::none_of(Usual.Misuses, std::mem_fn(&Misuse::isOverrun)) &&
      llvm::all_of(Usual.Profiles,
                   [](const Profile &P) { return P.Overruns.empty(); }))
    growHuge();
}

void noteLaunches(const Facts &First, Inquiry &Asked) {
  for (const Launch &L : First.Launches)
    if (auto Site = Asked.Sites.find(L.where()); Site != Asked.Sites.end()) {
      Site->second.ChoosesGridX |= !L.Grid[0];
      if (L.Profile)
        Site->second.GuardedAxes |= First.Profiles[*L.Profile].GuardedAxes;
    }
}

/// Returns the sites that were left when the budget ran out.
std::vector<const Demand *> inquire(ScenarioRunner &Runner,
                                    const InputGraph &Graph, const Facts &First,
                                    Inquiry &Asked) {
  if (Graph.Count)
    if (std::optional<Facts> Run =
            Runner.run(Graph, {Scenario::Defaults},
                       [](const Place &, unsigned) { return true; }))
      Asked.Scenarios.push_back(std::move(*Run));
  std::vector<const Demand *> Open;
  llvm::append_range(Open, llvm::make_pointer_range(Graph.Demands));
  // The way to a launch passes the most checks.
  std::ranges::stable_partition(
      Open, [](const Demand *D) { return D->Kernel.has_value(); });
  while (!Open.empty() && !Runner.isSpent()) {
    Family Next(Graph, Open, Runner.steps());
    if (Next.isFeasible() &&
        (Next.sizes() || Graph.Variables.size() > Graph.Count.has_value()))
      FamilySearch(Runner, Next, First, Asked).search();
    if (Runner.isSpent())
      llvm::append_range(Open, Next.members());
  }
  return Open;
}
} // namespace

void searchForFaults(const ScenarioTools &With,
                     llvm::ArrayRef<InputGraph> Graphs, Facts &Out) {
  if (Out.Lost == HostLoss::Anywhere)
    return;
  ScenarioRunner Runner(With, Out);
  for (const InputGraph &Graph : Graphs) {
    Inquiry Asked = Graph.Asked;
    noteLaunches(Out, Asked);
    for (const Demand *Left : inquire(Runner, Graph, Out, Asked))
      if (Left->Kernel)
        Out.Sites.push_back(
            {Left->Where, SiteKind::Launch, Gap::InputsUntried});
    Out.Inquiries.push_back(std::move(Asked));
  }
}

} // namespace cudamem
