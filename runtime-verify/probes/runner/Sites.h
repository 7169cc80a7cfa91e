// The memory accesses among a function's PTX instructions.

#ifndef CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_SITES_H
#define CUDAMEM_RUNTIME_VERIFY_PROBES_RUNNER_SITES_H

#include "runtime-verify/probes/device/Trace.h"
#include "runtime-verify/probes/runner/Ptx.h"

#include <optional>

namespace cudamem {

struct Site {
  PtxInstruction Instruction;
  /// "load", "store" or "atomic".
  std::string Operation;
  TraceSpace Space = TraceSpace::Generic;
  /// For a bulk copy, only what its addresses are multiples of.
  int64_t Width = 0;
  /// Only the first lanes give an address to `ldmatrix` and `stmatrix`.
  unsigned Lanes = TraceLanes;
  /// The address is a register, variable or number, plus an offset.
  std::string Base, Offset;
  /// Which of the instruction's operands in brackets that is.
  size_t AddressIndex = 0;
  /// The register or number that holds the size of a bulk copy; else empty.
  std::string BulkBytes;
  /// The variable that the address derives from, when there is just one.
  std::string Variable;
  int64_t VariableBytes = 0;
  bool DependsOnMemory = false;
  /// The registers into which its pointer is loaded from memory, by the end of
  /// each such load.
  std::multimap<size_t, std::string> LoadedPointers;
};

std::vector<Site> findSites(const PtxBody &Body);

/// A `__syncwarp`, or a commit of or wait for asynchronous copies, as a site
/// whose address is its operand. The operation is "warp", "commit_group",
/// "wait_group" or "wait_all".
std::optional<Site> syncSite(const PtxInstruction &I);

/// A barrier of the whole block, or an intrinsic with a mask, as a site whose
/// address is that mask. The operation is "barrier" or "mask".
std::optional<Site> meetingSite(const PtxInstruction &I);

/// Whether \p I may write memory in a way that no site shows.
bool hidesStores(const PtxInstruction &I);

/// Whether what is in memory may decide which instructions run.
bool mayBranchOnMemory(const PtxBody &Body);

enum class BarrierKind { None, WholeBlock, Partial };

/// `Partial` also covers whatever else may order two warps' accesses.
BarrierKind barrierKind(const PtxInstruction &I);

} // namespace cudamem

#endif
