#include "runtime-verify/probes/observer/Streams.h"

#include "runtime-verify/probes/common/Driver.h"

#include <cstring>

namespace cudamem {
namespace {

template <class Parameters> CUstream streamIn(const CUpti_CallbackData &Data) {
  return actualStream(parameters<Parameters>(Data).stream, Data);
}

/// The handle of a destroyed stream may come back as that of a new one.
uint64_t streamNumber(CUstream Stream) {
  unsigned long long Number = addressOf(Stream);
#if CUDA_VERSION >= 12000
  if (auto *GetId = DRIVER(cuStreamGetId))
    GetId(Stream, &Number);
#endif
  return Number;
}

} // namespace

CUstream actualStream(CUstream Given, const CUpti_CallbackData &Data) {
  if (Given)
    return Given;
  return std::strstr(Data.functionName, "_pt") ? CU_STREAM_PER_THREAD
                                               : CU_STREAM_LEGACY;
}

CUstream streamOfTransfer(const std::string &Name,
                          const CUpti_CallbackData &Data) {
  if (Name == "cudaMemcpyAsync")
    return streamIn<cudaMemcpyAsync_v3020_params>(Data);
  if (Name == "cudaMemcpyPeerAsync")
    return streamIn<cudaMemcpyPeerAsync_v4000_params>(Data);
  if (Name == "cudaMemcpy2DAsync")
    return streamIn<cudaMemcpy2DAsync_v3020_params>(Data);
  if (Name == "cudaMemcpyToSymbolAsync" || Name == "cudaMemcpyFromSymbolAsync")
    return streamIn<cudaMemcpyToSymbolAsync_v3020_params>(Data);
  if (Name == "cudaMemsetAsync")
    return streamIn<cudaMemsetAsync_v3020_params>(Data);
  if (Name == "cudaMemset2DAsync")
    return streamIn<cudaMemset2DAsync_v3020_params>(Data);
  return actualStream(nullptr, Data);
}

void describeStream(Record &Event, CUstream Stream) {
  unsigned Flags = 0;
  DRIVER(cuStreamGetFlags)(Stream, &Flags);
  Event
      .add("stream", Stream == CU_STREAM_LEGACY
                         ? "legacy"
                         : std::to_string(streamNumber(Stream)))
      .add("blocking", !(Flags & CU_STREAM_NON_BLOCKING));
}

bool mayOrder(const std::string &Name) {
  for (const char *Part :
       {"Synchronize", "Query", "Wait", "EventRecord", "Elapsed", "Launch",
        "Callback", "Memcpy", "Memset", "Prefetch", "lloc", "Free", "egister"})
    if (Name.find(Part) != std::string::npos)
      return true;
  return false;
}

Record describeOrdering(const std::string &Name,
                        const CUpti_CallbackData &Data) {
  auto InStream = [&](Record Event, CUstream Stream) {
    describeStream(Event, actualStream(Stream, Data));
    return Event;
  };
  if (Name == "cudaEventRecord" || Name == "cudaEventRecordWithFlags") {
    const auto &P = parameters<cudaEventRecord_v3020_params>(Data);
    return InStream(Record("record").add("event", addressOf(P.event)),
                    P.stream);
  }
  if (Name == "cudaStreamWaitEvent") {
    const auto &P = parameters<cudaStreamWaitEvent_v3020_params>(Data);
    return InStream(Record("stream-wait").add("event", addressOf(P.event)),
                    P.stream);
  }
  Record Wait("host-wait");
  if (Name == "cudaStreamSynchronize")
    return InStream(
        Wait, parameters<cudaStreamSynchronize_v3020_params>(Data).stream);
  if (Name == "cudaEventSynchronize")
    return Wait.add(
        "event",
        addressOf(parameters<cudaEventSynchronize_v3020_params>(Data).event));
  return Name == "cudaDeviceSynchronize" ? Wait : Record("unfollowed");
}

} // namespace cudamem
