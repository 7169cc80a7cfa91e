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

/// A command line that the program is run with.
struct Scenario {
  enum Kind : uint8_t {
    /// There are no arguments.
    Defaults,
    /// Each integer is the same power of 2.
    Round,
    /// Each is one more than that.
    Ragged,
    /// Other values, to see whether a fault in the round scenario goes away.
    Challenge,
  };
  Kind Is = Defaults;
  /// Without the program's name.
  unsigned Count = 0;
  /// By index in `argv`. The other arguments stay unknown.
  std::map<unsigned, int64_t> Values;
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

  /// The highest index in `argv` that the program reads.
  unsigned ArgumentCount = 0;
  /// Those that it reads as integers, and the variable that first holds each.
  std::map<unsigned, std::string> IntegerArguments;
  /// The facts of runs with such arguments. Challenges are all there, or none
  /// is.
  std::vector<Facts> Scenarios;
  /// Present in the facts of those.
  std::optional<Scenario> Given;

  /// An access by which the kernel surely touches one of the launch's buffers.
  const Access *useOf(const Launch &L, size_t Buffer) const;
  /// Some launch of a kernel, since each has at least one profile.
  LaunchWitness witnessFor(unsigned Kernel) const;
  LaunchWitness witnessFor(const Launch &L) const;
};

} // namespace cudamem

#endif
