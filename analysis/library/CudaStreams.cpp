// The runtime's calls that order work: streams, events, callbacks and graphs.

#include "analysis/library/Models.h"

using namespace clang;

namespace cudamem {
namespace {

/// The value of `cudaStreamNonBlocking`.
constexpr int64_t NonBlocking = 1;

std::optional<Value> createStream(HostContext &H, Call &C) {
  Value Stream = H.Buffers.newHandle(C.Site);
  giveBack(H, C, 0, Stream, H.AST.VoidPtrTy);
  Value Flags = C.Arguments.size() > 1 ? C.Arguments[1] : Value::integer(0);
  if (!Flags.isConstant() || (Flags.Bits & NonBlocking))
    H.Work.noteNonBlocking(Stream);
  H.emit(&HostObserver::streamCreated, Stream,
         !Flags.isConstant() || !(Flags.Bits & NonBlocking));
  return H.success();
}

std::optional<Value> createEvent(HostContext &H, Call &C) {
  giveBack(H, C, 0, H.Buffers.newHandle(C.Site), H.AST.VoidPtrTy);
  return H.success();
}

/// A thread of the runtime's calls it, once the stream gets there.
std::optional<Value> addCallback(HostContext &H, Call &C) {
  Call Later{C.Site, H.functionAt(C.Arguments[1])};
  if (!Later.Callee)
    return std::nullopt;
  if (Later.Callee->getNumParams() > 1)
    Later.Arguments = {C.Arguments[0], H.success()};
  Later.Arguments.push_back(C.Arguments[2]);
  H.runAsThread(C.Arguments[2], [&] { H.invoke(Later); });
  H.Work.enqueueCallback(C.Arguments[0]);
  return H.success();
}

template <bool Begins> std::optional<Value> capture(HostContext &H, Call &C) {
  H.Work.IsCapturing = Begins;
  H.Work.Captures += Begins;
  if (Begins)
    H.emit(&HostObserver::captureBegan, C.Arguments[0]);
  return H.callUnseen(C);
}

const ModelRow<HostStep> Table[] = {
    {"cudaStreamCreate cudaStreamCreateWithFlags cudaStreamCreateWithPriority",
     1, createStream},
    {"cudaEventCreate cudaEventCreateWithFlags", 1, createEvent},
    {"cudaDeviceSynchronize cudaThreadSynchronize cuCtxSynchronize", 0,
     [](HostContext &H, Call &) -> std::optional<Value> {
       H.Work.waitForDevice();
       return H.success();
     }},
    {"cudaStreamSynchronize cuStreamSynchronize", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.Work.waitForStream(C.Arguments[0]);
       return H.success();
     }},
    {"cudaEventRecord cudaEventRecordWithFlags cuEventRecord", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.emit(&HostObserver::markedTime, TimeMark::Event);
       H.Work.recordEvent(C.Arguments[0], C.Arguments[1]);
       return H.success();
     }},
    {"cudaEventSynchronize cuEventSynchronize", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.Work.waitForEvent(C.Arguments[0]);
       return H.success();
     }},
    {"cudaStreamWaitEvent cuStreamWaitEvent", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.Work.queueWaitsFor(C.Arguments[0], C.Arguments[1]);
       return H.success();
     }},
    {"cudaLaunchHostFunc cuLaunchHostFunc cudaStreamAddCallback "
     "cuStreamAddCallback",
     3, addCallback},
    {"cudaStreamBeginCapture cudaStreamBeginCaptureToGraph "
     "cuStreamBeginCapture",
     1, capture<true>},
    {"cudaStreamEndCapture cuStreamEndCapture", 1, capture<false>},
    // These reach memory through handles and integers, which we do not follow.
    {"cudaGraphLaunch cuGraphLaunch cuLaunchKernel cuLaunchKernelEx "
     "cuLaunchCooperativeKernel cuMemcpy2D cuMemcpy2DAsync cuMemcpy3D "
     "cuMemcpy3DAsync cuMemcpyPeer cuMemcpyPeerAsync cuMemsetD2D8 "
     "cuMemsetD2D32 cuStreamWriteValue32 cuStreamWriteValue64",
     0,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       H.callOwnCode(C);
       H.emit(&HostObserver::gaveWork);
       return H.success();
     }},
};

} // namespace

HostModel findCudaStreams(const LibraryName &F) {
  return F.Namespace.empty() ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
