#ifndef CUDAMEM_ANALYSIS_FRONTEND_INACTIVECODE_H
#define CUDAMEM_ANALYSIS_FRONTEND_INACTIVECODE_H

#include "analysis/frontend/Choices.h"
#include "findings/Report.h"
#include "clang/AST/ASTContext.h"

namespace cudamem {

/// Notes in \p Result the branches that were not taken although they hold a
/// kernel, the body of one, or a launch.
void noteInactiveCode(clang::ASTContext &AST,
                      llvm::ArrayRef<UntakenBranch> Untaken, Report &Result);

} // namespace cudamem

#endif
