#include "analysis/host/ProgramArguments.h"

namespace cudamem {

void ProgramArguments::start(Call &Main) {
  if (Main.Arguments.size() < 2)
    return;
  List = objectOf(Main.Arguments[1].Bits);
  const Replay *Given = H.Inputs.scenario();
  const std::optional<Words> &Chosen =
      Given ? Given->CommandLine : H.Out.Options.CommandLine;
  if (!Chosen) {
    Learnt.Count = Main.Arguments[0].Symbol;
    return;
  }
  Line = &*Chosen;
  Main.Arguments[0] = Value::integer(Line->size() + 1);
  // Unseen code may read the list, but has no reason to change it.
  List = H.Now.addObject({.Kind = Storage::Static, .IsReadOnly = true});
  Main.Arguments[1] = Value::pointer(addressOf(List));
  for (unsigned Position = 0; Position <= Line->size() + 1; ++Position) {
    bool IsKnown =
        Position && Position <= Line->size() && (*Line)[Position - 1];
    H.Now.writeCell(addressOf(List) + Position * PointerType.Bytes,
                    PointerType.Bytes,
                    Position > Line->size() ? Value::pointer(0)
                    : IsKnown ? H.Strings.add(*(*Line)[Position - 1])
                              : H.Values.externalPointer(),
                    H.Now.present());
  }
}

Value ProgramArguments::word(unsigned Position) {
  return H.Now
      .readCell(addressOf(List) + Position * PointerType.Bytes, PointerType)
      .value_or(H.Values.externalPointer());
}

unsigned ProgramArguments::positionAt(int64_t Address) const {
  int64_t Index = offsetOf(Address) / PointerType.Bytes;
  return List && objectOf(Address) == List && Index > 0 &&
                 Index <= budget::MaxProgramArguments
             ? Index
             : 0;
}

void ProgramArguments::hostUsed(const Value &Address, const clang::Expr *) {
  unsigned Position = Address.isConstant() ? positionAt(Address.Bits) : 0;
  Uses += Position && Line;
  if (H.Here.loops().empty())
    Learnt.Positions = std::max(Learnt.Positions, Position);
}

bool ProgramArguments::isUnknownWord(const Value &Text) const {
  return !Line && (positionAt(H.Names[Text.Symbol].Element) ||
                   OptionValues.contains(Text.Symbol));
}

Value ProgramArguments::compare(const Value &Text, llvm::StringRef Literal) {
  Value Order = H.Values.symbolic(1);
  Learnt.Matches[Order.Symbol] = {positionAt(H.Names[Text.Symbol].Element),
                                  Literal.str()};
  return Order;
}

Value ProgramArguments::nextOption(std::map<int64_t, std::string> Spellings) {
  Value Letter = H.Values.symbolic(-1);
  Options[Letter.Symbol] = std::move(Spellings);
  return Letter;
}

Value ProgramArguments::optionValue() {
  Value Text = H.Values.externalPointer();
  OptionValues.insert(Text.Symbol);
  return Text;
}

std::string ProgramArguments::currentOption() const {
  for (const PathFact *Fact = H.Now.facts(); Fact; Fact = Fact->Older.get()) {
    if (!Fact->Certain)
      continue;
    if (auto Letters = Options.find(Fact->Symbol); Letters != Options.end())
      if (auto Spelling = Letters->second.find(Fact->Bits);
          Spelling != Letters->second.end())
        return Spelling->second;
    // Of `-n || --number`, either will do.
    for (SymbolId Leaf : H.Names.leaves(Fact->Symbol)) {
      auto HoldsIf = [&](bool Matches) {
        Value Outcome = H.Names.evaluate(Fact->Symbol, [&](SymbolId Id) {
          return Learnt.Matches.contains(Id)
                     ? std::optional<int64_t>(Id != Leaf || !Matches)
                     : std::nullopt;
        });
        return !Outcome.Unknown && Outcome.Bits == Fact->Bits;
      };
      if (Learnt.Matches.contains(Leaf) && HoldsIf(true) && !HoldsIf(false))
        return Learnt.Matches.lookup(Leaf).second;
    }
  }
  return "";
}

void ProgramArguments::locate(const Value &Text, FoundInput &Input) {
  if (Line || !List)
    return;
  if (!H.Here.loops().empty())
    Input.Option = currentOption();
  if (Input.Option.empty())
    Input.Position = positionAt(H.Names[Text.Symbol].Element);
  if (Input.Position)
    Input.Key = {this, Input.Position};
  if (Input.Position || !Input.Option.empty())
    Input.From = InputSource::CommandLine;
  Learnt.Positions = std::max(Learnt.Positions, Input.Position);
}

} // namespace cudamem
