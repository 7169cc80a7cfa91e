#include "analysis/host/Symbols.h"

#include "analysis/facts/Budgets.h"

namespace cudamem {
namespace {

void addFact(Path &On, SymbolId Symbol, int64_t Bits, bool Certain) {
  auto *Fact = new PathFact;
  Fact->Symbol = Symbol;
  Fact->Bits = Bits;
  Fact->Certain = Certain;
  Fact->Depth = On.Facts ? On.Facts->Depth + 1 : 1;
  Fact->Older = std::move(On.Facts);
  On.Facts = Fact;
}

Operator negation(Operator Op) {
  switch (Op) {
  case Operator::Less:
    return Operator::GreaterEqual;
  case Operator::LessEqual:
    return Operator::Greater;
  case Operator::Greater:
    return Operator::LessEqual;
  case Operator::GreaterEqual:
    return Operator::Less;
  case Operator::Equal:
    return Operator::NotEqual;
  default:
    return Operator::Equal;
  }
}

/// A round value on the given side of \p Bound.
int64_t plausible(int64_t Bound, bool Below, bool MayEqual) {
  if (Bound <= 0 || Bound > INT32_MAX)
    return uint64_t(Bound) + (MayEqual ? 0 : Below ? -1 : 1);
  return Below ? std::bit_floor(uint64_t(Bound - !MayEqual))
               : std::bit_ceil(uint64_t(Bound + !MayEqual));
}

} // namespace

SymbolId Symbols::fresh(OriginSet Origins) {
  All.push_back({.Origins = Origins});
  return All.size() - 1;
}

SymbolId Symbols::combine(Operator Op, const Value &L, const Value &R,
                          ScalarType Type) {
  Symbol::Operand Left{L.Symbol, L.Bits}, Right{R.Symbol, R.Bits};
  if ((Op == Operator::Add || Op == Operator::Multiply) && Left.Id < Right.Id)
    std::swap(Left, Right);
  uint64_t Kind = uint64_t(Op) << 16 | Type.Bits << 8 | Type.Signed << 4 |
                  (unsigned(Type.Kind) + 1);
  auto [Entry, IsNew] =
      Known.try_emplace({Kind, uint64_t(Left.Id) << 32 | Right.Id,
                         Left.Id ? 0 : Left.Bits, Right.Id ? 0 : Right.Bits},
                        All.size());
  if (IsNew)
    All.push_back({Op, Left, Right, Type,
                   OriginSet(All[Left.Id].Origins | All[Right.Id].Origins)});
  return Entry->second;
}

SymbolId Symbols::unwritten(uint32_t Serial, uint32_t Generation,
                            int64_t Offset, unsigned Size) {
  SymbolId &Id = Known[{0, uint64_t(Serial) << 32 | Generation, Offset, Size}];
  if (!Id)
    Id = fresh();
  return Id;
}

SymbolSet Symbols::leaves(SymbolId Id) const {
  SymbolSet Found;
  llvm::SmallVector<SymbolId> Open{Id};
  for (size_t Seen = 0; !Open.empty(); ++Seen) {
    SymbolId Next = Open.pop_back_val();
    if (All[Next].Op && Seen < budget::MaxFormulaNodes)
      Open.append({All[Next].Left.Id, All[Next].Right.Id});
    else if (Next)
      Found.insert(Next);
  }
  return Found;
}

int64_t Symbols::evaluate(SymbolId Id, int64_t Leaf) const {
  const Symbol &S = All[Id];
  if (!S.Op)
    return Leaf;
  auto Of = [&](const Symbol::Operand &O) {
    return Value::integer(O.Id ? evaluate(O.Id, Leaf) : O.Bits);
  };
  return compute(*S.Op, Of(S.Left), Of(S.Right), S.Type).Bits;
}

void Symbols::learn(Path &On, const Value &Condition, bool Truth) {
  if (Condition.Symbol)
    learn(On, Condition.Symbol, Truth, 0);
}

void Symbols::learn(Path &On, SymbolId Condition, bool Truth, unsigned Depth) {
  addFact(On, Condition, Truth, true);
  const Symbol S = All[Condition];
  if (!S.Op || Depth > budget::MaxFormulaDepth)
    return;
  if (*S.Op == (Truth ? Operator::Both : Operator::Either)) {
    for (SymbolId Part : {S.Left.Id, S.Right.Id})
      if (Part)
        learn(On, Part, Truth, Depth + 1);
    return;
  }
  if (!isComparison(*S.Op) || S.Type.Kind != ValueKind::Integer ||
      (S.Left.Id && S.Right.Id))
    return;
  Operator Op = Truth ? *S.Op : negation(*S.Op);
  auto [Open, Bound] = S.Left.Id ? std::pair(S.Left, S.Right.Bits)
                                 : std::pair(S.Right, S.Left.Bits);
  bool IsTruth = S.Type.Bits == 1 ||
                 (All[Open.Id].Op && *All[Open.Id].Op >= Operator::Less);
  if (IsTruth && !isOrdering(Op) && (Bound == 0 || Bound == 1))
    return learn(On, Open.Id, (Op == Operator::Equal) == Bound, Depth + 1);
  if (Op == Operator::Equal)
    return addFact(On, Open.Id, Bound, true);
  if (compute(Op, Value::integer(S.Left.Bits), Value::integer(S.Right.Bits),
              S.Type)
          .Bits)
    return;
  bool Below =
      (Op == Operator::Less || Op == Operator::LessEqual) == bool(S.Left.Id) &&
      Op != Operator::NotEqual;
  bool MayEqual = Op == Operator::LessEqual || Op == Operator::GreaterEqual;
  addFact(On, Open.Id, plausible(Bound, Below, MayEqual), false);
}

Value Symbols::refine(const Path &On, Value V) {
  if (!V.Symbol || V.Kind != ValueKind::Integer)
    return V;
  unsigned Searched = 0;
  for (const PathFact *Fact = On.Facts.get();
       Fact && Searched++ < budget::MaxFactsSearched;
       Fact = Fact->Older.get()) {
    if (Fact->Symbol == V.Symbol) {
      V.Bits = Fact->Bits;
      V.Symbol = Fact->Certain ? 0 : V.Symbol;
      break;
    }
  }
  return V;
}

bool Symbols::isStatus(SymbolId Id) const {
  auto IsStatus = [&](SymbolId Part) { return All[Part].Origins & FromStatus; };
  return IsStatus(Id) && llvm::all_of(leaves(Id), IsStatus);
}

bool Symbols::mentions(const Path &On, Origin Wanted) const {
  for (const PathFact *Fact = On.Facts.get(); Fact; Fact = Fact->Older.get())
    if (All[Fact->Symbol].Origins & Wanted)
      return true;
  return false;
}

} // namespace cudamem
