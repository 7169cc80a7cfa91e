// Arithmetic that sizes and indices are made with, on either side.

#include "analysis/host/Signatures.h"
#include "analysis/library/Models.h"

#include <cmath>

using namespace clang;

namespace cudamem {
namespace {

/// Null unless the function takes and gives plain numbers.
QualType numberType(const FunctionDecl *Function) {
  QualType Result = Function->getReturnType().getNonReferenceType();
  return takesOnlyNumbers(Function) && Result->isArithmeticType() ? Result
                                                                  : QualType();
}

Value operand(Machine &On, const Call &C, unsigned Index, QualType As) {
  QualType Given =
      C.Callee->getParamDecl(Index)->getType().getNonReferenceType();
  return On.cast(scalarArgument(On, C, Index), Given, As);
}

template <Operator Op> Value binary(Machine &On, Call &C) {
  QualType Type = numberType(C.Callee);
  Value Result = On.apply(Op, operand(On, C, 0, Type), operand(On, C, 1, Type),
                          On.Types.scalar(Type));
  if (!C.Callee->getReturnType()->isReferenceType())
    return Result;
  Value Holder = On.newLocal(Type);
  On.store(Holder, Type, std::move(Result), nullptr);
  return Holder;
}

/// The operands lose all but their low 24 bits.
Value multiply24(Machine &On, Call &C) {
  ScalarType Narrow = On.Types.scalar(numberType(C.Callee));
  Narrow.Bits = 24;
  for (Value &Factor : C.Arguments)
    if (!Factor.isDoubtful())
      Factor.transform([&](int64_t Bits) { return wrap(Bits, Narrow); });
  return binary<Operator::Multiply>(On, C);
}

Value absolute(Machine &On, Call &C) {
  ScalarType Type = On.Types.scalar(numberType(C.Callee));
  Value Given = operand(On, C, 0, numberType(C.Callee));
  return On.apply(
      Operator::Maximum, Given,
      On.apply(Operator::Subtract, {.Kind = Type.Kind}, Given, Type), Type);
}

template <class Function>
Value eachLane(Machine &On, const Value &Given, Function Apply) {
  Value Result{.Bits = Given.Bits,
               .PerLane = Given.PerLane,
               .Unknown = Given.Unknown,
               .Kind = Given.Kind,
               .LanesAgree = Given.LanesAgree,
               .FollowsData = Given.FollowsData};
  Result.transform(Apply);
  On.derive(Result, Given);
  return Result;
}

/// \p Apply takes the bits and their number.
template <int64_t (*Apply)(uint64_t, unsigned)>
Value onBits(Machine &On, Call &C) {
  ScalarType Type = On.Types.scalar(C.Callee->getParamDecl(0)->getType());
  Type.Signed = false;
  return eachLane(On, C.Arguments[0], [&](int64_t Bits) {
    return Apply(wrap(Bits, Type), Type.Bits);
  });
}

int64_t ones(uint64_t Bits, unsigned) { return std::popcount(Bits); }
int64_t leadingZeros(uint64_t Bits, unsigned Width) {
  return Width - std::bit_width(Bits);
}
int64_t trailingZeros(uint64_t Bits, unsigned) {
  return std::countr_zero(Bits);
}
int64_t firstSet(uint64_t Bits, unsigned) {
  return Bits ? std::countr_zero(Bits) + 1 : 0;
}
int64_t reversed(uint64_t Bits, unsigned Width) {
  return llvm::reverseBits(Bits) >> (64 - Width);
}

template <double (*Apply)(double)> Value onReal(Machine &On, Call &C) {
  Value Result =
      eachLane(On, operand(On, C, 0, On.AST.DoubleTy), [](int64_t Bits) {
        return Value::real(Apply(std::bit_cast<double>(Bits))).Bits;
      });
  return On.cast(Result, On.AST.DoubleTy, numberType(C.Callee));
}

Value power(Machine &On, Call &C) {
  Value Base = operand(On, C, 0, On.AST.DoubleTy);
  Value Exponent = operand(On, C, 1, On.AST.DoubleTy);
  if (Base.PerLane || Base.Unknown)
    return On.unknownResult(C);
  Value Result = eachLane(On, Exponent, [&](int64_t Bits) {
    return Value::real(std::pow(Base.asReal(), std::bit_cast<double>(Bits)))
        .Bits;
  });
  On.derive(Result, Base);
  return On.cast(Result, On.AST.DoubleTy, numberType(C.Callee));
}

/// `make_int2` and its kin, which fill a struct in order.
Value makeStruct(Machine &On, Call &C) {
  for (auto [M, Given] :
       llvm::zip(On.Types.members(C.Callee->getReturnType()), C.Arguments))
    On.store(On.advance(C.Destination, M.Offset), M.Type, Given, nullptr);
  return C.Destination;
}

bool fillsStructInOrder(const FunctionDecl *Function) {
  const RecordDecl *Record = Function->getReturnType()->getAsRecordDecl();
  if (!Record || Record->getNumFields() != Function->getNumParams())
    return false;
  return llvm::all_of(llvm::zip(Record->fields(), Function->parameters()),
                      [&](const auto &Pair) {
                        QualType Field = std::get<0>(Pair)->getType();
                        return Field->isScalarType() &&
                               Function->getASTContext().hasSameUnqualifiedType(
                                   Field, std::get<1>(Pair)->getType());
                      });
}

Value swapValues(Machine &On, Call &C) {
  QualType Type = C.Callee->getParamDecl(0)->getType().getNonReferenceType();
  Value Held = On.newLocal(Type);
  const Expr *First = C.Sources.empty() ? nullptr : C.Sources[0];
  const Expr *Second = C.Sources.empty() ? nullptr : C.Sources[1];
  On.copy(Held, C.Arguments[0], Type, nullptr, First);
  On.copy(C.Arguments[0], C.Arguments[1], Type, First, Second);
  On.copy(C.Arguments[1], Held, Type, Second, nullptr);
  return {};
}

Value exchangeValue(Machine &On, Call &C) {
  QualType Type = C.Callee->getReturnType();
  Value Old = scalarArgument(On, C, 0);
  On.store(C.Arguments[0], Type, operand(On, C, 1, Type),
           C.Sources.empty() ? nullptr : C.Sources[0]);
  return Old;
}

/// `__builtin_mul_overflow` and its kin. No size goes past 63 bits.
template <Operator Op> Value checked(Machine &On, Call &C) {
  QualType Wide = On.AST.LongTy,
           Type = C.Sources[2]->getType()->getPointeeType();
  auto Operand = [&](unsigned Index) {
    return On.cast(C.Arguments[Index], C.Sources[Index]->getType(), Wide);
  };
  Value Exact = On.apply(Op, Operand(0), Operand(1), LongType);
  Value Kept = On.cast(Exact, Wide, Type);
  On.store(C.Arguments[2], Type, Kept, nullptr);
  return Type->isUnsignedIntegerType() && On.Types.size(Type) == LongType.Bytes
             ? On.apply(Operator::Less, Exact, Value::integer(0), LongType)
             : On.apply(Operator::NotEqual, Exact, On.cast(Kept, Type, Wide),
                        LongType);
}

bool takesTwoScalars(const FunctionDecl *Function) {
  return Function->getNumParams() == 2 &&
         llvm::all_of(Function->parameters(), [](const ParmVarDecl *P) {
           return P->getType()->isReferenceType() &&
                  P->getType()->getPointeeType()->isScalarType();
         });
}

using Step = Value (*)(Machine &, Call &);

const ModelRow<Step> Table[] = {
    {"min umin llmin ullmin fmin fminf", 2, binary<Operator::Minimum>},
    {"max umax llmax ullmax fmax fmaxf", 2, binary<Operator::Maximum>},
    {"__mul24 __umul24", 2, multiply24},
    {"__fmul_rn", 2, binary<Operator::Multiply>},
    {"__mulhi __umulhi __mul64hi __umul64hi", 2,
     binary<Operator::MultiplyHigh>},
    {"__fdividef fdividef", 2, binary<Operator::Divide>},
    {"abs labs llabs fabs fabsf", 1, absolute},
    {"__popc __popcll popcount popcountl popcountll", 1, onBits<ones>},
    {"__clz __clzll clz clzl clzll", 1, onBits<leadingZeros>},
    {"ctz ctzl ctzll", 1, onBits<trailingZeros>},
    {"__ffs __ffsll ffs ffsll", 1, onBits<firstSet>},
    {"__brev __brevll", 1, onBits<reversed>},
    {"floor floorf __float2int_rd __float2uint_rd", 1, onReal<::floor>},
    {"ceil ceilf __float2int_ru __float2uint_ru", 1, onReal<::ceil>},
    {"trunc truncf __float2int_rz __float2uint_rz", 1, onReal<::trunc>},
    {"rint rintf __float2int_rn __int2float_rn __uint2float_rn", 1,
     onReal<::rint>},
    {"round roundf lround lroundf", 1, onReal<::round>},
    {"sqrt sqrtf", 1, onReal<::sqrt>},
    {"log logf", 1, onReal<::log>},
    {"log2 log2f", 1, onReal<::log2>},
    {"pow powf", 2, power},
};

} // namespace

PureModel findMath(const LibraryName &F) {
  if (!F.Class.empty())
    return nullptr;
  if (F.Namespace.empty() && F.Name.starts_with("make_") &&
      fillsStructInOrder(F.Function))
    return makeStruct;
  if (F.Name == "swap" && F.Function->getNumParams() == 2 &&
      F.Function->getParamDecl(0)->getType()->isLValueReferenceType() &&
      llvm::is_contained({"std", "thrust", "cuda"}, F.Namespace))
    return swapValues;
  if (F.Name == "exchange" && takesTwoScalars(F.Function) &&
      llvm::is_contained({"std", "cuda"}, F.Namespace))
    return exchangeValue;
  if (F.Function->getBuiltinID() && F.Name.ends_with("_overflow"))
    return F.Name.contains("add")   ? checked<Operator::Add>
           : F.Name.contains("sub") ? checked<Operator::Subtract>
                                    : checked<Operator::Multiply>;
  if (numberType(F.Function).isNull())
    return nullptr;
  return lookUp(Table, F);
}

} // namespace cudamem
