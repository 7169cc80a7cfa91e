// A method that nothing in sight calls is run on an object that its class has
// set up, so that its buffers and their sizes are known.

#ifndef CUDAMEM_ANALYSIS_HOST_OBJECTLIFE_H
#define CUDAMEM_ANALYSIS_HOST_OBJECTLIFE_H

#include "analysis/host/Runtime.h"

namespace cudamem {

/// The constructor and methods to call before \p Method. None if they would
/// allocate nothing.
std::vector<const clang::FunctionDecl *>
callsBefore(Program &Source, const clang::CXXMethodDecl *Method);

/// Keeps of the object at \p This what gives it its shape: pointers, values
/// from inputs, and the constants that \p Calls build on. Its user may have
/// changed all else after \p Done of those.
void handOver(Runtime &Cuda, const Value &This,
              llvm::ArrayRef<const clang::FunctionDecl *> Calls, size_t Done);

} // namespace cudamem

#endif
