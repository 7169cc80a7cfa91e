// The numbers that an entry point is told, from wherever they come. The first
// run finds them, and a scenario gives them values.

#ifndef CUDAMEM_ANALYSIS_HOST_ENTRYINPUTS_H
#define CUDAMEM_ANALYSIS_HOST_ENTRYINPUTS_H

#include "analysis/facts/AnalysisOptions.h"
#include "analysis/facts/Scenarios.h"
#include "analysis/host/OptionalInputs.h"
#include "analysis/sites/Program.h"

namespace cudamem {

/// The same in each run of an entry point: a declaration or expression, and an
/// offset or the calls that lead to it.
using InputKey = std::pair<const void *, int64_t>;

/// What a scenario tells a run.
struct Replay {
  std::optional<Words> CommandLine;
  llvm::DenseMap<InputKey, int64_t> Values;
  /// Unseen code is taken to leave integers and pointers as they are.
  bool TrustsUnseenCode = false;
  /// The sizes need more than 32 bits.
  bool IsHuge = false;
  /// A path ends with its first launch from here.
  std::optional<Place> LastLaunch;
};

struct FoundInput {
  InputKey Key;
  InputSource From;
  ScalarType Type;
  /// Where it is first read, or null.
  const clang::Expr *Site = nullptr;
  /// The variable that holds a stored one, or null.
  const clang::NamedDecl *Object = nullptr;
  /// On the command line: its index in `argv`, or the option that it follows.
  unsigned Position = 0;
  std::string Option;
  /// The first of its symbols, and that one's stand-in.
  SymbolId Symbol = 0;
  int64_t StandIn = 0;
  /// The program may have made it itself, in a way that we lost track of.
  bool MayBeWorkedOut = false;
};

class EntryInputs {
public:
  EntryInputs(Program &Source, Unknowns &Names, OptionalInputs &Optional,
              const AnalysisOptions &Options, const Replay *Given)
      : Source(Source), Names(Names), Optional(Optional), Options(Options),
        Given(Given) {}

  /// Whether a value of this type could be a size. Narrower integers and
  /// enumerations are modes.
  bool canBeSize(clang::QualType Type) const;
  /// \p Unknown is the value of \p Input, unless a scenario gives another.
  Value admit(Value Unknown, FoundInput Input);
  /// Gives an input that has just got its name the stand-in that the settings
  /// ask for.
  void applySettings(Value &Named) const;

  /// A library has put in \p O what it made of the program's own values.
  void noteReworked(const Object &O) { Reworked.insert(O.Serial); }
  bool isReworked(const Object &O) const { return Reworked.contains(O.Serial); }

  /// Null outside a scenario.
  const Replay *scenario() const { return Given; }
  const std::vector<FoundInput> &all() const { return Found; }
  /// An index into `all()`.
  std::optional<unsigned> indexOf(SymbolId Id) const;
  /// As the user knows it, or "".
  std::string nameOf(const FoundInput &Input) const;
  /// Null unless the settings give one.
  const InputRange *rangeOf(const FoundInput &Input) const;

private:
  Program &Source;
  Unknowns &Names;
  OptionalInputs &Optional;
  const AnalysisOptions &Options;
  const Replay *Given;
  std::vector<FoundInput> Found;
  llvm::DenseMap<InputKey, unsigned> ByKey;
  llvm::DenseMap<SymbolId, unsigned> BySymbol;
  llvm::DenseSet<uint32_t> Reworked;
};

} // namespace cudamem

#endif
