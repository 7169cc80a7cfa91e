// The host's threads. Each is run to its end where it starts, so what two of
// them share may really be used in any order.

#ifndef CUDAMEM_ANALYSIS_HOST_THREADS_H
#define CUDAMEM_ANALYSIS_HOST_THREADS_H

#include "analysis/interpreter/State.h"
#include "llvm/ADT/DenseSet.h"

namespace cudamem {

class Threads {
public:
  /// The number of the thread being run, which is 0 for the first.
  uint32_t running() const { return Running; }
  /// Whether another thread may be running beside this one.
  bool areConcurrent() const { return Unjoined; }

  /// Runs \p Body as a new thread, which is left unjoined.
  void run(const State &Now, llvm::function_ref<void()> Body);
  void join() { Unjoined -= Unjoined > 0; }

  /// Marks \p Used as volatile, if it is not the running thread's own.
  void noteUse(Object &Used, bool IsWrite);
  /// Whether the first thread may see any value that another gave \p Read.
  bool mayBeChanging(const Object &Read) const {
    return Unjoined && !Running && Written.contains(Read.Serial);
  }

private:
  uint32_t ownerOf(const Object &O) const;

  uint32_t Running = 0, Started = 0;
  unsigned Unjoined = 0;
  /// From each serial number on, the thread that made the objects.
  std::vector<std::pair<uint32_t, uint32_t>> Makers{{0, 0}};
  llvm::DenseSet<uint32_t> Written;
};

} // namespace cudamem

#endif
