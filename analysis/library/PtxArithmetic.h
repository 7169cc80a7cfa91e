// PTX's instructions on integers and predicates, from which addresses are made.

#ifndef CUDAMEM_ANALYSIS_LIBRARY_PTXARITHMETIC_H
#define CUDAMEM_ANALYSIS_LIBRARY_PTXARITHMETIC_H

#include "analysis/interpreter/Machine.h"
#include "analysis/syntax/Ptx.h"

namespace cudamem {

/// What \p I gives for the operands after its first. Nothing when it is no such
/// instruction.
std::optional<Value> computePtx(Machine &On, const PtxInstruction &I,
                                llvm::ArrayRef<Value> Operands);

} // namespace cudamem

#endif
