// A run of a bundle. Each step of the plan has an id, and the files that it
// makes and its results are named after that.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_WORKSPACE_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_WORKSPACE_H

#include "runtime-verify/probes/common/Record.h"
#include "runtime-verify/probes/runner/Process.h"

namespace cudamem {

std::string readFile(const std::string &Path);
void writeFile(const std::string &Path, const std::string &Text);

struct Workspace {
  std::string Bundle, Folder, Nvcc;
  /// Such as "sm_90".
  std::string Target;
  std::vector<Record> Plan;

  std::vector<Record> steps(const std::string &Tag) const;
  int64_t timeLimit() const;
  std::string path(const std::string &Name) const;

  /// Results are on disk at once, so a fault later loses none.
  void report(const std::string &Id, const Record &Result) const;
  void fail(const std::string &Id, const std::string &Reason) const;
  /// All of them when \p Tag is empty.
  std::vector<Record> results(const std::string &Id,
                              const std::string &Tag = "") const;

  /// Runs a compiler or the like in the folder. \p Name is unique to the call.
  Exit runTool(const std::string &Name, std::vector<std::string> Arguments,
               std::string &Output) const;
};

} // namespace cudamem

#endif
