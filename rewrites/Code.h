// From places back to the AST, and from the AST to text and edits.

#ifndef CUDAMEM_REWRITES_CODE_H
#define CUDAMEM_REWRITES_CODE_H

#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Names.h"
#include "analysis/syntax/Places.h"
#include "analysis/syntax/Walk.h"
#include "findings/Finding.h"

namespace cudamem {

/// A statement and its ancestors, innermost last.
struct Located {
  const clang::FunctionDecl *Function = nullptr;
  const clang::Stmt *Node = nullptr;
  std::vector<const clang::Stmt *> Above;

  bool isInKernel() const { return Function->hasAttr<clang::CUDAGlobalAttr>(); }
  /// The nearest ancestor that is no parenthesis or implicit cast, or null.
  const clang::Stmt *user() const;
};

class Code {
public:
  explicit Code(const clang::ASTContext &AST)
      : AST(AST), Sources(AST.getSourceManager()), Where(AST) {}

  const clang::ASTContext &AST;
  const clang::SourceManager &Sources;
  Places Where;

  /// The user's functions, with instantiations in place of templates.
  llvm::ArrayRef<const clang::FunctionDecl *> functions();
  /// The outermost expression at just this place that \p Is accepts.
  std::optional<Located>
  find(const Place &At,
       llvm::function_ref<bool(const clang::Expr *)> Is = nullptr);

  /// The text, with LF, or "" when a macro holds more than these tokens.
  std::string text(clang::SourceRange Tokens) const;
  std::string text(const clang::Stmt *S) const {
    return text(S->getSourceRange());
  }
  /// Likewise, in parentheses unless it is a single operand.
  std::string operand(const clang::Expr *E) const;
  using Replacement = std::pair<clang::SourceRange, std::string>;
  /// The text with parts replaced. Empty if one of them is in a macro's body.
  std::string text(clang::SourceRange Tokens,
                   llvm::ArrayRef<Replacement> New) const;
  /// Its last token, which may be a semicolon that the AST leaves out.
  clang::SourceLocation endOfStatement(const clang::Stmt *S) const;
  /// With its semicolon and any macro uses whole. Invalid when it holds a
  /// directive.
  clang::SourceRange wholeStatement(const clang::Stmt *S) const;
  /// How often the text has this identifier, in branches not taken too.
  unsigned spellings(clang::SourceRange Tokens, llvm::StringRef Name) const;
  /// \p Wanted, or a variant that neither \p Function nor a macro uses.
  std::string freshName(const clang::FunctionDecl *Function,
                        const std::string &Wanted) const;

  /// The blanks that start the line of \p At.
  llvm::StringRef indentAt(clang::SourceLocation At) const;
  /// What \p Function adds for each level.
  std::string indentStep(const clang::FunctionDecl *Function) const;
  Place before(clang::SourceLocation Token);
  Place after(clang::SourceLocation Token);
  /// Puts \p Lines before or after a whole statement, indented like it.
  Edit linesBefore(clang::SourceRange Statement, llvm::StringRef Lines);
  Edit linesAfter(clang::SourceRange Statement, llvm::StringRef Lines);
  /// Takes the statement's lines too, if it has them to itself.
  Edit removal(clang::SourceRange Statement);

private:
  /// The rest of the line after the token.
  llvm::StringRef restOfLine(clang::SourceLocation Token) const;
  bool startsLine(clang::SourceLocation Token) const;

  std::optional<std::vector<const clang::FunctionDecl *>> Functions;
};

/// Puts \p Indent before each line but the first.
std::string indented(llvm::StringRef Lines, llvm::StringRef Indent);

/// Takes it away from them.
std::string unindented(llvm::StringRef Lines, llvm::StringRef Indent);
/// The statements in braces, each indented by \p Step.
std::string braced(llvm::ArrayRef<std::string> Statements,
                   llvm::StringRef Step);

/// The variable that \p E only names, or null.
const clang::VarDecl *variableOf(const clang::Expr *E);

} // namespace cudamem

#endif
