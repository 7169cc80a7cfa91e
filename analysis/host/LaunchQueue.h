// The distinct launches that host runs found, each to be profiled once.

#ifndef CUDAMEM_ANALYSIS_HOST_LAUNCHQUEUE_H
#define CUDAMEM_ANALYSIS_HOST_LAUNCHQUEUE_H

#include "analysis/device/KernelInput.h"
#include "analysis/facts/Facts.h"
#include "analysis/host/KernelEffects.h"

namespace cudamem {

class LaunchQueue {
public:
  /// Describes each kernel in \p Described.
  LaunchQueue(Program &Source, std::vector<Kernel> &Described);

  /// The index in `kernels`, to which it adds one of another unit. \p Kernel
  /// may be from any parse.
  std::optional<unsigned> indexOf(const clang::FunctionDecl *Kernel);
  /// The file's own come first.
  llvm::ArrayRef<const clang::FunctionDecl *> kernels() const {
    return Kernels;
  }
  /// No further kernel gets an index.
  void close() { Described = nullptr; }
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
  unsigned append(const clang::FunctionDecl *Definition);
  Program &Source;
  llvm::DenseMap<const clang::FunctionDecl *, std::optional<unsigned>> Indices;
  std::vector<const clang::FunctionDecl *> Kernels;
  std::vector<Kernel> *Described;
  std::map<const clang::FunctionDecl *, KernelEffects> Effects;
  std::map<std::vector<int64_t>, unsigned> Distinct;
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, const clang::Expr *>,
                 unsigned>
      Counts;
};

} // namespace cudamem

#endif
