// All that a model of the host's library may do.

#ifndef CUDAMEM_ANALYSIS_HOST_HOSTCONTEXT_H
#define CUDAMEM_ANALYSIS_HOST_HOSTCONTEXT_H

#include "analysis/host/Launches.h"
#include "analysis/host/UnseenHostCalls.h"
#include "analysis/interpreter/Machine.h"

namespace cudamem {

class HostContext : public Machine {
public:
  HostContext(Runtime &Cuda, Interpreter &Runner)
      : Machine(Cuda.H.Source.AST, Cuda.H.Source.Types, Cuda.H.Now, Runner,
                Cuda.H.Values, Cuda.H.Store),
        Work(Cuda.Work), Gpus(Cuda.Gpus), Buffers(Cuda.Buffers),
        Torch(Cuda.Torch), Members(Cuda.Members), Peers(Cuda.Peers),
        SharedLimits(Cuda.SharedLimits), Transfers(Cuda.Transfers),
        Arguments(Cuda.Arguments), Strings(Cuda.H.Strings), Cuda(Cuda),
        H(Cuda.H) {}

  // The runtime.
  PendingWork &Work;
  Devices &Gpus;
  Allocations &Buffers;
  Tensors &Torch;
  Team &Members;
  PeerAccess &Peers;
  OptIns &SharedLimits;
  Copier &Transfers;
  ProgramArguments &Arguments;
  Texts &Strings;
  void launch(const LaunchRequest &Request) { launchKernel(Cuda, Request); }
  void resetDevice(const clang::Expr *Site) { Cuda.resetDevice(Site); }
  void loseSight() { Cuda.loseSight(); }
  void noteDeviceGuard() { H.Out.HasDeviceGuard = true; }

  /// Tells the observers what only a model knows.
  template <class Handler, class... Arguments>
  void emit(Handler Event, const Arguments &...Given) {
    H.Events.emit(Event, Given...);
  }

  // As in `HostValues`, `PointsTo` and `HostMemory`.
  Value symbolic(int64_t StandIn, OriginSet Origins = 0) {
    return H.Values.symbolic(StandIn, Origins);
  }
  /// An unknown that follows from \p A and \p B.
  Value derived(int64_t StandIn, const Value &A, const Value &B, Origin From) {
    SymbolId Id = H.Names.derived(A.Symbol, B.Symbol);
    H.Names[Id].Origins |= From;
    return {.Bits = StandIn, .Symbol = Id};
  }
  Value success() { return H.Values.success(); }
  Value externalPointer() { return H.Values.externalPointer(); }
  ObjectId soleObject(const Value &Address) const {
    return H.Pointers.soleObject(Address);
  }
  void escape(const Value &Pointer) { H.Pointers.escape(Pointer); }
  void readEscaped() { H.Store.readEscaped(); }
  void fill(const Value &Address, const Value &Bytes, const clang::Expr *Site,
            Side By, bool IsZero) {
    H.Store.fill(Address, Bytes, Site, By, IsZero);
  }

  void markAsRead(const Value &Pointer) {
    for (ObjectId Id : H.Pointers.targetsOf(Pointer))
      if (Id != H.Pointers.external())
        H.Store.markRead(Id);
  }
  Value addressOfGlobal(const clang::VarDecl *Global) {
    return Cuda.Variables.addressOfVariable(Global, Runner);
  }
  /// The number that an unknown \p Text spells, which is an input.
  Value numberIn(const Value &Text, clang::QualType Type,
                 const clang::Expr *Site);
  /// A property of the machine, which a scenario takes from the usual one.
  Value machineProperty(const void *Key, int64_t Usual, OriginSet Origins) {
    return H.Inputs.admit(symbolic(Usual, Origins),
                          {{Key, 0}, InputSource::Machine, LongType});
  }

  /// The library copies the object to places that we do not track.
  void copyAway(const Value &Address);
  /// The values in the object at \p Address.
  llvm::SmallVector<Value> valuesIn(const Value &Address);
  /// A new object, which remembers its class.
  Value newObject(const clang::CXXRecordDecl *Class);

  /// The effects of code that may do anything with what it can reach.
  void callOwnCode(Call &C) { UnseenHostCalls(Cuda, Runner).callOwnCode(C); }
  /// \p Function, which may be null, will run at a moment that we cannot tell.
  void mayRunLater(const clang::FunctionDecl *Function);
  /// Runs \p Body as another thread would, which is handed \p Given.
  void runAsThread(llvm::ArrayRef<Value> Given,
                   llvm::function_ref<void()> Body);
  void joinThread() { H.Others.join(); }

private:
  Runtime &Cuda;
  HostCore &H;
};

/// Returns nothing when it does not apply to this call after all.
using HostModel = std::function<std::optional<Value>(HostContext &, Call &)>;

/// What stands in for library code on the host.
class HostLibrary {
public:
  virtual ~HostLibrary() = default;
  /// Null when \p Function has no model.
  virtual const HostModel *find(const clang::FunctionDecl *Function) = 0;
};

} // namespace cudamem

#endif
