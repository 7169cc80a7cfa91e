// Which access in the source a request belongs to.

#ifndef CUDAMEM_ANALYSIS_DEVICE_ACCESSSOURCES_H
#define CUDAMEM_ANALYSIS_DEVICE_ACCESSSOURCES_H

#include "analysis/device/KernelInput.h"
#include "analysis/device/WarpEvents.h"
#include "analysis/sites/Program.h"

#include <deque>

namespace cudamem {

/// What some lanes do to memory at once.

class AccessSources {
public:
  AccessSources(Program &Source, const KernelInput &Input)
      : Source(Source), Input(Input) {}

  /// Numbers accesses in the order of their first use. \p Target may be null.
  unsigned numberOf(const MemoryUse &Use, const Frame *In, ObjectId Id,
                    const Object *Target);
  const AccessSource &operator[](unsigned Number) const { return All[Number]; }

private:
  /// The expression to which findings about \p Site go, and its function.
  std::pair<const clang::Expr *, const clang::FunctionDecl *>
  reportedAt(const clang::Expr *Site, const Frame *F);

  Program &Source;
  const KernelInput &Input;
  std::deque<AccessSource> All;
  llvm::DenseMap<std::tuple<const clang::Expr *, const clang::Expr *, uint64_t>,
                 unsigned>
      Numbers;
  llvm::DenseMap<const clang::Expr *, bool> OnlyPassesOn;
};

} // namespace cudamem

#endif
