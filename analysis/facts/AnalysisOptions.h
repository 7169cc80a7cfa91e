// What the user can tell the analysis beyond the source.

#ifndef CUDAMEM_ANALYSIS_FACTS_ANALYSISOPTIONS_H
#define CUDAMEM_ANALYSIS_FACTS_ANALYSISOPTIONS_H

#include "analysis/facts/Scenarios.h"
#include "analysis/hardware/Target.h"
#include "findings/Witness.h"

#include <map>

namespace cudamem {

/// Facts about a kernel that is launched out of sight. They fill in what the
/// host code leaves unknown.
struct KernelHint {
  /// With or without its namespaces, and without template arguments.
  std::string Kernel;
  std::optional<Shape> Grid, Block;
  /// By parameter name.
  std::map<std::string, int64_t> Arguments;

  bool isFor(const std::string &Function) const {
    return Function == Kernel || Function.ends_with("::" + Kernel);
  }
};

/// The values that an input takes in real use.
struct InputRange {
  int64_t Lowest = 1, Highest = 1, Multiple = 1;
};

struct AnalysisOptions {
  /// Empty when none was named: a size is then an error only if no GPU allows
  /// it.
  std::vector<Target> Targets;
  std::vector<KernelHint> Hints;
  /// The most that live allocations on one device may add up to, in bytes.
  std::optional<uint64_t> DeviceMemoryBudget;
  /// Globs for headers that only host code needs, and that may be missing.
  std::vector<std::string> OptionalHeaders;
  /// Whether to write down why each access and copy was judged as it was.
  bool Traces = false;
  /// What the file's `main` is run with.
  std::optional<Words> CommandLine;
  /// By the name of the input.
  std::map<std::string, InputRange> Ranges;
  /// The kernels whose footprints are wanted, by their full names.
  std::set<std::string> Footprints;
};

} // namespace cudamem

#endif
