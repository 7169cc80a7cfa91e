#include "runtime-verify/probes/runner/Ptx.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace cudamem {
namespace {

constexpr const char *Blanks = " \t\r\n";

bool startsAt(const std::string &Text, size_t At, const char *Word) {
  return Text.compare(At, std::strlen(Word), Word) == 0;
}

size_t endOf(const std::string &Text, size_t At, const char *AnyOf) {
  return std::min(Text.find_first_of(AnyOf, At), Text.size());
}

void blankComments(std::string &Text) {
  for (size_t At = endOf(Text, 0, "\"/"); At < Text.size();
       At = endOf(Text, At, "\"/")) {
    size_t End = At + 1;
    if (Text[At] == '"') {
      End = endOf(Text, End, "\"\n") + 1;
    } else if (Text[End] == '/' || Text[End] == '*') {
      End = Text[End] == '/'
                ? endOf(Text, At, "\n")
                : std::min(Text.find("*/", At), Text.size() - 2) + 2;
      Text.replace(At, End - At, End - At, ' ');
    }
    At = End;
  }
}

size_t pastClosingBrace(const std::string &Text, size_t At) {
  for (int Depth = 0; At < Text.size(); At = endOf(Text, At + 1, "{}")) {
    Depth += Text[At] == '{' ? 1 : -1;
    if (!Depth)
      return At + 1;
  }
  return Text.size();
}

/// The name and size in `.shared .align 4 .b8 tile[4096]`.
std::pair<std::string, int64_t> readDeclaration(const std::string &Text) {
  std::string Declarator = Text.substr(0, Text.find('='));
  size_t Bracket = endOf(Declarator, 0, "[");
  std::vector<std::string> Words =
      splitText(Declarator.substr(0, Bracket), " \t\r\n.");
  if (Words.size() < 2)
    return {};
  int64_t Bytes = 0;
  for (size_t I = 0; I + 1 < Words.size(); ++I)
    Bytes = std::max(Bytes, ptxTypeBytes(Words[I]));
  if (Bracket < Declarator.size())
    Bytes *= std::strtoll(&Declarator[Bracket + 1], nullptr, 10);
  return {Words.back(), Bytes};
}

void addVariable(const std::string &Statement,
                 std::map<std::string, int64_t> &Variables) {
  for (const std::string &Word : splitText(Statement.substr(0, 32), Blanks))
    if (Word == ".shared" || Word == ".global" || Word == ".const")
      Variables.insert(readDeclaration(Statement));
}

void readKernelHeader(const std::string &Header, PtxFunction &F) {
  std::vector<std::string> Parts = splitText(Header, "()");
  F.Name = splitText(Parts[0], Blanks).back();
  if (Parts.size() > 1 && Parts[1].find(".param") != std::string::npos)
    for (const std::string &Parameter : splitText(Parts[1], ","))
      F.ParameterBytes.push_back(readDeclaration(Parameter).second);
}

/// Commas within braces, brackets or parentheses part no operands.
std::vector<std::string> splitOperands(const std::string &Text) {
  std::vector<std::string> Operands(1);
  int Depth = 0;
  for (char C : Text) {
    Depth += (C == '{' || C == '[' || C == '(');
    Depth -= (C == '}' || C == ']' || C == ')');
    if (C == ',' && !Depth)
      Operands.emplace_back();
    else if (!std::strchr(Blanks, C))
      Operands.back() += C;
  }
  return Operands;
}

PtxInstruction readInstruction(const std::string &Statement) {
  PtxInstruction I;
  size_t At = 0;
  if (Statement[0] == '@') {
    At = endOf(Statement, 0, Blanks);
    I.Guard = Statement.substr(1, At - 1);
    At = std::min(Statement.find_first_not_of(Blanks, At), Statement.size());
  }
  size_t End = endOf(Statement, At, " \t\r\n{[%");
  // `shared::cta` is `shared` for our ends.
  I.Opcode = splitText(Statement.substr(At, End - At), ".:");
  I.Operands = splitOperands(Statement.substr(End));
  return I;
}

} // namespace

std::vector<std::string> splitText(const std::string &Text,
                                   const char *Separators) {
  std::vector<std::string> Parts;
  for (size_t At = Text.find_first_not_of(Separators); At < Text.size();) {
    size_t End = endOf(Text, At, Separators);
    Parts.push_back(Text.substr(At, End - At));
    At = Text.find_first_not_of(Separators, End);
  }
  return Parts;
}

int64_t ptxTypeBytes(const std::string &Word) {
  size_t Digits = Word.find_first_not_of("bfsu");
  if (Digits != 1 && Digits != 2)
    return 0;
  char *Rest = nullptr;
  int64_t Bits = std::strtoll(&Word[Digits], &Rest, 10);
  return !*Rest ? Bits / 8 : std::strcmp(Rest, "x2") == 0 ? Bits / 4 : 0;
}

bool PtxInstruction::has(const std::string &Part) const {
  return std::find(Opcode.begin(), Opcode.end(), Part) != Opcode.end();
}

PtxModule::PtxModule(std::string Source) : Text(std::move(Source)) {
  blankComments(Text);
  HeaderEnd = endOf(Text, Text.find(".address_size"), "\n");
  readTopLevel();
}

void PtxModule::readTopLevel() {
  for (size_t At = HeaderEnd, End = 0;
       (At = Text.find_first_not_of(Blanks, At)) < Text.size(); At = End) {
    if (startsAt(Text, At, ".file")) {
      End = endOf(Text, At, "\n");
      std::vector<std::string> Parts =
          splitText(Text.substr(At, End - At), "\"");
      Files[splitText(Parts[0], Blanks).back()] =
          Parts.size() > 1 ? Parts[1].substr(Parts[1].rfind('/') + 1) : "";
      continue;
    }
    size_t Stop = endOf(Text, At, ";{");
    std::string Head = Text.substr(At, Stop - At);
    bool HasBody = Text[Stop] == '{';
    End = HasBody ? pastClosingBrace(Text, Stop) : Stop + 1;
    PtxFunction F{"", Head.find(".entry") != std::string::npos, {}, At, Stop,
                  End};
    if (!F.IsKernel && Head.find(".func") == std::string::npos) {
      addVariable(Head, Variables);
    } else if (HasBody) {
      if (F.IsKernel)
        readKernelHeader(Head, F);
      Functions.push_back(F);
    }
  }
}

PtxBody PtxModule::readBody(const PtxFunction &F) const {
  PtxBody Body{{}, Variables};
  // `inlined_at` names a place by an earlier `.loc`'s file, line and column.
  std::map<std::string, std::vector<SourceLine>> LinesAt;
  std::vector<SourceLine> Lines;
  for (size_t At = F.Body, End = 0;
       (At = Text.find_first_not_of(" \t\r\n{};", At)) < F.End; At = End) {
    if (startsAt(Text, At, ".loc") && !startsAt(Text, At, ".local")) {
      End = endOf(Text, At, "\n");
      std::vector<std::string> W = splitText(Text.substr(At, End - At), " \t,");
      auto PlaceAt = [&](size_t I) {
        return W[I] + " " + W[I + 1] + " " + W[I + 2];
      };
      bool IsInlined = W.size() > 7 && W[W.size() - 4] == "inlined_at";
      Lines = IsInlined ? LinesAt[PlaceAt(W.size() - 3)]
                        : std::vector<SourceLine>();
      auto File = Files.find(W[1]);
      Lines.insert(Lines.begin(), {File == Files.end() ? "" : File->second,
                                   std::strtoll(W[2].c_str(), nullptr, 10)});
      LinesAt[PlaceAt(1)] = Lines;
      continue;
    }
    End = Text.find_first_not_of(Blanks, endOf(Text, At, " \t\r\n:;."));
    if (Text[End++] == ':')
      continue; // A label.
    End = endOf(Text, At, ";");
    std::string Statement = Text.substr(At, End - At);
    if (Statement[0] == '.') {
      addVariable(Statement, Body.Variables);
      continue;
    }
    Body.Instructions.push_back(readInstruction(Statement));
    Body.Instructions.back().Offset = At;
    Body.Instructions.back().End = End + 1;
    Body.Instructions.back().Lines = Lines;
  }
  return Body;
}

} // namespace cudamem
