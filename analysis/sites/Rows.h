// How a shared array's rows are declared and used.

#ifndef CUDAMEM_ANALYSIS_SITES_ROWS_H
#define CUDAMEM_ANALYSIS_SITES_ROWS_H

#include "analysis/sites/Program.h"

namespace cudamem {

/// Says where the length of \p Array's rows is written, if the code that can
/// run only reads and writes single elements.
void describeRows(Program &Source, const clang::VarDecl *Array,
                  DeviceVariable &Out);

} // namespace cudamem

#endif
