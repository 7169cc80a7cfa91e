#ifndef CUDAMEM_ANALYSIS_HOST_OPTINPOINT_H
#define CUDAMEM_ANALYSIS_HOST_OPTINPOINT_H

#include "analysis/facts/HostFacts.h"
#include "analysis/sites/Program.h"

namespace cudamem {

/// Where \p Launch could opt in to the shared memory that it asks for. Nothing,
/// when a statement before it could change the meaning.
std::optional<OptInPoint> optInBefore(Program &Source,
                                      const clang::FunctionDecl *Holder,
                                      const clang::Expr *Launch);

} // namespace cudamem

#endif
