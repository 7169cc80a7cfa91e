// Code that a process runs only the first time that it gets there.

#ifndef CUDAMEM_ANALYSIS_SYNTAX_ONCEONLY_H
#define CUDAMEM_ANALYSIS_SYNTAX_ONCEONLY_H

#include "analysis/syntax/Outline.h"

namespace cudamem {

/// Whether \p Call is under one flag for the whole process, initialises a
/// static variable, or is `std::call_once` with such a flag.
bool runsOnlyOnce(const Outline &Holder, const clang::Expr *Call);

} // namespace cudamem

#endif
