// One launch: which of its warps are run, and who observes them.

#ifndef CUDAMEM_ANALYSIS_DEVICE_LAUNCHRUN_H
#define CUDAMEM_ANALYSIS_DEVICE_LAUNCHRUN_H

#include "analysis/device/Warp.h"
#include "analysis/device/observers/AccessLog.h"
#include "analysis/device/observers/LaunchView.h"

namespace cudamem {

class LaunchRun {
public:
  LaunchRun(Program &Source, DeviceLibrary &Library, const KernelInput &Input,
            StandIns &Guesses);

  /// What an observer of this launch is made from.
  const LaunchView &view() const { return View; }
  /// Adds one to those of `Observers.def`.
  void observe(std::unique_ptr<WarpObserver> New);

  /// Runs as many warps as fit in about \p Effort steps, and at least one.
  void run(uint64_t Effort);
  /// In place of `run`, it runs only the warps at which faults show: the first,
  /// the last that works, and the first of the second and the last block.
  void runEnds();
  /// Or the first block's warps and the first of its neighbours, for the faults
  /// that lie between threads.
  void runBlock();
  /// Or every warp and iteration of the first block and the last.
  void runWhole();
  const std::deque<AccessRecord> &accesses() const { return Log.records(); }
  /// What the observers have found. To be called once.
  Profile finish();

private:
  /// Adds the observers of a block run, or those of the others.
  void addObservers(bool OfBlock);
  void sample(uint64_t Effort);
  /// Runs warps spread over one block. The first has been run if \p SkipFirst.
  void sampleBlock(const Shape &Index, double Blocks, uint64_t Count,
                   bool SkipFirst);

  /// Finds and runs the last warp that does any work, as it goes furthest.
  void runEdge();
  /// Runs the warp, unless it has been run. Returns whether it uses memory.
  bool works(const Shape &Block, unsigned Warp);
  void runWarp(const WarpPosition &Position, double Warps);

  const KernelInput &Input;
  /// For each warp that has been run, whether it used memory.
  std::map<std::pair<Shape, unsigned>, bool> Worked;
  WarpParts Parts;
  Warp Runner;
  LaunchView View;
  AccessLog Log;
  std::vector<std::unique_ptr<WarpObserver>> Others;
};

} // namespace cudamem

#endif
