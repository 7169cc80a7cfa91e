#include "tool/engine/Sensitivity.h"

#include "analysis/frontend/ParseSetup.h"
#include "analysis/frontend/Tokens.h"
#include "files/Paths.h"
#include "clang/Basic/CharInfo.h"

using llvm::StringRef;

namespace cudamem {
namespace {

constexpr llvm::StringLiteral ArchMacro = "__CUDA_ARCH__";

/// How the names start by which the toolkit and its libraries give the target.
constexpr llvm::StringLiteral TargetPrefixes[] = {
    "__CUDA_ARCH_",       "NV_PROVIDES_SM_", "NV_IS_EXACTLY_SM_",
    "NV_HAS_FEATURE_SM_", "CUB_PTX_ARCH",    "_CCCL_PTX_ARCH"};

bool givesTarget(StringRef Token) {
  return Token != "__CUDA_ARCH_LIST__" &&
         llvm::any_of(TargetPrefixes, [&](StringRef Prefix) {
           return Token.starts_with(Prefix);
         });
}

/// Whether \p Token, beside a comparison, takes neither of its operands.
bool isBoundary(StringRef Token) {
  return llvm::is_contained({"", "(", ")", "&&", "||", "?", "#", "if", "elif"},
                            Token);
}

/// The rest of the line of \p Token, which lies in \p Text.
StringRef restOfLine(StringRef Text, StringRef Token) {
  StringRef Line =
      Text.drop_front(Token.end() - Text.begin()).split('\n').first;
  return Line.take_front(std::min(Line.find("//"), Line.find("/*"))).trim();
}

std::map<std::string, std::optional<std::string>>
lastOfEach(std::vector<MacroFlag> Macros) {
  std::map<std::string, std::optional<std::string>> Last;
  for (MacroFlag &Macro : Macros)
    Last[Macro.Name] = std::move(Macro.Value);
  return Last;
}

} // namespace

bool Sensitivity::Comparison::holdsFor(Target Arch) const {
  unsigned Value = Arch.Capability * 10;
  if (Operator == "!=")
    return Value != Bound;
  return Operator.contains(Value < Bound ? '<' : Value > Bound ? '>' : '=');
}

const std::vector<std::string> &Sensitivity::texts(bool OfLibraries) {
  std::optional<std::vector<std::string>> &Known = Texts[OfLibraries];
  if (Known)
    return *Known;
  Known.emplace();
  if (OfLibraries)
    for (const PreludeFile &File : preludeFiles())
      Known->push_back(File.Text.str());
  else
    for (const MacroFlag &Macro : Macros)
      Known->push_back(Macro.Value.value_or(""));
  for (const auto &[Path, Found] : Read)
    if (Found > Present &&
        OfLibraries == llvm::any_of(LibraryDirs, [&](StringRef Dir) {
          return isWithin(Path, Dir);
        }))
      if (auto Text = Files.getBufferForFile(Path))
        Known->push_back((*Text)->getBuffer().str());
  return *Known;
}

bool Sensitivity::isNamed(StringRef Macro) {
  auto Names = [&](StringRef Text) { return Text.contains(Macro); };
  return llvm::any_of(texts(/*OfLibraries=*/false), Names) ||
         llvm::any_of(texts(/*OfLibraries=*/true), Names);
}

bool Sensitivity::tellsApart(CompileFlags A, CompileFlags B) {
  auto OfA = lastOfEach(std::exchange(A.Macros, {}));
  auto OfB = lastOfEach(std::exchange(B.Macros, {}));
  A.Targets = B.Targets;
  A.CompiledAs = B.CompiledAs;
  decltype(OfA) Differing;
  std::ranges::set_symmetric_difference(
      OfA, OfB, std::inserter(Differing, Differing.end()));
  return A != B || llvm::any_of(Differing, [&](const auto &Macro) {
           return isNamed(StringRef(Macro.first).split('(').first);
         });
}

std::vector<unsigned> Sensitivity::valuesOf(StringRef Token) {
  if (unsigned Number = 0; !Token.getAsInteger(0, Number))
    return {Number};
  auto [Entry, IsNew] = Values.try_emplace(Token);
  if (!IsNew)
    return Entry->second;
  std::vector<StringRef> Definitions;
  for (const MacroFlag &Macro : Macros)
    if (Macro.Name == Token && Macro.Value)
      Definitions.emplace_back(*Macro.Value);
  for (StringRef Text : texts(/*OfLibraries=*/false)) {
    if (!Text.contains(Token))
      continue;
    std::vector<StringRef> Tokens = tokenize(Text);
    for (auto [Directive, Name] : llvm::zip(Tokens, llvm::drop_begin(Tokens)))
      if (Directive == "define" && Name == Token)
        Definitions.push_back(restOfLine(Text, Name));
  }
  for (StringRef Definition : Definitions)
    if (Definition.getAsInteger(0, Entry->second.emplace_back()))
      return Entry->second = {};
  return Entry->second;
}

/// Whether the use of the target at \p At is one that is understood.
bool Sensitivity::readUse(llvm::ArrayRef<StringRef> Tokens, size_t At) {
  auto Near = [&](ptrdiff_t Offset) {
    return At + Offset < Tokens.size() ? Tokens[At + Offset] : "";
  };
  if (Near(0) != ArchMacro)
    return false;
  if (llvm::is_contained({"ifdef", "ifndef", "defined"}, Near(-1)) ||
      (Near(-1) == "(" && Near(-2) == "defined"))
    return true;
  // In a directive, the next line starts with a name or another directive.
  bool EndsThere =
      isBoundary(Near(3)) || clang::isAsciiIdentifierStart(Near(3).front());
  if (!isBoundary(Near(-1)) || !EndsThere ||
      !llvm::is_contained({"<", "<=", ">", ">=", "==", "!="}, Near(1)))
    return false;
  std::vector<unsigned> Bounds = valuesOf(Near(2));
  for (unsigned Bound : Bounds)
    Comparisons->push_back({Near(1), Bound});
  return !Bounds.empty();
}

void Sensitivity::readComparisons() {
  Comparisons.emplace();
  for (StringRef Text : texts(/*OfLibraries=*/false)) {
    if (llvm::none_of(TargetPrefixes,
                      [&](StringRef Prefix) { return Text.contains(Prefix); }))
      continue;
    std::vector<StringRef> Tokens = tokenize(Text);
    for (auto [At, Token] : llvm::enumerate(Tokens))
      HasOtherUse = HasOtherUse || (givesTarget(Token) && !readUse(Tokens, At));
  }
}

bool Sensitivity::tellsApart(Target A, Target B) {
  if (A == B)
    return false;
  if (!Comparisons)
    readComparisons();
  return HasOtherUse || llvm::any_of(*Comparisons, [&](const Comparison &Test) {
           return Test.holdsFor(A) != Test.holdsFor(B);
         });
}

} // namespace cudamem
