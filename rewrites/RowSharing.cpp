// A loop in which each thread walks its own row becomes one in which the warp
// walks each of those rows together. The launch stays as it is.

#include "rewrites/Flow.h"
#include "rewrites/Rewrites.h"

using namespace clang;

namespace cudamem {

namespace {

class RowSharing {
public:
  RowSharing(Code &In, const FunctionDecl *Function, const CountedLoop &Loop)
      : In(In), Function(Function), Loop(Loop), Variables(Function),
        InLoop(variablesIn(Loop.Statement)) {}

  std::optional<Fix> make(const Stmt *Access, SourceRange Whole,
                          unsigned Unrolled);

private:
  struct Sum {
    const Expr *Target;
    std::string Total, Part;
  };

  bool isInner(const VarDecl *Variable) const {
    return Variable == Loop.Counter || Declared.contains(Variable);
  }
  bool isInvariant(const Expr *E) const {
    return llvm::none_of(variablesIn(E).keys(),
                         [&](const VarDecl *V) { return isInner(V); });
  }
  bool stepsByOne(const Expr *Index) const;
  bool walksOnlyAlongRows(const Stmt *Access) const;
  bool isOnlyUseOf(const Expr *Target) const;
  bool readAssignment(const BinaryOperator *Set);
  bool readBody(const Stmt *S);
  bool isCounterDeadAfter() const;
  /// Names the copy of each variable that another lane needs.
  bool chooseShuffles();
  std::string name(const std::string &Wanted) const {
    return In.freshName(Function, Wanted);
  }
  std::string loopText(SourceRange Whole, StringRef Warp) const;
  Edit includes() const;

  Code &In;
  const FunctionDecl *Function;
  CountedLoop Loop;
  Flow Variables;
  decltype(variablesIn(nullptr)) InLoop;
  llvm::DenseSet<const VarDecl *> Declared;
  std::vector<Sum> Sums;
  std::vector<const Expr *> Stores;
  llvm::MapVector<const VarDecl *, std::string> Shuffled;
};

/// Whether it is the counter plus what the loop does not change.
bool RowSharing::stepsByOne(const Expr *Index) const {
  const auto *Add = dyn_cast<BinaryOperator>(Index->IgnoreParenImpCasts());
  if (!Add || Add->getOpcode() != BO_Add)
    return variableOf(Index) == Loop.Counter;
  return isInvariant(Add->getLHS())
             ? stepsByOne(Add->getRHS())
             : isInvariant(Add->getRHS()) && stepsByOne(Add->getLHS());
}

/// An access that goes down a column is in order now, and would not be.
bool RowSharing::walksOnlyAlongRows(const Stmt *Access) const {
  bool Does = variablesIn(Access).contains(Loop.Counter);
  walk(Loop.Statement->getBody(), [&](const Stmt *S, ArrayRef<const Stmt *>) {
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(S))
      Does &= isInvariant(Element->getIdx()) || stepsByOne(Element->getIdx()) ||
              isa<ArraySubscriptExpr>(Element->getIdx()->IgnoreParenImpCasts());
  });
  return Does;
}

const VarDecl *rootOf(const Expr *Target) {
  const auto *Element =
      dyn_cast<ArraySubscriptExpr>(Target->IgnoreParenImpCasts());
  return variableOf(Element ? Element->getBase() : Target);
}

/// Whether no iteration can see what another does to \p Target.
bool RowSharing::isOnlyUseOf(const Expr *Target) const {
  const VarDecl *Root = rootOf(Target);
  return Root && InLoop.lookup(Root).size() == 1;
}

bool RowSharing::readAssignment(const BinaryOperator *Set) {
  const Expr *Target = Set->getLHS();
  if (!isPure(Target) || !isPure(Set->getRHS()))
    return false;
  if (const VarDecl *Own = variableOf(Target); Own && Declared.contains(Own))
    return true;
  if (!isOnlyUseOf(Target))
    return false;
  if (!isInvariant(Target)) {
    const auto *Element = dyn_cast<ArraySubscriptExpr>(Target->IgnoreParens());
    Stores.push_back(Target);
    return Element && isInvariant(Element->getBase()) &&
           stepsByOne(Element->getIdx());
  }
  // Parts of a narrow or mixed sum would each be cut in another way.
  const auto *Add = dyn_cast<CompoundAssignOperator>(Set);
  QualType Type = Target->getType();
  if (!Add || Add->getOpcode() != BO_AddAssign || !Type->isArithmeticType() ||
      In.AST.getTypeSize(Type) < In.AST.getTypeSize(In.AST.IntTy) ||
      Type->isIntegerType() != Add->getComputationResultType()->isIntegerType())
    return false;
  std::string Root = rootOf(Target)->getNameAsString();
  Sums.push_back({Target, variableOf(Target) ? Root : name(Root + "_total"),
                  name(Root + "_part")});
  return true;
}

bool RowSharing::readBody(const Stmt *S) {
  auto Read = [&](const Stmt *Inner) { return !Inner || readBody(Inner); };
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return llvm::all_of(Block->body(), Read);
  if (const auto *If = dyn_cast<IfStmt>(S))
    return !If->isConstexpr() && !If->getInit() &&
           !If->getConditionVariable() && isPure(If->getCond()) &&
           Read(If->getThen()) && Read(If->getElse());
  if (const auto *Names = dyn_cast<DeclStmt>(S))
    return llvm::all_of(Names->decls(), [&](const Decl *D) {
      const auto *Own = dyn_cast<VarDecl>(D);
      Declared.insert(Own);
      return Own && Own->hasLocalStorage() &&
             Own->getType()->isArithmeticType() &&
             (!Own->getInit() || isPure(Own->getInit()));
    });
  const auto *Set = dyn_cast<BinaryOperator>(S);
  return Set && Set->isAssignmentOp() && readAssignment(Set);
}

/// Each other use has to be in a loop that sets it anew.
bool RowSharing::isCounterDeadAfter() const {
  return llvm::all_of(Variables.usesOf(Loop.Counter), [&](const Located &Use) {
    return llvm::any_of(Use.Above, [&](const Stmt *S) {
      std::optional<CountedLoop> Around = asCountedLoop(S);
      return Around && Around->Counter == Loop.Counter &&
             (S == Loop.Statement || !holds(S, Loop.Statement));
    });
  });
}

bool RowSharing::chooseShuffles() {
  for (const auto &[Variable, Uses] : InLoop) {
    bool IsOnlyInSums = llvm::all_of(Uses, [&](const Expr *Use) {
      return llvm::any_of(Sums,
                          [&](const Sum &S) { return holds(S.Target, Use); });
    });
    bool IsOwnArray =
        Variable->hasLocalStorage() && Variable->getType()->isArrayType();
    if (isInner(Variable) || IsOnlyInSums ||
        (!IsOwnArray && Variables.isUniform(Variable)))
      continue;
    // A pointer might lead to the thread's own memory.
    QualType Type = Variable->getType();
    if (!Type->isArithmeticType() &&
        !(Type->isPointerType() && Variable->getInit() &&
          !Variables.isChanged(Variable) &&
          llvm::all_of(
              variablesIn(Variable->getInit()).keys(), [](const VarDecl *V) {
                return isa<ParmVarDecl>(V) || V->getType()->isIntegerType() ||
                       !V->hasLocalStorage();
              })))
      return false;
    Shuffled[Variable] = name("owner_" + Variable->getNameAsString());
  }
  return true;
}

std::string RowSharing::loopText(SourceRange Whole, StringRef Warp) const {
  std::vector<Code::Replacement> New;
  auto IsInSum = [&](const Expr *Use) {
    return llvm::any_of(Sums,
                        [&](const Sum &S) { return holds(S.Target, Use); });
  };
  for (const auto &[Variable, Copy] : Shuffled)
    for (const DeclRefExpr *Use : InLoop.lookup(Variable))
      if (!IsInSum(Use) && !holds(Loop.First, Use))
        New.push_back({Use->getSourceRange(), Copy});
  for (const Sum &S : Sums)
    New.push_back({S.Target->getSourceRange(), S.Part});
  std::vector<Code::Replacement> InFirst;
  for (const auto &[Variable, Uses] : variablesIn(Loop.First))
    for (const DeclRefExpr *Use : Uses)
      if (Shuffled.contains(Variable))
        InFirst.push_back({Use->getSourceRange(), Shuffled.lookup(Variable)});
  std::string First = In.text(Loop.First->getSourceRange(), InFirst);
  if (First.empty())
    return "";
  New.push_back({Loop.First->getSourceRange(),
                 (First == "0" ? "" : "(" + First + ") + ") +
                     ("int(" + Warp + ".thread_rank())").str()});
  New.push_back(
      {Loop.Statement->getInc()->getSourceRange(),
       (Loop.Counter->getName() + " += int(" + Warp + ".size())").str()});
  return In.text({Loop.Statement->getBeginLoc(), Whole.getEnd()}, New);
}

/// At the top, where no macro of the user's can get into them.
Edit RowSharing::includes() const {
  SourceLocation Start = In.Sources.getLocForStartOfFile(
      In.Sources.getFileID(Loop.Statement->getBeginLoc()));
  StringRef Text = In.Sources.getBufferData(In.Sources.getFileID(Start));
  Lexer Raw(Start, In.AST.getLangOpts(), Text.begin(), Text.begin(),
            Text.end());
  Token First;
  Raw.LexFromRawLexer(First);
  constexpr StringRef Groups = "#include <cooperative_groups.h>",
                      Reduce = "#include <cooperative_groups/reduce.h>";
  StringRef Rest =
      Text.drop_front(In.Sources.getFileOffset(First.getLocation()));
  bool HasThem = Rest.consume_front(Groups) && Rest.ltrim().starts_with(Reduce);
  return {In.before(First.getLocation()),
          HasThem ? "" : (Groups + "\n" + Reduce + "\n").str()};
}

std::optional<Fix> RowSharing::make(const Stmt *Access, SourceRange Whole,
                                    unsigned Unrolled) {
  if (!readBody(Loop.Statement->getBody()) || !walksOnlyAlongRows(Access) ||
      !isCounterDeadAfter() || !chooseShuffles() ||
      Variables.isChanged(Loop.Counter, Loop.Statement->getBody()) ||
      In.AST.getTypeSize(Loop.Counter->getType()) <
          In.AST.getTypeSize(In.AST.IntTy))
    return std::nullopt;
  std::string Warp = name("warp"), Owner = name("owner"),
              Step = In.indentStep(Function);
  std::string Walk = loopText(Whole, Warp);
  if (Walk.empty())
    return std::nullopt;
  std::vector<std::string> Before, Turn, After;
  for (const auto &[Variable, Copy] : Shuffled)
    Turn.push_back(llvm::formatv("const auto {0} = {1}.shfl({2}, {3});", Copy,
                                 Warp, Variable->getName(), Owner));
  for (const auto &[Target, Total, Part] : Sums) {
    if (!variableOf(Target)) {
      Before.push_back(
          llvm::formatv("auto {0} = {1};", Total, In.text(Target)));
      After.push_back(llvm::formatv("{0} = {1};", In.text(Target), Total));
    }
    Turn.push_back(llvm::formatv("auto {0} = decltype(+{1})(0);", Part, Total));
  }
  Turn.push_back(llvm::formatv("#pragma unroll {0}", Unrolled));
  StringRef Indent = In.indentAt(Loop.Statement->getBeginLoc());
  Turn.push_back(unindented(Walk, Indent));
  for (const auto &[Target, Total, Part] : Sums)
    Turn.push_back(
        llvm::formatv("{0} = cooperative_groups::reduce({1}, {0}, "
                      "cooperative_groups::plus<decltype({0})>());\n"
                      "if ({1}.thread_rank() == {2})\n{3}{4} += {0};",
                      Part, Warp, Owner, Step, Total));
  // A thread has to see what other lanes store for it, and they what it has
  // stored.
  auto IsAlsoUsedElsewhere = [&](const VarDecl *Variable) {
    QualType Type = Variable->getType();
    return (Type->isPointerType() || Type->isArrayType()) &&
           Variables.usesOf(Variable).size() > InLoop.lookup(Variable).size() &&
           llvm::none_of(Sums, [&](const Sum &S) {
             return rootOf(S.Target) == Variable;
           });
  };
  if (llvm::any_of(InLoop.keys(), IsAlsoUsedElsewhere) || !Stores.empty()) {
    Before.push_back(Warp + ".sync();");
    After.insert(After.begin(), Warp + ".sync();");
  }
  std::vector<std::string> Lines{
      "// The warp walks each of its threads' rows together, which coalesces.",
      "const auto " + Warp + " = cooperative_groups::coalesced_threads();"};
  llvm::append_range(Lines, Before);
  Lines.push_back(
      llvm::formatv("for (unsigned {0} = 0; {0} < {1}.size(); ++{0}) {2}",
                    Owner, Warp, braced(Turn, Step)));
  llvm::append_range(Lines, After);
  Fix Made{"let the warp walk each row together",
           {{In.Where.of(Whole), indented(braced(Lines, Step), Indent)}}};
  if (Edit Headers = includes(); !Headers.Text.empty())
    Made.Edits.push_back(std::move(Headers));
  Made.KeepsElements = true;
  return Made;
}
} // namespace

std::optional<Fix> rewrite(Code &In, const ShareRows &Asked) {
  std::optional<Located> At = In.find(Asked.Access);
  if (!At || !At->isInKernel())
    return std::nullopt;
  auto Innermost =
      llvm::find_if(llvm::reverse(At->Above), llvm::IsaPred<ForStmt>);
  if (Innermost == At->Above.rend())
    return std::nullopt;
  std::optional<CountedLoop> Loop = asCountedLoop(*Innermost);
  SourceRange Whole = In.wholeStatement(*Innermost);
  if (!Loop || Whole.isInvalid() ||
      Whole.getBegin() != (*Innermost)->getBeginLoc())
    return std::nullopt;
  // The loop's own pragma gives way to ours.
  if (const auto *Marked = dyn_cast<AttributedStmt>(*std::next(Innermost))) {
    SourceLocation Line = In.Sources.translateLineCol(
        In.Sources.getFileID(Whole.getBegin()),
        In.Sources.getExpansionLineNumber(Whole.getBegin()) - 1, 1);
    StringRef Text = In.Sources.getCharacterData(Line),
              Pragma = Text.ltrim(" \t");
    if (Marked->getAttrs().size() > 1 || !Pragma.starts_with("#pragma unroll"))
      return std::nullopt;
    Whole.setBegin(Line.getLocWithOffset(Text.size() - Pragma.size()));
  }
  return RowSharing(In, At->Function, *Loop)
      .make(At->Node, Whole, Asked.Unrolled);
}

} // namespace cudamem
