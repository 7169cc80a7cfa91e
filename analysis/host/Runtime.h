// The CUDA runtime as one host run sees it, in the order of its parts' making.

#ifndef CUDAMEM_ANALYSIS_HOST_RUNTIME_H
#define CUDAMEM_ANALYSIS_HOST_RUNTIME_H

#include "analysis/host/Copier.h"
#include "analysis/host/OptIns.h"
#include "analysis/host/PeerAccess.h"
#include "analysis/host/ProgramArguments.h"
#include "analysis/host/Tensors.h"

namespace cudamem {

struct Runtime {
  Runtime(HostCore &H, LaunchQueue &Queue) : H(H), Queue(Queue) {}

  /// Code ran that may have used the runtime in any way.
  void loseSight();
  void resetDevice(const clang::Expr *Site);

  HostCore &H;
  LaunchQueue &Queue;
  ProgramArguments Arguments{H};
  PendingWork Work{H};
  Globals Variables{H, Work};
  Devices Gpus{H, Variables};
  Allocations Buffers{H, Gpus, Work};

  Team Members{H};
  PeerAccess Peers{H, Gpus, Members, Work};
  OptIns SharedLimits{H, Gpus, Queue};
  CopyRecords Copies{H, Buffers, Work};
  Copier Transfers{H, Gpus, Buffers, Work, Copies};
  Tensors Torch{H, Buffers, Transfers};
};

} // namespace cudamem

#endif
