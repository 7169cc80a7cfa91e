// One function for each check, defined in the file of the same name.

#ifndef CUDAMEM_CHECKS_CHECKS_H
#define CUDAMEM_CHECKS_CHECKS_H

#include "checks/Findings.h"

namespace cudamem {

void checkUncoalescedAccess(const Facts &All, Findings &Out);
void checkBankConflict(const Facts &All, Findings &Out);
void checkRedundantTransfer(const Facts &All, Findings &Out);
void checkPeerAccess(const Facts &All, Findings &Out);
void checkSharedMemorySize(const Facts &All, Findings &Out);
void checkWrongMemorySpace(const Facts &All, Findings &Out);
void checkOutOfBounds(const Facts &All, Findings &Out);
void checkMissingBarrier(const Facts &All, Findings &Out);
void checkLaunchLimits(const Facts &All, Findings &Out);
void checkManagedThrashing(const Facts &All, Findings &Out);
void checkLocalMemory(const Facts &All, Findings &Out);
void checkDivergentConstant(const Facts &All, Findings &Out);

} // namespace cudamem

#endif
