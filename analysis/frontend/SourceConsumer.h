#ifndef CUDAMEM_ANALYSIS_FRONTEND_SOURCECONSUMER_H
#define CUDAMEM_ANALYSIS_FRONTEND_SOURCECONSUMER_H

#include "analysis/frontend/ParseSetup.h"
#include "clang/AST/ASTConsumer.h"

#include <atomic>

namespace cudamem {

/// Shapes the AST while it is parsed: leaves out the bodies of library
/// functions and makes shared variables of what the prelude's `__shared__`
/// marks. The parse ends early once \p Cancelled is set.
std::unique_ptr<clang::ASTConsumer>
makeSourceConsumer(const ParseSetup &Setup, const std::atomic<bool> *Cancelled);

} // namespace cudamem

#endif
