#ifndef CUDAMEM_ANALYSIS_ANALYSIS_H
#define CUDAMEM_ANALYSIS_ANALYSIS_H

#include "analysis/facts/Facts.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudamem {

/// Runs the host code, then each launch that it shows, then the other kernels.
Facts gatherFacts(clang::ASTContext &AST, const AnalysisOptions &Options);

} // namespace cudamem

#endif
