// Works out a sum of products in 64 bits, and widens the variable that takes
// it.

#include "rewrites/Flow.h"
#include "rewrites/Rewrites.h"

using namespace clang;

namespace cudamem {

namespace {

const BinaryOperator *asArithmetic(const Stmt *S) {
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(S);
  return Binary && (Binary->isAdditiveOp() || Binary->getOpcode() == BO_Mul) &&
                 Binary->getType()->isIntegerType()
             ? Binary
             : nullptr;
}

/// The whole of the arithmetic that \p At is part of.
Located outermost(Located At) {
  while (const BinaryOperator *Outer = asArithmetic(At.user())) {
    At.Node = Outer;
    At.Above.erase(llvm::find(At.Above, Outer), At.Above.end());
  }
  return At;
}

/// Whether the value can have 64 bits, with no other edit and no loss.
bool takesWideValue(const ASTContext &AST, const Located &Value) {
  const Stmt *User = Value.user();
  const auto *Binary = dyn_cast_or_null<BinaryOperator>(User);
  if (isa_and_nonnull<ArraySubscriptExpr>(User) ||
      (Binary &&
       (Binary->isComparisonOp() || Binary->getType()->isPointerType())))
    return true;
  const auto *Cast = dyn_cast<CastExpr>(Value.Above.back());
  const Expr *Widest = Cast && Cast->getCastKind() == CK_IntegralCast
                           ? Cast
                           : cast<Expr>(Value.Node);
  return AST.getTypeSize(Widest->getType()) == AST.getTypeSize(AST.LongLongTy);
}

/// Casts the first operand, and that of each part that is worked out apart.
bool widen(Code &In, const Expr *E, StringRef Type, std::vector<Edit> &Edits) {
  E = E->IgnoreParenImpCasts();
  if (In.AST.getTypeSize(E->getType()) ==
          In.AST.getTypeSize(In.AST.LongLongTy) &&
      !asArithmetic(E))
    return true;
  const BinaryOperator *Binary = asArithmetic(E);
  if (!Binary) {
    Edits.push_back({In.Where.of(E),
                     ("static_cast<" + Type + ">(" + In.text(E) + ")").str()});
    return !In.text(E).empty();
  }
  // An unsigned difference may be meant to wrap.
  if (Binary->getOpcode() == BO_Sub &&
      Binary->getType()->isUnsignedIntegerType())
    return false;
  return widen(In, Binary->getLHS(), Type, Edits) &&
         (!asArithmetic(Binary->getRHS()->IgnoreParenImpCasts()) ||
          widen(In, Binary->getRHS(), Type, Edits));
}
} // namespace

std::optional<Fix> rewrite(Code &In, const WidenIndex &Asked) {
  std::optional<Located> At =
      In.find(Asked.Arithmetic, [](const Expr *E) { return asArithmetic(E); });
  if (!At)
    return std::nullopt;
  Located Whole = outermost(*At);
  QualType Result = cast<Expr>(Whole.Node)->getType();
  const auto *Names = dyn_cast_or_null<DeclStmt>(Whole.user());
  const auto *Holder = Names && Names->isSingleDecl()
                           ? dyn_cast<VarDecl>(Names->getSingleDecl())
                           : nullptr;
  StringRef Type =
      (Holder ? Holder->getType() : Result)->isSignedIntegerType() ||
              Result->isSignedIntegerType()
          ? "long long"
          : "unsigned long long";
  Fix Made{"work it out in 64 bits"};
  if (!takesWideValue(In.AST, Whole)) {
    Flow Variables(At->Function);
    if (!Holder || !Holder->getType()->isIntegerType() ||
        Variables.isChanged(Holder) ||
        !llvm::all_of(Variables.usesOf(Holder), [&](const Located &Use) {
          return takesWideValue(In.AST, outermost(Use));
        }))
      return std::nullopt;
    SourceRange Written =
        Holder->getTypeSourceInfo()->getTypeLoc().getSourceRange();
    if (!Written.getBegin().isFileID())
      return std::nullopt;
    Made.Edits.push_back({In.Where.of(Written), Type.str()});
  }
  if (!Whole.Node->getBeginLoc().isFileID() ||
      !widen(In, cast<Expr>(Whole.Node), Type, Made.Edits))
    return std::nullopt;
  return Made;
}

} // namespace cudamem
