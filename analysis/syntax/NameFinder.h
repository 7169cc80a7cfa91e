#ifndef CUDAMEM_ANALYSIS_SYNTAX_NAMEFINDER_H
#define CUDAMEM_ANALYSIS_SYNTAX_NAMEFINDER_H

#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/SetVector.h"

namespace cudamem {

/// Lists the declarations that some code names.
struct NameFinder : clang::ConstDynamicRecursiveASTVisitor {
  llvm::SetVector<const clang::NamedDecl *> Named;
  bool FindsConstructors = false;

  bool VisitDeclRefExpr(const clang::DeclRefExpr *E) override {
    return add(E->getFoundDecl()) && add(E->getDecl());
  }
  bool VisitCXXConstructExpr(const clang::CXXConstructExpr *E) override {
    return !FindsConstructors || add(E->getConstructor());
  }
  bool VisitMemberExpr(const clang::MemberExpr *E) override {
    return add(E->getMemberDecl());
  }
  bool VisitTypedefTypeLoc(clang::TypedefTypeLoc T) override {
    return add(T.getDecl());
  }
  bool VisitUsingTypeLoc(clang::UsingTypeLoc T) override {
    return add(T.getDecl()) && add(T.getDecl()->getTargetDecl());
  }
  bool VisitTagTypeLoc(clang::TagTypeLoc T) override {
    return add(T.getDecl()->getDefinitionOrSelf());
  }
  bool VisitTemplateSpecializationTypeLoc(
      clang::TemplateSpecializationTypeLoc T) override {
    return add(T.getTypePtr()->getTemplateName().getAsTemplateDecl()) &&
           add(T.getType()->getAsTagDecl());
  }

  bool add(const clang::NamedDecl *D) {
    if (D)
      Named.insert(D);
    return true;
  }
};

} // namespace cudamem

#endif
