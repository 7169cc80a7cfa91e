// Cooperative groups. A group's type mostly tells all about it. For types that
// hide what they were made from, we keep a `Group` in the object's words.

#include "analysis/library/Intrinsics.h"

#include "analysis/facts/Shapes.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace cudamem {
namespace {

struct Group {
  Value Rank = Value::unknown(ValueKind::Integer), Size = Rank;
  /// The same, in the group that it was cut from.
  Value ParentRank = Rank, ParentSize = Rank;

  std::array<Value *, 4> words() {
    return {&Rank, &Size, &ParentRank, &ParentSize};
  }
};

Value product(WarpContext &W, Coordinates Which) {
  Value Result = W.coordinate(Which, 0);
  for (unsigned Axis : {1, 2})
    Result = W.apply(Operator::Multiply, Result, W.coordinate(Which, Axis),
                     LongType);
  return Result;
}

/// `Major * Extent + Minor`.
Value rank(WarpContext &W, const Value &Major, const Value &Extent,
           const Value &Minor) {
  return W.apply(Operator::Add,
                 W.apply(Operator::Multiply, Major, Extent, LongType), Minor,
                 LongType);
}

Value blockRank(WarpContext &W) {
  Value Rank = W.coordinate(BlockIndex, 2);
  for (unsigned Axis : {1, 0})
    Rank = rank(W, Rank, W.coordinate(GridSize, Axis),
                W.coordinate(BlockIndex, Axis));
  return Rank;
}

Group tileOf(WarpContext &W, const Group &Parent, const Value &Size) {
  return {W.apply(Operator::Remainder, Parent.Rank, Size, LongType), Size,
          Parent.Rank, Parent.Size};
}

void keep(WarpContext &W, const Value &Address, Group Made) {
  for (auto [Index, Word] : llvm::enumerate(Made.words()))
    W.store(W.advance(Address, Index * UnsignedType.Bytes), W.AST.UnsignedIntTy,
            *Word, nullptr);
}

Group keptAt(WarpContext &W, const Value &Address) {
  Group Kept;
  if (const Object *O = W.objectAt(Address); O && O->Kind == Storage::Stack)
    for (auto [Index, Word] : llvm::enumerate(Kept.words()))
      *Word = W.load(W.advance(Address, Index * UnsignedType.Bytes),
                     W.AST.UnsignedIntTy, nullptr);
  return Kept;
}

Group groupOf(WarpContext &W, QualType Type, const Value &Address) {
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  StringRef Name = identifierOf(Class);
  Value Threads = product(W, BlockSize);
  if (Name == "thread_block")
    return {W.threadRank(), Threads};
  if (Name == "grid_group")
    return {
        rank(W, blockRank(W), Threads, W.threadRank()),
        W.apply(Operator::Multiply, product(W, GridSize), Threads, LongType)};
  if (Name == "thread_group" || Name == "coalesced_group")
    return keptAt(W, Address);
  if (Name != "thread_block_tile")
    return {};
  const TemplateArgumentList &Arguments =
      cast<ClassTemplateSpecializationDecl>(Class)->getTemplateArgs();
  Value Size = Value::integer(Arguments[0].getAsIntegral().getExtValue());
  // Tiles are aligned in their block, whatever they were cut from.
  Group Tile = tileOf(W, {W.threadRank()}, Size);
  Group Parent = groupOf(W, Arguments[1].getAsType(), Value::pointer(0));
  bool HidesParent = Parent.Size.Unknown;
  Group Kept = HidesParent ? keptAt(W, Address) : Group();
  Tile.ParentRank = HidesParent ? Kept.ParentRank : Parent.Rank;
  Tile.ParentSize = HidesParent ? Kept.ParentSize : Parent.Size;
  return Tile;
}

/// The receiver of a method, or the first argument of a function.
Group subjectOf(WarpContext &W, const Call &C) {
  if (isa<CXXMethodDecl>(C.Callee) && !isa<CXXConstructorDecl>(C.Callee))
    return groupOf(W, receiverType(C), C.This.value_or(Value::pointer(0)));
  if (C.Sources.empty())
    return groupOf(W, W.AST.VoidTy, {});
  return groupOf(W, C.Sources[0]->IgnoreParenImpCasts()->getType(),
                 C.Arguments[0]);
}

Value makeGroup(WarpContext &W, Call &C) {
  Group Made = groupOf(W, C.Callee->getReturnType(), Value::pointer(0));
  if (identifierOf(C.Callee) == "tiled_partition")
    Made = tileOf(W, subjectOf(W, C),
                  C.Arguments.size() == 2 ? C.Arguments[1] : Made.Size);
  keep(W, C.Destination, Made);
  return C.Destination;
}

/// We take it that the lanes on one path run together.
Value coalesce(WarpContext &W, Call &C) {
  LaneMask Active = W.activeLanes();
  Group Made{W.laneId(), Value::integer(laneCount(Active))};
  Made.Rank.transform(
      [&](int64_t Lane) { return laneCount(Active & firstLanes(Lane)); });
  Made.Size.IsRuntime = true;
  keep(W, C.Destination, Made);
  return C.Destination;
}

/// To a tile whose type no longer names its parent.
Value convertTile(WarpContext &W, Call &C) {
  keep(W, isa<CXXConstructorDecl>(C.Callee) ? *C.This : C.Destination,
       subjectOf(W, C));
  return C.Destination;
}

template <Coordinates Which> Value coordinates(WarpContext &W, Call &C) {
  W.copy(C.Destination, W.addressOfCoordinates(Which),
         C.Callee->getReturnType(), nullptr, nullptr);
  return C.Destination;
}

Value synchronise(WarpContext &W, Call &C) {
  Value Size = subjectOf(W, C).Size;
  uint64_t Threads = volume(W.blockShape());
  if (!Size.Unknown && uint64_t(Size.first(W.activeLanes())) >= Threads)
    W.barrier(C.Site);
  else if (Size.Unknown || Size.first(W.activeLanes()) > WarpSize)
    W.possibleBarrier();
  else
    W.meet(C.Site);
  if (!Size.Unknown && uint64_t(Size.first(W.activeLanes())) > Threads)
    W.fence();
  return {};
}

Value groupShuffle(WarpContext &W, Call &C) {
  Value Size = subjectOf(W, C).Size;
  W.meet(C.Site);
  if (Size.Unknown || Layout::isAggregate(C.Callee->getReturnType()))
    return W.unknownResult(C);
  Value Given = scalarArgument(W, C, 0);
  if (identifierOf(receiverType(C)->getAsCXXRecordDecl()) ==
      "coalesced_group") {
    if (identifierOf(C.Callee) != "shfl")
      return W.unknownResult(C);
    Value From = C.Arguments[1];
    From.transform([Active = W.activeLanes()](int64_t Rank) {
      LaneMask Left = Active;
      for (Rank &= WarpSize - 1; Rank && Left; --Rank)
        Left &= Left - 1;
      return firstLane(Left);
    });
    return shuffle(W, C, "shfl", Given, From, WarpSize);
  }
  return shuffle(W, C, identifierOf(C.Callee), Given, C.Arguments[1],
                 Size.first(W.activeLanes()));
}

using Step = Value (*)(WarpContext &, Call &);

const ModelRow<Step> Table[] = {
    {"this_thread_block this_grid tiled_partition", 0, makeGroup},
    {"coalesced_threads", 0, coalesce},
    {"thread_rank", 0,
     [](WarpContext &W, Call &C) { return subjectOf(W, C).Rank; }},
    {"size num_threads group_size", 0,
     [](WarpContext &W, Call &C) { return subjectOf(W, C).Size; }},
    {"meta_group_rank", 0,
     [](WarpContext &W, Call &C) {
       Group Tile = subjectOf(W, C);
       return W.apply(Operator::Divide, Tile.ParentRank, Tile.Size, LongType);
     }},
    {"meta_group_size", 0,
     [](WarpContext &W, Call &C) {
       Group Tile = subjectOf(W, C);
       Value Last = W.apply(Operator::Subtract, Tile.ParentSize,
                            Value::integer(1), LongType);
       return W.apply(Operator::Add,
                      W.apply(Operator::Divide, Last, Tile.Size, LongType),
                      Value::integer(1), LongType);
     }},
    {"sync", 0, synchronise},
    {"shfl shfl_up shfl_down shfl_xor", 2, groupShuffle},
};

const ModelRow<Step> BlockTable[] = {
    {"thread_index", 0, coordinates<ThreadIndex>},
    {"group_index", 0, coordinates<BlockIndex>},
    {"group_dim dim_threads", 0, coordinates<BlockSize>},
};

const ModelRow<Step> GridTable[] = {
    {"block_index", 0, coordinates<BlockIndex>},
    {"group_dim dim_blocks", 0, coordinates<GridSize>},
    {"block_rank", 0, [](WarpContext &W, Call &) { return blockRank(W); }},
    {"num_blocks", 0,
     [](WarpContext &W, Call &) { return product(W, GridSize); }},
};

} // namespace

DeviceModel findCooperativeGroups(const LibraryName &F) {
  if (F.Namespace != "cooperative_groups")
    return nullptr;
  if (F.Class == "thread_block_tile" && (isa<CXXConversionDecl>(F.Function) ||
                                         (isa<CXXConstructorDecl>(F.Function) &&
                                          F.Function->getNumParams() == 1)))
    return convertTile;
  Step Own = F.Class == "thread_block" ? lookUp(BlockTable, F)
             : F.Class == "grid_group" ? lookUp(GridTable, F)
                                       : nullptr;
  return Own ? Own : lookUp(Table, F);
}

} // namespace cudamem
