// What is new since a revision is found by analysing that revision too, since
// an edit on one line can cause a finding on any other.

#ifndef CUDAMEM_TOOL_DRIVER_NEWFINDINGS_H
#define CUDAMEM_TOOL_DRIVER_NEWFINDINGS_H

#include "tool/driver/Linter.h"
#include "tool/select/Revision.h"

namespace cudamem {

/// Removes from \p Run, which was selected from \p Now, the findings that
/// \p Then had too, unless they have become much worse.
llvm::Error keepNewFindings(Results &Run, const Linted &Now,
                            const Revision &Then, Linter &Tool);

} // namespace cudamem

#endif
