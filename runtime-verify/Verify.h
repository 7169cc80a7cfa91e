// Findings in, verdicts out. The findings become a bundle: a plan of probes, a
// copy of the sources and the source of the program that runs them. That
// program only records what the GPU did, here or on another machine; the
// verdicts are drawn from its records.

#ifndef CUDAMEM_RUNTIME_VERIFY_VERIFY_H
#define CUDAMEM_RUNTIME_VERIFY_VERIFY_H

#include "findings/Report.h"
#include "llvm/Support/Error.h"

namespace cudamem {

/// What a run leaves in the bundle.
constexpr llvm::StringLiteral ResultsFile = "results.txt";

struct VerifyOptions {
  /// The program to observe, with its arguments. When empty, each file that
  /// has a `main` is built and run.
  std::vector<std::string> Program;
  /// For each probe and each run of a program.
  unsigned TimeLimitSeconds = 30;
  /// The toolkit's folder. When empty, nvcc is looked for in the usual places.
  std::string CudaPath;
};

/// Runs the probes on this machine and gives every finding a verdict. Without a
/// GPU, driver or nvcc each verdict is inconclusive and says which is missing.
llvm::Error verify(Report &R, const VerifyOptions &Options);

/// Writes the probes to \p Folder, which must be new, empty or a bundle.
llvm::Error writeBundle(const Report &R, const VerifyOptions &Options,
                        llvm::StringRef Folder);

/// Gives every finding a verdict from the results of a bundle's run. \p Path is
/// the bundle or its results file.
llvm::Error mergeResults(Report &R, llvm::StringRef Path);

} // namespace cudamem

#endif
