#include "analysis/host/EntryInputs.h"

#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

/// A longer expression would swamp a message.
constexpr size_t LongestName = 40;
} // namespace

bool EntryInputs::canBeSize(QualType Type) const {
  return Type->isIntegerType() && !Type->isEnumeralType() &&
         Source.Types.size(Type) >= IntType.Bytes;
}

Value EntryInputs::admit(Value Unknown, FoundInput Input) {
  if (Given) {
    auto Chosen = Given->Values.find(Input.Key);
    return Chosen == Given->Values.end()
               ? Unknown
               : convert(Value::integer(Chosen->second), LongType, Input.Type);
  }
  auto [Entry, IsNew] = ByKey.try_emplace(Input.Key, Found.size());
  BySymbol[Unknown.Symbol] = Entry->second;
  Optional.read(Unknown.Symbol);
  if (IsNew) {
    Input.Symbol = Unknown.Symbol;
    Input.StandIn = Unknown.Bits;
    Found.push_back(std::move(Input));
  }
  applySettings(Unknown);
  return Unknown;
}

void EntryInputs::applySettings(Value &Named) const {
  if (Options.Ranges.empty() || Named.Kind != ValueKind::Integer)
    return;
  if (std::optional<unsigned> Index = indexOf(Named.Symbol))
    if (const InputRange *Range = rangeOf(Found[*Index]))
      Named.Bits = Range->Highest;
}

std::optional<unsigned> EntryInputs::indexOf(SymbolId Id) const {
  auto Entry = BySymbol.find(Id);
  return Entry == BySymbol.end() ? std::nullopt : std::optional(Entry->second);
}

std::string EntryInputs::nameOf(const FoundInput &Input) const {
  const auto *Variable = dyn_cast_or_null<ValueDecl>(Names[Input.Symbol].Name);
  StringRef Holder = Variable && !Variable->getType()->isArrayType()
                         ? identifierOf(Variable)
                         : "";
  // A method's own field is told apart by its object.
  if (const auto *Field = dyn_cast_or_null<MemberExpr>(Input.Site);
      Field && Field->isImplicitAccess())
    if (StringRef Object = identifierOf(Input.Object);
        !Object.empty() && Object != Holder)
      return (Object + "." + Holder).str();
  StringRef Text = Input.Site ? Source.Where.textOf(Input.Site) : "";
  // An element that a macro reads has no other name than its object's.
  std::string Expanded;
  if (Text.empty() && isa_and_nonnull<ArraySubscriptExpr>(Input.Site)) {
    llvm::raw_string_ostream OS(Expanded);
    Input.Site->printPretty(OS, nullptr, Source.AST.getPrintingPolicy());
    Text = Expanded;
  }
  if (Text.size() > LongestName || Text.contains('\n') ||
      (Input.Site && Source.Where.isInLibrary(Input.Site)))
    Text = "";
  // The holder of a stored input is only the last part of its path.
  bool PrefersText = Input.From == InputSource::Stored && !Text.empty();
  return (PrefersText || Holder.empty() ? Text : Holder).str();
}

const InputRange *EntryInputs::rangeOf(const FoundInput &Input) const {
  for (const std::string &Name :
       {nameOf(Input), identifierOf(Names[Input.Symbol].Name).str()})
    if (auto Range = Options.Ranges.find(Name); Range != Options.Ranges.end())
      return &Range->second;
  return nullptr;
}

} // namespace cudamem
