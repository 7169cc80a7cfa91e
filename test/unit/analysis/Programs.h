// One line runs a kernel or a host program, and gives its facts.

#ifndef CUDAMEM_TEST_UNIT_ANALYSIS_PROGRAMS_H
#define CUDAMEM_TEST_UNIT_ANALYSIS_PROGRAMS_H

#include "analysis/facts/Facts.h"

namespace cudamem {

/// \p Source is a whole file, which has to compile.
Facts runFile(const std::string &Source);

/// Runs \p Body as `k(float *a, int *b, int n)`, in one block of 64 threads.
/// Both buffers have 256 elements, `n` is 64, and `t` is `threadIdx.x`.
Profile runKernel(const std::string &Body);

/// Runs \p Body as that of `main`, in which `d` and `h` are 1,024 bytes on the
/// device and on the host, and `up()` and `down()` copy them. It can launch
/// `reads(d)` and `writes(d)`, and call `unseen()`, which has no body.
Facts runHost(const std::string &Body);

/// The check and kind of each finding, as in "out-of-bounds/global".
std::vector<std::string> findingsIn(const Facts &All);

} // namespace cudamem

#endif
