// The records that bear on one finding, and the words of a verdict.

#ifndef CUDAMEM_RUNTIME_VERIFY_VERDICTS_EVIDENCE_H
#define CUDAMEM_RUNTIME_VERIFY_VERDICTS_EVIDENCE_H

#include "findings/Finding.h"
#include "findings/Words.h"
#include "runtime-verify/probes/common/Record.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/Twine.h"

namespace cudamem {

/// How the id starts of each run of the program that the user gives.
constexpr const char *CommandId = "command";

using RecordList = std::vector<const Record *>;

RecordList withTag(llvm::ArrayRef<Record> Records, llvm::StringRef Tag);
const Record *firstWithTag(llvm::ArrayRef<Record> Records, llvm::StringRef Tag);

/// Whether the call that \p R tells of returned success.
bool succeeded(const Record &R, const std::string &Field = "status");

struct Evidence {
  const Finding &Found;
  /// The finding's step of the plan.
  const Record &Probe;
  const Record &Gpu;
  llvm::ArrayRef<Record> Results;
  /// Empty when no program was run.
  llvm::ArrayRef<Record> Program;

  const Record *result(llvm::StringRef Tag) const;
  /// Whether \p Field is other than 0 in any result with \p Tag.
  bool anyHas(llvm::StringRef Tag, const std::string &Field) const;
  /// Inconclusive, for the probe's failure if it had one.
  Verification undecided(const llvm::Twine &Otherwise) const;

  /// The program's events that came from the finding's line, or for launches
  /// from the witness's launch, up to the first fault of a kernel.
  RecordList eventsHere(llvm::StringRef Tag) const;
  /// Likewise from the probe's place \p Which, such as "earlier".
  RecordList eventsAt(llvm::StringRef Tag, const std::string &Which) const;
  /// Whether the finding is for chosen inputs that the program was not given.
  /// Such a run may confirm it, but never refutes it.
  bool lacksInputs() const;
  /// Whether the program ran to a good end, and all of it was observed.
  bool sawEnd() const;
  /// Likewise, with the finding's inputs.
  bool sawWholeRun() const;
  /// Refuted, unless what went unseen may hold the fault.
  Verification cleanRun(const llvm::Twine &Detail) const;
  bool ranLine() const;
  /// Says why the program showed nothing of \p What, such as "this copy".
  std::string whyUnseen(llvm::StringRef What) const;
};

Verification confirmed(const llvm::Twine &Detail,
                       std::vector<Measurement> Figures = {});
Verification refuted(const llvm::Twine &Detail,
                     std::vector<Measurement> Figures = {});
Verification inconclusive(const llvm::Twine &Detail,
                          std::vector<Measurement> Figures = {});

} // namespace cudamem

#endif
