#include "analysis/host/HostContext.h"

#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace cudamem {

Value HostContext::numberIn(const Value &Text, QualType Type,
                            const Expr *Site) {
  FoundInput Input{
      {Site, H.Here.callers()}, InputSource::Stored, Types.scalar(Type)};
  Arguments.locate(Text, Input);
  Value Number = unknown(Type, nullptr);
  return H.Inputs.admit(std::move(Number), std::move(Input));
}

void HostContext::copyAway(const Value &Address) {
  for (ObjectId Id : H.Pointers.targetsOf(Address)) {
    H.Store.markRead(Id);
    for (const Cell &Part : Now.read(Id).Cells)
      escape(Part.Held);
  }
}

llvm::SmallVector<Value> HostContext::valuesIn(const Value &Address) {
  return llvm::map_to_vector(Now.read(objectOf(Address.Bits)).Cells,
                             [](const Cell &Part) { return Part.Held; });
}

Value HostContext::newObject(const CXXRecordDecl *Class) {
  return Value::pointer(
      addressOf(Now.addObject({.Kind = Storage::Heap, .Declaration = Class})));
}

void HostContext::mayRunLater(const FunctionDecl *Function) {
  if (!Function || !Function->getDefinition())
    return;
  for (const FunctionDecl *Reached :
       H.Source.Code.reachableFrom(Function->getDefinition()))
    for (const FunctionDecl *Callee : H.Source.Code.of(Reached).Callees)
      if (llvm::is_contained({"cudaSetDevice", "cudaDeviceEnablePeerAccess",
                              "cudaDeviceDisablePeerAccess",
                              "cuCtxEnablePeerAccess",
                              "cuCtxDisablePeerAccess"},
                             identifierOf(Callee)))
        H.Seen.lose();
}

void HostContext::runAsThread(ArrayRef<Value> Given,
                              llvm::function_ref<void()> Body) {
  for (const Value &Shared : Given)
    escape(Shared);
  Path Before = Now.fork();
  H.Others.run(Now, [&] { Gpus.onNewThread(Body); });
  // One that serves for ever does not hold up the thread that started it.
  if (!Now.active() && !Now.isSpent()) {
    Now.resume(std::move(Before));
    H.Seen.lose();
  }
}

} // namespace cudamem
