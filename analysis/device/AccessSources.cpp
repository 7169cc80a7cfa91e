#include "analysis/device/AccessSources.h"

#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace cudamem {

namespace {

/// A function of more statements is a step of the algorithm, not an accessor.
constexpr unsigned MaxHelperStatements = 12;

Space spaceOf(const Object &O) {
  return O.Kind == Storage::Shared     ? Space::Shared
         : O.Kind == Storage::Constant ? Space::Constant
                                       : Space::Global;
}

/// Whether \p E makes no index of its own, but uses what the caller gave.
bool onlyPassesOn(const Expr *E) {
  bool Passes = true;
  walk(E, [&](const Stmt *S, ArrayRef<const Stmt *>) {
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      Passes &=
          !isa<VarDecl>(Name->getDecl()) || (isa<ParmVarDecl>(Name->getDecl()));
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      Passes &= !Binary->isMultiplicativeOp() && !Binary->isShiftOp();
  });
  return Passes;
}

/// The alignment that the compiler can prove for the struct around a field.
unsigned fusableWidth(const Expr *Site, Space In, Layout &Types) {
  if (In == Space::Shared)
    return MaxAccessBytes;
  const auto *Field = dyn_cast<MemberExpr>(Site->IgnoreParenImpCasts());
  if (!Field || In != Space::Global)
    return 0;
  QualType Record = Field->getBase()->getType();
  return std::min<int64_t>(
      Types.alignment(Field->isArrow() ? Record->getPointeeType() : Record),
      MaxAccessBytes);
}

} // namespace

std::pair<const Expr *, const FunctionDecl *>
AccessSources::reportedAt(const Expr *Site, const Frame *F) {
  // A library's kernel has no line of the user's above the functor that it
  // calls.
  const Frame *Outermost = F;
  for (const Frame *Above = F; Above; Above = Above->Caller)
    if (!isInLibrary(Above->Function))
      Outermost = Above;
  for (; F != Outermost && F->CallSite; F = F->Caller) {
    auto [Known, IsNew] = OnlyPassesOn.try_emplace(Site);
    if (IsNew) {
      const Body &Helper = Source.Code.of(F->Function);
      bool IsSmall = Helper.Statements <= MaxHelperStatements &&
                     !Helper.HasLoop && !Helper.ThreadAxes &&
                     !isLambdaCallOperator(F->Function);
      bool IsAccessor =
          Helper.Statements == 1 && isa<CXXMethodDecl>(F->Function);
      Known->second = isInLibrary(F->Function) ||
                      (IsSmall && (IsAccessor || onlyPassesOn(Site)));
    }
    if (!Known->second)
      break;
    Site = F->CallSite;
  }
  return {Site, F->Function};
}

unsigned AccessSources::numberOf(const MemoryUse &Use, const Frame *In,
                                 ObjectId Id, const Object *Target) {
  AccessSource From{
      .Expression = Use.Site, .IsAddress = Use.IsAddress, .Op = Use.Op};
  std::tie(From.Reported, From.Function) = reportedAt(Use.Site, In);
  From.In = Target ? spaceOf(*Target) : Space::Global;
  From.Variable = From.In == Space::Global ? 0 : Id;
  // A helper's good use of one buffer must not hide its bad use of another.
  bool IsInHelper = From.Function != Input.Kernel && In->Caller;
  ObjectId Apart = IsInHelper && Target ? Id : From.Variable;
  // Inline PTX and intrinsics say how wide they are.
  unsigned Widest = From.In != Space::Global ? MaxAccessBytes
                    : Use.IsAddress && Use.Bytes == Use.Alignment
                        ? WideAccessBytes
                        : Input.WidestGlobalAccess;
  From.Width =
      std::min<int64_t>({Use.Alignment, Use.Bytes & -Use.Bytes, Widest});
  uint64_t Rest = uint64_t(Apart) << 16 | From.Width << 8 |
                  unsigned(From.In) << 4 | unsigned(From.Op);
  auto [Entry, IsNew] =
      Numbers.try_emplace({From.Expression, From.Reported, Rest}, All.size());
  if (IsNew) {
    for (const Frame *F = In; IsInHelper && F->Caller; F = F->Caller)
      if (F->Function == From.Function && !isInLibrary(F->Caller->Function))
        From.HelperCall = F->CallSite;
    From.IsVolatile = Use.Site->getType().isVolatileQualified();
    if (!Use.IsAddress && !From.IsVolatile)
      From.FusableWidth = fusableWidth(Use.Site, From.In, Source.Types);
    All.push_back(From);
  }
  return Entry->second;
}

} // namespace cudamem
