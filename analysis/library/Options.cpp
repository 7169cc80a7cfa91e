// `getopt` and its kin, and `std::find` over `argv`.

#include "analysis/library/Models.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

struct OptionRule {
  /// With its dashes.
  std::string Spelling;
  int64_t Result = 0;
  bool TakesValue = false;
};

/// The entries of a `struct option` table, read from its initialiser. Those
/// with a flag or an optional value are left out.
void addLongOptions(HostContext &H, const Expr *Table,
                    std::vector<OptionRule> &Rules) {
  const auto *Variable =
      dyn_cast_or_null<VarDecl>(Table->getReferencedDeclOfCallee());
  const auto *Entries = dyn_cast_or_null<InitListExpr>(
      Variable ? Variable->getAnyInitializer() : nullptr);
  for (const Expr *Each : Entries ? Entries->inits() : ArrayRef<Expr *>()) {
    const auto *Entry = dyn_cast<InitListExpr>(Each);
    if (!Entry || Entry->getNumInits() != 4)
      continue;
    const auto *Name =
        dyn_cast<StringLiteral>(Entry->getInit(0)->IgnoreParenImpCasts());
    auto Values = Entry->getInit(1)->getIntegerConstantExpr(H.runningAST());
    auto Result = Entry->getInit(3)->getIntegerConstantExpr(H.runningAST());
    bool SetsFlag = isa<UnaryOperator>(Entry->getInit(2)->IgnoreParenCasts());
    if (Name && Values && Result && *Values <= 1 && !SetsFlag)
      Rules.push_back({"--" + Name->getString().str(), Result->getExtValue(),
                       *Values == 1});
  }
}

std::vector<OptionRule> rulesOf(HostContext &H, const Call &C) {
  std::vector<OptionRule> Rules;
  StringRef Letters = H.Strings.at(*textArgument(H, C, 2)).value_or("");
  for (auto [Index, Letter] : llvm::enumerate(Letters))
    if (StringRef After = Letters.drop_front(Index + 1);
        llvm::isAlnum(Letter) && !After.starts_with("::"))
      Rules.push_back({{'-', Letter}, Letter, After.starts_with(":")});
  if (C.Sources.size() > 3)
    addLongOptions(H, C.Sources[3], Rules);
  return Rules;
}

/// One call of `getopt`, which keeps its state in two of the library's globals.
class OptionScan {
public:
  OptionScan(HostContext &H, const Call &C) : H(H), Rules(rulesOf(H, C)) {}

  Value learn();
  /// Absent for what we do not follow, such as options that share a dash.
  std::optional<Value> next(const Words &Line);

private:
  void set(StringRef Global, const Value &New);

  HostContext &H;
  std::vector<OptionRule> Rules;
};

const VarDecl *globalNamed(ASTContext &AST, StringRef Name) {
  return AST.getTranslationUnitDecl()
      ->lookup(&AST.Idents.get(Name))
      .find_first<VarDecl>();
}

void OptionScan::set(StringRef Global, const Value &New) {
  if (const VarDecl *Variable = globalNamed(H.runningAST(), Global))
    H.store(H.addressOfGlobal(Variable), Variable->getType(), New, nullptr);
}

Value OptionScan::learn() {
  std::map<int64_t, std::string> Spellings;
  for (const OptionRule &Rule : Rules)
    if (Rule.TakesValue)
      Spellings.try_emplace(Rule.Result, Rule.Spelling);
  set("optarg", H.Arguments.optionValue());
  set("optind", H.symbolic(1, FromImprecision));
  return H.Arguments.nextOption(std::move(Spellings));
}

std::optional<Value> OptionScan::next(const Words &Line) {
  const VarDecl *Counter = globalNamed(H.runningAST(), "optind");
  Value Position =
      Counter && std::exchange(H.Arguments.HasReadOptions, true)
          ? H.load(H.addressOfGlobal(Counter), H.AST.IntTy, nullptr)
          : Value::integer(1);
  if (!Counter || !Position.isConstant() || Position.Bits < 1)
    return std::nullopt;
  H.Arguments.noteUse();
  size_t Next = Position.Bits;
  auto Rest = ArrayRef(Line).drop_front(std::min(Next - 1, Line.size()));
  if (llvm::none_of(Rest, [](const std::optional<std::string> &Word) {
        return Word && Word->starts_with('-');
      })) {
    set("optind", Position);
    return Value::integer(-1);
  }
  for (const OptionRule &Rule : Rules) {
    StringRef Word = Rest.front() ? *Rest.front() : StringRef();
    StringRef Attached = Word;
    if (!Attached.consume_front(Rule.Spelling))
      continue;
    bool IsLong = Rule.Spelling.starts_with("--");
    if (Attached.empty()
            ? Rule.TakesValue && Rest.size() < 2
            : !Rule.TakesValue || (IsLong && !Attached.consume_front("=")))
      continue;
    if (Rule.TakesValue)
      set("optarg", Word == Rule.Spelling
                        ? H.Arguments.word(++Next)
                        : H.advance(H.Arguments.word(Next),
                                    Word.size() - Attached.size()));
    set("optind", Value::integer(Next + 1));
    return Value::integer(Rule.Result);
  }
  return std::nullopt;
}

std::optional<Value> readOption(HostContext &H, Call &C) {
  if (C.Arguments.size() > 4 && C.Arguments[4].Bits)
    H.forget(C.Arguments[4], IntType.Bytes);
  OptionScan Scan(H, C);
  const Words *Line = H.Arguments.words();
  return Line ? Scan.next(*Line) : Scan.learn();
}

/// With no arguments, no option is found and the defaults hold.
std::optional<Value> findWord(HostContext &H, Call &C) {
  const Words *Line = H.Arguments.words();
  const Object *List = H.objectAt(C.Arguments[0]);
  if (!Line || !Line->empty() || !List || !List->IsReadOnly ||
      List->Declaration)
    return std::nullopt;
  return C.Arguments[1];
}

bool takesWords(const FunctionDecl *Function) {
  QualType Word = Function->getParamDecl(0)->getType()->getPointeeType();
  return !Word.isNull() && Word->isPointerType() &&
         Word->getPointeeType()->isCharType();
}

const ModelRow<HostStep> Table[] = {
    {"getopt getopt_long getopt_long_only", 3, readOption}};
} // namespace

HostModel findOptions(const LibraryName &F) {
  if (F.Namespace == "std" && F.Name == "find" &&
      F.Function->getNumParams() == 3 && takesWords(F.Function))
    return findWord;
  return F.Namespace.empty() && F.Class.empty() ? lookUp(Table, F) : nullptr;
}

} // namespace cudamem
