// One judge for each kind of finding. A finding is refuted only when the run
// showed all that it is about; whatever went unseen makes it inconclusive.

#ifndef CUDAMEM_RUNTIME_VERIFY_VERDICTS_VERDICTS_H
#define CUDAMEM_RUNTIME_VERIFY_VERDICTS_VERDICTS_H

#include "runtime-verify/verdicts/Evidence.h"

namespace cudamem {

// From the addresses that the instrumented kernel recorded.
Verification judgeCounts(const Evidence &E);
Verification judgeReuse(const Evidence &E);
Verification judgeRace(const Evidence &E);

// Likewise, for an access that goes to a wrong address.
Verification judgeBounds(const Evidence &E);
Verification judgeTail(const Evidence &E);
Verification judgeAlignment(const Evidence &E);
Verification judgeWrappedIndex(const Evidence &E);

// Likewise, for who comes to a barrier or a masked intrinsic.
Verification judgeArrivals(const Evidence &E);
Verification judgeOwnMask(const Evidence &E);

// From a block's stores, and the marks left in the program's memory.
Verification judgeUnsetRead(const Evidence &E);
Verification judgeUnsetDownload(const Evidence &E);

// From the order of the program's work.
Verification judgeStreamRace(const Evidence &E);

// From what the assembler said.
Verification judgeStaticSize(const Evidence &E);
Verification judgeConstantSize(const Evidence &E);
Verification judgeLocalMemory(const Evidence &E);

// From launches, the program's own before the probe's.
Verification judgeDynamicSize(const Evidence &E);
Verification judgeOptIn(const Evidence &E);
Verification judgeOccupancy(const Evidence &E);
Verification judgeLaunchShape(const Evidence &E);
Verification judgePeerAccess(const Evidence &E);

// From the contents of the program's copies.
Verification judgeUnchanged(const Evidence &E);
Verification judgeFreshBuffer(const Evidence &E);
Verification judgeBounce(const Evidence &E);
Verification judgeOverwritten(const Evidence &E);
Verification judgeConstantUpload(const Evidence &E);
Verification judgeSmallCopies(const Evidence &E);
Verification judgePageableAsync(const Evidence &E);

// From the program's pointers and allocations.
Verification judgeHostMemoryInKernel(const Evidence &E);
Verification judgeDeviceMemoryOnHost(const Evidence &E);
Verification judgeCopyKind(const Evidence &E);
Verification judgeCopyBounds(const Evidence &E);
Verification judgeInvalidCall(const Evidence &E);
Verification judgeWrappedSize(const Evidence &E);
Verification judgeWrongFree(const Evidence &E);
Verification judgeUnsetFree(const Evidence &E);
Verification judgeLeak(const Evidence &E);
Verification judgeUseAfterFree(const Evidence &E);
Verification judgeBudget(const Evidence &E);
Verification judgePingPong(const Evidence &E);

} // namespace cudamem

#endif
