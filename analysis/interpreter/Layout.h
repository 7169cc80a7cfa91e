// How types lie in memory. A type that an error left broken has size 0.

#ifndef CUDAMEM_ANALYSIS_INTERPRETER_LAYOUT_H
#define CUDAMEM_ANALYSIS_INTERPRETER_LAYOUT_H

#include "analysis/interpreter/Value.h"
#include "clang/AST/ASTContext.h"

namespace cudamem {

/// One scalar inside an aggregate.
struct Member {
  int64_t Offset;
  clang::QualType Type;
  /// The innermost field, or null for an element of a bare array.
  const clang::FieldDecl *Field;
};

class Layout {
public:
  explicit Layout(const clang::ASTContext &AST) : AST(AST) {}

  static bool isAggregate(clang::QualType T) {
    const clang::Type *Canonical = T.getCanonicalType().getTypePtr();
    return llvm::isa<clang::RecordType, clang::ArrayType>(Canonical);
  }
  /// Copying one moves nothing.
  static bool isEmptyClass(clang::QualType T) {
    const clang::CXXRecordDecl *Record = T->getAsCXXRecordDecl();
    return Record && Record->hasDefinition() && Record->isEmpty();
  }

  /// A reference counts as a pointer.
  ScalarType scalar(clang::QualType T);
  int64_t size(clang::QualType T);
  int64_t alignment(clang::QualType T);
  int64_t offset(const clang::FieldDecl *Field) const;
  int64_t offset(const clang::CXXRecordDecl *Derived,
                 const clang::CXXBaseSpecifier &Base) const;
  /// The first scalars of \p T, which may be one itself. Large arrays are left
  /// out.
  llvm::ArrayRef<Member> members(clang::QualType T);

private:
  void collect(clang::QualType T, int64_t Offset, const clang::FieldDecl *Field,
               std::vector<Member> &Out);

  const clang::ASTContext &AST;
  llvm::DenseMap<const clang::Type *, int64_t> Sizes;
  llvm::DenseMap<const clang::Type *, ScalarType> Scalars;
  llvm::DenseMap<const clang::Type *, std::vector<Member>> Members;
};

} // namespace cudamem

#endif
