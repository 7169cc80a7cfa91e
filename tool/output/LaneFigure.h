// The lane map as SVG: a wire from each lane to its bank or sector.

#ifndef CUDAMEM_TOOL_OUTPUT_LANEFIGURE_H
#define CUDAMEM_TOOL_OUTPUT_LANEFIGURE_H

#include "findings/Witness.h"
#include "llvm/Support/raw_ostream.h"

namespace cudamem {

/// The shapes that figures refer to. A page needs them once.
void writeLaneFigureShapes(llvm::raw_ostream &OS);

/// The request as it is and, if known, after the remedy.
void writeLaneFigures(const AccessWitness &Access, llvm::raw_ostream &OS);

} // namespace cudamem

#endif
