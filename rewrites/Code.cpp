#include "rewrites/Code.h"

#include "clang/AST/DynamicRecursiveASTVisitor.h"

using namespace clang;

namespace cudamem {

namespace {

class FunctionFinder : public ConstDynamicRecursiveASTVisitor {
public:
  FunctionFinder() { ShouldVisitTemplateInstantiations = true; }
  std::vector<const FunctionDecl *> Found;

private:
  bool VisitFunctionDecl(const FunctionDecl *Function) override {
    if (Function->doesThisDeclarationHaveABody() && Function->getBody() &&
        !Function->isDependentContext() && !isInLibrary(Function) &&
        !isDamaged(*Function))
      Found.push_back(Function);
    return true;
  }
};

template <class Visitor>
void eachToken(const Code &In, SourceRange Tokens, Visitor Visit) {
  CharSourceRange Whole = In.Sources.getExpansionRange(Tokens);
  auto [File, Begin] = In.Sources.getDecomposedLoc(Whole.getBegin());
  StringRef Buffer = In.Sources.getBufferData(File);
  Lexer Raw(In.Sources.getLocForStartOfFile(File), In.AST.getLangOpts(),
            Buffer.begin(), Buffer.begin() + Begin, Buffer.end());
  Token Next;
  for (Raw.LexFromRawLexer(Next);
       Next.isNot(tok::eof) && Next.getLocation() <= Whole.getEnd();
       Raw.LexFromRawLexer(Next))
    Visit(Next);
}

std::string withoutReturns(StringRef Text) {
  std::string Plain = Text.str();
  std::erase(Plain, '\r');
  return Plain;
}
} // namespace

const Stmt *Located::user() const {
  for (const Stmt *Parent : llvm::reverse(Above))
    if (!isa<ParenExpr, ImplicitCastExpr>(Parent))
      return Parent;
  return nullptr;
}

ArrayRef<const FunctionDecl *> Code::functions() {
  if (!Functions) {
    FunctionFinder Finder;
    Finder.TraverseAST(AST);
    Functions = std::move(Finder.Found);
  }
  return *Functions;
}

std::optional<Located> Code::find(const Place &At,
                                  llvm::function_ref<bool(const Expr *)> Is) {
  std::optional<Located> Found;
  for (const FunctionDecl *Function : functions()) {
    Place Body = Where.of(Function->getBody());
    if (Body.File != At.File || Body.Line > At.Line || Body.EndLine < At.Line)
      continue;
    walk(Function->getBody(), [&](const Stmt *S, ArrayRef<const Stmt *> Above) {
      const auto *E = dyn_cast<Expr>(S);
      if (!Found && E && (!Is || Is(E)) && Where.of(E) == At)
        Found = {Function, E, Above};
    });
    if (Found)
      break;
  }
  return Found;
}

std::string Code::text(SourceRange Tokens) const {
  return withoutReturns(Where.textOf(Tokens));
}

std::string Code::operand(const Expr *E) const {
  std::string Text = text(E);
  // A macro need not put its value in parentheses.
  return Text.empty() || !isa<BinaryOperator, AbstractConditionalOperator>(
                             E->IgnoreImplicit())
             ? Text
             : "(" + Text + ")";
}

std::string Code::text(SourceRange Tokens, ArrayRef<Replacement> New) const {
  StringRef Whole = Where.textOf(Tokens);
  // A macro may use an argument several times.
  std::map<const char *, std::pair<StringRef, StringRef>> Spelled;
  for (const auto &[Part, Text] : New) {
    StringRef Old = Where.textOf(Part);
    if (Old.empty() || Old.begin() < Whole.begin() || Old.end() > Whole.end())
      return "";
    Spelled[Old.begin()] = {Old, Text};
  }
  std::string Made;
  const char *Done = Whole.begin();
  for (auto [Old, Text] : llvm::make_second_range(Spelled))
    Made.append(std::exchange(Done, Old.end()), Old.begin()).append(Text);
  return withoutReturns(Made.append(Done, Whole.end()));
}

SourceLocation Code::endOfStatement(const Stmt *S) const {
  SourceLocation End = Sources.getExpansionRange(S->getEndLoc()).getEnd();
  std::optional<Token> Next =
      Lexer::findNextToken(End, Sources, AST.getLangOpts());
  return Next && Next->is(tok::semi) && *Sources.getCharacterData(End) != ';'
             ? Next->getLocation()
             : End;
}

SourceRange Code::wholeStatement(const Stmt *S) const {
  SourceRange Whole(Sources.getExpansionLoc(S->getBeginLoc()),
                    endOfStatement(S));
  if (!Sources.isWrittenInSameFile(Whole.getBegin(), Whole.getEnd()))
    return {};
  bool HasDirective = false;
  eachToken(*this, Whole,
            [&](const Token &T) { HasDirective |= T.is(tok::hash); });
  return HasDirective ? SourceRange() : Whole;
}

unsigned Code::spellings(SourceRange Tokens, StringRef Name) const {
  unsigned Count = 0;
  eachToken(*this, Tokens, [&](const Token &T) {
    Count += T.is(tok::raw_identifier) && T.getRawIdentifier() == Name;
  });
  return Count;
}

std::string Code::freshName(const FunctionDecl *Function,
                            const std::string &Wanted) const {
  auto IsTaken = [&](StringRef Name) {
    auto Known = AST.Idents.find(Name);
    bool Taken =
        (Known != AST.Idents.end() && Known->second->hadMacroDefinition()) ||
        spellings(Function->getSourceRange(), Name);
    walk(Function->getBody(), [&](const Stmt *S, ArrayRef<const Stmt *>) {
      if (const auto *Used = dyn_cast<DeclRefExpr>(S))
        Taken |= identifierOf(Used->getDecl()) == Name;
    });
    return Taken;
  };
  std::string Name = Wanted;
  for (unsigned Number = 2; IsTaken(Name); ++Number)
    Name = Wanted + std::to_string(Number);
  return Name;
}

StringRef Code::indentAt(SourceLocation At) const {
  At = Sources.getExpansionLoc(At);
  const char *Here = Sources.getCharacterData(At);
  size_t Before = Sources.getExpansionColumnNumber(At) - 1;
  return StringRef(Here - Before, Before).take_while([](char C) {
    return C == ' ' || C == '\t';
  });
}

std::string Code::indentStep(const FunctionDecl *Function) const {
  const auto *Body = dyn_cast<CompoundStmt>(Function->getBody());
  StringRef Step = Body && !Body->body_empty()
                       ? indentAt(Body->body_front()->getBeginLoc())
                       : "";
  Step.consume_front(indentAt(Function->getEndLoc()));
  return Step.empty() ? "  " : Step.str();
}

Place Code::before(SourceLocation Token) {
  Place At = Where.of(SourceRange(Token));
  return {At.File, At.Line, At.Column, At.Line, At.Column};
}

Place Code::after(SourceLocation Token) {
  Place At = Where.of(SourceRange(Token));
  return {At.File, At.EndLine, At.EndColumn, At.EndLine, At.EndColumn};
}

StringRef Code::restOfLine(SourceLocation Token) const {
  auto [File, Offset] = Sources.getDecomposedLoc(
      Lexer::getLocForEndOfToken(Token, 0, Sources, AST.getLangOpts()));
  return Sources.getBufferData(File).drop_front(Offset).take_until(
      [](char C) { return C == '\r' || C == '\n'; });
}

bool Code::startsLine(SourceLocation Token) const {
  return indentAt(Token).end() == Sources.getCharacterData(Token);
}

Edit Code::linesBefore(SourceRange Statement, StringRef Lines) {
  return {before(Statement.getBegin()),
          indented(Lines.str() + "\n", indentAt(Statement.getBegin()))};
}

Edit Code::linesAfter(SourceRange Statement, StringRef Lines) {
  Place At = after(Statement.getEnd());
  // A comment stays with its statement.
  if (StringRef Rest = restOfLine(Statement.getEnd());
      Rest.ltrim().starts_with("//") && !Rest.ends_with("\\"))
    At.Column = At.EndColumn += Rest.size();
  return {At, indented("\n" + Lines.str(), indentAt(Statement.getBegin()))};
}

Edit Code::removal(SourceRange Statement) {
  Place At = Where.of(Statement);
  if (startsLine(Statement.getBegin()) &&
      restOfLine(Statement.getEnd()).trim().empty())
    At = {At.File, At.Line, 1, At.EndLine + 1, 1};
  return {At, ""};
}

std::string indented(StringRef Lines, StringRef Indent) {
  return llvm::join(llvm::split(Lines, '\n'), ("\n" + Indent).str());
}

std::string unindented(StringRef Lines, StringRef Indent) {
  return llvm::join(llvm::map_range(llvm::split(Lines, '\n'),
                                    [&](StringRef Line) {
                                      Line.consume_front(Indent);
                                      return Line;
                                    }),
                    "\n");
}

std::string braced(ArrayRef<std::string> Statements, StringRef Step) {
  return indented("{\n" + llvm::join(Statements, "\n"), Step) + "\n}";
}

const VarDecl *variableOf(const Expr *E) {
  const auto *Name =
      dyn_cast_or_null<DeclRefExpr>(E ? E->IgnoreParenImpCasts() : E);
  return Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
}

} // namespace cudamem
