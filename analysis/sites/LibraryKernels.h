// The kernels of libraries that run the user's device code.

#ifndef CUDAMEM_ANALYSIS_SITES_LIBRARYKERNELS_H
#define CUDAMEM_ANALYSIS_SITES_LIBRARYKERNELS_H

#include "analysis/sites/Bodies.h"

namespace cudamem {

/// The first function of the user's that \p Kernel reaches, which is itself
/// unless it is a library's. Null if there is none.
const clang::FunctionDecl *userCodeOf(const clang::FunctionDecl *Kernel,
                                      Bodies &Code);

/// Those that \p HostFunctions launch, themselves or through a library.
std::vector<const clang::FunctionDecl *>
findLibraryKernels(llvm::ArrayRef<const clang::FunctionDecl *> HostFunctions,
                   Bodies &Code);

} // namespace cudamem

#endif
