#ifndef CUDAMEM_ANALYSIS_HOST_HOSTCOVERAGE_H
#define CUDAMEM_ANALYSIS_HOST_HOSTCOVERAGE_H

#include "analysis/host/HostEvents.h"
#include "llvm/ADT/DenseSet.h"

namespace cudamem {

/// What runs from different entry points learn about the same functions.
struct HostCoverage final : HostObserver {
  llvm::DenseSet<const clang::FunctionDecl *> Reached, Expensive, Recursive;
  /// Calls that were taken to do whatever their signatures allow.
  llvm::DenseSet<const clang::Expr *> Unmodelled;

  void called(const Call &C, CallKind How) override {
    if (How == CallKind::Unseen)
      Unmodelled.insert(C.Site);
    else if (How == CallKind::TooDeeplyRecursive)
      Recursive.insert(C.Callee->getDefinition());
  }
};

} // namespace cudamem

#endif
