#ifndef CUDAMEM_CHECKS_ANALYSE_H
#define CUDAMEM_CHECKS_ANALYSE_H

#include "analysis/facts/AnalysisOptions.h"
#include "findings/Report.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace cudamem {

/// Runs every check on a device-side parse. The report has one unit, of which
/// only `File` and `HasMain` are filled.
Report analyse(clang::ASTContext &AST, const AnalysisOptions &Options);

} // namespace cudamem

#endif
