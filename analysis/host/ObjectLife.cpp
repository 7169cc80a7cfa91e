#include "analysis/host/ObjectLife.h"
#include "analysis/syntax/Lookup.h"

using namespace clang;

namespace cudamem {

namespace {

struct Deeds {
  bool Allocates = false, Frees = false, Launches = false;
};

const FunctionDecl *definitionOf(Program &Source,
                                 const FunctionDecl *Function) {
  const FunctionDecl *Own = Function->getDefinition();
  return Own ? Own
             : Source.Link.definitionOf(Function, Linker::Host,
                                        Linker::CudaFiles);
}

Deeds deedsOf(Program &Source, const FunctionDecl *Definition) {
  Deeds Found;
  for (const FunctionDecl *Reached : Source.Code.reachableFrom(Definition)) {
    const Body &Text = Source.Code.of(Reached);
    Found.Launches |=
        llvm::any_of(Text.CudaCalls, llvm::IsaPred<CUDAKernelCallExpr>);
    if (!isInLibrary(Reached))
      continue;
    StringRef Name = identifierOf(Reached);
    Found.Allocates |=
        Name.starts_with("cudaMalloc") || Name == "cudaHostAlloc" ||
        (isa<CXXConstructorDecl>(Reached) && Reached->getNumParams() &&
         identifierOf(cast<RecordDecl>(Reached->getParent())) ==
             "device_vector");
    Found.Frees |= Name.starts_with("cudaFree");
  }
  return Found;
}

/// One that allocates, or else the first.
const FunctionDecl *constructorOf(Program &Source, const CXXRecordDecl *Class) {
  const FunctionDecl *First = nullptr;
  for (const CXXConstructorDecl *Declared : Class->ctors()) {
    const FunctionDecl *Definition = Declared->isCopyOrMoveConstructor()
                                         ? nullptr
                                         : definitionOf(Source, Declared);
    if (!Definition || !Definition->getBody())
      continue;
    if (deedsOf(Source, Definition).Allocates)
      return Definition;
    First = First ? First : Definition;
  }
  return First;
}

/// Those that \p Calls read, or set to other than a constant, and the members
/// that own a buffer.
std::vector<Extent> shapingFields(Program &Source, const Contents &Held,
                                  ArrayRef<const FunctionDecl *> Calls) {
  std::vector<Extent> Fields;
  auto Add = [&](const FieldDecl *Field) {
    Fields.push_back(
        {Source.Types.offset(Field), Source.Types.size(Field->getType())});
  };
  for (const FieldDecl *Field :
       cast<CXXMethodDecl>(Calls.front())->getParent()->fields())
    if (Field->getType().isConstQualified() ||
        (Field->getType().isDestructedType() &&
         llvm::any_of(Held.overlapping(Source.Types.offset(Field),
                                       Source.Types.size(Field->getType())),
                      [](const Cell &C) {
                        return C.Held.Kind == ValueKind::Pointer && C.Held.Bits;
                      })))
      Add(Field);
  for (const FunctionDecl *Call : Calls)
    for (const FunctionDecl *Function : Source.Code.reachableFrom(Call)) {
      if (Function->getDeclContext() != Call->getDeclContext())
        continue;
      const ASTContext &AST = Function->getASTContext();
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
        for (const CXXCtorInitializer *Init : Constructor->inits())
          if (Init->isMemberInitializer() && Init->isWritten() &&
              !Init->getMember()->getType().isDestructedType() &&
              !Init->getInit()->isEvaluatable(AST))
            Add(Init->getMember());
      walkFunction(Function, [&](const Stmt *S,
                                 ArrayRef<const Stmt *> Ancestors) {
        const auto *Member = dyn_cast<MemberExpr>(S);
        const auto *Field = Member && isa<CXXThisExpr>(Member->getBase())
                                ? dyn_cast<FieldDecl>(Member->getMemberDecl())
                                : nullptr;
        const auto *Store = Field && !Ancestors.empty()
                                ? dyn_cast<BinaryOperator>(Ancestors.back())
                                : nullptr;
        if (Field && !Field->getType().isDestructedType() &&
            !(Store && Store->getRHS()->isEvaluatable(AST)))
          Add(Field);
      });
    }
  return Fields;
}

} // namespace

std::vector<const FunctionDecl *> callsBefore(Program &Source,
                                              const CXXMethodDecl *Method) {
  const CXXRecordDecl *Class = Method->getParent();
  if (Method->isStatic() || isa<CXXConstructorDecl>(Method) ||
      Class->isLambda())
    return {};
  std::vector<const FunctionDecl *> Calls;
  if (const FunctionDecl *Constructor = constructorOf(Source, Class))
    Calls.push_back(Constructor);
  bool HasAllocated = !Calls.empty() && deedsOf(Source, Calls[0]).Allocates;
  for (const CXXMethodDecl *Declared : Class->methods()) {
    if (Calls.size() == budget::MaxCallsBeforeMethod)
      break;
    if (isa<CXXConstructorDecl, CXXDestructorDecl>(Declared) ||
        Declared->isOverloadedOperator() || Declared->isStatic() ||
        Declared->isConst() || Declared->getAccess() != AS_public)
      continue;
    // A large class may spread over more files than are worth opening.
    const FunctionDecl *Definition = Declared->getDefinition();
    if (!Definition && !Calls.empty())
      Definition = definitionIn(Calls.front()->getASTContext(), Declared);
    Deeds Does = Definition ? deedsOf(Source, Definition) : Deeds();
    // One that frees as well has only scratch space, or resizes.
    if (!Does.Allocates || (Does.Frees && (Does.Launches || HasAllocated)))
      continue;
    if (llvm::is_contained(Source.Code.reachableFrom(Method), Definition) ||
        llvm::is_contained(Source.Code.reachableFrom(Definition), Method))
      break;
    if (llvm::any_of(Calls, [&](const FunctionDecl *Earlier) {
          return llvm::is_contained(Source.Code.reachableFrom(Earlier),
                                    Definition);
        }))
      continue;
    Calls.push_back(Definition);
    HasAllocated = true;
  }
  return HasAllocated ? Calls : std::vector<const FunctionDecl *>();
}

void handOver(Runtime &Cuda, const Value &This,
              ArrayRef<const FunctionDecl *> Calls, size_t Done) {
  HostCore &H = Cuda.H;
  Cuda.Work.waitForDevice();
  H.Store.readEverything();
  Cuda.Gpus.forgetCurrent();
  std::vector<Extent> Shaping = shapingFields(
      H.Source, H.Now.read(objectOf(This.Bits)), Calls.take_front(Done));
  ObjectId Self = objectOf(This.Bits);
  for (ObjectId Id : H.Pointers.exposed()) {
    if (H.Now.object(Id)->IsReadOnly || H.Now.read(Id).Life == Liveness::Freed)
      continue;
    llvm::SmallVector<Cell, 1> Kept = H.Now.read(Id).Cells;
    llvm::erase_if(Kept, [&](const Cell &C) {
      if (C.Held.Kind == ValueKind::Pointer)
        return Done == Calls.size() && !C.Held.Bits;
      // In a scenario, what follows from the inputs is constant too.
      bool IsShaping =
          Id == Self ? llvm::any_of(Shaping,
                                    [&](const Extent &Field) {
                                      return Field.covers({C.Offset, C.Size});
                                    })
                     : H.Given && C.Held.Bits;
      return C.Held.isConstant() && !IsShaping;
    });
    Contents &Held = H.Now.write(Id);
    Held.Cells = std::move(Kept);
    Held.Version = 0;
    Held.RestIsZero = false;
    // The pointers that nothing has set are still those that it came with.
    if (Id != Self)
      Held.Generation = H.Now.newGeneration();
  }
}

} // namespace cudamem
