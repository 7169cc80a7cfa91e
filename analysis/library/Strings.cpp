// Comparing and parsing strings, as far as a program does it to read its
// command line.

#include "analysis/library/Models.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

bool isString(QualType Type) {
  const CXXRecordDecl *Class = Type.getNonReferenceType()->getAsCXXRecordDecl();
  return Class && libraryOf(Class) == "std" &&
         llvm::is_contained({"basic_string", "basic_string_view"},
                            identifierOf(Class));
}

std::optional<Value> charactersOf(HostContext &H, const Value &String) {
  return H.Strings.pointerOf(H.load(String, H.AST.LongTy, nullptr));
}

bool isFollowed(HostContext &H, const std::optional<Value> &Text) {
  return Text && (H.Strings.at(*Text) || H.Arguments.isUnknownWord(*Text));
}

/// As `strncmp` orders them.
std::optional<Value> order(HostContext &H, const std::optional<Value> &Left,
                           const std::optional<Value> &Right,
                           size_t Length = StringRef::npos,
                           bool IgnoresCase = false) {
  if (!isFollowed(H, Left) || !isFollowed(H, Right))
    return std::nullopt;
  std::optional<StringRef> A = H.Strings.at(*Left), B = H.Strings.at(*Right);
  if (A && B) {
    StringRef First = A->take_front(Length), Second = B->take_front(Length);
    return Value::integer(IgnoresCase ? First.compare_insensitive(Second)
                                      : First.compare(Second));
  }
  if (!A && !B)
    return std::nullopt;
  return H.Arguments.compare(A ? *Right : *Left, A ? *A : *B);
}

template <bool IgnoresCase>
std::optional<Value> compareTexts(HostContext &H, Call &C) {
  bool HasLength = C.Arguments.size() > 2;
  if (HasLength && !C.Arguments[2].isConstant())
    return std::nullopt;
  return order(H, textArgument(H, C, 0), textArgument(H, C, 1),
               HasLength ? C.Arguments[2].Bits : StringRef::npos, IgnoresCase);
}

std::optional<Value> equalStrings(HostContext &H, Call &C) {
  std::optional<Value> Order = compareTexts<false>(H, C);
  bool IsEqual = C.Callee->getOverloadedOperator() == OO_EqualEqual;
  if (!Order)
    return std::nullopt;
  return H.apply(IsEqual ? Operator::Equal : Operator::NotEqual, *Order, {},
                 IntType);
}

std::optional<Value> constructString(HostContext &H, Call &C) {
  std::optional<Value> Text = textArgument(H, C, 0);
  if (!isFollowed(H, Text) ||
      (C.Arguments.size() > 1 &&
       !C.Callee->getParamDecl(1)->getType()->isReferenceType()))
    return std::nullopt;
  H.forget(*C.This, H.Types.size(receiverType(C)));
  H.store(*C.This, H.AST.LongTy, H.Strings.handleFor(*Text), nullptr);
  return Value();
}

std::optional<StringRef> knownText(HostContext &H, const Call &C,
                                   unsigned Index) {
  std::optional<Value> Text = textArgument(H, C, Index);
  return Text ? H.Strings.at(*Text) : std::nullopt;
}

/// Takes the number off the front of \p Text. Like C, it gives 0 for none.
Value consumeNumber(StringRef &Text, ScalarType Type, int Base) {
  std::string Whole = Text.str();
  char *End = nullptr;
  Value Number =
      Type.Kind == ValueKind::Real
          ? Value::real(std::strtod(Whole.c_str(), &End))
          : Value::integer(wrap(std::strtoll(Whole.c_str(), &End, Base), Type));
  Text = Text.drop_front(End - Whole.c_str());
  return Number;
}

std::optional<Value> parseNumber(HostContext &H, Call &C) {
  QualType Type = C.Callee->getReturnType();
  Value Base = C.Arguments.size() > 2 ? C.Arguments[2] : Value::integer(10);
  if (!Base.isConstant() || (Base.Bits && Base.Bits != 10))
    return std::nullopt;
  std::optional<Value> Text = textArgument(H, C, 0);
  std::optional<StringRef> Known = knownText(H, C, 0);
  StringRef Rest = Known.value_or("");
  Value Number = Known ? consumeNumber(Rest, H.Types.scalar(Type), Base.Bits)
                       : H.numberIn(Text.value_or(Value()), Type, C.Site);
  if (!Known && !isFollowed(H, Text))
    H.markAsRead(C.Arguments[0]);
  if (C.Arguments.size() < 2 || !C.Arguments[1].Bits)
    return Number;
  QualType End = C.Callee->getParamDecl(1)->getType()->getPointeeType();
  int64_t Length = Known ? Known->size() - Rest.size() : 0;
  giveBack(H, C, 1,
           !Known                 ? H.unknown(End, nullptr)
           : End->isPointerType() ? H.advance(*Text, Length)
                                  : Value::integer(Length),
           End);
  return Number;
}

/// `sscanf` of one decimal number from a word of the command line.
std::optional<Value> scanNumber(HostContext &H, Call &C) {
  std::optional<Value> Text = textArgument(H, C, 0);
  StringRef Format = knownText(H, C, 1).value_or("");
  if (C.Sources.size() != 3 || !isFollowed(H, Text) ||
      !Format.consume_front("%") ||
      !llvm::is_contained({"d", "i", "u", "f"}, Format.ltrim("hlz")))
    return std::nullopt;
  QualType Type = C.Sources[2]->getType()->getPointeeType();
  if (Type.isNull() || !Type->isArithmeticType())
    return std::nullopt;
  std::optional<StringRef> Known = H.Strings.at(*Text);
  StringRef Rest = Known.value_or("");
  Value Number = Known ? consumeNumber(Rest, H.Types.scalar(Type), 10)
                       : H.numberIn(*Text, Type, C.Site);
  if (Known && Rest.size() == Known->size())
    return std::nullopt;
  giveBack(H, C, 2, Number, Type);
  return Known ? Value::integer(1) : H.symbolic(1);
}

const ModelRow<HostStep> Functions[] = {
    {"atoi atol atoll atof strtol strtoll strtoul strtoull strtod strtof stoi "
     "stol stoll stoul stoull stof stod",
     1, parseNumber},
    {"sscanf", 2, scanNumber},
    {"strcmp strncmp", 2, compareTexts<false>},
    {"strcasecmp strncasecmp", 2, compareTexts<true>},
    {"strlen", 1,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       std::optional<StringRef> Text = knownText(H, C, 0);
       return Text ? std::optional(Value::integer(Text->size())) : std::nullopt;
     }},
    {"strchr", 2,
     [](HostContext &H, Call &C) -> std::optional<Value> {
       std::optional<StringRef> Text = H.Strings.at(C.Arguments[0]);
       if (!Text || !C.Arguments[1].isConstant() || !C.Arguments[1].Bits)
         return std::nullopt;
       size_t Index = Text->find(char(C.Arguments[1].Bits));
       return Index == StringRef::npos ? Value::pointer(0)
                                       : H.advance(C.Arguments[0], Index);
     }},
};

const ModelRow<HostStep> Methods[] = {
    {"c_str", 0,
     [](HostContext &H, Call &C) { return charactersOf(H, *C.This); }},
    {"compare", 1,
     [](HostContext &H, Call &C) {
       return C.Arguments.size() > 1
                  ? std::nullopt
                  : order(H, charactersOf(H, *C.This), textArgument(H, C, 0));
     }},
};
} // namespace

std::optional<Value> textArgument(HostContext &H, const Call &C,
                                  unsigned Index) {
  QualType Type = C.Callee->getParamDecl(Index)->getType();
  if (isString(Type))
    return charactersOf(H, C.Arguments[Index]);
  if (!Type->isPointerType() || !Type->getPointeeType()->isCharType())
    return std::nullopt;
  const auto *Written =
      Index < C.Sources.size()
          ? dyn_cast<StringLiteral>(C.Sources[Index]->IgnoreParenImpCasts())
          : nullptr;
  return Written && Written->isOrdinary() ? H.Strings.literal(Written)
                                          : C.Arguments[Index];
}

HostModel findStrings(const LibraryName &F) {
  if (!F.Namespace.empty() && F.Namespace != "std")
    return nullptr;
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F.Function)) {
    if (!isString(Method->getFunctionObjectParameterType()))
      return nullptr;
    return isa<CXXConstructorDecl>(Method) && Method->getNumParams()
               ? constructString
               : lookUp(Methods, F);
  }
  if (llvm::is_contained({OO_EqualEqual, OO_ExclaimEqual},
                         F.Function->getOverloadedOperator()) &&
      llvm::any_of(F.Function->parameters(), [](const ParmVarDecl *Operand) {
        return isString(Operand->getType());
      }))
    return equalStrings;
  return lookUp(Functions, F);
}

} // namespace cudamem
