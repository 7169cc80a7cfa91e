// A library's objects are made and destroyed by callers out of sight, so no run
// shows what a destructor leaves behind. The text of the class does.

#ifndef CUDAMEM_ANALYSIS_HOST_FORGOTTENFIELDS_H
#define CUDAMEM_ANALYSIS_HOST_FORGOTTENFIELDS_H

#include "analysis/sites/Program.h"

namespace cudamem {

/// Whether a library's function frees what it is given, by its name.
bool isNamedToFree(const clang::FunctionDecl *Function);

/// For a class whose destructor frees memory of CUDA's, the pointer fields that
/// no code which may free mentions. Empty unless all its methods are in sight.
std::vector<const clang::FieldDecl *>
forgottenFields(Program &Source, const clang::CXXRecordDecl *Class);

} // namespace cudamem

#endif
