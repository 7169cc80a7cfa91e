// The block runs of a file, each with how far its faults can be trusted.

#ifndef CUDAMEM_CHECKS_BLOCKRUNS_H
#define CUDAMEM_CHECKS_BLOCKRUNS_H

#include "checks/Trial.h"

namespace cudamem {

class BlockRun {
public:
  BlockRun(const Facts &All, const Profile &Run, std::optional<Trial> Tried)
      : All(All), Run(Run), Tried(Tried) {}

  const Facts &All;
  const Profile &Run;

  /// Whether addresses that rest on arguments are the program's own, and not
  /// those of inputs that a caller would keep in step.
  bool trustsArguments() const;
  /// Adds the launch and, for a scenario, its values and its level.
  void finish(Draft Finding) const;

private:
  std::optional<Trial> Tried;
};

std::vector<BlockRun> blockRunsOf(const Facts &All);

} // namespace cudamem

#endif
