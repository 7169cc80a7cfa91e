#include "analysis/sites/Program.h"

#include "analysis/sites/LibraryKernels.h"
#include "analysis/sites/Rows.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace cudamem {

/// The front end turns nvcc's attributes for shapes into annotations.
static void readFixedShapes(const FunctionDecl *Definition, Kernel &Described) {
  for (const auto *Note : Definition->specific_attrs<AnnotateAttr>()) {
    std::vector<unsigned> Sizes;
    for (const Expr *Given : Note->args())
      if (auto Size =
              Given->getIntegerConstantExpr(Definition->getASTContext()))
        Sizes.push_back(Size->getLimitedValue(UINT_MAX));
    if (Sizes.empty() || Sizes.size() != Note->args_size() ||
        llvm::is_contained(Sizes, 0))
      continue;
    bool HasTwo = Sizes.size() > 3;
    Sizes.resize(6, 1);
    Shape First{Sizes[0], Sizes[1], Sizes[2]};
    if (Note->getAnnotation() == "cluster_dims") {
      Described.Cluster = First;
    } else if (Note->getAnnotation() == "block_size") {
      Described.FixedBlock = First;
      Described.CountsClusters = HasTwo;
      if (HasTwo)
        Described.Cluster = {Sizes[3], Sizes[4], Sizes[5]};
    }
  }
}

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
  const ASTContext &AST = Variable->getASTContext();
  QualType Type = Variable->getType();
  DeviceVariable Described{Variable->getNameAsString(), Where.of(Variable)};
  Described.Bytes = Variable->hasExternalStorage() ? 0 : Types.size(Type);
  Described.ElementBytes = Types.size(AST.getBaseElementType(Type));
  // Clang would search every `extern __shared__` of this name for a definition.
  if (!Variable->hasExternalStorage())
    Described.Alignment = AST.getDeclAlign(Variable).getQuantity();
  else
    Described.Alignment =
        std::max<uint64_t>(Types.alignment(Type),
                           Variable->getMaxAlignment() / AST.getCharWidth());
  if (const ArrayType *Rows = AST.getAsArrayType(Type))
    for (const auto *Row = AST.getAsConstantArrayType(Rows->getElementType());
         Row; Row = AST.getAsConstantArrayType(Row->getElementType()))
      Described.Columns = Row->getZExtSize();
  describeRows(*this, Variable, Described);
  return Described;
}

Kernel Program::describeKernel(const FunctionDecl *Definition) {
  const ASTContext &AST = Definition->getASTContext();
  const FunctionDecl *Pattern = Definition->getTemplateInstantiationPattern();
  // A library's kernel goes by the user's code that it runs.
  const FunctionDecl *Own = userCodeOf(Definition, Code),
                     *Written = Own->getTemplateInstantiationPattern();
  Kernel Described{Own == Definition ? fullName(Own) : plainName(Own),
                   plainName(Own), Where.of(Written ? Written : Own)};
  Described.IsLinked = !Link.isOwn(Definition);
  // Each file that includes a static kernel has its own.
  Described.IsVisibleElsewhere =
      Definition->isExternallyVisible() &&
      (!Pattern || !AST.getSourceManager().isInMainFile(
                       Definition->getBody()->getBeginLoc()));
  if (const auto *Bounds = Definition->getAttr<CUDALaunchBoundsAttr>())
    if (!Bounds->getMaxThreads()->isValueDependent())
      if (auto Threads = Bounds->getMaxThreads()->getIntegerConstantExpr(AST);
          Threads && Threads->isStrictlyPositive())
        Described.MaxThreads = Threads->getLimitedValue(UINT_MAX);

  Described.RestrictsPointers =
      llvm::any_of(Definition->parameters(), [](const ParmVarDecl *Each) {
        return Each->getType().isRestrictQualified();
      });
  readFixedShapes(Definition, Described);
  llvm::SmallPtrSet<const VarDecl *, 4> Counted;
  for (const FunctionDecl *Function : Code.reachableFrom(Definition)) {
    Described.UsesCute |= libraryOf(Function) == "cute";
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
