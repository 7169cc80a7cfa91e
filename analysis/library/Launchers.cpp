// What `prelude/Launchers.cuh` cannot say in C++.

#include "analysis/library/Models.h"

#include "analysis/syntax/Launchers.h"
#include "analysis/syntax/Names.h"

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
    {"orAssumed", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       const Value &Given = C.Arguments[0];
       return Given.isConstant() && Given.Bits > 0
                  ? Given
                  : H.symbolic(C.Arguments[1].Bits, FromImprecision);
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

/// A `TeamPolicy` holds its sizes in its base, which is at its start.
std::optional<Value> teamField(HostContext &H, const Call &C, StringRef Name) {
  const CXXRecordDecl *Class = cast<CXXMethodDecl>(C.Callee)->getParent();
  bool IsBase = identifierOf(Class) != "TeamPolicy" || !Class->getNumBases();
  return fieldOf(H, *C.This,
                 IsBase ? Class->getASTContext().getCanonicalTagType(Class)
                        : Class->bases_begin()->getType(),
                 Name);
}

/// The last two arguments are the sizes of a team and of a vector. `AUTO` is
/// kept as 0 for the one, and means 1 for the other.
std::optional<Value> constructTeams(HostContext &H, Call &C) {
  Value Result = H.callUnseen(C);
  size_t Index = C.Arguments.size() - 2;
  for (auto [Name, ForAuto] :
       {std::pair("m_team_size", 0), {"m_vector_length", 1}}) {
    bool IsGiven = C.Callee->getParamDecl(Index)->getType()->isIntegerType();
    if (std::optional<Value> Field = teamField(H, C, Name))
      H.store(*Field, H.AST.IntTy,
              IsGiven ? C.Arguments[Index] : Value::integer(ForAuto), nullptr);
    ++Index;
  }
  return Result;
}

std::optional<Value> readTeamField(HostContext &H, Call &C) {
  std::optional<Value> Field =
      teamField(H, C,
                identifierOf(C.Callee) == "team_size" ? "m_team_size"
                                                      : "m_vector_length");
  return Field ? std::optional(H.load(*Field, H.AST.IntTy, nullptr))
               : std::nullopt;
}

const ModelRow<HostStep> OfTeams[] = {
    {"team_size impl_vector_length", 0, readTeamField},
    {"set_scratch_size set_chunk_size", 1,
     [](HostContext &, Call &C) { return C.This; }},
};

} // namespace

HostModel findLaunchers(const LibraryName &F) {
  if (F.Class == "TeamPolicy" || F.Class == "TeamPolicyInternal")
    return isa<CXXConstructorDecl>(F.Function) && F.Function->getNumParams() > 2
               ? constructTeams
               : lookUp(OfTeams, F);
  if (F.Class == "MDRangePolicy" && isa<CXXConstructorDecl>(F.Function) &&
      F.Function->getNumParams() > 1)
    return constructRange;
  return F.Namespace == LaunchersNamespace ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
