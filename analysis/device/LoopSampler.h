// Runs a few iterations of a long loop and lets them stand for the rest.
//
// The first iterations show how each variable moves, and the loop's condition
// shows how many are left. Skipping is then a multiplication. A loop whose
// iterations differ is run whole if that is cheap, and sampled evenly if not.

#ifndef CUDAMEM_ANALYSIS_DEVICE_LOOPSAMPLER_H
#define CUDAMEM_ANALYSIS_DEVICE_LOOPSAMPLER_H

#include "analysis/device/WarpMemory.h"

namespace cudamem {

void sampleLoop(const Loop &L, Interpreter &Runner, State &Now,
                WarpValues &Values, WarpMemory &Store, Sampling &Pace,
                Ordering &Order);

} // namespace cudamem

#endif
