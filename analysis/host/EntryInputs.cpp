#include "analysis/host/EntryInputs.h"

using namespace clang;

namespace cudamem {

std::optional<Value> EntryInputs::given(unsigned Index) const {
  if (!H.Out.Given || !H.Out.Given->Values.contains(Index))
    return std::nullopt;
  return Value::integer(H.Out.Given->Values.at(Index));
}

void EntryInputs::start(Call &Entry) {
  Function = Entry.Callee;
  Found.IsMain = Entry.Callee->isMain();
  if (Found.IsMain && Entry.Arguments.size() > 1) {
    List = objectOf(Entry.Arguments[1].Bits);
    if (H.Out.Given)
      Entry.Arguments[0] = Value::integer(H.Out.Given->ArgumentCount + 1);
  }
  for (auto [Index, Parameter, Argument] :
       llvm::enumerate(Entry.Callee->parameters(), Entry.Arguments)) {
    // Narrower integers and enumerations are modes, not sizes.
    QualType Type = Parameter->getType();
    if (Found.IsMain || !Type->isIntegerType() || Type->isEnumeralType() ||
        H.Source.Types.size(Type) < IntType.Bytes)
      continue;
    Symbols[Index] = Argument.Symbol;
    Argument = given(Index).value_or(Argument);
  }
}

std::optional<unsigned> EntryInputs::indexAt(int64_t Address) const {
  int64_t Index = offsetOf(Address) / PointerType.Bytes;
  if (!List || objectOf(Address) != List || Index < 1 ||
      Index > budget::MaxProgramArguments)
    return std::nullopt;
  return Index;
}

void EntryInputs::hostUsed(const Value &Address, const Expr *) {
  if (Address.isConstant())
    Found.ArgumentCount =
        std::max(Found.ArgumentCount, indexAt(Address.Bits).value_or(0));
}

std::optional<Value> EntryInputs::parse(const Value &Text, QualType Type) {
  std::optional<unsigned> Index = indexAt(H.Names[Text.Symbol].Element);
  if (!Index)
    return std::nullopt;
  Value Result = given(*Index).value_or(H.Values.unknown(Type, nullptr));
  Symbols.try_emplace(*Index, Result.Symbol);
  return Result;
}

void EntryInputs::allocated(ObjectId Id, const Expr *) {
  const Object &Made = *H.Now.object(Id);
  HasUnsizedBuffer |= !Made.Bytes && !isPageable(Made.Kind);
}

void EntryInputs::finish() {
  // Most functions only pass on buffers, whose sizes no scenario would show.
  if (Symbols.empty() || H.Out.Given || (!Found.IsMain && !HasUnsizedBuffer))
    return;
  for (auto [Index, Id] : Symbols)
    Found.Inputs[Index] = identifierOf(H.Names[Id].Name);
  const auto &All = H.Source.Found.HostFunctions;
  Found.Entry = llvm::find(All, Function) - All.begin();
  H.Out.Inquiries.push_back(std::move(Found));
}

} // namespace cudamem
