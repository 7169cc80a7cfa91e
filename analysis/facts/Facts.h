// All that the analysis knows of one translation unit. Checks read nothing
// else.

#ifndef CUDAMEM_ANALYSIS_FACTS_FACTS_H
#define CUDAMEM_ANALYSIS_FACTS_FACTS_H

#include "analysis/facts/AnalysisOptions.h"
#include "analysis/facts/HostFacts.h"
#include "analysis/facts/KernelFacts.h"

namespace cudamem {

/// Something that the analysis did not follow or use.
struct Shortfall {
  enum Kind : uint8_t {
    HostStepsSpent,
    HostCallsTooDeep,
    HostRunCutShort,
    HostPathsLost,
    KernelStepsSpent,
    KernelCallsTooDeep,
    UnusedTemplate,
    UncalledFunctor,
    MisnamedHint,
    HintForNoParameter,
  };
  Kind Is;
  Place Where;
  /// The function at `Where`, and the name that the settings give.
  std::string Function, Setting;
};

/// Values that an entry point is run with.
struct Scenario {
  enum Kind : uint8_t {
    /// `main` gets no arguments.
    Defaults,
    /// Each integer is the same power of 2.
    Round,
    /// Each is one more than that.
    Ragged,
    /// Other values, to see whether a fault in the round scenario goes away.
    Challenge,
  };
  Kind Is = Defaults;
  /// For `main`, without the program's name.
  unsigned ArgumentCount = 0;
  /// By index in `argv`, or among the parameters. The others stay unknown.
  std::map<unsigned, int64_t> Values;
};

struct Facts;

/// An entry point that is told integers, and what it does for some values of
/// them.
struct Inquiry {
  /// Its place among the unit's host functions.
  unsigned Entry = 0;
  bool IsMain = false;
  /// The highest index in `argv` that it reads.
  unsigned ArgumentCount = 0;
  /// As in `Scenario::Values`, with the variable that first holds each, or "".
  std::map<unsigned, std::string> Inputs;
  /// The facts of each run. The challenges are all there, or none is.
  std::vector<Facts> Scenarios;
};

struct Facts : HostFacts {
  AnalysisOptions Options;
  std::string MainFile;
  bool HasMain = false;
  /// Errors took statements out of host code, so that the absence of an event
  /// proves nothing.
  bool HostCodeLost = false;
  std::vector<Kernel> Kernels;
  std::vector<Profile> Profiles;
  std::vector<DeviceVariable> Constants;
  std::vector<Shortfall> Shortfalls;
  /// Of the host runs. Empty unless the options ask for it.
  std::vector<TraceLine> Trace;
  /// One for each execution, and one more for each site in the source.
  std::vector<SiteCoverage> Sites;

  std::vector<Inquiry> Inquiries;
  /// Present in the facts of a scenario.
  std::optional<Scenario> Given;

  /// An access by which the kernel surely touches one of the launch's buffers.
  const Access *useOf(const Launch &L, size_t Buffer) const;
  /// Some launch of a kernel, since each has at least one profile.
  LaunchWitness witnessFor(unsigned Kernel) const;
  LaunchWitness witnessFor(const Launch &L) const;
};

} // namespace cudamem

#endif
