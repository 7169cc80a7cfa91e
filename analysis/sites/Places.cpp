#include "analysis/sites/Places.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Lex/Lexer.h"
#include "llvm/Support/FileSystem.h"

using namespace clang;

namespace cudamem {

CharSourceRange Places::exactRange(SourceRange Tokens) const {
  return Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Tokens),
                                  Sources, AST.getLangOpts());
}

bool Places::isSpelledOut(SourceRange Tokens) const {
  return exactRange(Tokens).isValid();
}

StringRef Places::textOf(SourceRange Tokens) const {
  CharSourceRange Range = exactRange(Tokens);
  return Range.isValid()
             ? Lexer::getSourceText(Range, Sources, AST.getLangOpts())
             : "";
}

std::string Places::pathOf(FileID File) {
  auto [Entry, IsNew] = Paths.try_emplace(File);
  OptionalFileEntryRef Stored = Sources.getFileEntryRefForID(File);
  if (!IsNew || !Stored)
    return Entry->second;
  llvm::SmallString<256> Path(Stored->getName()), Real;
  Sources.getFileManager().makeAbsolutePath(Path);
  // An editor's buffer may have no file yet.
  Entry->second =
      llvm::sys::fs::real_path(Path, Real) ? Path.str() : Real.str();
  return Entry->second;
}

Place Places::of(SourceRange Tokens) {
  if (Tokens.getBegin().isInvalid())
    return {pathOf(Sources.getMainFileID())};
  auto [Entry, IsNew] = Known.try_emplace(Tokens);
  if (!IsNew)
    return Entry->second;
  CharSourceRange Range = exactRange(Tokens);
  if (Range.isInvalid())
    Range = Lexer::getAsCharRange(Sources.getExpansionRange(Tokens), Sources,
                                  AST.getLangOpts());
  auto [File, Begin] = Sources.getDecomposedExpansionLoc(
      Range.isValid() ? Range.getBegin() : Tokens.getBegin());
  auto [EndFile, End] = Sources.getDecomposedLoc(Range.getEnd());
  if (EndFile != File || End < Begin)
    End = Begin;
  return Entry->second = {pathOf(File), Sources.getLineNumber(File, Begin),
                          Sources.getColumnNumber(File, Begin),
                          Sources.getLineNumber(File, End),
                          Sources.getColumnNumber(File, End)};
}

namespace {

PrintingPolicy namePolicy(const ASTContext &AST) {
  PrintingPolicy Policy = AST.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  // A path in a name would differ between checkouts.
  Policy.AnonymousTagLocations = false;
  return Policy;
}

} // namespace

std::string plainName(const FunctionDecl *Function) {
  while (isLambdaCallOperator(Function)) {
    const auto *Outer =
        dyn_cast<FunctionDecl>(Function->getParent()->getParent());
    if (!Outer)
      return "lambda";
    Function = Outer;
  }
  std::string Name = Function->getNameAsString();
  for (const DeclContext *Scope = Function->getParent(); Scope;
       Scope = Scope->getParent())
    if (const auto *Named = dyn_cast<NamedDecl>(Scope))
      if (Named->getIdentifier())
        Name.insert(0, Named->getName().str() + "::");
  return Name;
}

std::string fullName(const FunctionDecl *Function) {
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  Function->getNameForDiagnostic(Out, namePolicy(Function->getASTContext()),
                                 /*Qualified=*/true);
  return Name;
}

std::string typeName(QualType Type, const ASTContext &AST) {
  return Type.getAsString(namePolicy(AST));
}

std::string baseName(const Expr *E) {
  std::string Field;
  while (E) {
    E = E->IgnoreParenCasts();
    if (const auto *Name = dyn_cast<DeclRefExpr>(E))
      return Name->getDecl()->getNameAsString();
    if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
      E = Subscript->getBase();
    } else if (const auto *Member = dyn_cast<MemberExpr>(E)) {
      Field = Member->getMemberDecl()->getNameAsString();
      if (Member->getType()->isPointerType())
        return Field;
      E = Member->getBase();
    } else if (const auto *Unary = dyn_cast<UnaryOperator>(E)) {
      E = Unary->getSubExpr();
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(E)) {
      E = Binary->getRHS()->getType()->isPointerType() ? Binary->getRHS()
                                                       : Binary->getLHS();
    } else if (const auto *Method = dyn_cast<CXXMemberCallExpr>(E)) {
      E = Method->getImplicitObjectArgument();
    } else if (const auto *Called = dyn_cast<CallExpr>(E)) {
      E = Called->getNumArgs() ? Called->getArg(0) : nullptr;
    } else {
      break;
    }
  }
  return Field;
}

} // namespace cudamem
