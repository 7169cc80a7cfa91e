// `argc` and `argv`. With a command line they hold its words. Without one, the
// run learns from what the program does with them how to write one.

#ifndef CUDAMEM_ANALYSIS_HOST_PROGRAMARGUMENTS_H
#define CUDAMEM_ANALYSIS_HOST_PROGRAMARGUMENTS_H

#include "analysis/host/HostCore.h"

namespace cudamem {

class ProgramArguments final : public HostObserver {
public:
  explicit ProgramArguments(HostCore &H) : H(H) { H.Events.add(*this); }

  /// Sets the arguments of a call to `main`.
  void start(Call &Main);
  /// Null when the command line is not known.
  const Words *words() const { return Line; }
  /// A pointer to a word, counting the program's name as 0.
  Value word(unsigned Position);

  /// Whether \p Text is an element of `argv` or an option's value, in a run
  /// with no command line.
  bool isUnknownWord(const Value &Text) const;
  /// What `strcmp` gives for such a word and \p Literal.
  Value compare(const Value &Text, llvm::StringRef Literal);
  /// What `getopt` gives, for options with these spellings by result.
  Value nextOption(std::map<int64_t, std::string> Spellings);
  /// What it leaves in `optarg`.
  Value optionValue();
  /// How \p Text would be given on a command line, if it would.
  void locate(const Value &Text, FoundInput &Input);

  /// What a run without a command line has learnt.
  struct Usage {
    /// The highest index in `argv` that it reads outside a loop over options.
    unsigned Positions = 0;
    /// The symbol of `argc`, or 0.
    SymbolId Count = 0;
    /// Symbols that are 0 when this position holds this word.
    llvm::DenseMap<SymbolId, std::pair<unsigned, std::string>> Matches;
  };
  const Usage &usage() const { return Learnt; }

  /// Counts the uses of known words, as loops over them are run whole.
  uint64_t uses() const { return Uses; }
  void noteUse() { ++Uses; }
  /// Whether `getopt` has been called.
  bool HasReadOptions = false;

private:
  /// The index of the element of `argv` at \p Address, or 0.
  unsigned positionAt(int64_t Address) const;
  /// The option that the path has just recognised, or "".
  std::string currentOption() const;
  void hostUsed(const Value &Address, const clang::Expr *) override;
  void written(ObjectId Id, Side) override { H.Strings.forget(Id); }

  HostCore &H;
  const Words *Line = nullptr;
  ObjectId List = 0;
  uint64_t Uses = 0;
  Usage Learnt;
  llvm::DenseMap<SymbolId, std::map<int64_t, std::string>> Options;
  llvm::DenseSet<SymbolId> OptionValues;
};

} // namespace cudamem

#endif
