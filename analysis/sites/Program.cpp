#include "analysis/sites/Program.h"

#include "clang/AST/Attr.h"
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

bool dependsOnLayout(Bodies &Code, const FunctionDecl *Owner,
                     const VarDecl *Array) {
  return llvm::any_of(Code.reachableFrom(Owner), [&](const FunctionDecl *F) {
    return Code.of(F).LayoutDependent.contains(Array);
  });
}

} // namespace

Storage storageOf(const VarDecl *Variable) {
  if (Variable->hasAttr<CUDASharedAttr>())
    return Storage::Shared;
  for (const auto *Note : Variable->specific_attrs<AnnotateAttr>())
    if (Note->getAnnotation() == "managed")
      return Storage::Managed;
  if (isMarked<CUDAConstantAttr>(Variable))
    return Storage::Constant;
  return isMarked<CUDADeviceAttr>(Variable) ? Storage::DeviceVariable
                                            : Storage::Static;
}

bool isAddressOfSymbol(const Expr *Pointer) {
  const Expr *E = Pointer->IgnoreParenCasts();
  if (const auto *Sum = dyn_cast<BinaryOperator>(E); Sum && Sum->isAdditiveOp())
    return isAddressOfSymbol(Sum->getLHS());
  const auto *Address = dyn_cast<UnaryOperator>(E);
  if (Address && Address->getOpcode() == UO_AddrOf)
    E = Address->getSubExpr()->IgnoreParens();
  else if (!E->getType()->isArrayType())
    return false;
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return isAddressOfSymbol(Element->getBase());
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  return Variable && isOnDevice(storageOf(Variable));
}

DeviceVariable Program::describeVariable(const VarDecl *Variable) {
  QualType Type = Variable->getType();
  DeviceVariable Described{Variable->getNameAsString(), Where.of(Variable)};
  Described.Bytes = Variable->hasExternalStorage() ? 0 : Types.size(Type);
  Described.ElementBytes = Types.size(AST.getBaseElementType(Type));
  if (const ArrayType *Rows = AST.getAsArrayType(Type))
    for (const auto *Row = AST.getAsConstantArrayType(Rows->getElementType());
         Row; Row = AST.getAsConstantArrayType(Row->getElementType()))
      Described.Columns = Row->getZExtSize();

  const auto *Owner = dyn_cast<FunctionDecl>(Variable->getDeclContext());
  const Expr *Length = rowLengthOf(Variable);
  if (Described.Columns && Owner && Length &&
      Variable->getLocation().isFileID() &&
      Where.isSpelledOut(Length->getSourceRange()) &&
      !dependsOnLayout(Code, Owner, Variable)) {
    Described.ColumnsText = Where.of(Length);
    const Expr *Outermost = Length->IgnoreImplicit();
    const auto *Binary = dyn_cast<BinaryOperator>(Outermost);
    Described.ColumnsTextIsSimple =
        Binary ? Binary->isAdditiveOp() || Binary->isMultiplicativeOp()
               : !isa<AbstractConditionalOperator>(Outermost);
  }
  return Described;
}

Kernel Program::describeKernel(const FunctionDecl *Definition) {
  const FunctionDecl *Pattern = Definition->getTemplateInstantiationPattern();
  Kernel Described{fullName(Definition), plainName(Definition),
                   Where.of(Pattern ? Pattern : Definition)};
  Described.IsInHeader = !AST.getSourceManager().isInMainFile(
      Definition->getBody()->getBeginLoc());
  if (const auto *Bounds = Definition->getAttr<CUDALaunchBoundsAttr>())
    if (!Bounds->getMaxThreads()->isValueDependent())
      if (auto Threads = Bounds->getMaxThreads()->getIntegerConstantExpr(AST);
          Threads && Threads->isStrictlyPositive())
        Described.MaxThreads = Threads->getLimitedValue(UINT_MAX);

  llvm::SmallPtrSet<const VarDecl *, 4> Counted;
  for (const FunctionDecl *Function : Code.reachableFrom(Definition)) {
    Described.MovesMatrices |=
        llvm::any_of(Code.of(Function).Callees, [](const FunctionDecl *Callee) {
          return identifierOf(Callee).ends_with("_matrix_sync");
        });
    for (const VarDecl *Variable : Code.of(Function).SharedVariables) {
      if (Variable->hasExternalStorage() || !Counted.insert(Variable).second)
        continue;
      Described.Shared.push_back(describeVariable(Variable));
      // Padding is left out: the order of the arrays is the compiler's choice.
      Described.StaticSharedBytes += Described.Shared.back().Bytes;
    }
  }
  return Described;
}

} // namespace cudamem
