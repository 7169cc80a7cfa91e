#include "checks/Findings.h"

namespace cudamem {
namespace {

void explainSelection(Draft &Finding, const DeviceChoice &Device,
                      const Place &Use, llvm::StringRef When) {
  if (Device.Selected)
    Finding.step(Device.Selected, "device {0} is selected here, {1}",
                 deviceText(Device), When);
  else if (Device.Number == 0)
    Finding.step(Use,
                 "this thread has selected no device {0}, so it is on device 0",
                 When);
}

PeerWitness witnessOf(const DeviceChoice &Kernel, const DeviceChoice &Owner) {
  if (Kernel.Number && Owner.Number)
    return {unsigned(*Kernel.Number), unsigned(*Owner.Number)};
  return {1, 0};
}

void checkBuffer(const Facts &All, const Launch &L, const PassedBuffer &B,
                 const Access &Use, Findings &Out) {
  bool IsPool = B.Kind == Storage::Pool;
  Draft Finding = Out.report(
      L.SeesEverything ? Level::Error : Level::Note, "no-access",
      L.Chain.back(), "'{0}' runs on device {1} and uses {2} of device {3}{4}",
      All.Kernels[L.Kernel].Name, deviceText(L.Device),
      quoted(B.Name, "memory"), deviceText(B.Owner),
      L.SeesEverything ? ", to which it has no access"
                       : ", which fails unless access is enabled elsewhere");
  explainSelection(Finding, B.Owner, *B.Allocated, "before the allocation");
  Finding.step(B.Allocated, "allocated here, on device {0}",
               deviceText(B.Owner));
  Finding.step(
      B.ReverseGrant,
      "this gives device {0} access to device {1}, not the other way round",
      deviceText(B.Owner), deviceText(L.Device));
  Finding.step(B.WrongKindOfGrant, "this has no effect on {0}", memoryText(B));
  Finding.step(B.Revoked, "access is taken away here");
  if (!B.ReverseGrant && !B.Revoked && !B.WrongKindOfGrant)
    Finding.step(B.Asked, "this only asks whether access is possible");
  explainSelection(Finding, L.Device, L.where(), "before the launch");
  Finding.calls(L.Chain).step(Use.Where, "the kernel uses it here");
  bool SpansDevices = llvm::any_of(L.Buffers, [&](const PassedBuffer &Other) {
    return isOnDevice(Other.Kind) && Other.Allocated &&
           !Other.Owner.isSameAs(B.Owner);
  });
  Finding.note(L.where(), "{0}, or give device {1} access with {2}",
               SpansDevices ? "copy it over with cudaMemcpyPeer"
                            : "select device " + deviceText(B.Owner) +
                                  " with cudaSetDevice first",
               deviceText(L.Device),
               IsPool ? "cudaMemPoolSetAccess" : "cudaDeviceEnablePeerAccess");
  PeerWitness Peer = witnessOf(L.Device, B.Owner);
  Peer.Parameter = B.Parameter;
  Peer.FromPool = IsPool;
  Finding->Evidence.Peer = Peer;
  Finding->Evidence.Launch = All.witnessFor(L);
}

void checkStream(const Facts &All, const Launch &L, Findings &Out) {
  bool IsProved =
      (L.Device.Number && L.StreamDevice->Number) || L.SeesEverything;
  Draft Finding = Out.report(
      IsProved                  ? Level::Error
      : L.AreDevicesListedApart ? Level::Warning
                                : Level::Note,
      "foreign-stream", L.Chain.back(),
      "launch of '{0}' on device {1} into a stream of device {2} fails",
      All.Kernels[L.Kernel].Name, deviceText(L.Device),
      deviceText(*L.StreamDevice));
  Finding.step(L.StreamCreated, "the stream is created here, on device {0}",
               deviceText(*L.StreamDevice));
  explainSelection(Finding, L.Device, L.where(), "before the launch");
  Finding.calls(L.Chain);
  Finding->Evidence.Peer = witnessOf(L.Device, *L.StreamDevice);
  Finding->Evidence.Launch = All.witnessFor(L);
}

void checkClash(const Facts &All, const Launch &L, Findings &Out) {
  const auto &[Earlier, Later, OfStreams] = *L.Clash;
  Draft Finding =
      Out.report(Level::Warning, "foreign-stream", L.Chain.back(),
                 "'{0}' is launched {1} {2} and {3} {4}, so one launch fails",
                 All.Kernels[L.Kernel].Name,
                 OfStreams ? "into streams of devices" : "on devices",
                 deviceText(Earlier), deviceText(Later),
                 OfStreams ? "from one device" : "into streams of one device");
  Finding.step(L.StreamCreated, "the stream is created here");
  Finding.note(OfStreams ? L.where() : *L.StreamCreated,
               "select each device with cudaSetDevice before this");
  Finding.calls(L.Chain);
  Finding->Evidence.Peer = witnessOf(Later, Earlier);
  Finding->Evidence.Launch = All.witnessFor(L);
}

/// One guard mends all the launches of an entry point.
void checkGuards(const Facts &All, Findings &Out) {
  std::set<std::string> Left = All.Uncalled;
  for (const Launch &L : All.Launches) {
    if (llvm::none_of(L.Buffers,
                      std::mem_fn(&PassedBuffer::LacksDeviceGuard)) ||
        !Left.erase(L.Chain.front().Function))
      continue;
    // Python code may select the device, but hardly for only some functions.
    Out.report(All.HasDeviceGuard ? Level::Warning : Level::Note, "no-guard",
               L.Chain.back(),
               "'{0}' runs on the current device, and the tensors that '{1}' "
               "is given may be on another",
               All.Kernels[L.Kernel].Function, L.Chain.front().Function)
        .note(L.Chain.front().Where,
              "select theirs first, with c10::cuda::CUDAGuard")
        .calls(L.Chain);
  }
}

} // namespace

void checkPeerAccess(const Facts &All, Findings &Out) {
  checkGuards(All, Out);
  for (const Launch &L : All.Launches) {
    if (L.StreamDevice)
      checkStream(All, L, Out);
    else if (L.Clash)
      checkClash(All, L, Out);
    for (auto [Index, Passed] : llvm::enumerate(L.Buffers))
      if (const Access *Use = All.useOf(L, Index);
          Use && Passed.LacksPeerAccess)
        checkBuffer(All, L, Passed, *Use, Out);
  }
}

} // namespace cudamem
