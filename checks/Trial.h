// A scenario as the checks see it. Inputs have relations that we cannot see, so
// a fault in one scenario proves little: each check looks for a sign that the
// program means to accept those values.

#ifndef CUDAMEM_CHECKS_TRIAL_H
#define CUDAMEM_CHECKS_TRIAL_H

#include "checks/Findings.h"

namespace cudamem {

struct Judgement {
  Level Severity;
  /// Why the input is a fair one, or "".
  llvm::StringRef Reason;
};

class Trial {
public:
  Trial(const Inquiry &Asked, const Facts &Run) : Asked(Asked), Run(Run) {}

  const Inquiry &Asked;
  const Facts &Run;

  Scenario::Kind kind() const { return Run.Given->Is; }
  /// The first scenario of that kind in its family, or null.
  const Facts *sibling(Scenario::Kind Which) const;
  /// The first launch at \p Site in such a scenario, or null.
  const Launch *launchIn(Scenario::Kind Which, const Place &Site) const;
  /// Those of its family that are no challenges.
  std::vector<const Facts *> family() const;

  /// Whether unseen code has had one of \p Inputs before \p Site, and so may be
  /// there to refuse this value.
  bool mayBeRefused(const Place &Site, InputSet Inputs) const {
    return Asked.at(Site).Vetted & Inputs & ~Asked.Ranged;
  }
  /// Whether the code or the settings name the values of all \p Inputs, of
  /// which there are some or none.
  bool areNamed(InputSet Inputs) const;
  /// Whether the settings allow the values of all \p Inputs, and there are
  /// some.
  bool areInGivenRanges(InputSet Inputs) const {
    return Inputs && !(variable(Inputs) & ~Asked.Ranged);
  }
  /// Those that size the buffer of \p Fault.
  InputSet sizing(const Profile &Kernel, const AccessFault &Fault) const {
    return Asked.Sizes.lookup(Run.bufferOf(Kernel, Fault).Origin);
  }
  /// The largest of the values of \p Inputs, or 0.
  int64_t largestOf(InputSet Inputs) const;
  /// Whether anyone who runs the program can choose all of \p Inputs.
  bool areOnCommandLine(InputSet Inputs) const;
  bool hasWide(InputSet Inputs) const;
  /// Without the properties of the device.
  InputSet variable(InputSet Inputs) const;
  /// Whether the buffers, or \p Bytes if that is more, fit in memory.
  bool fitsInMemory(double Bytes = 0) const;

  /// Puts the values of \p Inputs before the message, and in the witness. The
  /// finding keeps its level if that is the lower.
  Draft state(Draft Finding, const Judgement &Fair, InputSet Inputs) const;

private:
  /// For a fault that rests on no input but through a branch: those that the
  /// scenario varies, or else all.
  InputSet likelyInputs() const;
};

std::vector<Trial> trialsOf(const Facts &All);

/// Such as "with 'n' = 1025 and 'rows' = 4, ". It leaves out those with no
/// name.
std::string valuesText(llvm::ArrayRef<std::pair<std::string, int64_t>> Values);

} // namespace cudamem

#endif
