// What the declaration of a function that is not run tells about it.

#ifndef CUDAMEM_ANALYSIS_HOST_SIGNATURES_H
#define CUDAMEM_ANALYSIS_HOST_SIGNATURES_H

#include "analysis/sites/Program.h"

namespace cudamem {

enum class Vendor { C, Standard, Thrust, Torch, Nvidia, Other };
Vendor classify(const clang::FunctionDecl *Function);

/// What a library can do with the values of the user's that it is given.
enum class Callback { None, PlainCode, RuntimeCalls };
Callback callbackOf(const clang::FunctionDecl *Function, Program &Source);

/// Whether another thread's writes may show after a call to a library's \p
/// Function.
bool waitsForThreads(const clang::FunctionDecl *Function);
/// Whether a library's function may keep a pointer for later use.
bool retains(const clang::FunctionDecl *Function, Vendor Kind);
/// Whether it only reads through argument \p Index, though that need not be
/// const.
bool onlyReads(const clang::FunctionDecl *Function, Vendor Kind,
               unsigned Index);
/// By value or by reference.
bool takesOnlyNumbers(const clang::FunctionDecl *Function);
/// Whether it belongs to the C or C++ library and takes nothing but numbers, so
/// that what it gives follows from those and is no input of the program's.
bool onlyCalculates(const clang::FunctionDecl *Function);
/// Whether it is one of the standard library's that read no stream, file or
/// text, and so make what they give from what the program gave them.
bool bringsNothingNew(const clang::FunctionDecl *Function);
/// Whether it returns a status for which any other value than 0 is a failure.
bool returnsStatus(const clang::FunctionDecl *Function);
/// Handles, streams and mutexes, which hold none of the user's buffers.
bool isLibraryState(clang::QualType Type);

} // namespace cudamem

#endif
