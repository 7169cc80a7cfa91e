#include "analysis/host/Tensors.h"

using namespace clang;

namespace cudamem {

void Tensors::storeHandle(const Value &Address, ObjectId Handle) {
  // A store through a pointer that may lead anywhere would wipe all else.
  if (!Address.Symbol && H.Pointers.soleObject(Address))
    H.Store.store(Address, H.Source.AST.VoidPtrTy,
                  Value::pointer(addressOf(Handle)), nullptr);
}

ObjectId Tensors::handleAt(const Value &Address) {
  Value Held = H.Store.load(Address, H.Source.AST.VoidPtrTy, nullptr);
  if (Held.isConstant() && All.contains(objectOf(Held.Bits)))
    return objectOf(Held.Bits);
  ObjectId Handle =
      H.Now.addObject({.Kind = Storage::Abstract, .Ignored = true});
  const Object *Holder = H.Now.objectAt(Address);
  All[Handle].IsCallers = Holder && Holder->Kind == Storage::Foreign &&
                          isa_and_nonnull<ParmVarDecl>(Holder->Declaration);
  storeHandle(Address, Handle);
  return Handle;
}

void Tensors::put(const Value &Address, Tensor Made) {
  ObjectId Handle =
      H.Now.addObject({.Kind = Storage::Abstract, .Ignored = true});
  All[Handle] = std::move(Made);
  storeHandle(Address, Handle);
}

void Tensors::share(const Value &To, const Value &From) {
  lend(at(From));
  H.Store.store(To, H.Source.AST.VoidPtrTy,
                Value::pointer(addressOf(handleAt(From))), nullptr);
}

void Tensors::forget(Tensor &T) {
  if (T.Data)
    Buffers.forgetSize(*T.Data);
  T = {.IsCallers = T.IsCallers};
}

Tensor *Tensors::find(const Value &Address) {
  if (Address.Kind != ValueKind::Pointer || !H.Now.objectAt(Address))
    return nullptr;
  const Cell *Handle = H.Now.read(objectOf(Address.Bits))
                           .find(offsetOf(Address.Bits), PointerType.Bytes);
  auto Found = Handle ? All.find(objectOf(Handle->Held.Bits)) : All.end();
  return Found == All.end() ? nullptr : &Found->second;
}

void Tensors::lend(Tensor &T) {
  T.IsLent = true;
  if (T.Data)
    H.Pointers.retain(objectOf(T.Data->Bits));
}

void Tensors::called(const Call &C, CallKind How) {
  if (How != CallKind::Unseen || All.empty())
    return;
  for (const Value &Argument : C.Arguments)
    if (Tensor *Given = find(Argument))
      lend(*Given);
  if (Tensor *Own = C.This ? find(*C.This) : nullptr)
    lend(*Own);
}

void Tensors::destroy(const Value &Address) {
  if (Tensor *T = find(Address); T && T->IsTemporary && T->Data) {
    Buffers.markAsTemporary(*T->Data);
    Buffers.release(*T->Data, T->Kind, T->Made, T->Maker);
  }
}

void Tensors::upload(Tensor &To, Tensor &From, const Expr *FromSource) {
  if (!From.CopiedBytes)
    From.CopiedBytes = H.Values.symbolic(TypicalSize, FromImprecision);
  Transfers.copy({.Site = To.Made,
                  .To = data(To, 0),
                  .From = buffer(From, From.ElementBytes),
                  .Bytes = *From.CopiedBytes,
                  .Stated = Direction::HostToDevice,
                  .FromSource = FromSource});
}

Value Tensors::rank(TensorShape &S) {
  if (!S.Rank)
    S.Rank = H.Values.symbolic(budget::UsualTensorRank);
  return Unknowns::refine(H.Now, *S.Rank);
}

void Tensors::requireRank(TensorShape &S, int64_t Rank) {
  Value Holds =
      H.Values.apply(Operator::Equal, rank(S), Value::integer(Rank), LongType);
  if (Holds.Symbol)
    H.Names.learn(H.Now, Holds, true);
}

std::optional<int64_t> Tensors::knownRank(const TensorShape &S) const {
  if (!S.Rank)
    return std::nullopt;
  Value Rank = Unknowns::refine(H.Now, *S.Rank);
  return Rank.isConstant() && Rank.Bits <= budget::MaxTensorRank
             ? std::optional(Rank.Bits)
             : std::nullopt;
}

Value Tensors::input(const Expr *Site, int64_t Part, bool IsNamedBySite) {
  return H.Inputs.admit(H.Values.symbolic(TypicalSize),
                        {{Site, H.Here.callers() + Part},
                         InputSource::Result,
                         LongType,
                         IsNamedBySite ? Site : nullptr});
}

Value Tensors::size(TensorShape &S, int64_t Dimension, const Expr *Site,
                    bool IsNamedBySite) {
  // Whichever spelling came first holds the size.
  if (std::optional<int64_t> Rank = knownRank(S);
      Rank && !S.Sizes.contains(Dimension))
    if (int64_t Other = Dimension < 0 ? Dimension + *Rank : Dimension - *Rank;
        S.Sizes.contains(Other))
      Dimension = Other;
  auto [Entry, IsNew] = S.Sizes.try_emplace(Dimension);
  if (IsNew)
    Entry->second = input(Site, Dimension, IsNamedBySite);
  return Unknowns::refine(H.Now, Entry->second);
}

Value Tensors::productFrom(TensorShape &S, int64_t Dimension,
                           const Expr *Site) {
  Value Product = Value::integer(1);
  for (int64_t Rank = *knownRank(S); Dimension < Rank; ++Dimension)
    Product = H.Values.apply(
        Operator::Multiply, size(S, Dimension, Site, false), Product, LongType);
  return Product;
}

Value Tensors::count(TensorShape &S, const Expr *Site) {
  if (!S.Count && knownRank(S))
    return productFrom(S, 0, Site);
  if (!S.Count)
    S.Count = input(Site, 0, true);
  return Unknowns::refine(H.Now, *S.Count);
}

Value Tensors::isContiguous(Tensor &T) {
  if (!T.IsContiguous)
    T.IsContiguous = H.Values.symbolic(1);
  return Unknowns::refine(H.Now, *T.IsContiguous);
}

Value Tensors::stride(Tensor &T, int64_t Dimension, const Expr *Site) {
  std::optional<int64_t> Rank = knownRank(*T.Shape);
  if (Rank && Dimension >= 0)
    Dimension -= *Rank;
  if (Value Dense = isContiguous(T); Dense.isConstant() && Dense.Bits) {
    if (Dimension == -1)
      return Value::integer(1);
    if (Rank)
      return productFrom(*T.Shape, Dimension + *Rank + 1, Site);
  }
  // No scenario chooses a stride, which must suit the sizes. An inner one may
  // well be 1, as with channels last.
  bool IsOutermost = Rank > 1 && Dimension == -*Rank;
  auto [Entry, IsNew] = T.Strides.try_emplace(Dimension);
  if (IsNew)
    Entry->second = H.Values.symbolic(Dimension == -1 ? 1 : TypicalSize,
                                      IsOutermost ? FromPitch : 0);
  return Unknowns::refine(H.Now, Entry->second);
}

Value Tensors::data(Tensor &T, int64_t ElementBytes) {
  T.IsLent = true;
  return buffer(T, ElementBytes);
}

Value Tensors::buffer(Tensor &T, int64_t ElementBytes) {
  Liveness Life = T.Data && T.Made ? H.Now.read(objectOf(T.Data->Bits)).Life
                                   : Liveness::Live;
  // It was first asked for on only some of the paths that lead here.
  if (Life == Liveness::MaybeFreed)
    return H.Values.externalPointer();
  if (T.Data && Life == Liveness::Live) {
    if (ElementBytes && ElementBytes != T.ElementBytes)
      Buffers.forgetSize(*T.Data);
    if (T.IsLent)
      lend(T);
    return *T.Data;
  }
  T.ElementBytes = ElementBytes;
  if (!T.Made) {
    T.Data = H.Values.foreignPointer(nullptr);
  } else {
    // A count and sizes that were asked for apart need not agree.
    TensorShape &S = *T.Shape;
    bool IsSized = ElementBytes && !T.MayBeOriginal &&
                   (S.Count ? S.Sizes.empty() : !!knownRank(S));
    Value Bytes = IsSized
                      ? H.Values.apply(Operator::Multiply, count(S, T.Made),
                                       Value::integer(ElementBytes), LongType)
                      : Value::unknown(ValueKind::Integer);
    T.Data = Buffers.allocate(T.Kind, Bytes, T.Made, T.Maker,
                              T.Gpu ? *T.Gpu
                                    : H.Values.symbolic(0, FromImprecision));
    H.Store.markWritten(objectOf(T.Data->Bits), Side::Either);
  }
  if (T.IsCallers)
    OfCaller.insert(objectOf(T.Data->Bits));
  if (T.IsLent)
    lend(T);
  return *T.Data;
}

Value Tensors::list(const TensorShape &S,
                    llvm::function_ref<Value(int64_t)> Element) {
  Value First =
      Value::pointer(addressOf(H.Now.addObject({.Kind = Storage::Heap})));
  for (int64_t Index : llvm::seq(knownRank(S).value_or(budget::MaxTensorRank)))
    H.Store.store(H.Values.advance(First, Index * LongType.Bytes),
                  H.Source.AST.LongTy, Element(Index), nullptr);
  return First;
}

Value Tensors::listSizes(const std::shared_ptr<TensorShape> &S,
                         const Expr *Site) {
  Value First =
      list(*S, [&](int64_t Index) { return size(*S, Index, Site, false); });
  Listed[objectOf(First.Bits)] = S;
  return First;
}

Value Tensors::listStrides(Tensor &T, const Expr *Site) {
  return list(*T.Shape, [&](int64_t Index) { return stride(T, Index, Site); });
}

std::shared_ptr<TensorShape> Tensors::shapeListedAt(const Value &First,
                                                    const Value &Rank) {
  if (auto Whole = Listed.lookup(objectOf(First.Bits));
      Whole && First.isConstant() && !offsetOf(First.Bits) &&
      isSame(Rank, rank(*Whole)))
    return Whole;
  auto Made = std::make_shared<TensorShape>();
  if (!Rank.isConstant() || Rank.Bits > budget::MaxTensorRank)
    return Made;
  Made->Rank = Rank;
  for (int64_t Index : llvm::seq(Rank.Bits))
    Made->Sizes[Index] =
        H.Store.load(H.Values.advance(First, Index * LongType.Bytes),
                     H.Source.AST.LongTy, nullptr);
  return Made;
}

} // namespace cudamem
