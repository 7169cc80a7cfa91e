#include "analysis/host/UnseenHostCalls.h"

#include "analysis/host/Signatures.h"

using namespace clang;

namespace cudamem {

static bool onlyReworks(const Call &C) {
  return isa_and_nonnull<AtomicExpr>(C.Site) || bringsNothingNew(C.Callee);
}

void UnseenHostCalls::callOwnCode(Call &C) {
  H.Events.emit(&HostObserver::called, C, CallKind::Unseen);
  if (C.This)
    H.Pointers.escape(*C.This);
  ObjectSet Given;
  for (const Value &Argument : C.Arguments) {
    H.Pointers.escape(Argument);
    if (Argument.Kind == ValueKind::Pointer)
      H.Pointers.addTargets(Argument, Given);
  }
  if (onlyReworks(C))
    for (ObjectId Id : Given)
      if (const Object *O = H.Now.object(Id))
        H.Inputs.noteReworked(*O);
  // It may throw, and a handler may then read anything.
  if (Runner.isInTry() && !Cuda.Copies.empty())
    H.Store.readEverything();
  H.Store.readEscaped();
  H.Store.writeEscaped(Side::Either);
  Cuda.Work.startAnywhere();
  // What is passed by address is probably an output, so its old value is no
  // guide.
  for (ObjectId Id : Given)
    if (const Object *O = H.Now.object(Id);
        O && O->Bytes <= 8 && Id != H.Pointers.external())
      H.Store.markWritten(Id, Side::Either);
}

/// How much of a larger object an argument stands for, or 0 for all of it.
static int64_t bytesOfPart(Layout &Types, const Expr *Source, QualType Target,
                           bool IsReference) {
  const CXXRecordDecl *Class = Target->getAsCXXRecordDecl();
  if (IsReference &&
      (Target->isPointerType() || (Class && !Class->isPolymorphic())))
    return Types.size(Target);
  const Expr *Bare = Source ? Source->IgnoreParenCasts() : nullptr;
  const auto *Taken = dyn_cast_or_null<UnaryOperator>(Bare);
  bool IsAddress = Taken && Taken->getOpcode() == UO_AddrOf;
  const auto *Member = dyn_cast_or_null<MemberExpr>(
      IsAddress ? Taken->getSubExpr()->IgnoreParens() : Bare);
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  if (!Field ||
      !Field->getType()->getBaseElementTypeUnsafe()->isArithmeticType() ||
      !(IsAddress || IsReference || Field->getType()->isArrayType()))
    return 0;
  // A count of 3 with `&v.x` takes in `y` and `z`.
  int64_t Bytes = 0;
  for (const FieldDecl *Next :
       llvm::drop_begin(Field->getParent()->fields(), Field->getFieldIndex())) {
    if (!Next->getType()->getBaseElementTypeUnsafe()->isArithmeticType())
      return Bytes;
    Bytes = std::max(Bytes, Types.offset(Next) + Types.size(Next->getType()) -
                                Types.offset(Field));
  }
  // The last array of a struct may be longer than it says.
  return Field->getType()->isArrayType() ? 0 : Bytes;
}

void UnseenHostCalls::passToLibrary(const Value &Argument, const Expr *Source,
                                    QualType Type, bool IsReference,
                                    bool ReadsOnly, const Call &C) {
  bool IsCopy = !IsReference && Layout::isAggregate(Type);
  if (!IsReference && !IsCopy && !Type->isPointerType())
    return;
  QualType Target = IsReference || IsCopy ? Type : Type->getPointeeType();
  if (isLibraryState(Target) || (IsReference && Layout::isEmptyClass(Target)))
    return;
  Vendor Kind = classify(C.Callee);
  Side By =
      Kind == Vendor::C || Kind == Vendor::Standard ? Side::Host : Side::Either;
  ObjectSet Reached;
  H.Pointers.addTargets(Argument, Reached);
  size_t Direct = Reached.size();
  int64_t Part = Argument.isConstant() && H.Pointers.soleObject(Argument) &&
                         (IsReference || By == Side::Host) && !IsCopy
                     ? bytesOfPart(H.Source.Types, Source, Target, IsReference)
                     : 0;
  if (!Part) {
    H.Pointers.closeOver(Reached);
  } else if (IsReference && !Target->isArithmeticType()) {
    ObjectSet Beyond;
    H.Pointers.addReachedFrom(Argument.Bits, Part, Beyond);
    // It may lead back to the rest of its object.
    Part = Beyond.contains(Reached.front()) ? 0 : Part;
    Reached.insert_range(Beyond);
  }
  bool IsConst = ReadsOnly || Target.isConstant(H.Source.AST);
  StringRef Class = identifierOf(Target->getAsRecordDecl());
  bool IsDeeplyConst =
      ReadsOnly ||
      (IsConst &&
       (llvm::is_contained(
            {"vector", "vector_base", "host_vector", "device_vector"}, Class) ||
        Target->isScalarType() || Target->isVoidType()) &&
       !Target->isPointerType());
  QualType Returned = C.Callee->getReturnType();
  bool MayHandBack = !Returned->isArithmeticType() && !Returned->isVoidType() &&
                     !Returned->isEnumeralType() &&
                     !isLibraryState(Returned.getNonReferenceType());
  const auto *Method = dyn_cast<CXXMethodDecl>(C.Callee);
  bool IsStored =
      Kind == Vendor::Standard && C.This &&
      !(Method && isLibraryState(Method->getFunctionObjectParameterType()));
  bool Reworks = onlyReworks(C);
  for (auto [Index, Id] : llvm::enumerate(Reached)) {
    bool IsDirect = Index < Direct;
    if (Id == H.Pointers.external() && Target->isCharType())
      continue;
    H.Store.markRead(Id);
    const Object *O = H.Now.object(Id);
    if (!O)
      continue;
    if (!(IsDirect && IsCopy) &&
        (MayHandBack || (IsStored && (!IsDirect || !IsReference))))
      H.Pointers.escape(Id);
    // A struct of parameters is copied; what it points to is kept.
    bool IsDescription = IsDirect && IsConst && Target->isRecordType();
    if (!(IsDirect && IsCopy) && !IsDescription && retains(C.Callee, Kind))
      H.Pointers.retain(Id);
    if (By == Side::Either && !isPageable(O->Kind))
      Cuda.Work.startElsewhere({Id});
    if (IsDirect ? IsConst || IsCopy : IsDeeplyConst)
      continue;
    if (Reworks)
      H.Inputs.noteReworked(*O);
    if (IsDirect && Part)
      H.Store.forget(Argument, Part);
    else
      H.Store.markWritten(Id, By);
  }
}

Value UnseenHostCalls::resultOf(const Call &C) {
  Value Result = Runner.unknownResult(C);
  if (!C.Site || C.Site->isGLValue() ||
      !H.Inputs.canBeSize(C.Site->getType()) || onlyCalculates(C.Callee))
    return Result;
  for (const Value &Argument : C.Arguments)
    if (Argument.Symbol && Argument.Kind != ValueKind::Pointer)
      return Result;
  FoundInput Input{{C.Site, H.Here.callers()},
                   InputSource::Result,
                   H.Source.Types.scalar(C.Site->getType()),
                   C.Site};
  // The size of a caller's container is the caller's choice.
  const Object *Receiver = C.This ? H.Now.objectAt(*C.This) : nullptr;
  Input.MayBeWorkedOut =
      onlyReworks(C) && !(Receiver && Receiver->Kind == Storage::Foreign);
  return H.Inputs.admit(std::move(Result), std::move(Input));
}

void UnseenHostCalls::enterTorch(const Call &C) {
  // A tensor may be a view of any buffer that a caller has.
  if (!Cuda.Copies.empty()) {
    H.Store.readEscaped();
    H.Store.writeEscaped(Side::Either);
  }
  Cuda.Work.startAnywhere();
  if (hasWord(identifierOf(dyn_cast<RecordDecl>(C.Callee->getParent())),
              {"Guard"}) ||
      llvm::is_contained(
          {"set_device", "SetDevice", "ExchangeDevice", "MaybeSetDevice"},
          identifierOf(C.Callee)))
    Cuda.Gpus.forgetCurrent();
}

Value UnseenHostCalls::callUnseen(Call &C) {
  if (!H.Now.active())
    return {};
  Vendor Kind = classify(C.Callee);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(C.Callee);
  Callback CallsBack = Kind == Vendor::Other ? Callback::RuntimeCalls

                                             : callbackOf(C.Callee, H.Source);
  if (Kind == Vendor::Other || Kind == Vendor::Torch)
    H.Events.emit(&HostObserver::markedTime, TimeMark::Unseen);
  if (Kind == Vendor::Thrust ||
      (Kind == Vendor::Nvidia && !identifierOf(C.Callee).starts_with("cuda") &&
       llvm::any_of(C.Arguments, [&](const Value &V) {
         const Object *O = H.Now.objectAt(V);
         return O && isOnDevice(O->Kind);
       })))
    H.Events.emit(&HostObserver::gaveWork);
  if (CallsBack != Callback::None) {
    H.Seen.HasLentCode |= llvm::any_of(C.Arguments, [&](const Value &V) {
      return functionAt(H.Now, V) != nullptr;
    });
    callOwnCode(C);
    // Another vendor's library, or a functor that thrust runs, has no reason to
    // pick a device.
    bool MayUseRuntime = CallsBack == Callback::RuntimeCalls &&
                         Kind != Vendor::Thrust &&
                         (Kind != Vendor::Other || !C.Callee ||
                          !C.Callee->isExternC() || !isInLibrary(C.Callee));
    if (MayUseRuntime)
      Cuda.loseSight();
    return resultOf(C);
  }

  H.Events.emit(&HostObserver::called, C, CallKind::Unseen);
  if (Kind == Vendor::Torch)
    enterTorch(C);
  if (waitsForThreads(C.Callee))
    H.Store.meetOtherThreads();
  bool Destroys = isa<CXXDestructorDecl>(C.Callee);
  if (Method && Method->isInstance() && C.This && !Destroys)
    passToLibrary(*C.This, C.ThisSource,
                  Method->getFunctionObjectParameterType(), true, false, C);
  for (auto [Index, Argument] : llvm::enumerate(C.Arguments)) {
    bool IsExtra = Index >= C.Callee->getNumParams();
    if (IsExtra && Index >= C.Sources.size())
      break;
    QualType Type = IsExtra ? C.Sources[Index]->getType()
                            : C.Callee->getParamDecl(Index)->getType();
    passToLibrary(Argument,
                  Index < C.Sources.size() ? C.Sources[Index] : nullptr,
                  Type.getNonReferenceType(), Type->isReferenceType(),
                  onlyReads(C.Callee, Kind, Index), C);
  }
  if (Kind == Vendor::Nvidia && returnsStatus(C.Callee))
    return H.Values.success();
  return resultOf(C);
}

} // namespace cudamem
