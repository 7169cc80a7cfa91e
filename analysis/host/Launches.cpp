#include "analysis/host/Launches.h"

#include "analysis/host/LaunchRecorder.h"
#include "analysis/host/Overwrites.h"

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

/// Uploads that the kernel fills without reading them are lost.
void overwriteUploads(Runtime &Cuda, const LaunchRequest &Request,
                      const RecordedLaunch &Made) {
  HostCore &H = Cuda.H;
  const KernelEffects &Effects = Cuda.Queue.effectsOf(Made.Kernel);
  for (const FullWrite &Write : Effects.Filled) {
    const Value &Start = Made.Scalars[Write.Parameter];
    ObjectId Target = H.Pointers.soleObject(Start);
    if (!Target || H.Now.read(Target).Unread.empty())
      continue;
    ObjectSet Others = deviceVariables(Cuda, nullptr);
    for (const PassedPointer &P : Made.Pointers)
      if (P.Parameter->getFunctionScopeIndex() != Write.Parameter)
        H.Pointers.addTargets(P.Pointer, Others);
    H.Pointers.closeOver(Others);
    // A caller may pass one buffer twice.
    bool MayBeRead =
        Others.contains(Target) ||
        H.Now.object(Target)->Kind == Storage::Foreign ||
        (H.Pointers.isExposed(Target) &&
         (Effects.LoadsPointers || Others.contains(H.Pointers.external())));
    if (!MayBeRead)
      Cuda.Copies.overwrite(Target, Request.Site, [&](const CopyState &Upload) {
        return isSame(Upload.To, Start) &&
               fills(H.Names, Made, Write, Upload.Bytes);
      });
  }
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
  if (Candidates.size() == 1 && Candidates[0].Index)
    overwriteUploads(Cuda, Request, Candidates[0]);
  for (const RecordedLaunch &Each : Candidates)
    applyEffects(Cuda, Request, Each);
}

} // namespace cudamem
