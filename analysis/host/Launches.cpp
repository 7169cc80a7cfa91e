#include "analysis/host/Launches.h"

#include "analysis/host/LaunchRecorder.h"

namespace cudamem {

namespace {

/// All of them, or those that \p Writer may write.
ObjectSet deviceVariables(Runtime &Cuda, const KernelEffects *Writer) {
  HostCore &H = Cuda.H;
  ObjectSet Found;
  for (ObjectId Id : Cuda.Variables.onDevice())
    if (!Writer || Writer->WritesAnywhere || Writer->DependsOnTarget ||
        (!Writer->WrittenGlobals.empty() &&
         Writer->WrittenGlobals.contains(
             linkName(H.Now.object(Id)->Declaration))))
      Found.insert(Id);
  return Found;
}

void applyEffects(Runtime &Cuda, const LaunchRequest &Request,
                  const RecordedLaunch &Made) {
  HostCore &H = Cuda.H;
  static const KernelEffects Anything = KernelEffects::ofUnseenKernel();
  ObjectSet Read;
  if (!Made.Kernel) {
    for (auto &[Address, Type] : Request.Arguments)
      H.Pointers.addTargets(Address, Read);
    if (Request.ArgumentArray)
      H.Pointers.addTargets(*Request.ArgumentArray, Read);
  }
  ObjectSet Written = Read;
  for (const PassedPointer &P : Made.Pointers)
    H.Pointers.addTargets(P.Pointer, Read);

  const KernelEffects &Effects =
      Made.Kernel ? Cuda.Queue.effectsOf(Made.Kernel) : Anything;
  for (const PassedPointer &P : Made.Pointers)
    if (Effects.WritesAnywhere || (Effects.WrittenParameters.contains(
                                       P.Parameter->getFunctionScopeIndex()) &&
                                   (!P.IsConst || Effects.DropsConst)))
      H.Pointers.addTargets(P.Pointer, Written);
  H.Pointers.closeOver(Read);
  H.Events.emit(&HostObserver::launched,
                LaunchEvent{Request.Site, Read.getArrayRef(), Made.Index,
                            Made.Buffers, Request.Stream, Written});
  Read.insert_range(deviceVariables(Cuda, nullptr));
  Written.insert_range(deviceVariables(Cuda, &Effects));
  H.Pointers.closeOver(Read);
  H.Pointers.closeOver(Written);

  for (ObjectId Id : Read)
    H.Store.markRead(Id);
  if (Effects.LoadsPointers || Effects.WritesAnywhere) {
    H.Store.readEscaped();
    if (Cuda.Work.caresForUsesIn(Request.Stream))
      // What is out of the device's reach would only be retained for nothing.
      for (ObjectId Id : H.Pointers.exposed())
        if (!isPageable(H.Now.object(Id)->Kind))
          Read.insert(Id);
  }
  bool WritesUnseen =
      Effects.WritesAnywhere || (Effects.LoadsPointers && Effects.Writes);
  Cuda.Work.enqueueKernel(Request.Stream, Read.getArrayRef(),
                          (WritesUnseen ? Read : Written).getArrayRef());
  if (WritesUnseen)
    H.Store.writeEscaped(Side::Device);
  for (ObjectId Id : Written) {
    const Object *O = H.Now.object(Id);
    if (!O || O->Kind == Storage::Constant)
      continue;
    if (Effects.StoresPointers && !isPageable(O->Kind))
      H.Pointers.escape(Id);
    H.Store.markWritten(Id, Side::Device);
  }
}

} // namespace

void launchKernel(Runtime &Cuda, const LaunchRequest &Request) {
  if (!Cuda.H.Now.active())
    return;
  Cuda.H.Here.noteEvent();
  std::vector<RecordedLaunch> Candidates;
  for (ObjectId Id : Cuda.H.Pointers.targetsOf(Request.Kernel))
    Candidates.push_back(recordLaunch(Cuda, Request, Id));
  for (const RecordedLaunch &Each : Candidates)
    applyEffects(Cuda, Request, Each);
}

} // namespace cudamem
