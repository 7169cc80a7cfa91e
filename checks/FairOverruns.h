// Which overruns in scenarios happen for inputs that the program means to
// accept.

#ifndef CUDAMEM_CHECKS_FAIROVERRUNS_H
#define CUDAMEM_CHECKS_FAIROVERRUNS_H

#include "checks/Trial.h"

namespace cudamem {

/// Absent when the overrun says nothing about the program.
std::optional<Judgement> judgeOverrun(const Trial &Tried, const Profile &Run,
                                      const Overrun &Found);
std::optional<Judgement> judgeOverrun(const Trial &Tried, const Misuse &Copy);

/// Whether the code, and not its caller, has settled on this block: it names
/// the input's value, or the block stays legal however large the input.
bool hasChosenBlock(const Trial &Tried, const Place &Site);

/// Whether the block of \p Fault, in a ragged scenario, is one that the launch
/// adds by rounding up.
bool isInAddedBlock(const Trial &Tried, const Profile &Run,
                    const AccessFault &Fault);

} // namespace cudamem

#endif
