// The device's memory, atomic, warp and barrier intrinsics.

#include "analysis/library/Intrinsics.h"

#include "clang/Basic/Builtins.h"

using namespace clang;

namespace cudamem {
namespace {

QualType pointeeOf(const Call &C, unsigned Index) {
  return C.Callee->getParamDecl(Index)->getType()->getPointeeType();
}

const Expr *sourceOf(const Call &C, unsigned Index) {
  return Index < C.Sources.size() ? C.Sources[Index] : nullptr;
}

void accessThrough(WarpContext &W, const Call &C, Operation Op) {
  QualType Type = pointeeOf(C, 0);
  W.access(C.Arguments[0],
           {.Op = Op,
            .Bytes = W.Types.size(Type),
            .Alignment = W.Types.alignment(Type),
            .Site = sourceOf(C, 0),
            .IsAddress = true,
            .UsesOldValue = !identifierOf(C.Callee).starts_with("atomicExch")});
}

Value loadThrough(WarpContext &W, Call &C) {
  accessThrough(W, C, Operation::Load);
  QualType Type = pointeeOf(C, 0);
  if (!Layout::isAggregate(Type))
    return W.contentsAt(C.Arguments[0], Type, C.Site);
  return W.unknownResult(C);
}

Value storeThrough(WarpContext &W, Call &C) {
  accessThrough(W, C, Operation::Store);
  return {};
}

Value atomic(WarpContext &W, Call &C) {
  accessThrough(W, C, Operation::Atomic);
  Value Old = W.unknownResult(C);
  Old.FollowsData = C.Arguments[0].FollowsData;
  // One counter hands the lanes of a warp neighbouring numbers.
  const Value &Step = C.Arguments.back();
  Old.IsTicket = Old.Kind == ValueKind::Integer &&
                 C.Arguments[0].isUniform(W.activeLanes()) &&
                 identifierOf(C.Callee).starts_with("atomicAdd") &&
                 Step.isConstant() && Step.Bits > 0 && Step.Bits <= UINT16_MAX;
  if (Old.IsTicket)
    Old.DataStep = Step.Bits;
  return Old;
}

Value blockBarrier(WarpContext &W, Call &C) {
  W.barrier(C.Site);
  QualType Type = C.Callee->getReturnType();
  return Type->isVoidType() ? Value() : W.uniformUnknown(Type, C.Site);
}

/// For what orders some threads of the block, we cannot tell which.
Value mayWait(WarpContext &W, Call &C) {
  W.possibleBarrier();
  return W.unknownResult(C);
}

Value warpShuffle(WarpContext &W, Call &C) {
  StringRef Name = identifierOf(C.Callee);
  ArrayRef<Value> Arguments = C.Arguments;
  W.meet(C.Site,
         Name.consume_back("_sync") ? &Arguments.consume_front() : nullptr);
  if (Arguments.size() < 2)
    return W.unknownResult(C);
  bool HasWidth = Arguments.size() > 2;
  if (HasWidth && (Arguments[2].Unknown || Arguments[2].StandIns ||
                   !Arguments[2].isUniform(W.activeLanes())))
    return W.unknownResult(C);
  return shuffle(W, C, Name, Arguments[0], Arguments[1],
                 HasWidth ? Arguments[2].first(W.activeLanes()) : WarpSize);
}

Value vote(WarpContext &W, Call &C) {
  StringRef Name = identifierOf(C.Callee);
  const Value &Predicate = C.Arguments.back();
  bool IsBallot = Name.starts_with("__ballot");
  // Each lane hears only those in its own mask.
  Value Mask =
      C.Arguments.size() > 1 ? C.Arguments[0] : Value::integer(AllLanes);
  W.meet(C.Site, C.Arguments.size() > 1 ? &Mask : nullptr);
  if ((Predicate.Unknown | Mask.Unknown) & W.activeLanes())
    return Value::unknown(ValueKind::Integer,
                          /*LanesAgree=*/!IsBallot &&
                              Mask.isUniform(W.activeLanes()));
  LaneMask Set = Predicate.nonZero();
  Value Result = Value::integer(Mask.Bits);
  Result.PerLane = Mask.PerLane;
  Result.transform([&](int64_t Members) -> int64_t {
    LaneMask Voters = Members & W.activeLanes();
    return IsBallot                    ? Set & Voters
           : Name.starts_with("__any") ? (Set & Voters) != 0
                                       : (Set & Voters) == Voters;
  });
  Result.dependOn(Mask);
  Result.dependOn(Predicate);
  return Result;
}

/// The type that a pointer argument had before it became `void *`.
int64_t alignmentOf(WarpContext &W, const Expr *Pointer) {
  if (const auto *Promise = dyn_cast_or_null<CallExpr>(
          Pointer ? Pointer->IgnoreParenCasts() : nullptr);
      Promise &&
      Promise->getBuiltinCallee() == Builtin::BI__builtin_assume_aligned)
    return Promise->getArg(1)
        ->EvaluateKnownConstInt(W.runningAST())
        .getExtValue();
  QualType Type =
      Pointer ? Pointer->IgnoreParenImpCasts()->getType() : QualType();
  if (Type.isNull() || !Type->getPointeeOrArrayElementType())
    return 1;
  return W.Types.alignment(QualType(Type->getPointeeOrArrayElementType(), 0));
}

Value copyBytes(WarpContext &W, Call &C) {
  const Value &Size = C.Arguments[2];
  if (!Size.isConstant())
    return W.callUnseen(C);
  for (auto [Index, Op] :
       {std::pair(1U, Operation::Load), std::pair(0U, Operation::Store)})
    W.access(
        C.Arguments[Index],
        {Op, Size.Bits,
         std::min<int64_t>(alignmentOf(W, sourceOf(C, Index)), MaxAccessBytes),
         sourceOf(C, Index), /*IsAddress=*/true});
  W.forget(C.Arguments[0], Size.Bits);
  return C.Arguments[0];
}

Value copyInPipeline(WarpContext &W, Call &C) {
  const auto &A = C.Arguments;
  if (!A[2].isConstant())
    return mayWait(W, C);
  copyAsync(W, {A[0], sourceOf(C, 0)}, {A[1], sourceOf(C, 1)}, A[2].Bits,
            W.apply(Operator::Subtract, A[2], A[3], LongType));
  return {};
}

using Step = Value (*)(WarpContext &, Call &);

const ModelRow<Step> Table[] = {
    {"__ldg __ldca __ldcg __ldcs __ldcv __ldlu", 1, loadThrough},
    {"__stwb __stcg __stcs __stwt", 2, storeThrough},
    {"__syncthreads __syncthreads_count __syncthreads_and __syncthreads_or "
     "__barrier_sync",
     0, blockBarrier},
    {"__barrier_sync_count __cluster_barrier_wait", 0, mayWait},
    {"__ballot __ballot_sync __any __any_sync __all __all_sync", 1, vote},
    {"__activemask", 0,
     [](WarpContext &W, Call &) {
       return W.areLanesUnsure() ? Value::unknown(ValueKind::Integer)
                                 : Value::integer(W.activeLanes());
     }},
    {"__cvta_generic_to_shared __nvvm_get_smem_pointer", 1,
     [](WarpContext &W, Call &C) { return W.toSharedWindow(C.Arguments[0]); }},
    {"__cvta_shared_to_generic", 1,
     [](WarpContext &W, Call &C) {
       return W.fromSharedWindow(C.Arguments[0]);
     }},
    {"__cvta_generic_to_global __cvta_global_to_generic", 1,
     [](WarpContext &W, Call &C) {
       return W.cast(C.Arguments[0], C.Callee->getParamDecl(0)->getType(),
                     C.Callee->getReturnType());
     }},
    {"memcpy", 3, copyBytes},
    {"__pipeline_memcpy_async", 4, copyInPipeline},
    {"__pipeline_commit", 0,
     [](WarpContext &W, Call &) {
       W.commitCopies();
       return Value();
     }},
    {"__pipeline_wait_prior", 1,
     [](WarpContext &W, Call &C) {
       W.waitForCopies(C.Arguments[0]);
       return Value();
     }},
    {"__pipeline_arrive_on", 0, mayWait},
    {"__syncwarp", 1,
     [](WarpContext &W, Call &C) {
       W.meet(C.Site, C.Arguments.data());
       return Value();
     }},
    {"__threadfence __threadfence_block __threadfence_system "
     "__threadfence_cluster",
     0,
     [](WarpContext &W, Call &) {
       W.fence();
       W.meet(nullptr);
       return Value();
     }},
    {"printf", 0, [](WarpContext &, Call &) { return Value(); }},
};

} // namespace

Value shuffle(WarpContext &W, const Call &C, StringRef Name, const Value &Given,
              const Value &Selector, int64_t Width) {
  QualType Type = C.Callee->getReturnType();
  LaneMask Active = W.activeLanes();
  if (Layout::isAggregate(Type) || (Selector.Unknown & Active) || Width < 1 ||
      Width > WarpSize || !llvm::isPowerOf2_64(Width))
    return W.unknownResult(C);
  bool IsDirect = Name.ends_with("shfl");
  if ((Given.Unknown & Active) == Active) {
    if (IsDirect && Width == WarpSize && Selector.isUniform(Active))
      return W.uniformUnknown(Type, C.Site);
    return Given;
  }
  auto SourceOf = [&](unsigned Lane) -> unsigned {
    int64_t By = Selector.at(Lane) & (WarpSize - 1), First = Lane & -Width;
    if (IsDirect)
      return First + (By & (Width - 1));
    int64_t From = Name.ends_with("_up")     ? Lane - By
                   : Name.ends_with("_down") ? Lane + By
                                             : Lane ^ By;
    // A butterfly can reach earlier groups, but no later one.
    bool IsInReach =
        Name.ends_with("_up") ? From >= First : From < First + Width;
    return IsInReach ? From : Lane;
  };
  Value Result = Given;
  Result.fill([&](unsigned Lane) { return Given.at(SourceOf(Lane)); });
  Result.Unknown = 0;
  for (unsigned Lane : lanes(Active))
    if ((Given.Unknown | ~Active) & laneBit(SourceOf(Lane)))
      Result.Unknown |= laneBit(Lane);
  if (Result.Unknown == Active && IsDirect && Width == WarpSize &&
      Selector.isUniform(Active))
    return W.uniformUnknown(Type, C.Site);
  Result.dependOn(Selector);
  return Result;
}

void copyAsync(WarpContext &W, const CopyEnd &To, const CopyEnd &From,
               int64_t Bytes, const Value &SourceBytes) {
  W.when(SourceBytes, true, [&] {
    // A lane that reads only a part may be at the very end of its buffer.
    bool IsPartial =
        ~equalLanes(SourceBytes, Value::integer(Bytes)) & W.activeLanes();
    W.access(From.Address, {Operation::Load, Bytes, MaxAccessBytes, From.Source,
                            /*IsAddress=*/true, IsPartial});
  });
  W.access(To.Address, {.Op = Operation::Store,
                        .Bytes = Bytes,
                        .Alignment = MaxAccessBytes,
                        .Site = To.Source,
                        .IsAddress = true,
                        .IsAsynchronous = true});
}

DeviceModel findIntrinsic(const LibraryName &F) {
  if (!F.Class.empty() || (!F.Namespace.empty() && F.Name != "memcpy"))
    return nullptr;
  if (F.Name.starts_with("atomic") && F.Function->getNumParams() &&
      F.Function->getParamDecl(0)->getType()->isPointerType())
    return atomic;
  if (F.Name.starts_with("__mbarrier_"))
    return mayWait;
  if (F.Name.starts_with("__nv_atomic_"))
    return [](WarpContext &W, Call &C) {
      W.signal();
      return W.callUnseen(C);
    };
  if (F.Name.starts_with("__shfl"))
    return warpShuffle;
  return lookUp(Table, F);
}

} // namespace cudamem
