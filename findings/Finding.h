// A finding is plain data that outlives the AST. Every output format, the cache
// and the verifier consume this one type.

#ifndef CUDAMEM_FINDINGS_FINDING_H
#define CUDAMEM_FINDINGS_FINDING_H

#include "findings/Place.h"
#include "findings/Witness.h"

#include <optional>
#include <string>
#include <vector>

namespace cudamem {

enum class Level { Note, Warning, Error };

struct Note {
  Place Where;
  std::string Message;
  /// One of the steps, in order, by which the host code reaches the finding.
  bool IsStep = false;
};

/// Replaces `Range`, which is empty for an insertion. Lines in `Text` end in
/// LF.
struct Edit {
  Place Range;
  std::string Text;

  auto operator<=>(const Edit &) const = default;
};

/// Edits to be applied all or not at all.
struct Fix {
  std::string Title;
  std::vector<Edit> Edits;
  /// It keeps the program's behaviour in every configuration, and not only in
  /// those that were analysed.
  bool IsSafe = false;
  /// Its kernel has to read and write the same global memory as before.
  bool KeepsElements = false;
  /// The share by which it raises a launch's dynamic shared memory.
  double SharedGrowth = 0;
};

/// What mending a finding would bring, by the time model.
struct Gain {
  /// In the whole program as far as it is in sight. Findings are ranked by it.
  double Nanoseconds = 0;
  /// Of the kernel, with this cause mended and with all its wasteful accesses.
  /// 0 for a finding in host code.
  double Speedup = 0, KernelSpeedup = 0;
  /// Findings of one check with the same text here have one cause.
  std::string Cause;
};

enum class Verdict { Confirmed, Refuted, Inconclusive };

struct Measurement {
  std::string Name;
  double Value = 0;
};

struct Verification {
  Verdict Result = Verdict::Inconclusive;
  std::string Detail;
  std::vector<Measurement> Measurements;
  /// The fixed code does something else.
  bool RefutesFix = false;
};

struct Finding {
  std::string Check;
  /// Which of its check's faults this is, such as "missing-opt-in".
  std::string Kind;
  Level Severity = Level::Warning;
  Place Where;
  std::string Message;
  /// The qualified name of the enclosing function, without template arguments.
  std::string Function;
  /// Estimated bytes moved for nothing.
  double Waste = 0;
  std::optional<Gain> Worth;
  std::vector<Note> Notes;
  std::optional<Fix> Remedy;
  Witness Evidence;
  /// The main file of the translation unit that showed it.
  std::string Unit;
  /// Its kernel is another unit's, so this one could offer no fix.
  bool IsLinked = false;
  std::optional<Verification> Verified;
  /// As nvcc takes them, when other flags than the unit's first showed it.
  std::optional<std::vector<std::string>> OtherFlags;
  /// The targets that have it, such as "sm_75", when the newest does not.
  std::vector<std::string> OlderTargets;
};

} // namespace cudamem

#endif
