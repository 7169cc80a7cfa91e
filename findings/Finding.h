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

/// Edits that keep the program's behaviour, to be applied all or not at all.
struct Fix {
  std::string Title;
  std::vector<Edit> Edits;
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
  /// Estimated bytes moved for nothing, by which findings are ranked.
  double Waste = 0;
  std::vector<Note> Notes;
  std::optional<Fix> Remedy;
  Witness Evidence;
  /// The main file of the translation unit that showed it.
  std::string Unit;
  std::optional<Verification> Verified;
  /// As nvcc takes them, when other flags than the unit's first showed it.
  std::optional<std::vector<std::string>> OtherFlags;
  /// The targets that have it, such as "sm_75", when the newest does not.
  std::vector<std::string> OlderTargets;
};

} // namespace cudamem

#endif
