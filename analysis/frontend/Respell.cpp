#include "analysis/frontend/Respell.h"

#include "analysis/frontend/Tokens.h"
#include "clang/Basic/CharInfo.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudamem {
namespace {

/// Each token is its own text within the buffer.
using Tokens = llvm::ArrayRef<StringRef>;

void overwrite(const char *At, StringRef Text) {
  llvm::copy(Text, const_cast<char *>(At));
}

/// How many tokens at the front of \p Rest make up exactly three of \p Mark.
size_t chevronTokens(Tokens Rest, char Mark) {
  size_t Marks = 0, Count = 0;
  while (Marks < 3 && Count < Rest.size() &&
         Rest[Count].find_first_not_of(Mark) == StringRef::npos)
    Marks += Rest[Count++].size();
  return Marks == 3 ? Count : 0;
}

/// Gathers a chevron's marks, if it has three bytes on one line to hold them.
void joinChevron(Tokens Parts) {
  StringRef Span(Parts.front().begin(),
                 Parts.back().end() - Parts.front().begin());
  char Mark = Span.front();
  std::string Joined = Span.str();
  for (char &C : Joined)
    if (C != '\n' && C != '\r' && C != '\\')
      C = ' ';
  if (size_t Room = Joined.rfind("   "); Room != std::string::npos)
    overwrite(Span.begin(), Joined.replace(Room, 3, 3, Mark));
}

int nesting(StringRef Token) {
  return (Token == "(" || Token == "{") - (Token == ")" || Token == "}");
}

/// Clang takes no bare braces in `<<<{x, y}, 32>>>`. The prelude makes `$`
/// short for `dim3`, and the room for it comes from a space nearby.
void nameBraces(const char *Brace, const char *End) {
  StringRef Line = StringRef(Brace, End - Brace).split('\n').first;
  if (Brace[-1] == ' ')
    overwrite(Brace - 1, "$");
  else if (size_t Gap = Line.find(", "); Gap < Line.find('}'))
    overwrite(Brace, ("$" + Line.take_front(Gap + 1)).str());
}

/// `kernel << <grid, block >> > (...)`, as some editors format it.
void joinLaunch(Tokens Rest) {
  constexpr size_t MaxLaunchTokens = 256;
  Rest = Rest.take_front(MaxLaunchTokens);
  size_t Opening = chevronTokens(Rest, '<');
  if (!Opening)
    return;
  int Depth = 0;
  llvm::SmallVector<StringRef> Braces;
  for (size_t I = Opening; I < Rest.size() && Rest[I] != ";" && Rest[I] != "<<";
       ++I) {
    if (Rest[I] == "{" && !Depth && (I == Opening || Rest[I - 1] == ","))
      Braces.push_back(Rest[I]);
    Depth += nesting(Rest[I]);
    size_t Closing = Depth ? 0 : chevronTokens(Rest.drop_front(I), '>');
    if (Closing && I + Closing < Rest.size() && Rest[I + Closing] == "(") {
      joinChevron(Rest.take_front(Opening));
      for (StringRef Brace : Braces)
        nameBraces(Brace.begin(), Rest[I].begin());
      joinChevron(Rest.slice(I, Closing));
      return;
    }
  }
}

/// `asm("..." : "=r"(a) "=r"(b))` lacks a comma.
void separateOperands(Tokens Rest) {
  int Depth = 0;
  bool InOperands = false;
  for (size_t I = 1; I + 1 < Rest.size() && Rest[I] != ";" && Rest[I] != "asm";
       ++I) {
    Depth += nesting(Rest[I]);
    InOperands |= Depth == 1 && Rest[I].starts_with(":");
    if (Rest[I] != ")")
      continue;
    if (Depth <= 0)
      return;
    if (!InOperands || Depth != 1 || !Rest[I + 1].starts_with("\""))
      continue;
    for (const char *Gap : {Rest[I].end(), Rest[I + 1].begin() - 1})
      if (*Gap == ' ' || *Gap == '\t') {
        overwrite(Gap, ",");
        break;
      }
  }
}

bool startsLine(StringRef Before, StringRef Token) {
  StringRef Gap(Before.end(), Token.begin() - Before.end());
  return Gap.contains('\n') && !Gap.contains('\\');
}

/// `#define UNROLL #pragma unroll` works because nvcc reads its preprocessor's
/// output again.
void wrapPragma(Tokens Rest) {
  size_t Last = 1;
  while (Last + 1 < Rest.size() && !startsLine(Rest[Last], Rest[Last + 1]))
    ++Last;
  StringRef Text(Rest[0].begin(), Rest[Last].end() - Rest[0].begin());
  if (Text.consume_front("#pragma ") && !Text.contains('\n'))
    overwrite(Rest[0].begin(), ("__PRGM(" + Text + ")").str());
}

bool isWord(StringRef Token) {
  return clang::isAsciiIdentifierContinue(Token.front());
}

/// Whether \p Rest goes on like `<float, 2> name`.
bool declaresReference(Tokens Rest) {
  if (Rest.empty() || Rest.consume_front() != "<")
    return false;
  Rest = Rest.drop_while([](StringRef T) { return isWord(T) || T == ","; });
  return Rest.size() > 1 && Rest[0] == ">" &&
         (isWord(Rest[1]) || Rest[1] == "&");
}

/// The index of the token that matches the bracket at \p From, or else \p From.
size_t partnerOf(Tokens All, size_t From, StringRef Partner, int Step) {
  constexpr size_t MaxDistance = 64;
  int Depth = 0;
  for (size_t I = From, Distance = 0; I < All.size() && Distance < MaxDistance;
       I += Step, ++Distance) {
    Depth += (All[I] == All[From]) - (All[I] == Partner);
    if (!Depth)
      return I;
  }
  return From;
}

/// In `__shared__ alignas(16) float a[4]`, Clang wants the alignment first.
void hoistAlignment(Tokens All, size_t At) {
  size_t First = At;
  while (First &&
         llvm::is_contained({"__shared__", "__device__", "__constant__",
                             "__managed__", "extern", "static"},
                            All[First - 1]))
    --First;
  if (First == At || At + 1 == All.size())
    return;
  StringRef Specifiers(All[First].begin(),
                       All[At].begin() - All[First].begin());
  StringRef Alignment(All[At].begin(),
                      All[partnerOf(All, At + 1, ")", 1)].end() -
                          All[At].begin());
  if (Specifiers.contains("__") && !Specifiers.contains('\n') &&
      !Alignment.contains('\n'))
    overwrite(Specifiers.begin(),
              Alignment.str() + " " + Specifiers.drop_back().str());
}

/// Whether the nearest declaration before the name at \p At makes it an integer
/// variable or parameter, and not a constant.
bool isVariable(Tokens All, size_t At) {
  constexpr size_t MaxDistance = 4096;
  auto Earlier = llvm::reverse(All.take_front(At).take_back(MaxDistance));
  auto Name = std::adjacent_find(
      Earlier.begin(), Earlier.end(), [&](StringRef Token, StringRef Type) {
        return Token == All[At] &&
               llvm::is_contained({"int", "long", "size_t", "unsigned"}, Type);
      });
  auto Start = std::find_if(Name, Earlier.end(), [](StringRef Token) {
    return llvm::is_contained({"(", ";", "{", "}", "<", "const", "constexpr"},
                              Token);
  });
  return Start != Earlier.end() && *Start != "<" &&
         !Start->starts_with("const");
}

/// Clang lets no array of variable length be initialised. Without the zeros of
/// `int a[n] = {0}`, its contents are merely unknown.
void dropZeroInitializer(Tokens All, size_t At) {
  Tokens Initializer = All.drop_front(At).take_front(4);
  if (Initializer.size() < 4 || Initializer[1] != "{" ||
      Initializer[2].find_first_not_of("0.f") != StringRef::npos ||
      Initializer[3] != "}")
    return;
  for (size_t I = partnerOf(All, At - 1, "[", -1); I < At; ++I)
    if (isWord(All[I]) && isVariable(All, I))
      for (StringRef Token : Initializer)
        overwrite(Token.begin(), std::string(Token.size(), ' '));
}

} // namespace

void respellForClang(llvm::MutableArrayRef<char> Bytes) {
  StringRef Text(Bytes.data(), Bytes.size());
  std::vector<StringRef> All = tokenize(Text);
  bool OwnsTextureName = false;
  for (size_t I = 0; I < All.size(); ++I) {
    StringRef Token = All[I], Before = I ? All[I - 1] : "";
    Tokens Rest = Tokens(All).drop_front(I);
    if (Token.front() == '<' && Before != "operator") {
      joinLaunch(Rest);
    } else if (Token == "asm" || Token == "__asm" || Token == "__asm__") {
      separateOperands(Rest);
    } else if (Token == "#" && I >= 2 && All[I - 2] == "define" &&
               Rest.size() > 1 && !startsLine(Before, Token)) {
      wrapPragma(Rest);
    } else if (Token == "alignas") {
      hoistAlignment(All, I);
    } else if (Token == "=" && Before == "]") {
      dropZeroInitializer(All, I);
    } else if (Token == "__shared__" && (Before == "*" || Before == "]")) {
      // The prelude's `__shared__` cannot stand inside a declarator.
      overwrite(Token.begin(), "__Shared__");
    } else if (Token == "texture" || Token == "surface") {
      // Declaring these removed templates by their names would clash with
      // programs that have since used the names for something else.
      OwnsTextureName |=
          Before == "struct" || Before == "class" || Before == "using";
      if (!OwnsTextureName && Before != "::" &&
          declaresReference(Rest.drop_front()))
        overwrite(Token.begin(), Token == "texture" ? "__txref" : "__sfref");
    }
  }
}

} // namespace cudamem
