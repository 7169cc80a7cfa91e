#include "tool/fix/Proof.h"

#include "tool/select/Fingerprint.h"
#include "llvm/ADT/StringSet.h"

namespace cudamem {
namespace {

/// Each round is one more analysis, however many fixes it tries.
constexpr unsigned MaxRounds = 8;

std::string keyOf(const Finding &Found, Sources &Files) {
  return Found.Where.File + identityOf(Found, Files);
}

/// How often each finding occurs, whatever its line.
struct Census {
  llvm::StringMap<int> All, Serious, LostParts;
  /// By kernel.
  llvm::StringMap<int> UnknownAccesses;
  /// By place, one for each unit and configuration.
  std::multimap<Place, const Finding *> ByPlace;
  llvm::StringMap<std::set<std::optional<std::string>>> Footprints;

  Census(const Report &Result, Sources &Files) {
    for (const Finding &Found : Result.Findings) {
      std::string Key = keyOf(Found, Files);
      ++All[Key];
      ByPlace.emplace(Found.Where, &Found);
      Serious[Key] += Found.Severity != Level::Note;
    }
    for (const AccessFigures &A : Result.Accesses)
      UnknownAccesses[A.Kernel] += A.Known == Basis::Unknown;
    for (const auto &[Kernel, Digest] : Result.Footprints)
      Footprints[Kernel].insert(Digest);
    for (const Skipped &Skip : Result.Skips)
      LostParts[Skip.Where.File] += Skip.Lost;
  }

  std::vector<const Finding *> sightingsOf(const Finding &Found) const {
    std::vector<const Finding *> Like;
    for (const auto &[Where, Other] :
         llvm::make_range(ByPlace.equal_range(Found.Where)))
      if (Other->Check == Found.Check && Other->Kind == Found.Kind)
        Like.push_back(Other);
    return Like;
  }
};

bool edits(const Finding &Found, const llvm::StringSet<> &Paths) {
  return Paths.contains(Found.Unit) ||
         llvm::any_of(Found.Remedy->Edits, [&](const Edit &E) {
           return Paths.contains(E.Range.File);
         });
}

/// One analysis of the code with all surviving fixes in it.
class Round {
public:
  Round(llvm::ArrayRef<Finding *> Tried, const Census &Before, Sources &Files,
        const Report &After, Sources &FixedFiles)
      : Tried(Tried), Before(Before), Files(Files), After(After),
        FixedFiles(FixedFiles), Now(After, FixedFiles) {}

  /// Takes away the fixes that did harm or no good, if any.
  bool rejectFailures() {
    rejectUseless();
    llvm::copy_if(Tried, std::back_inserter(Rejected),
                  [&](Finding *Found) { return movesElements(*Found); });
    if (Rejected.empty())
      rejectHarmful();
    for (Finding *Found : Rejected)
      Found->Remedy.reset();
    return !Rejected.empty();
  }

private:
  bool movesElements(const Finding &Found) const {
    if (!Found.Remedy->KeepsElements)
      return false;
    const std::string &Kernel = Found.Evidence.Launch->Kernel;
    auto Old = Before.Footprints.lookup(Kernel),
         New = Now.Footprints.lookup(Kernel);
    // A finding also goes when its address is no longer known.
    return Now.UnknownAccesses.lookup(Kernel) >
               Before.UnknownAccesses.lookup(Kernel) ||
           (Old != New && !Old.contains(std::nullopt) &&
            !New.contains(std::nullopt));
  }

  void rejectUseless() {
    llvm::StringMap<int> Cured;
    for (Finding *Found : Tried) {
      std::string Key = keyOf(*Found, Files);
      int Gone = std::max(Before.All.lookup(Key) - Now.All.lookup(Key),
                          Before.Serious.lookup(Key) - Now.Serious.lookup(Key));
      Cured[Key] +=
          llvm::count_if(Before.sightingsOf(*Found), [&](const Finding *Seen) {
            return Seen->Severity != Level::Note ||
                   Found->Severity == Level::Note;
          });
      if (std::max(Cured[Key], 1) > Gone)
        Rejected.push_back(Found);
    }
  }

  void rejectHarmful() {
    // Fixes may harm only together, as paddings that share a size limit do.
    // So a function gives up one, the least valuable, in each round.
    llvm::StringMap<Finding *> Suspects;
    for (Finding *Found : Tried)
      Suspects[Found->Where.File + Found->Function] = Found;
    llvm::StringSet<> Harmed;
    for (const Finding &Found : After.Findings) {
      std::string Key = keyOf(Found, FixedFiles);
      if (Now.Serious.lookup(Key) <= Before.Serious.lookup(Key))
        continue;
      if (Finding *Suspect = Suspects.lookup(Found.Where.File + Found.Function))
        Rejected.push_back(Suspect);
      else
        Harmed.insert_range(std::array{Found.Unit, Found.Where.File});
    }
    for (const auto &[File, Count] : Now.LostParts)
      if (Count > Before.LostParts.lookup(File))
        Harmed.insert(File);
    llvm::copy_if(Tried, std::back_inserter(Rejected),
                  [&](Finding *Found) { return edits(*Found, Harmed); });
    if (Rejected.empty() && !Harmed.empty())
      Rejected = Tried;
    rejectSharers();
  }

  /// An edit stays for as long as any finding asks for it.
  void rejectSharers() {
    std::set<std::vector<Edit>> Banned;
    for (Finding *Found : Rejected)
      Banned.insert(Found->Remedy->Edits);
    for (Finding *Found : Tried)
      if (Banned.contains(Found->Remedy->Edits))
        Rejected.push_back(Found);
  }

  llvm::ArrayRef<Finding *> Tried;
  const Census &Before;
  Sources &Files;
  const Report &After;
  Sources &FixedFiles;
  Census Now;
  std::vector<Finding *> Rejected;
};

} // namespace

ProvedFixes proveFixes(llvm::MutableArrayRef<Finding> Candidates,
                       const Report &Before, Sources &Files, Reanalyse Lint) {
  std::vector<Finding *> ByValue;
  llvm::append_range(ByValue, llvm::make_pointer_range(Candidates));
  llvm::stable_sort(ByValue, [](const Finding *A, const Finding *B) {
    return std::tie(A->Severity, A->Waste) > std::tie(B->Severity, B->Waste);
  });
  Census Original(Before, Files);
  // Where another configuration offers no fix, it may have seen why not.
  for (Finding *Found : ByValue)
    if (llvm::any_of(Original.sightingsOf(*Found), [](const Finding *Seen) {
          return !Seen->Remedy && !Seen->IsLinked;
        }))
      Found->Remedy.reset();
  ProvedFixes Proved;
  std::vector<Finding *> Tried, Clashing;
  for (unsigned Left = MaxRounds; Left && !Proved.Count; --Left) {
    EditSet Edits;
    Tried.clear();
    Clashing.clear();
    for (Finding *Found : ByValue)
      if (Found->Remedy)
        (Edits.add(*Found->Remedy) ? Tried : Clashing).push_back(Found);
    if (Tried.empty())
      break;
    Overlay Texts = Edits.applied(Files);
    Report After = Lint(Texts);
    Sources FixedFiles = Files.with(Texts);
    if (!Round(Tried, Original, Files, After, FixedFiles).rejectFailures())
      Proved = {std::move(Edits), Tried.size()};
  }
  for (Finding *Found : Proved.Count ? Clashing : ByValue)
    Found->Remedy.reset();
  return Proved;
}

} // namespace cudamem
