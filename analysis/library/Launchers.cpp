// What `prelude/Launchers.cuh` cannot say in C++.

#include "analysis/library/Models.h"

#include "analysis/syntax/Launchers.h"

using namespace clang;

namespace cudamem {
namespace {

/// No scenario may choose these, since the real range decides them.
template <int64_t StandIn>
std::optional<Value> unknown(HostContext &H, Call &) {
  return H.symbolic(StandIn, FromImprecision);
}

const ModelRow<HostStep> Table[] = {
    {"unknownStart", 0, unknown<0>},
    {"unknownCount", 0, unknown<TypicalSize>},
    {"unknownStream", 0,
     [](HostContext &H, Call &) -> std::optional<Value> {
       return H.externalPointer();
     }},
    {"isKnown", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       return Value::integer(
           H.load(C.Arguments[0], H.AST.LongTy, nullptr).isConstant());
     }},
};

/// Tiles of the caller's own decide which indices a warp gets.
std::optional<Value> constructRange(HostContext &H, Call &C) {
  Value Result = H.callUnseen(C);
  auto IsBounds = [](const Expr *Given) {
    QualType Type = Given->getType();
    return !isa<CXXDefaultArgExpr>(Given) &&
           (Type->isArrayType() || !firstTypeArgument(Type).isNull());
  };
  constexpr ptrdiff_t LowerAndUpper = 2;
  if (llvm::count_if(C.Sources, IsBounds) > LowerAndUpper)
    if (auto Tiles = fieldOf(H, *C.This, receiverType(C), "m_tile"))
      H.store(*Tiles, H.AST.LongTy, Value::integer(1), nullptr);
  return Result;
}

} // namespace

HostModel findLaunchers(const LibraryName &F) {
  if (F.Class == "MDRangePolicy" && isa<CXXConstructorDecl>(F.Function) &&
      F.Function->getNumParams() > 1)
    return constructRange;
  return F.Namespace == LaunchersNamespace ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
