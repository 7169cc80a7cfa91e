// Child processes, started without a shell and with a time limit.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PROCESS_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_PROCESS_H

#include <functional>
#include <string>
#include <vector>

namespace cudamem {

struct Command {
  std::vector<std::string> Arguments;
  /// Empty for the current one.
  std::string Directory;
  /// Receives both output streams.
  std::string LogFile;
  int64_t TimeLimitSeconds = 0;
  /// `NAME=value`, over the runner's own environment.
  std::vector<std::string> Environment;
};

struct Exit {
  int Code = 0, Signal = 0;
  bool TimedOut = false;

  bool succeeded() const { return !Code && !Signal && !TimedOut; }
  /// Such as "exited with status 1".
  std::string describe() const;
};

/// Whatever the command started is ended with it.
Exit runCommand(const Command &C);

/// Runs the tasks on one thread for each core.
void runInParallel(const std::vector<std::function<void()>> &Tasks);

} // namespace cudamem

#endif
