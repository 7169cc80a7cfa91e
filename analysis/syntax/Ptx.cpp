#include "analysis/syntax/Ptx.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudamem {
namespace {

constexpr llvm::StringLiteral Blank = " \t\r\n";

/// Drops the comment that \p Text starts with, if any.
bool skipComment(StringRef &Text) {
  if (Text.consume_front("//"))
    Text = Text.split('\n').second;
  else if (Text.consume_front("/*"))
    Text = Text.split("*/").second;
  else
    return false;
  return true;
}

void skip(StringRef &Text, StringRef Characters) {
  do
    Text = Text.ltrim(Characters);
  while (skipComment(Text));
}

/// Takes text up to a comment or one of \p Stops.
StringRef takeUntil(StringRef &Text, StringRef Stops) {
  size_t End = 0;
  while (End < Text.size() && !Stops.contains(Text[End]) &&
         !Text.substr(End).starts_with("//") &&
         !Text.substr(End).starts_with("/*"))
    ++End;
  return std::exchange(Text, Text.substr(End)).take_front(End);
}

StringRef takeOpcodeOrLabel(StringRef &Text) {
  skip(Text, "{} \t\r\n");
  return takeUntil(Text, "{[; \t\r\n");
}

/// Takes the rest of a statement.
void takeOperands(StringRef &Text, llvm::SmallVectorImpl<StringRef> &Out) {
  for (skip(Text, ", \t\r\n"); !Text.empty() && !Text.consume_front(";");
       skip(Text, ", \t\r\n")) {
    StringRef Start = Text;
    if (Text.front() == '{' || Text.front() == '[')
      takeUntil(Text, Text.front() == '{' ? "};" : "];");
    takeUntil(Text, ",;");
    Out.push_back(Start.drop_back(Text.size()).rtrim(Blank));
  }
}

/// The bits of a type such as `f32` or `bf16x2`, or 0 for any other part.
unsigned bitsOf(StringRef Part) {
  uint8_t Bits = 0;
  if (!Part.consume_front("bf") && !Part.consume_front("b") &&
      !Part.consume_front("f") && !Part.consume_front("s") &&
      !Part.consume_front("u"))
    return 0;
  return Part.consumeInteger(10, Bits) ? 0 : Bits * (Part == "x2" ? 2 : 1);
}

} // namespace

bool PtxInstruction::has(StringRef Part) const {
  return llvm::any_of(
      Parts, [&](StringRef Own) { return Own.split("::").first == Part; });
}

bool PtxInstruction::mayWrite() const {
  bool NamesMemory = llvm::any_of(
      Operands, [](StringRef Operand) { return Operand.starts_with("["); });
  bool OnlyReads = llvm::is_contained(
      {"ld", "ldu", "ldmatrix", "prefetch", "prefetchu", "tex", "tld4", "suld"},
      Parts[0]);
  return Parts[0] == "call" || (NamesMemory && !OnlyReads);
}

unsigned PtxInstruction::bytes() const {
  unsigned Lanes = has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1;
  for (StringRef Part : Parts)
    if (unsigned Bits = bitsOf(Part))
      return Lanes * Bits / 8;
  return 0;
}

std::vector<PtxInstruction> parsePtx(StringRef Text) {
  std::vector<PtxInstruction> Found;
  while (!Text.empty()) {
    PtxInstruction Next;
    StringRef Opcode = takeOpcodeOrLabel(Text);
    while (Opcode.starts_with("@") || Opcode.ends_with(":")) {
      if (Opcode.consume_front("@")) {
        Next.IsGuardNegated = Opcode.consume_front("!");
        Next.Guard = Opcode;
      }
      Opcode = takeOpcodeOrLabel(Text);
    }
    takeOperands(Text, Next.Operands);
    if (Opcode.empty() || Opcode.starts_with("."))
      continue;
    Opcode.split(Next.Parts, '.');
    Found.push_back(std::move(Next));
  }
  return Found;
}

} // namespace cudamem
