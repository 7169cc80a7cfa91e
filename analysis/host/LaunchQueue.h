// The distinct launches that host runs found, each to be profiled once.

#ifndef CUDAMEM_ANALYSIS_HOST_LAUNCHQUEUE_H
#define CUDAMEM_ANALYSIS_HOST_LAUNCHQUEUE_H

#include "analysis/device/KernelInput.h"
#include "analysis/facts/Facts.h"
#include "analysis/host/KernelEffects.h"

namespace cudamem {

class LaunchQueue {
public:
  explicit LaunchQueue(Program &Source);

  /// The index in `Sites::Kernels`. \p Kernel may be from the host's own parse.
  std::optional<unsigned> indexOf(const clang::FunctionDecl *Kernel);
  const KernelEffects &effectsOf(const clang::FunctionDecl *Kernel);

  enum class Interest { OnlyIfFirst, Usual, Suspect };
  /// Returns the index in `Inputs`, or nothing when the kernel has enough.
  std::optional<unsigned> add(KernelInput Input, const clang::Expr *Site,
                              Interest Wanted);

  bool isFull() const;
  /// Equal for launches that run alike.
  static std::vector<int64_t> keyOf(const KernelInput &Input);
  /// Forgets the launches, and keeps what is known of the kernels.
  void clear();

  std::vector<KernelInput> Inputs;

private:
  Program &Source;
  llvm::DenseMap<const clang::FunctionDecl *, std::optional<unsigned>> Indices;
  llvm::StringMap<unsigned> IndicesByName;
  std::map<const clang::FunctionDecl *, KernelEffects> Effects;
  std::map<std::vector<int64_t>, unsigned> Distinct;
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, const clang::Expr *>,
                 unsigned>
      Counts;
};

} // namespace cudamem

#endif
