#ifndef CUDAMEM_TOOL_ENGINE_STOPWATCH_H
#define CUDAMEM_TOOL_ENGINE_STOPWATCH_H

#include <ctime>
#include <utility>

namespace cudamem {

/// Charges this thread's processor time to one account after another.
class Stopwatch {
public:
  void charge(double &Account) {
    double Then = std::exchange(Last, now());
    Account += Last - Then;
  }

private:
  static double now() {
    timespec Time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &Time);
    return static_cast<double>(Time.tv_sec) +
           static_cast<double>(Time.tv_nsec) / 1e9;
  }

  double Last = now();
};

} // namespace cudamem

#endif
