#include "analysis/sites/Rows.h"

#include "clang/AST/TypeLoc.h"

using namespace clang;

namespace cudamem {
namespace {

/// The last `[...]` of a declaration, unless a typedef holds it.
const Expr *rowLengthOf(const VarDecl *Variable) {
  if (const VarDecl *Pattern = Variable->getTemplateInstantiationPattern())
    Variable = Pattern;
  const Expr *Length = nullptr;
  if (const TypeSourceInfo *Written = Variable->getTypeSourceInfo())
    for (auto Array = Written->getTypeLoc().getAs<ArrayTypeLoc>(); Array;
         Array = Array.getElementLoc().getAs<ArrayTypeLoc>())
      Length = Array.getElementLoc().getType()->isArrayType()
                   ? nullptr
                   : Array.getSizeExpr();
  return Length;
}

/// Whether the array that ends \p Ancestors is indexed down to one element,
/// which is then read or written.
bool isElementAccess(const Stmt *Use, ArrayRef<const Stmt *> Ancestors) {
  for (const Stmt *Parent : llvm::reverse(Ancestors)) {
    bool IsElement = !cast<Expr>(Use)->getType()->isArrayType() &&
                     cast<Expr>(Use)->isGLValue();
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Parent);
    if (Cast && Cast->getCastKind() == CK_LValueToRValue)
      return true;
    if (const auto *Binary = dyn_cast<BinaryOperator>(Parent))
      return IsElement && Binary->isAssignmentOp();
    if (const auto *Unary = dyn_cast<UnaryOperator>(Parent))
      return IsElement && Unary->isIncrementDecrementOp();
    if (const auto *Construct = dyn_cast<CXXConstructExpr>(Parent))
      return IsElement && Construct->getConstructor()->isCopyConstructor();
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Parent))
      return IsElement && Operator->isAssignmentOp();
    if (!Cast && !isa<ArraySubscriptExpr, ParenExpr, MemberExpr>(Parent))
      return false;
    Use = Parent;
  }
  return false;
}

bool dependsOnLayout(Bodies &Code, const FunctionDecl *Owner,
                     const VarDecl *Array) {
  bool Depends = false;
  for (const FunctionDecl *Function : Code.reachableFrom(Owner))
    if (Owner->Encloses(Function))
      walkFunction(Function, [&](const Stmt *S, ArrayRef<const Stmt *> Above) {
        const auto *Name = dyn_cast<DeclRefExpr>(S);
        Depends |=
            Name && Name->getDecl() == Array && !isElementAccess(Name, Above);
      });
  return Depends;
}

} // namespace

void describeRows(Program &Source, const VarDecl *Array, DeviceVariable &Out) {
  const auto *Owner = dyn_cast<FunctionDecl>(Array->getDeclContext());
  const Expr *Length = rowLengthOf(Array);
  if (!Out.Columns || !Owner || !Length || !Array->getLocation().isFileID() ||
      !Source.Where.isSpelledOut(Length) ||
      dependsOnLayout(Source.Code, Owner, Array))
    return;
  Out.ColumnsText = Source.Where.of(Length);
  const Expr *Outermost = Length->IgnoreImplicit();
  const auto *Binary = dyn_cast<BinaryOperator>(Outermost);
  Out.ColumnsTextIsSimple =
      Binary ? Binary->isAdditiveOp() || Binary->isMultiplicativeOp()
             : !isa<AbstractConditionalOperator>(Outermost);
}

} // namespace cudamem
