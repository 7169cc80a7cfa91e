#include "analysis/interpreter/Unknowns.h"

#include "analysis/facts/Budgets.h"

namespace cudamem {

namespace {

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

int64_t typicalValue(clang::QualType Type, ScalarType Scalar) {
  if (Scalar.Kind == ValueKind::Real)
    return Value::real(1).Bits;
  return Scalar.Bytes == 1 || Type->isEnumeralType() ? 0 : TypicalSize;
}

SymbolId Unknowns::fresh(OriginSet Origins) {
  All.push_back({.Origins = Origins});
  return All.size() - 1;
}

SymbolId Unknowns::choice(SymbolId A, SymbolId B, OriginSet Origins) {
  All.push_back(
      {.Left = {A}, .Right = {B}, .Origins = Origins, .IsChoice = true});
  return All.size() - 1;
}

SymbolId Unknowns::derived(SymbolId A, SymbolId B) {
  OriginSet Origins = All[A].Origins | FromImprecision;
  All.push_back({.Left = {A}, .Right = {B}, .Origins = Origins});
  return All.size() - 1;
}

SymbolId Unknowns::input(uint64_t Source, int64_t Offset, unsigned Size) {
  SymbolId &Id = Known[{0, Source, Offset, Size}];
  if (!Id)
    Id = fresh();
  return Id;
}

SymbolId Unknowns::combine(Operator Op, const Value &L, const Value &R,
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

SymbolSet Unknowns::leaves(SymbolId Id) const {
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

SymbolSet Unknowns::ancestors(SymbolId Id) const {
  SymbolSet Found;
  if (Id)
    Found.insert(Id);
  for (size_t Next = 0; Next < std::min(Found.size(), budget::MaxAncestors);
       ++Next)
    for (SymbolId Parent :
         {All[Found[Next]].Left.Id, All[Found[Next]].Right.Id})
      if (Parent)
        Found.insert(Parent);
  return Found;
}

Value Unknowns::evaluate(SymbolId Id, Lookup Given, Guess Takes,
                         size_t &Left) const {
  const Symbol &S = All[Id];
  if (std::optional<int64_t> Bits = Id ? Given(Id) : std::nullopt)
    return Value::integer(*Bits);
  if (!Id || !Left || (!S.Op && !(S.IsChoice && Takes != Guess::Nothing)))
    return Value::unknown(ValueKind::Integer);
  --Left;
  auto Of = [&](const Symbol::Operand &O) {
    Value Part = evaluate(O.Id, Given, Takes, Left);
    return S.Op && (!O.Id || (Part.Unknown && Takes == Guess::Anything))
               ? Value::integer(O.Bits)
               : Part;
  };
  Value First = Of(S.Left);
  if (!S.Op)
    return First.Unknown ? Of(S.Right) : First;
  return compute(*S.Op, First, Of(S.Right), S.Type);
}

Value Unknowns::evaluate(SymbolId Id, Lookup Given, Guess Takes) const {
  size_t Left = budget::MaxAncestors;
  return evaluate(Id, Given, Takes, Left);
}

int64_t Unknowns::evaluate(SymbolId Id, int64_t Leaf) const {
  return evaluate(Id,
                  [&](SymbolId Part) {
                    return All[Part].Op ? std::nullopt : std::optional(Leaf);
                  })
      .Bits;
}

bool Unknowns::isStatus(SymbolId Id) const {
  auto IsStatus = [&](SymbolId Part) { return All[Part].Origins & FromStatus; };
  return IsStatus(Id) && llvm::all_of(leaves(Id), IsStatus);
}

bool Unknowns::has(Role Which, SymbolId Id) const {
  llvm::ArrayRef<uint64_t> Words = Roles[size_t(Which)];
  size_t Bit = Id - 1;
  return Bit / 64 < Words.size() && (Words[Bit / 64] >> Bit % 64 & 1);
}

void Unknowns::set(Role Which, SymbolId Id, bool Holds) {
  if (!Id || has(Which, Id) == Holds)
    return;
  auto &Words = Roles[size_t(Which)];
  size_t Bit = Id - 1;
  Words.resize(std::max(Words.size(), Bit / 64 + 1));
  Words[Bit / 64] ^= uint64_t(1) << Bit % 64;
}

void Unknowns::learn(State &Now, const Value &Condition, bool Truth) {
  if (Condition.Symbol)
    learn(Now, Condition.Symbol, Truth, 0);
}

void Unknowns::learn(State &Now, SymbolId Condition, bool Truth,
                     unsigned Depth) {
  Now.addFact(Condition, Truth, true, All[Condition].Origins);
  const Symbol S = All[Condition];
  if (!S.Op || Depth > budget::MaxFormulaDepth)
    return;
  if (*S.Op == (Truth ? Operator::Both : Operator::Either)) {
    for (SymbolId Part : {S.Left.Id, S.Right.Id})
      if (Part)
        learn(Now, Part, Truth, Depth + 1);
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
    return learn(Now, Open.Id, (Op == Operator::Equal) == Bound, Depth + 1);
  if (Op == Operator::Equal)
    return Now.addFact(Open.Id, Bound, true, All[Open.Id].Origins);
  if (compute(Op, Value::integer(S.Left.Bits), Value::integer(S.Right.Bits),
              S.Type)
          .Bits)
    return;
  bool Below =
      (Op == Operator::Less || Op == Operator::LessEqual) == bool(S.Left.Id) &&
      Op != Operator::NotEqual;
  bool MayEqual = Op == Operator::LessEqual || Op == Operator::GreaterEqual;
  Now.addFact(Open.Id, plausible(Bound, Below, MayEqual), false,
              All[Open.Id].Origins);
}

Value Unknowns::refine(const State &Now, Value V) {
  if (!V.Symbol || V.Kind != ValueKind::Integer)
    return V;
  if (const PathFact *Fact = factAbout(V.Symbol, Now.facts())) {
    V.Bits = Fact->Bits;
    V.Symbol = Fact->Certain ? 0 : V.Symbol;
  }
  return V;
}

} // namespace cudamem
