// Cooperative groups. A group's type mostly tells its size; for the generic
// `thread_group` we keep the size in the object's first word.

#include "analysis/library/Intrinsics.h"

#include "analysis/facts/Shapes.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {
namespace {

struct Group {
  Value Rank, Size;
};

Value product(Warp &W, Warp::Coordinates Which) {
  Value Result = W.coordinate(Which, 0);
  for (unsigned Axis : {1, 2})
    Result = W.apply(Operator::Multiply, Result, W.coordinate(Which, Axis),
                     LongType);
  return Result;
}

/// `Major * Extent + Minor`.
Value rank(Warp &W, const Value &Major, const Value &Extent,
           const Value &Minor) {
  return W.apply(Operator::Add,
                 W.apply(Operator::Multiply, Major, Extent, LongType), Minor,
                 LongType);
}

Value blockRank(Warp &W) {
  Value Rank = W.coordinate(Warp::BlockIndex, 2);
  for (unsigned Axis : {1, 0})
    Rank = rank(W, Rank, W.coordinate(Warp::GridSize, Axis),
                W.coordinate(Warp::BlockIndex, Axis));
  return Rank;
}

Group groupOf(Warp &W, QualType Type, const Value &Address) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  StringRef Name = identifierOf(Class);
  Value Threads = product(W, Warp::BlockSize);
  Value Size = Value::unknown(ValueKind::Integer);
  if (Name == "thread_block")
    return {W.threadRank(), Threads};
  if (Name == "grid_group")
    return {rank(W, blockRank(W), Threads, W.threadRank()),
            W.apply(Operator::Multiply, product(W, Warp::GridSize), Threads,
                    LongType)};
  const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Class);
  if (Name == "thread_group")
    Size = W.load(Address, W.AST.UnsignedIntTy, nullptr);
  else if (Tile && Name.contains("tile") &&
           Tile->getTemplateArgs()[0].getKind() == TemplateArgument::Integral)
    Size = Value::integer(
        Tile->getTemplateArgs()[0].getAsIntegral().getExtValue());
  return {W.apply(Operator::Remainder, W.threadRank(), Size, LongType), Size};
}

/// The receiver of a method, or the first argument of a function.
Group subjectOf(Warp &W, const Call &C) {
  if (isa<CXXMethodDecl>(C.Callee))
    return groupOf(W, receiverType(C), C.This.value_or(Value::pointer(0)));
  if (C.Sources.empty())
    return groupOf(W, W.AST.VoidTy, {});
  return groupOf(W, C.Sources[0]->IgnoreParenImpCasts()->getType(),
                 C.Arguments[0]);
}

Value makeGroup(Warp &W, Call &C) {
  bool IsSized =
      identifierOf(C.Callee) == "tiled_partition" && C.Arguments.size() == 2;
  QualType Type = C.Callee->getReturnType();
  Value Size =
      IsSized ? C.Arguments[1] : groupOf(W, Type, Value::pointer(0)).Size;
  if (Layout::isAggregate(Type))
    W.store(C.Destination, W.AST.UnsignedIntTy, Size, nullptr);
  return C.Destination;
}

template <Warp::Coordinates Which> Value coordinates(Warp &W, Call &C) {
  W.copy(C.Destination, W.coordinates(Which), C.Callee->getReturnType(),
         nullptr, nullptr);
  return C.Destination;
}

Value synchronise(Warp &W, Call &C) {
  Value Size = subjectOf(W, C).Size;
  uint64_t Threads = volume(W.Input.Launch.Block);
  if (!Size.Unknown && uint64_t(Size.first(W.Now.Active)) >= Threads)
    W.barrier(C.Site);
  else if (Size.Unknown || Size.first(W.Now.Active) > WarpSize)
    W.possibleBarrier();
  return {};
}

Value groupShuffle(Warp &W, Call &C) {
  Value Size = subjectOf(W, C).Size;
  if (Size.Unknown || C.Callee->getParamDecl(0)->getType()->isReferenceType())
    return W.unknownResult(C);
  return shuffle(W, C, identifierOf(C.Callee), C.Arguments[0], C.Arguments[1],
                 Size.first(W.Now.Active));
}

using Step = Value (*)(Warp &, Call &);

const ModelRow<Step> Table[] = {
    {"this_thread_block this_grid tiled_partition", 0, makeGroup},
    {"thread_rank", 0, [](Warp &W, Call &C) { return subjectOf(W, C).Rank; }},
    {"size num_threads group_size", 0,
     [](Warp &W, Call &C) { return subjectOf(W, C).Size; }},
    {"meta_group_rank", 0,
     [](Warp &W, Call &C) {
       return W.apply(Operator::Divide, W.threadRank(), subjectOf(W, C).Size,
                      LongType);
     }},
    {"meta_group_size", 0,
     [](Warp &W, Call &C) {
       return W.apply(Operator::Divide, product(W, Warp::BlockSize),
                      subjectOf(W, C).Size, LongType);
     }},
    {"sync", 0, synchronise},
    {"shfl shfl_up shfl_down shfl_xor", 2, groupShuffle},
};

const ModelRow<Step> BlockTable[] = {
    {"thread_index", 0, coordinates<Warp::ThreadIndex>},
    {"group_index", 0, coordinates<Warp::BlockIndex>},
    {"group_dim dim_threads", 0, coordinates<Warp::BlockSize>},
};

const ModelRow<Step> GridTable[] = {
    {"block_index", 0, coordinates<Warp::BlockIndex>},
    {"group_dim dim_blocks", 0, coordinates<Warp::GridSize>},
    {"block_rank", 0, [](Warp &W, Call &) { return blockRank(W); }},
    {"num_blocks", 0,
     [](Warp &W, Call &) { return product(W, Warp::GridSize); }},
};

} // namespace

DeviceModel findCooperativeGroups(const LibraryName &F) {
  if (F.Namespace != "cooperative_groups")
    return nullptr;
  Step Own = F.Class == "thread_block" ? lookUp(BlockTable, F)
             : F.Class == "grid_group" ? lookUp(GridTable, F)
                                       : nullptr;
  return Own ? Own : lookUp(Table, F);
}

} // namespace cudamem
