#ifndef CUDAMEM_ANALYSIS_HOST_OPTINTEXT_H
#define CUDAMEM_ANALYSIS_HOST_OPTINTEXT_H

#include "analysis/sites/Program.h"

namespace cudamem {

/// Where to insert what, so that \p Launch opts in to the shared memory that it
/// asks for. Nothing, when a statement before it could change the meaning.
std::optional<std::pair<Place, std::string>>
optInBefore(Program &Source, const clang::FunctionDecl *Holder,
            const clang::Expr *Launch);

} // namespace cudamem

#endif
