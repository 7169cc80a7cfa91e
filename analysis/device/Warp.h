// The interpreter for 32 lanes of device code. One object runs the sampled
// warps of one launch, one after the other.

#ifndef CUDAMEM_ANALYSIS_DEVICE_WARP_H
#define CUDAMEM_ANALYSIS_DEVICE_WARP_H

#include "analysis/device/WarpContext.h"

namespace cudamem {

/// What the parts of a launch's run share, in the order of their making.
struct WarpParts {
  WarpParts(Program &Source, const KernelInput &Input, StandIns &Guesses);

  Program &Source;
  const KernelInput &Input;
  StandIns &Guesses;
  State Now;
  Observers<WarpObserver> Events;
  Sampling Pace{Now};
  Ordering Order{Events};
  DeviceObjects Objects{Source, Input, Now};
  WarpValues Values{Source, Now, Guesses, Objects, Pace.Shown};
  WarpMemory Store{Source, Input, Now, Values, Objects, Pace, Order, Events};
};

class Warp final : public Interpreter {
public:
  Warp(WarpParts &Parts, DeviceLibrary &Library);

  /// Runs one warp, which stands for \p Warps of them.
  void run(const WarpPosition &Position, double Warps);

private:
  Value callUnseen(Call &C) override;
  Value choose(const Value &Condition, const clang::Stmt *Then,
               const clang::Stmt *Else, llvm::function_ref<Value()> RunThen,
               llvm::function_ref<Value()> RunElse) override;
  Value addressOfGlobal(const clang::VarDecl *Variable) override {
    return Parts.Objects.addressOfGlobal(Variable);
  }
  void declared(const clang::VarDecl *Variable, const Value &Address) override;
  void subscripted(const clang::ArraySubscriptExpr *E, const Value &Base,
                   const Value &Index) override;
  const clang::FunctionDecl *
  link(const clang::FunctionDecl *Declared) override {
    return Parts.Source.Link.definitionOf(Declared, Linker::Device,
                                          Linker::CudaFiles);
  }
  const clang::NamedDecl *identityOf(const clang::NamedDecl *D) override {
    return Parts.Source.Link.identityOf(D);
  }
  std::optional<Value> intercept(Call &C) override;
  void called(const Call &C, CallKind How) override {
    Parts.Events.emit(&WarpObserver::called, C, How);
  }
  void launch(const clang::CUDAKernelCallExpr *) override {}
  Value allocate(const clang::CXXNewExpr *E, const Value &) override {
    return Parts.Values.unknown(AST.VoidPtrTy, E);
  }
  void runAssembly(const clang::GCCAsmStmt *S) override {
    Library.runAssembly(Context, S);
  }
  void runLoop(const Loop &L) override;
  void loseTrack() override { Now.raise(Doubt::SkippedIterations); }

  /// Whether lanes can leave \p S by other ways than its end.
  bool canBeLeft(const clang::Stmt *S);
  void setCoordinates(const WarpPosition &Position);
  Value argumentFor(unsigned Index);
  Value slotValue(unsigned Index, const Member &M);

  WarpParts &Parts;
  const KernelInput &Input;
  DeviceLibrary &Library;
  WarpContext Context;
  llvm::DenseMap<const clang::Stmt *, bool> HoldsJump;
};

} // namespace cudamem

#endif
