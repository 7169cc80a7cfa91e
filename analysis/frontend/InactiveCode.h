#ifndef CUDAMEM_ANALYSIS_FRONTEND_INACTIVECODE_H
#define CUDAMEM_ANALYSIS_FRONTEND_INACTIVECODE_H

#include "findings/Report.h"
#include "clang/Lex/Preprocessor.h"

namespace cudamem {

/// Adds to \p Notes the conditional parts of the main file that are left out,
/// although they hold a kernel or a launch. Headers may come precompiled, and
/// are not looked at.
void noteInactiveCode(clang::Preprocessor &PP, const std::string &MainFile,
                      std::vector<Skipped> &Notes);

} // namespace cudamem

#endif
