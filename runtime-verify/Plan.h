// What to compile, run and probe for a report's findings. A step's id is a hash
// of all that it depends on, so results only ever match the same finding in the
// same sources.

#ifndef CUDAMEM_RUNTIME_VERIFY_PLAN_H
#define CUDAMEM_RUNTIME_VERIFY_PLAN_H

#include "runtime-verify/Verify.h"
#include "runtime-verify/probes/common/Record.h"

#include <map>
#include <set>

namespace cudamem {

struct Plan {
  /// The settings, then each `build`, `executable`, `program` and `probe`, by
  /// id. A `program` is one run of an executable or of the user's command.
  Record Settings;
  std::map<std::string, Record> Steps;
  /// The copies of the sources, by their path in the bundle.
  std::map<std::string, std::string> Files;
  std::set<std::string> Folders;
  /// For each finding, the id of its probe; empty when it has none.
  std::vector<std::string> Probes;
};

Plan makePlan(const Report &R, const VerifyOptions &Options);

} // namespace cudamem

#endif
