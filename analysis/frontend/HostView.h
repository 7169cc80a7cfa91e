// Decides whether the device's parse misreads host code, so that the host's
// side needs a parse of its own. Most files that test the target do so only in
// device code, and are spared that.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_HOSTVIEW_H
#define CUDAMEM_ANALYSIS_FRONTEND_HOSTVIEW_H

#include "analysis/frontend/Choices.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudamem {

bool hostViewDiffers(clang::ASTContext &AST, const Choices &Made);

} // namespace cudamem

#endif
