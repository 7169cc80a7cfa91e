#include "analysis/host/HostValues.h"

#include "analysis/facts/Budgets.h"
#include "analysis/syntax/Fallbacks.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

/// Products of stand-ins stop here rather than overflow.
constexpr int64_t LargestStandIn = 1 << 30;

/// Programs keep the device's `warpSize` in records of their own.
int64_t standInAt(const Expr *Site, QualType Type, ScalarType Scalar) {
  const auto *Field = dyn_cast_or_null<MemberExpr>(Site);
  StringRef Name = Field ? identifierOf(Field->getMemberDecl()) : "";
  int64_t Typical = typicalValue(Type, Scalar);
  return Typical == TypicalSize && (Name == "warpSize" || Name == "warp_size")
             ? WarpSize
             : Typical;
}

bool isNull(const Value &V) { return !V.Bits && !V.Symbol && !V.Unknown; }

/// An operation that gives back its left operand.
bool isIdentity(Operator Op, const Value &R) {
  if (R.Symbol || R.Kind == ValueKind::Real)
    return false;
  if (Op == Operator::Multiply || Op == Operator::Divide ||
      Op == Operator::Both)
    return R.Bits == 1;
  return !R.Bits && (Op == Operator::Add || Op == Operator::Subtract ||
                     Op == Operator::Advance || Op == Operator::Either);
}

bool settles(Operator Op, const Value &V) {
  return V.isConstant() && (Op == Operator::Both     ? !V.Bits
                            : Op == Operator::Either ? V.Bits != 0
                                                     : false);
}

} // namespace

Value HostValues::symbolic(int64_t StandIn, OriginSet Origins) {
  return {.Bits = StandIn, .Symbol = Names.fresh(Origins)};
}

Value HostValues::externalPointer() {
  Value Pointer = Value::pointer(addressOf(Pointers.external()));
  Pointer.Symbol = Names.fresh();
  Pointer.Doubts.set(Doubt::Target, true);
  return Pointer;
}

Value HostValues::foreignPointer(const NamedDecl *Name) {
  ContentsPtr Given = new Contents;
  Given->Generation = Now.newGeneration();
  ObjectId Id = Now.addObject(
      {.Kind = Storage::Foreign, .Declaration = Name, .Initial = Given});
  Pointers.escape(Id);
  Value Pointer = Value::pointer(addressOf(Id));
  Pointer.Doubts.set(Doubt::Target, true);
  return Pointer;
}

Value HostValues::unknown(QualType Type, const Expr *Site) {
  ScalarType Scalar = Types.scalar(Type);
  if (Scalar.Kind == ValueKind::Pointer)
    return externalPointer();
  Value V = symbolic(standInAt(Site, Type, Scalar));
  V.Kind = Scalar.Kind;
  return V;
}

Value HostValues::unwrittenValue(ObjectId Id, int64_t Offset, QualType Type,
                                 const Expr *Site) {
  ScalarType Scalar = Types.scalar(Type);
  const Object &O = *Now.object(Id);
  uint32_t Generation = Now.read(Id).Generation;
  SymbolId Name = Names.input(uint64_t(O.Serial) << 32 | Generation, Offset,
                              Scalar.Bytes * 4 + unsigned(Scalar.Kind));
  const auto *Field = dyn_cast_or_null<MemberExpr>(Site);
  const NamedDecl *Holder = Field ? Field->getMemberDecl() : O.Declaration;
  if (Scalar.Kind != ValueKind::Pointer) {
    Names[Name].Name = Holder;
    return {.Bits = standInAt(Site, Type, Scalar),
            .Symbol = Name,
            .Kind = Scalar.Kind};
  }
  bool IsAsGiven =
      !Seen.StartsAtMain && O.Initial && O.Initial->Generation == Generation;
  // What unseen code has put in a field is then no buffer that we track.
  bool IsFromOutside = !IsAsGiven && Field && Generation && O.Escaped &&
                       !O.Volatile && !Pointers.exposesBuffers();
  if (!IsAsGiven && !IsFromOutside) {
    Value Pointer = externalPointer();
    Pointer.Symbol = Name;
    if (!Generation && O.Kind == Storage::Stack)
      Names[Name].Origins = FromNothing;
    return Pointer;
  }
  if (!ForeignPointers.contains(Name)) {
    Value Pointer = foreignPointer(Holder);
    ForeignPointers[Name] = Pointer;
    Pointers.link(Id, objectOf(Pointer.Bits));
  }
  return ForeignPointers[Name];
}

bool HostValues::isDeviceCount(const Value &V) {
  return Names[V.Symbol].Origins == FromDeviceCount &&
         Names.leaves(V.Symbol).size() == 1;
}

void HostValues::derive(Value &Result, const Value &From) {
  if (From.Symbol)
    Result.Symbol = Names.derived(From.Symbol, Result.Symbol);
}

void HostValues::widened(const Value &V, bool IsProduct) {
  WidensLate |= IsProduct && V.Symbol;
  if (!IsProduct)
    Names.set(Role::Widened, V.Symbol);
}

void HostValues::converted(Value &Result, ScalarType From, ScalarType To) {
  bool KeepsValue =
      From.Kind == To.Kind && To.Bits >= std::min<int>(From.Bits, 32);
  if (Result.mayBeElsewhere() && To.Kind != ValueKind::Pointer) {
    Result.Doubts.set(Doubt::Target, false);
    Result.Symbol = Names.fresh(FromImprecision);
  } else if (!KeepsValue) {
    derive(Result, Result);
  }
}

void HostValues::track(Operator Op, const Value &L, const Value &R,
                       ScalarType Type, Value &Result) {
  if (settles(Op, L) || settles(Op, R))
    return;
  if (Result.Unknown)
    Result.Bits = Op == Operator::Advance ? L.Bits : 1;
  Result.Unknown = 0;
  if (L.Unknown || R.Unknown ||
      (Op != Operator::Advance && (L.mayBeElsewhere() || R.mayBeElsewhere()))) {
    bool IsDistance = Op == Operator::Subtract && !L.Symbol && !R.Symbol &&
                      objectOf(L.Bits) == objectOf(R.Bits);
    Result.Symbol = IsDistance ? 0 : Names.fresh(FromImprecision);
    return;
  }
  if (!L.Symbol && !R.Symbol)
    return;
  // The next GPU of a ring.
  if (Op == Operator::Remainder && AssumesTwoDevices && !L.Symbol &&
      L.Bits <= R.Bits && isDeviceCount(R))
    return;
  if (isIdentity(Op, R)) {
    Result.Symbol = L.Symbol;
    return;
  }
  if (Type.Kind == ValueKind::Pointer && isComparison(Op) && !isOrdering(Op) &&
      (isNull(L) || isNull(R)) && objectOf(L.Bits | R.Bits))
    return;
  if (L.Symbol == R.Symbol && Type.Kind != ValueKind::Real &&
      (isComparison(Op) || Op == Operator::Subtract)) {
    Result.Bits = compute(Op, {}, {}, Type).Bits;
    return;
  }
  if (Op == Operator::Multiply && Type.Kind == ValueKind::Integer &&
      L.Bits > 0 && R.Bits > 0 && L.Bits > LargestStandIn / R.Bits &&
      L.Symbol && R.Symbol)
    Result.Bits = LargestStandIn;
  if (L.Symbol &&
      (!R.Symbol || !(Names[L.Symbol].Origins | Names[R.Symbol].Origins)))
    avoidDegenerate(Op, L, R, Result);
  Result.Symbol = Names.combine(Op, L, R, Type);
}

Split HostValues::split(const Value &Condition, const Stmt *Then,
                        const Stmt *Else) {
  Value Known = Unknowns::refine(Now, Condition);
  if (!Known.Symbol && !Known.Unknown)
    return Known.Bits ? Split{Now.present(), 0} : Split{0, Now.present()};
  // Most checks of a status have nothing to show, and there are very many.
  if (const Stmt *OnFailure = Known.Bits ? Else : Then;
      OnFailure && Names.isStatus(Known.Symbol) && onlyGivesUp(OnFailure))
    return Known.Bits ? Split{Now.present(), 0} : Split{0, Now.present()};
  if (Then || Else)
    for (SymbolId Leaf : Names.leaves(Known.Symbol))
      Names.set(Role::Tested, Leaf);
  return {Now.present(), Now.present(), Known.Bits != 0};
}

void HostValues::assume(const Value &Condition, bool Truth, bool IsLikely) {
  bool IsStatus = Names.isStatus(Condition.Symbol);
  if (!IsLikely)
    Now.takeUnlikelyBranch();
  if (!IsLikely && IsStatus)
    Now.raise(Doubt::FailedCall);
  // That calls succeed is no condition worth the name.
  if (!IsStatus || Now.doubts(Doubt::FailedCall))
    Names.learn(Now, Condition, Truth);
}

Value HostValues::unlessFailed(const Value &Usual, const Value &OnFailure) {
  bool IsFlag = Usual.Kind == ValueKind::Integer && Usual.isConstant() &&
                (Usual.Bits == 0 || Usual.Bits == 1);
  bool Differs =
      Usual.Bits != OnFailure.Bits || Names.isStatus(OnFailure.Symbol);
  return IsFlag && Differs ? symbolic(Usual.Bits, FromStatus) : Usual;
}

Value HostValues::either(const Value &Likely, const Value &Other, bool) {
  Value Result = Likely.Unknown ? Other : Likely;
  Result.Doubts.addIf(Doubt::Target, Other.mayBeElsewhere());
  if (isSame(Likely, Other))
    return Result;
  if (Likely.Kind != ValueKind::Pointer || Other.Kind != ValueKind::Pointer) {
    dropped(Likely);
    dropped(Other);
    if (Result.Kind == ValueKind::Pointer)
      return externalPointer();
    if (std::exchange(Result.Unknown, 0))
      Result.Bits = 1;
    // A count of GPUs that has been capped is still one.
    bool IsCapped = isDeviceCount(Likely) && Other.isConstant() &&
                    Other.Bits >= Likely.Bits;
    OriginSet Origins = Names[Likely.Symbol].Origins |
                        Names[Other.Symbol].Origins | FromImprecision;
    auto IsSettled = [&](const Value &V) {
      return !V.Symbol || Names.isStatus(V.Symbol);
    };
    if (!IsSettled(Likely) || !IsSettled(Other) || Likely.Bits != Other.Bits)
      Origins &= ~FromStatus;
    Result.Symbol =
        Names.choice(Likely.Symbol, Other.Symbol,
                     IsCapped ? OriginSet(FromDeviceCount) : Origins);
    auto Largest = [&](const Value &V) {
      return V.isConstant() && V.Kind == ValueKind::Integer
                 ? V.Bits
                 : Names[V.Symbol].Largest;
    };
    Names[Result.Symbol].Largest =
        std::max<int64_t>({0, Largest(Likely), Largest(Other)});
    return Result;
  }
  // Using a null pointer is undefined, so it might as well be the other.
  if (isNull(Likely) || isNull(Other)) {
    Result = isNull(Likely) ? Other : Likely;
    Result.Doubts.set(Doubt::Target, true);
    return Result.Unknown ? externalPointer() : Result;
  }
  // A scenario takes a buffer that is made on first use for just made.
  if (Seen.IsScenario)
    for (auto [Made, Given] :
         {std::pair(&Likely, &Other), std::pair(&Other, &Likely)})
      if (const Object *New = Now.objectAt(*Made), *Old = Now.objectAt(*Given);
          New && Made->isConstant() && isOnDevice(New->Kind) &&
          (Given->Unknown || (Old && Old->Kind == Storage::Foreign)))
        return *Made;
  ObjectSet Targets;
  Pointers.addTargets(Likely, Targets);
  Pointers.addTargets(Other, Targets);
  if (Targets.empty() || Targets.contains(Pointers.external()) ||
      Targets.size() > budget::MaxPointerTargets) {
    dropped(Likely);
    dropped(Other);
    return externalPointer();
  }
  if (Likely.Symbol || Other.Symbol || offsetOf(Likely.Bits - Other.Bits))
    Result.Symbol = Names.choice(Likely.Symbol, Other.Symbol, FromImprecision);
  if (objectOf(Likely.Bits) == objectOf(Other.Bits))
    return Result;
  Result.Bits = addressOf(Pointers.addAlias(Targets)) + offsetOf(Likely.Bits);
  Result.Doubts.set(Doubt::Target, true);
  return Result;
}

} // namespace cudamem
