// The integers that an entry point is told: its parameters or, for `main`, the
// arguments that it parses. In a scenario they have values.

#ifndef CUDAMEM_ANALYSIS_HOST_ENTRYINPUTS_H
#define CUDAMEM_ANALYSIS_HOST_ENTRYINPUTS_H

#include "analysis/host/HostCore.h"

namespace cudamem {

class EntryInputs final : public HostObserver {
public:
  explicit EntryInputs(HostCore &H) : H(H) { H.Events.add(*this); }

  /// Gives the call's unknown arguments the scenario's values.
  void start(Call &Entry);
  /// The integer that \p Text spells, if it is an element of `argv`.
  std::optional<Value> parse(const Value &Text, clang::QualType Type);

private:
  /// Which argument the element of `argv` at \p Address is.
  std::optional<unsigned> indexAt(int64_t Address) const;
  /// Absent outside a scenario, and for an input that it leaves unknown.
  std::optional<Value> given(unsigned Index) const;
  void hostUsed(const Value &Address, const clang::Expr *) override;
  void allocated(ObjectId Id, const clang::Expr *) override;
  void finish() override;

  HostCore &H;
  const clang::FunctionDecl *Function = nullptr;
  Inquiry Found;
  ObjectId List = 0;
  /// The first symbol of each input.
  std::map<unsigned, SymbolId> Symbols;
  bool HasUnsizedBuffer = false;
};

} // namespace cudamem

#endif
