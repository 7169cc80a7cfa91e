// How much of a launch the code being run stands for, and what the sampling of
// loops and warps has learnt.

#ifndef CUDAMEM_ANALYSIS_DEVICE_SAMPLING_H
#define CUDAMEM_ANALYSIS_DEVICE_SAMPLING_H

#include "analysis/interpreter/State.h"
#include "clang/AST/Stmt.h"
#include "llvm/ADT/DenseMap.h"

namespace cudamem {

/// How observers steer the sampling.
struct Interest {
  /// Iterations that change it in the same way are alike.
  uint64_t Signature = 0;
  /// An iteration in which it grows is no guide to the others.
  uint64_t Surprises = 0;
};

struct LoopHabit {
  /// Each iteration does the same as the last.
  bool IsSteady = true;
  /// How many variables move evenly.
  size_t Counters = 0;
};

class Sampling {
public:
  explicit Sampling(const State &Now) : Now(Now) {}

  /// How many executions in the launch each step stands for.
  double weight() const { return Weight; }
  void setWeight(double New) {
    Work += Weight * (Now.steps() - std::exchange(BookedSteps, Now.steps()));
    Weight = New;
  }
  /// The steps up to the last change of weight, each by its weight.
  double work() const { return Work; }

  /// Names the iteration of every enclosing loop.
  uint64_t Iteration = 0;
  /// Past this many steps, each loop gets two iterations.
  uint64_t HurriedSteps = 0;
  /// It looks for faults, which a skipped iteration may hide.
  bool IsThorough = false;
  /// Cheap loops are run whole, even long ones.
  bool RunsLoopsWhole = false;
  /// No iteration is skipped, however long that takes.
  bool RunsAllTrips = false;
  Interest Shown;
  llvm::DenseMap<const clang::Stmt *, LoopHabit> Habits;

private:
  const State &Now;
  double Weight = 1, Work = 0;
  uint64_t BookedSteps = 0;
};

} // namespace cudamem

#endif
