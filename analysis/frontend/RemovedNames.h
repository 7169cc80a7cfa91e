#ifndef CUDAMEM_ANALYSIS_FRONTEND_REMOVEDNAMES_H
#define CUDAMEM_ANALYSIS_FRONTEND_REMOVEDNAMES_H

#include "clang/Sema/Sema.h"

namespace cudamem {

/// Lets a name that nothing else declares be found in the prelude's namespace
/// `__removed`. Programs that have since used such a name are not disturbed.
void offerRemovedNames(clang::Sema &Semantics);

} // namespace cudamem

#endif
