// Finds the CUDA Toolkit's headers. Nothing else of a toolkit is needed.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_TOOLKIT_H
#define CUDAMEM_ANALYSIS_FRONTEND_TOOLKIT_H

#include "llvm/Support/Error.h"

#include <optional>

namespace cudamem {

struct Toolkit {
  /// The real path of the folder that holds cuda_runtime.h.
  std::string IncludeDir;
  /// 12090 for CUDA 12.9.
  unsigned Version = 0;
};

/// The toolkit installed under \p Root, in NVIDIA's, conda's or pip's layout.
std::optional<Toolkit> toolkitAt(llvm::StringRef Root);

/// The toolkit that the compiler at \p Path belongs to.
std::optional<Toolkit> toolkitOfCompiler(llvm::StringRef Path);

/// The toolkit under \p Root or, when that is empty, the first in the usual
/// places. The error says how to get one.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef Root);

} // namespace cudamem

#endif
