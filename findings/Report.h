// Everything that a run found, and everything that it could not see.

#ifndef CUDAMEM_FINDINGS_REPORT_H
#define CUDAMEM_FINDINGS_REPORT_H

#include "findings/Coverage.h"
#include "findings/Finding.h"

namespace cudamem {

/// What a figure rests on.
enum class Basis { Exact, Assumed, Unknown };

/// The profiler's figures for one access of one kernel.
struct AccessFigures {
  Place Where;
  std::string Kernel;
  /// The array or pointer, as the source names it.
  std::string Name;
  Space In = Space::Global;
  Operation Op = Operation::Load;
  Basis Known = Basis::Exact;
  /// `Actual`, `Ideal` and `Example` mean nothing when the basis is unknown.
  uint64_t Requests = 0, Actual = 0, Ideal = 0;
  Request Example;
};

/// Code that was not analysed.
struct Skipped {
  Place Where;
  std::string Reason;
  /// False when the compiler drops it too, like a template that nothing uses.
  bool Lost = true;
};

/// One step of the analysis, as `--trace` shows it.
struct TraceLine {
  Place Where;
  std::string Text;
};

/// A translation unit and how to compile it again.
struct Unit {
  std::string File, Directory;
  /// Include paths, macros and the language standard, as nvcc takes them.
  std::vector<std::string> NvccFlags;
  bool HasMain = false;
};

/// The global memory that some blocks of a kernel read and write.
struct Footprint {
  std::string Kernel;
  /// Absent when the kernel is too long to run whole.
  std::optional<std::string> Digest;

  auto operator<=>(const Footprint &) const = default;
};

struct Report {
  std::vector<Finding> Findings;
  std::vector<AccessFigures> Accesses;
  std::vector<Skipped> Skips;
  std::vector<Unit> Units;
  /// The name of each kernel definition that was analysed.
  std::vector<Place> Kernels;
  std::vector<SiteCoverage> Sites;
  /// In the order of the runs.
  std::vector<TraceLine> Trace;
  /// Of the first launch of each kernel that the options name.
  std::vector<Footprint> Footprints;

  /// Whether no code was lost.
  bool isComplete() const;
};

/// Joins reports into one in source order, in which a place has one finding per
/// check: the most severe, then the most wasteful.
Report merge(std::vector<Report> Parts);

} // namespace cudamem

#endif
