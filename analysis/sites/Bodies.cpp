#include "analysis/sites/Bodies.h"

#include "analysis/frontend/Tokens.h"
#include "analysis/sites/Linker.h"
#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Names.h"
#include "analysis/syntax/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace cudamem {
namespace {

unsigned axesRead(ArrayRef<const Stmt *> Ancestors) {
  const auto *Member = dyn_cast<MemberExpr>(Ancestors.back());
  const auto *Field =
      Member ? dyn_cast<FieldDecl>(Member->getMemberDecl()) : nullptr;
  return Field ? 1U << Field->getFieldIndex() : 1U;
}

bool isRuntimeFunction(const FunctionDecl *Function) {
  StringRef Name = identifierOf(Function);
  StringRef Class = identifierOf(dyn_cast<RecordDecl>(Function->getParent()));
  bool IsVector = libraryOf(Function) == "thrust" &&
                  (Class == "device_vector" || Class == "host_vector");
  bool IsTensorData = libraryOf(Function) == "at" && Name.ends_with("data_ptr");
  return IsVector || IsTensorData ||
         ((Name.starts_with("cuda") || Name.starts_with("cuMem") ||
           Name.starts_with("cuLaunch")) &&
          isInLibrary(Function));
}

bool differsOnHost(const FunctionDecl *Function) {
  const ASTContext &AST = Function->getASTContext();
  const SourceManager &Sources = AST.getSourceManager();
  const Stmt *Body = Function->getBody();
  if (!Body || Function->hasAttr<CUDAGlobalAttr>())
    return false;
  StringRef Spelled =
      Lexer::getSourceText(Sources.getExpansionRange(Body->getSourceRange()),
                           Sources, AST.getLangOpts());
  // The user's own tests of the target get the host a parse of its own.
  bool MayTestTarget = Sources.isInSystemHeader(Function->getLocation()) &&
                       Spelled.contains("__CUDA_ARCH__");
  if (!MayTestTarget && !Spelled.contains("omp"))
    return false;
  std::string Text = Spelled.str();
  return (MayTestTarget && hasTokens(Text, {"__CUDA_ARCH__"})) ||
         hasTokens(Text, {"omp", "section"}) ||
         hasTokens(Text, {"omp", "task"});
}

class BodyReader {
public:
  explicit BodyReader(Body &Out) : Out(Out) {}

  void operator()(const Stmt *S, ArrayRef<const Stmt *> Ancestors) {
    Out.Statements += !Ancestors.empty() && isa<CompoundStmt>(Ancestors.back());
    Out.HasLoop |= isa<ForStmt, WhileStmt, CXXForRangeStmt>(S);
    Out.UsesRuntime |= isa<CUDAKernelCallExpr>(S);
    if (const auto *Called = dyn_cast<CallExpr>(S)) {
      StringRef Name = identifierOf(Called->getDirectCallee());
      if (isa<CUDAKernelCallExpr>(S) || Name.starts_with("cu") ||
          Name.starts_with("__sync"))
        Out.CudaCalls.push_back(Called);
    }
    if (const auto *Name = dyn_cast<DeclRefExpr>(S))
      mention(Name, Ancestors);
    else if (const auto *Member = dyn_cast<MemberExpr>(S))
      call(dyn_cast<FunctionDecl>(Member->getMemberDecl()));
    else if (const auto *Construct = dyn_cast<CXXConstructExpr>(S))
      call(Construct->getConstructor());
    else if (const auto *Lambda = dyn_cast<LambdaExpr>(S))
      call(Lambda->getCallOperator());
  }

private:
  void call(const FunctionDecl *Function) {
    if (!Function || Function->isTemplated())
      return;
    Out.UsesRuntime |= isRuntimeFunction(Function);
    const FunctionDecl *Definition = Function->getDefinition();
    Out.Callees.insert(Definition ? Definition : Function);
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(Function))
      call(Constructor->getParent()->getDestructor());
  }

  void mention(const DeclRefExpr *Name, ArrayRef<const Stmt *> Ancestors) {
    const ValueDecl *Named = Name->getDecl();
    call(dyn_cast<FunctionDecl>(Named));
    const auto *Variable = dyn_cast<VarDecl>(Named);
    if (!Variable || !Variable->hasAttrs() || Ancestors.empty())
      return;
    if (isBuiltinVariable(Variable, "threadIdx"))
      Out.ThreadAxes |= axesRead(Ancestors);
    Out.ReadsBlockSize |= isBuiltinVariable(Variable, "blockDim");
    if (isBuiltinVariable(Variable, "blockIdx"))
      Out.BlockAxes |= axesRead(Ancestors);
    if (Variable->hasAttr<CUDASharedAttr>() && !Name->isNonOdrUse())
      Out.SharedVariables.insert(Variable);
  }

  Body &Out;
};

} // namespace

const Body &Bodies::of(const FunctionDecl *Function) {
  auto [Entry, IsNew] = Known.try_emplace(Function);
  if (IsNew) {
    walkFunction(Function, BodyReader(Entry->second));
    Entry->second.DiffersOnHost = differsOnHost(Function);
  }
  return Entry->second;
}

const std::vector<const FunctionDecl *> &
Bodies::reachableFrom(const FunctionDecl *Function) {
  auto [Entry, IsNew] = Reachable.try_emplace(Function);
  if (!IsNew)
    return Entry->second;
  llvm::SetVector<const FunctionDecl *, std::vector<const FunctionDecl *>>
      Found;
  Found.insert(Function);
  for (size_t Next = 0; Next < Found.size(); ++Next)
    for (const FunctionDecl *Callee : of(Found[Next]).Callees)
      if (!Callee->hasAttr<CUDAGlobalAttr>()) {
        const FunctionDecl *Linked =
            runsOnlyOnDevice(*Function) && isDeviceCode(*Callee)
                ? Link.definitionOf(Callee, Linker::Device, Linker::CudaFiles)
                : nullptr;
        Found.insert(Linked ? Linked : Callee);
      }
  return Entry->second = Found.takeVector();
}

bool Bodies::onlyLaunches(const FunctionDecl *Function) {
  bool Launches = false;
  for (const FunctionDecl *Reached : reachableFrom(Function))
    for (const CallExpr *Called : of(Reached).CudaCalls) {
      StringRef Name = identifierOf(Called->getDirectCallee());
      if (Name.starts_with("cudaMalloc") || Name.starts_with("cudaMemcpy"))
        return false;
      Launches |=
          isa<CUDAKernelCallExpr>(Called) || Name.starts_with("cudaLaunch");
    }
  return Launches;
}

bool Bodies::reaches(const FunctionDecl *Function, bool AcrossUnits) {
  auto &Answers = ReachesRuntime[AcrossUnits];
  // False while it is being worked out, which ends recursion.
  if (auto [Entry, IsNew] = Answers.try_emplace(Function, false); !IsNew)
    return Entry->second;
  // Of a library's bodies, only templates that launch kernels are parsed.
  bool IsLibrary = isInLibrary(Function);
  if (IsLibrary && (!Function->isTemplateInstantiation() ||
                    Function->isConstexpr() || !Function->getBody()))
    return false;
  const Body &Own = of(Function);
  bool Reaches = Own.UsesRuntime ||
                 llvm::any_of(Own.Callees,
                              [&](auto *Callee) {
                                return reaches(Callee, AcrossUnits);
                              }) ||
                 (AcrossUnits && Link.isInCudaFile(Function));
  return Answers[Function] = Reaches;
}

} // namespace cudamem
