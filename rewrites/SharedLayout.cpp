// Pads or swizzles a shared array by passing each of its indices through a
// function.

#include "rewrites/Flow.h"
#include "rewrites/Rewrites.h"

#include "findings/Words.h"

using namespace clang;

namespace cudamem {

namespace {

const ArraySubscriptExpr *asSubscript(const Stmt *S) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  return E ? dyn_cast<ArraySubscriptExpr>(E->IgnoreParenImpCasts()) : nullptr;
}

const VarDecl *arrayOf(const ArraySubscriptExpr *Element) {
  const ArraySubscriptExpr *Row = asSubscript(Element->getBase());
  return variableOf((Row ? Row : Element)->getBase());
}

/// A reference or a cast could lead to its neighbours.
bool isOnlyCopiedOrSet(const Located &Element) {
  for (const Stmt *Parent : llvm::reverse(Element.Above)) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(Parent);
    const auto *Field = dyn_cast<MemberExpr>(Parent);
    if (isa<ParenExpr>(Parent) || (Cast && Cast->getCastKind() == CK_NoOp) ||
        (Field && isa<FieldDecl>(Field->getMemberDecl())))
      continue;
    if (const auto *Made = dyn_cast<CXXConstructExpr>(Parent))
      return Made->getConstructor()->isTrivial();
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Parent))
      return Operator->isAssignmentOp();
    if (const auto *Step = dyn_cast<UnaryOperator>(Parent))
      return Step->isIncrementDecrementOp();
    return Cast ? Cast->getCastKind() == CK_LValueToRValue
                : isa<BinaryOperator>(Parent) &&
                      cast<BinaryOperator>(Parent)->isAssignmentOp();
  }
  return false;
}

/// A size with \p Pad more for each \p Row.
std::string grown(const std::string &Size, uint64_t Row, uint64_t Pad) {
  return Size + " + " + Size + termText('/', Row) + termText('*', Pad);
}

class Reindexing {
public:
  Reindexing(Code &In, const Reindex &Asked, const FunctionDecl *Function,
             const VarDecl *Array)
      : In(In), Asked(Asked), Function(Function), Array(Array),
        Variables(Function),
        Helper(In.freshName(Function, Asked.PadBytes ? "padded" : "swizzled")) {
  }

  std::optional<Fix> make();

private:
  /// The subscript that reaches an element, if the use only reads or writes it.
  const ArraySubscriptExpr *elementOf(const Located &Use) const;
  bool wrapIndex(const ArraySubscriptExpr *Element);
  bool growArray(uint64_t Row, uint64_t Pad);
  bool growLaunches(uint64_t Row, uint64_t Pad);
  bool declareHelper(const std::string &Formula);

  Code &In;
  const Reindex &Asked;
  const FunctionDecl *Function;
  const VarDecl *Array;
  Flow Variables;
  std::string Helper;
  std::set<Edit> Edits;
  bool HasRows = false;
};

const ArraySubscriptExpr *Reindexing::elementOf(const Located &Use) const {
  Located Element = Use;
  for (unsigned Left = HasRows ? 2 : 1; Left; --Left) {
    const auto *Outer = dyn_cast_or_null<ArraySubscriptExpr>(Element.user());
    if (!Outer || !holds(Outer->getBase(), Element.Node))
      return nullptr;
    Element.Node = Outer;
    Element.Above.erase(llvm::find(Element.Above, Outer), Element.Above.end());
  }
  const auto *Found = cast<ArraySubscriptExpr>(Element.Node);
  const auto *Address = dyn_cast_or_null<UnaryOperator>(Element.user());
  if (Address && Address->getOpcode() == UO_AddrOf) {
    Element.Above.erase(llvm::find(Element.Above, Address),
                        Element.Above.end());
    const auto *Call = dyn_cast_or_null<CallExpr>(Element.user());
    const FunctionDecl *Callee = Call ? Call->getDirectCallee() : nullptr;
    return Callee && isInLibrary(Callee) &&
                   identifierOf(Callee).starts_with("atomic")
               ? Found
               : nullptr;
  }
  return isOnlyCopiedOrSet(Element) ? Found : nullptr;
}

/// It edits a macro's body, if the brackets are there.
bool Reindexing::wrapIndex(const ArraySubscriptExpr *Element) {
  SourceLocation Close = In.Sources.getSpellingLoc(Element->getRBracketLoc());
  std::optional<Token> Open = Lexer::findNextToken(
      In.Sources.getSpellingLoc(Element->getBase()->getEndLoc()), In.Sources,
      In.AST.getLangOpts());
  if (!Open || Open->isNot(tok::l_square) || In.Where.isInLibrary(Close) ||
      !In.Sources.isWrittenInSameFile(Open->getLocation(), Close))
    return false;
  std::string Start = Helper + "(";
  if (HasRows) {
    const Expr *Row = asSubscript(Element->getBase())->getIdx();
    if (!isPure(Row) || In.text(Row).empty() ||
        !Element->getRBracketLoc().isFileID() ||
        variablesIn(Row).contains(Array))
      return false;
    Start += In.text(Row) + ", ";
  }
  Edits.insert(
      {{In.after(Open->getLocation()), Start}, {In.before(Close), ")"}});
  return true;
}

bool Reindexing::growArray(uint64_t Row, uint64_t Pad) {
  auto Written = Array->getTypeSourceInfo()->getTypeLoc().getAs<ArrayTypeLoc>();
  const Expr *Length = Written ? Written.getSizeExpr() : nullptr;
  std::string Text = Length ? In.operand(Length) : "";
  if (!Text.empty())
    Edits.insert({In.Where.of(Length), grown(Text, Row, Pad)});
  return !Text.empty();
}

/// No launch may be out of sight, since it would have too little memory.
bool Reindexing::growLaunches(uint64_t Row, uint64_t Pad) {
  const FunctionDecl *Pattern = Function->getTemplateInstantiationPattern();
  const FunctionDecl *Written = Pattern ? Pattern : Function;
  if (!Function->hasAttr<CUDAGlobalAttr>() || !Written->isFirstDecl() ||
      !In.Sources.isInMainFile(Written->getLocation()))
    return false;
  std::set<Place> Launches;
  bool AreSpelled = true;
  for (const FunctionDecl *Caller : In.functions())
    walk(Caller->getBody(), [&](const Stmt *S, ArrayRef<const Stmt *>) {
      const auto *Launch = dyn_cast<CUDAKernelCallExpr>(S);
      if (!Launch || !Launch->getDirectCallee() ||
          Launch->getDirectCallee()->getLocation() != Function->getLocation())
        return;
      // The stream comes last.
      const Expr *Bytes =
          Launch->getConfig()->getArg(Launch->getConfig()->getNumArgs() - 2);
      std::string Text = isa<CXXDefaultArgExpr>(Bytes) ? "" : In.operand(Bytes);
      AreSpelled &= !Text.empty() && isPure(Bytes);
      Launches.insert(In.Where.of(Launch));
      Edits.insert({In.Where.of(Bytes), grown(Text, Row, Pad)});
    });
  FileID Main = In.Sources.getMainFileID();
  return AreSpelled && !Launches.empty() &&
         In.spellings({In.Sources.getLocForStartOfFile(Main),
                       In.Sources.getLocForEndOfFile(Main)},
                      identifierOf(Function)) == Launches.size() + 1;
}

bool Reindexing::declareHelper(const std::string &Formula) {
  SourceRange Declaration;
  walk(Function->getBody(), [&](const Stmt *S, ArrayRef<const Stmt *> Above) {
    if (const auto *Names = dyn_cast<DeclStmt>(S);
        Names && llvm::is_contained(Names->decls(), Array) &&
        isa<CompoundStmt>(Above.back()))
      Declaration = In.wholeStatement(S);
  });
  if (Declaration.isValid())
    Edits.insert(In.linesAfter(
        Declaration,
        llvm::formatv("// Spreads the accesses to {0} over the banks.\n"
                      "const auto {1} = []({2}) {{ return {3}; };",
                      Array->getName(), Helper,
                      HasRows ? "unsigned r, unsigned c" : "unsigned i",
                      Formula)
            .str()));
  return Declaration.isValid();
}

std::optional<Fix> Reindexing::make() {
  QualType Type = Array->getType(), Element = In.AST.getBaseElementType(Type);
  if (Type->isPointerType())
    Element = Type->getPointeeType();
  const ConstantArrayType *Static = In.AST.getAsConstantArrayType(Type);
  HasRows = Static && Static->getElementType()->isArrayType();
  uint64_t Unit = In.AST.getTypeSizeInChars(Element).getQuantity();
  if (Element->isArrayType() || !Unit || Asked.RowBytes % Unit ||
      Asked.PadBytes % Unit || Asked.UnitBytes % Unit ||
      (HasRows && (Asked.PadBytes ||
                   uint64_t(In.AST.getTypeSizeInChars(Static->getElementType())
                                .getQuantity()) != Asked.RowBytes)))
    return std::nullopt;
  std::set<SourceLocation> Spelled;
  for (const Located &Use : Variables.usesOf(Array)) {
    const ArraySubscriptExpr *Reached = elementOf(Use);
    if (!Reached || !wrapIndex(Reached))
      return std::nullopt;
    SourceLocation Name = In.Sources.getSpellingLoc(Use.Node->getBeginLoc());
    if (In.Sources.isPointWithin(Name, Function->getBeginLoc(),
                                 Function->getEndLoc()))
      Spelled.insert(Name);
  }
  // The rest are in a lambda, a type or a branch that this parse left out.
  if (In.spellings(Function->getSourceRange(), Array->getName()) !=
      Spelled.size() + 1)
    return std::nullopt;

  uint64_t Row = Asked.RowBytes / Unit, Pad = Asked.PadBytes / Unit;
  std::string Twist =
      termText('%', Asked.Period) + termText('*', Asked.UnitBytes / Unit) + ")";
  std::string Formula =
      Pad       ? "i + i" + termText('/', Row) + termText('*', Pad)
      : HasRows ? "c ^ (r" + termText('/', Asked.RowsAlike) + Twist
                : "i ^ (i" + termText('/', Row * Asked.RowsAlike) + Twist;
  bool Fits = !Pad     ? Static && (HasRows || Static->getZExtSize() % Row == 0)
              : Static ? growArray(Row, Pad)
                       : growLaunches(Row, Pad);
  if (!Fits || !declareHelper(Formula))
    return std::nullopt;
  return Fix{.Title =
                 (Pad ? "pad '" : "swizzle '") + Array->getNameAsString() + "'",
             .Edits = {Edits.begin(), Edits.end()},
             .KeepsElements = true,
             .SharedGrowth = Static ? 0 : double(Pad) / Row};
}
} // namespace

std::optional<Fix> rewrite(Code &In, const Reindex &Asked) {
  const FunctionDecl *Function = nullptr;
  const VarDecl *Array = nullptr;
  // One name has to be the only way to the memory.
  for (const Place &Access : Asked.Accesses) {
    std::optional<Located> At = In.find(Access, [](const Expr *E) {
      return isa<ArraySubscriptExpr>(E) ||
             (isa<UnaryOperator>(E) &&
              cast<UnaryOperator>(E)->getOpcode() == UO_AddrOf);
    });
    const auto *Address = At ? dyn_cast<UnaryOperator>(At->Node) : nullptr;
    const ArraySubscriptExpr *Element =
        At ? asSubscript(Address ? Address->getSubExpr() : At->Node) : nullptr;
    const VarDecl *Named = Element ? arrayOf(Element) : nullptr;
    if (!Named || (Array && Named != Array))
      return std::nullopt;
    Array = Named;
    Function = At->Function;
  }
  if (!Array || isa<ParmVarDecl>(Array))
    return std::nullopt;
  // A pointer may stand for dynamic memory, which has no type of its own.
  bool IsDynamic =
      Array->hasExternalStorage() || Array->getType()->isPointerType();
  if (IsDynamic != Asked.IsDynamic ||
      (!IsDynamic && In.Where.of(Array) != Asked.Array))
    return std::nullopt;
  return Reindexing(In, Asked, Function, Array).make();
}

} // namespace cudamem
