// What the host run assumes of a function whose body it does not run. The C and
// C++ libraries and NVIDIA's own do what their signatures allow. Any other code
// may do anything, to all that it was ever given and to every global.

#ifndef CUDAMEM_ANALYSIS_HOST_UNSEENHOSTCALLS_H
#define CUDAMEM_ANALYSIS_HOST_UNSEENHOSTCALLS_H

#include "analysis/host/Runtime.h"

namespace cudamem {

class UnseenHostCalls {
public:
  UnseenHostCalls(Runtime &Cuda, Interpreter &Runner)
      : Cuda(Cuda), H(Cuda.H), Runner(Runner) {}

  Value callUnseen(Call &C);
  /// The effects of code that may do anything with what it can reach.
  void callOwnCode(Call &C);

private:
  /// What a call of PyTorch's may do beyond its arguments.
  void enterTorch(const Call &C);
  /// An unknown result, which is an input if it does not follow from others.
  Value resultOf(const Call &C);
  /// \p Source may be null.
  void passToLibrary(const Value &Argument, const clang::Expr *Source,
                     clang::QualType Type, bool IsReference, bool ReadsOnly,
                     const Call &C);

  Runtime &Cuda;
  HostCore &H;
  Interpreter &Runner;
};

} // namespace cudamem

#endif
