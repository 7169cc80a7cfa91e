// nvcc reads a template's body again for each instantiation, so it needs no
// `template` in `Sums<N>::add<4>(x)`. Clang does.

#ifndef CUDAMEM_ANALYSIS_FRONTEND_TEMPLATEKEYWORD_H
#define CUDAMEM_ANALYSIS_FRONTEND_TEMPLATEKEYWORD_H

#include "clang/Lex/Token.h"
#include "clang/Sema/Sema.h"

namespace cudamem {

/// Has the parser read the keyword next, if \p Read is the `::`, `.` or `->`
/// before such a call.
void supplyTemplateKeyword(clang::Sema &Actions, const clang::Token &Read);

} // namespace cudamem

#endif
