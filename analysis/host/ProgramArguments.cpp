#include "analysis/host/ProgramArguments.h"

using namespace clang;

namespace cudamem {

void ProgramArguments::start(llvm::MutableArrayRef<Value> OfMain) {
  if (OfMain.size() < 2)
    return;
  List = objectOf(OfMain[1].Bits);
  if (H.Out.Given)
    OfMain[0] = Value::integer(H.Out.Given->Count + 1);
}

std::optional<unsigned> ProgramArguments::indexAt(int64_t Address) const {
  int64_t Index = offsetOf(Address) / PointerType.Bytes;
  if (!List || objectOf(Address) != List || Index < 1 ||
      Index > budget::MaxProgramArguments)
    return std::nullopt;
  return Index;
}

void ProgramArguments::hostUsed(const Value &Address, const Expr *) {
  if (Address.isConstant())
    Highest = std::max(Highest, indexAt(Address.Bits).value_or(0));
}

std::optional<Value> ProgramArguments::parse(const Value &Text, QualType Type) {
  std::optional<unsigned> Index = indexAt(H.Names[Text.Symbol].Element);
  if (!Index)
    return std::nullopt;
  if (H.Out.Given)
    if (auto Known = H.Out.Given->Values.find(*Index);
        Known != H.Out.Given->Values.end())
      return Value::integer(Known->second);
  Value Result = H.Values.unknown(Type, nullptr);
  Parsed.try_emplace(*Index, Result.Symbol);
  return Result;
}

void ProgramArguments::finish() {
  H.Out.ArgumentCount = std::max(H.Out.ArgumentCount, Highest);
  for (auto [Index, Id] : Parsed)
    H.Out.IntegerArguments[Index] = identifierOf(H.Names[Id].Name);
}

} // namespace cudamem
