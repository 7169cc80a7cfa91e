#include "analysis/host/ForgottenFields.h"

#include "analysis/syntax/Names.h"
#include "analysis/syntax/Walk.h"

using namespace clang;

namespace cudamem {
namespace {

bool isOutOfSight(const FunctionDecl *Function) {
  return !Function->isDefined() && !Function->isImplicit() &&
         !Function->isDefaulted() && !Function->isPureVirtual() &&
         !Function->getBuiltinID() && !isInLibrary(Function);
}

bool mayCall(Program &Source, const FunctionDecl *Caller,
             llvm::function_ref<bool(const FunctionDecl *)> Matches) {
  return llvm::any_of(
      Source.Code.reachableFrom(Caller), [&](const FunctionDecl *Reached) {
        return llvm::any_of(Source.Code.of(Reached).Callees, Matches);
      });
}

} // namespace

bool isNamedToFree(const FunctionDecl *Function) {
  return hasWord(identifierOf(Function),
                 {"free", "Free", "delete", "deallocate"});
}

std::vector<const FieldDecl *> forgottenFields(Program &Source,
                                               const CXXRecordDecl *Class) {
  auto IsUnseen = [&](const FunctionDecl *F) { return isOutOfSight(F); };
  auto Frees = [&](const FunctionDecl *F) {
    return isInLibrary(F) && isNamedToFree(F);
  };
  const FunctionDecl *Destructor = Class->getDestructor()
                                       ? Class->getDestructor()->getDefinition()
                                       : nullptr;
  if (!Destructor || llvm::any_of(Class->methods(), IsUnseen) ||
      !Source.Code.reachesRuntime(Destructor) ||
      !mayCall(Source, Destructor, Frees) ||
      mayCall(Source, Destructor, IsUnseen))
    return {};

  // What the destructor calls may hand a field back to it.
  const auto &Destroying = Source.Code.reachableFrom(Destructor);
  llvm::DenseSet<const Decl *> Mentioned;
  for (const FunctionDecl *Function :
       Source.Link.sitesOf(Class->getASTContext()).HostFunctions)
    if (llvm::is_contained(Destroying, Function) ||
        mayCall(Source, Function, Frees))
      walkFunction(Function, [&](const Stmt *S, ArrayRef<const Stmt *>) {
        if (const auto *Field = dyn_cast<MemberExpr>(S))
          Mentioned.insert(Field->getMemberDecl());
      });
  std::vector<const FieldDecl *> Forgotten;
  for (const FieldDecl *Field : Class->fields())
    if (Field->getType()->isPointerType() && !Mentioned.contains(Field))
      Forgotten.push_back(Field);
  return Forgotten;
}

} // namespace cudamem
