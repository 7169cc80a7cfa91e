#include "analysis/library/Ptx.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudamem {
namespace {

constexpr llvm::StringLiteral Blank = " \t\r\n";

void splitOperands(StringRef Text, llvm::SmallVectorImpl<StringRef> &Out) {
  while (!(Text = Text.ltrim(Blank)).empty()) {
    size_t From = Text.starts_with("{") ? Text.find('}') : 0;
    size_t Comma = Text.find(',', From);
    Out.push_back(Text.take_front(Comma).rtrim(Blank));
    Text = Text.substr(Comma).substr(1);
  }
}

} // namespace

bool PtxInstruction::has(StringRef Part) const {
  return llvm::any_of(
      Parts, [&](StringRef Own) { return Own.split("::").first == Part; });
}

unsigned PtxInstruction::bytes() const {
  unsigned Lanes = has("v2") ? 2 : has("v4") ? 4 : has("v8") ? 8 : 1;
  StringRef Type = Parts.back().drop_while(llvm::isAlpha);
  uint8_t Bits = 0;
  if (Type.consumeInteger(10, Bits))
    return 0;
  return Lanes * Bits / 8 * (Type == "x2" ? 2 : 1);
}

std::vector<PtxInstruction> parsePtx(StringRef Text) {
  std::vector<PtxInstruction> Found;
  for (StringRef Statement : llvm::split(Text, ';')) {
    PtxInstruction Next;
    auto Word = [&] {
      Statement = Statement.ltrim("{} \t\r\n");
      StringRef Taken =
          Statement.take_front(Statement.find_first_of("{[ \t\r\n"));
      Statement = Statement.drop_front(Taken.size());
      return Taken;
    };
    StringRef Opcode = Word();
    while (Opcode.starts_with("@") || Opcode.ends_with(":")) {
      Next.IsPredicated |= Opcode.starts_with("@");
      Opcode = Word();
    }
    if (Opcode.empty() || Opcode.starts_with("."))
      continue;
    Opcode.split(Next.Parts, '.');
    splitOperands(Statement, Next.Operands);
    Found.push_back(std::move(Next));
  }
  return Found;
}

} // namespace cudamem
