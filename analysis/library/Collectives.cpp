// What the collectives of CUB, cooperative groups and `wmma` order. Their
// results stay unknown.

#include "analysis/library/Models.h"
#include "analysis/syntax/Launchers.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

/// The object remembers its storage, unless that holds nothing.
Value constructCollective(WarpContext &W, Call &C) {
  bool HasStorage =
      !C.Arguments.empty() &&
      W.Types.size(C.Callee->getParamDecl(0)->getType().getNonReferenceType()) >
          1;
  W.store(*C.This, W.AST.VoidPtrTy,
          HasStorage ? C.Arguments[0] : Value::pointer(0), nullptr);
  return {};
}

/// Leaves out an argument whose accesses have been made.
void dropArgument(Call &C, unsigned Index,
                  llvm::SmallVectorImpl<const Expr *> &Sources) {
  Sources.assign(C.Sources.begin(), C.Sources.end());
  Sources.erase(Sources.begin() + Index);
  C.Sources = Sources;
  C.Arguments.erase(C.Arguments.begin() + Index);
}

Value runBlockCollective(WarpContext &W, Call &C) {
  Value Storage = W.load(*C.This, W.AST.VoidPtrTy, nullptr);
  Call Rest = C;
  llvm::SmallVector<const Expr *> Sources;
  if (moveBlockTile(W, C))
    dropArgument(Rest, 0, Sources);
  Value Result;
  W.withScratch(Storage, C.Site, [&] { Result = W.callUnseen(Rest); });
  W.store(*C.This, W.AST.VoidPtrTy, Storage, nullptr);
  return Result;
}

Value runWarpCollective(WarpContext &W, Call &C) {
  W.meet(C.Site);
  llvm::SaveAndRestore<bool> Only = W.withinWarp();
  Call Rest = C;
  llvm::SmallVector<const Expr *> Sources;
  if (identifierOf(C.Callee) == "load_matrix_sync" && loadFragment(W, C))
    dropArgument(Rest, 1, Sources);
  return W.callUnseen(Rest);
}

/// Whether the first argument is a group of at most a warp.
bool takesWarpGroup(const FunctionDecl *Function) {
  const auto *Method = dyn_cast<CXXMethodDecl>(Function);
  const CXXRecordDecl *Group = Method ? Method->getParent()
                               : Function->getNumParams()
                                   ? Function->getParamDecl(0)
                                         ->getType()
                                         .getNonReferenceType()
                                         ->getAsCXXRecordDecl()
                                   : nullptr;
  const auto *Tile = dyn_cast_or_null<ClassTemplateSpecializationDecl>(Group);
  return identifierOf(Group) == "coalesced_group" ||
         (Tile && hasWord(identifierOf(Tile), {"tile"}) &&
          Tile->getTemplateArgs()[0].getKind() == TemplateArgument::Integral &&
          Tile->getTemplateArgs()[0].getAsIntegral() <= WarpSize);
}
Value prepareCopies(WarpContext &W, Call &C) {
  llvm::SaveAndRestore Starts = W.startingCopies();
  return W.callUnseen(C);
}

/// The overloads agree only in that the first pointer is the destination.
Value startCopy(WarpContext &W, Call &C) {
  Value Result = prepareCopies(W, C);
  for (auto [Argument, Source] : llvm::zip(C.Arguments, C.Sources))
    if (Source->getType()->isPointerType()) {
      W.span(Argument, {.Op = Operation::Store,
                        .Bytes = 1,
                        .Site = Source,
                        .IsAddress = true,
                        .IsAsynchronous = true});
      break;
    }
  return Result;
}

} // namespace

DeviceModel findCollectives(const LibraryName &F) {
  if (hasStandIn(F.Function))
    return [](WarpContext &W, Call &C) { return W.callUnseen(C); };
  if (F.Name == "memcpy_async" &&
      (F.Namespace == "cuda" || F.Namespace == "cooperative_groups"))
    return startCopy;
  if (F.Class == "pipeline" && F.Name == "producer_commit")
    return prepareCopies;
  const auto *Method = dyn_cast<CXXMethodDecl>(F.Function);
  if (F.Namespace == "cub" && Method && Method->isInstance() &&
      F.Class.starts_with("Block") && !isa<CXXDestructorDecl>(Method))
    return isa<CXXConstructorDecl>(Method) ? constructCollective
                                           : runBlockCollective;
  bool IsOfGroup = F.Namespace == "cooperative_groups" &&
                   !hasWord(F.Name, {"async", "wait"}) &&
                   takesWarpGroup(F.Function);
  if (IsOfGroup || (F.Namespace == "cub" && F.Class.starts_with("Warp")) ||
      (F.Namespace == "nvcuda" && F.Name.ends_with("_sync")))
    return runWarpCollective;
  return nullptr;
}

} // namespace cudamem
