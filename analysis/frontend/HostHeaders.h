#ifndef CUDAMEM_ANALYSIS_FRONTEND_HOSTHEADERS_H
#define CUDAMEM_ANALYSIS_FRONTEND_HOSTHEADERS_H

#include "llvm/Support/Error.h"

#include <vector>

namespace cudamem {

/// The folders of the C++ library, the compiler's own headers and the C
/// library, in search order. The error says what to install.
llvm::Expected<std::vector<std::string>> findHostHeaders();

} // namespace cudamem

#endif
