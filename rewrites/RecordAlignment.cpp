#include "rewrites/Rewrites.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace cudamem {

namespace {

/// Whether the struct is part of another, whose layout would change.
class HolderFinder : public ConstDynamicRecursiveASTVisitor {
public:
  HolderFinder(const ASTContext &AST, const RecordDecl *Record)
      : Record(Record) {
    ShouldVisitTemplateInstantiations = true;
    TraverseAST(AST);
  }
  bool IsHeld = false;

private:
  bool holdsIt(QualType Type) {
    IsHeld = Type->getBaseElementTypeUnsafe()->getAsRecordDecl() == Record;
    return IsHeld;
  }
  bool VisitFieldDecl(const FieldDecl *Field) override {
    return !holdsIt(Field->getType());
  }
  bool TraverseCXXBaseSpecifier(const CXXBaseSpecifier &Base) override {
    return !holdsIt(Base.getType());
  }

  const RecordDecl *Record;
};
} // namespace

std::optional<Fix> rewrite(Code &In, const AlignRecord &Asked) {
  std::optional<Located> At = In.find(Asked.Access);
  const CXXRecordDecl *Record =
      At ? cast<Expr>(At->Node)->getType()->getAsCXXRecordDecl() : nullptr;
  // Another instantiation may have a size that the alignment would change.
  if (!Record || isInLibrary(Record) ||
      Record->getTemplateInstantiationPattern() || Record->hasAttrs() ||
      !Record->getBeginLoc().isFileID() || HolderFinder(In.AST, Record).IsHeld)
    return std::nullopt;
  return Fix{.Title = llvm::formatv(
                 "align the struct to {0} bytes, so that it moves as vectors",
                 Asked.Bytes),
             .Edits = {{In.after(Record->getBeginLoc()),
                        llvm::formatv(" alignas({0})", Asked.Bytes)}},
             .KeepsElements = true};
}

} // namespace cudamem
