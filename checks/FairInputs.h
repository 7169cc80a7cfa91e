// Which overruns in scenarios happen for inputs that the program means to
// accept. Inputs have relations that we cannot see, so one scenario alone
// proves little.

#ifndef CUDAMEM_CHECKS_FAIRINPUTS_H
#define CUDAMEM_CHECKS_FAIRINPUTS_H

#include "analysis/facts/Facts.h"

namespace cudamem {

/// Whether the access or copy at \p Where leaves its buffer in every scenario
/// that gets there, though the buffer grows with the input.
bool overrunsForEveryInput(const Inquiry &Asked, const Place &Where);

/// Whether \p Found, in a \p Run of the \p Ragged scenario, is in a block that
/// the launch adds by rounding up, and the round scenario is clean there.
bool overrunsInAddedBlock(const Inquiry &Asked, const Facts &Ragged,
                          const Profile &Run, const Overrun &Found);

/// Such as "with 'n' = 1025 and argv[3] = 1025", or "with no arguments".
std::string scenarioText(const Inquiry &Asked, const Scenario &Given);

} // namespace cudamem

#endif
