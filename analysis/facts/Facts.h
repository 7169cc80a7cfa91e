// All that the analysis knows of one translation unit. Checks read nothing
// else.

#ifndef CUDAMEM_ANALYSIS_FACTS_FACTS_H
#define CUDAMEM_ANALYSIS_FACTS_FACTS_H

#include "analysis/facts/AnalysisOptions.h"
#include "analysis/facts/HostFacts.h"
#include "analysis/facts/HostLoss.h"
#include "analysis/facts/KernelFacts.h"
#include "analysis/facts/UnsetFacts.h"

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

struct Facts : HostFacts {
  AnalysisOptions Options;
  std::string MainFile;
  /// The main file and those of its headers that hold code we met. Empty unless
  /// a run entered another unit.
  std::set<std::string> OwnFiles;
  /// Nothing is reported in these.
  std::set<std::string> LibraryFiles;
  bool HasMain = false, IsReachedByMain = false;
  /// It is part of a library that asks which device its caller has chosen. Only
  /// a file that needs to know finds out.
  bool ServesAnyDevice = false;
  HostLoss Lost = HostLoss::None;
  std::vector<Kernel> Kernels;
  std::vector<Profile> Profiles;
  std::vector<DeviceVariable> Constants;
  std::vector<Shortfall> Shortfalls;
  /// Of the host runs. Empty unless the options ask for it.
  std::vector<TraceLine> Trace;
  /// One for each execution, and one more for each site in the source.
  std::vector<SiteCoverage> Sites;

  std::vector<Footprint> Footprints;
  std::vector<UnsetUse> Unset;
  std::vector<Inquiry> Inquiries;
  /// Present in the facts of a scenario.
  std::optional<Scenario> Given;

  /// An access by which the kernel surely touches one of the launch's buffers.
  const Access *useOf(const Launch &L, size_t Buffer) const;
  /// Whether \p E belongs to a program in sight, and not to a library.
  bool isInProgram(const Event &E) const {
    return HasMain || E.Chain.front().Function == "main";
  }
  /// The first launch from \p Site, or null.
  const Launch *launchAt(const Place &Site) const;
  /// The launch that \p Run is of, or null.
  const Launch *launchOf(const Profile &Run) const;
  /// The buffer of \p Fault, or one of which nothing is known.
  Buffer bufferOf(const Profile &Run, const AccessFault &Fault) const;
  /// Whether the access or copy at \p Where leaves its buffer.
  bool overrunsAt(const Place &Where) const;
  /// Whether it is made, and held to its bounds each time.
  bool fitsAt(const Place &Where) const;
  /// Some launch of a kernel, since each has at least one profile.
  LaunchWitness witnessFor(unsigned Kernel) const;
  LaunchWitness witnessFor(const Launch &L) const;
};

} // namespace cudamem

#endif
