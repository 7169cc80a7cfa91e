// What an entry point is told, and the values that it is run again with.

#ifndef CUDAMEM_ANALYSIS_FACTS_SCENARIOS_H
#define CUDAMEM_ANALYSIS_FACTS_SCENARIOS_H

#include "findings/Place.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

#include "llvm/ADT/DenseMap.h"
#include <array>
#include <bit>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace cudamem {

/// Bit `i` stands for `Inquiry::Inputs[i]`.
using InputSet = uint64_t;
inline bool isIn(InputSet Set, size_t Index) { return Set >> Index & 1; }
inline auto indicesOf(InputSet Set) {
  return llvm::make_filter_range(
      llvm::seq<size_t>(std::bit_width(Set)),
      [Set](size_t Index) { return isIn(Set, Index); });
}

/// The arguments of `main`, without the program's name. A word is absent when
/// we cannot tell what it should be, as for the name of a file.
using Words = std::vector<std::optional<std::string>>;

/// Absent unless all are known.
inline std::optional<std::vector<std::string>> knownWords(const Words &Line) {
  std::vector<std::string> Known;
  for (const std::optional<std::string> &Word : Line) {
    if (!Word)
      return std::nullopt;
    Known.push_back(*Word);
  }
  return Known;
}

enum class InputSource : uint8_t {
  CommandLine,
  Parameter,
  /// A field or variable that a caller, a file or unseen code has set.
  Stored,
  /// What a call returns that we cannot follow.
  Result,
  /// It has the value of the usual machine in every scenario.
  Machine,
};

struct ProgramInput {
  /// A variable or a short expression, or "".
  std::string Name;
  InputSource From = InputSource::Parameter;
  /// The code holds it in 64 bits.
  bool IsWide = false;
};

/// The inputs that one launch, copy or allocation rests on.
struct SiteInputs {
  /// With those of its buffers' sizes.
  InputSet All = 0;
  std::array<InputSet, 3> Grid{};
  InputSet Block = 0, SharedBytes = 0;
  /// Those in a kernel's integer arguments.
  InputSet Passed = 0;
  /// Unseen code has had or made these, and may keep some values from them.
  InputSet Vetted = 0;
  /// The host code works out its block, whether or not from inputs.
  bool ChoosesBlock = false;
  /// Likewise the x of its grid, for some caller.
  bool ChoosesGridX = false;
  /// Bit 0, 1 or 2: the last step to that axis of the grid rounds up.
  unsigned RoundedUpAxes = 0;
  /// As in `Profile`.
  unsigned GuardedAxes = 0;

  InputSet grid() const { return Grid[0] | Grid[1] | Grid[2]; }
};

struct Scenario {
  enum Kind : uint8_t {
    /// `main` gets no arguments, and nothing else is chosen.
    Defaults,
    /// Powers of 2 that pass the program's checks. The kinds below each vary
    /// one of these.
    Round,
    /// As little more as the checks allow.
    Ragged,
    /// The least that they allow.
    Small,
    /// The most that they allow of inputs with a low limit, and large values
    /// for
    /// what chooses a block or its shared memory; and then twice those.
    Large,
    Larger,
    /// One input has a value that the code or the settings name.
    Named,
    /// One input has the nearest value that breaks a limit of launches.
    PastLimit,
    /// Indices pass 32 bits.
    Huge,
    /// Other values, to see whether a fault of the round scenario goes away.
    Challenge,
  };
  Kind Is = Defaults;
  /// The index of the round scenario that it varies, or its own.
  unsigned Family = 0;
  /// By index in `Inquiry::Inputs`.
  std::vector<int64_t> Values;
  /// Those whose values the code or the settings name.
  InputSet AtNamedValue = 0;
  /// Those that were made small again, and an overflow stayed.
  InputSet Idle = 0;
  /// Present when it runs `main`.
  std::optional<Words> CommandLine;
};

struct ChallengeResult {
  unsigned Tried = 0, Failed = 0;
  /// All were tried, and none stayed in bounds.
  bool Stands = false;
  /// The inputs that kept their values.
  InputSet Held = 0;
};

struct Facts;

/// An entry point that is told numbers, and what it does for some values of
/// them.
struct Inquiry {
  Place Entry;
  std::vector<ProgramInput> Inputs;
  /// Those that stay in a range that the settings give.
  InputSet Ranged = 0;
  /// Only one program calls it, by ways that no run has followed to the end.
  bool HasUnfollowedCaller = false;
  /// The code compares a size with the limit of 32 bits.
  bool TestsForHugeSizes = false;
  /// The factors of the products that it compares so. A test of one value alone
  /// only guards a conversion.
  InputSet InHugeProducts = 0;
  std::map<Place, SiteInputs> Sites;
  /// Those that size a buffer, by its `Buffer::Origin`.
  llvm::DenseMap<int64_t, InputSet> Sizes;
  /// The facts of each run.
  std::vector<Facts> Scenarios;
  /// For each access or copy that overruns in a round or a large scenario.
  std::map<std::pair<Place, Scenario::Kind>, ChallengeResult> Challenges;

  /// None for a place that only a scenario has reached.
  SiteInputs at(const std::optional<Place> &Where) const {
    auto Found = Where ? Sites.find(*Where) : Sites.end();
    return Found == Sites.end() ? SiteInputs() : Found->second;
  }
};

} // namespace cudamem

#endif
