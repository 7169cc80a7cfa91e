#include "findings/Words.h"

#include "llvm/ADT/STLForwardCompat.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {

namespace {

template <class Enum>
llvm::StringRef pick(Enum Value, std::initializer_list<const char *> Names) {
  return Names.begin()[llvm::to_underlying(Value)];
}

} // namespace

llvm::StringRef nameOf(Level Severity) {
  return pick(Severity, {"note", "warning", "error"});
}

llvm::StringRef nameOf(Verdict Result) {
  return pick(Result, {"confirmed", "refuted", "inconclusive"});
}

llvm::StringRef nameOf(Space In) {
  return pick(In, {"global", "shared", "constant", "local"});
}

llvm::StringRef nameOf(Operation Op) {
  return pick(Op, {"load", "store", "atomic"});
}

llvm::StringRef nameOf(Basis Known) {
  return pick(Known, {"exact", "assumed", "unknown"});
}

std::string counted(uint64_t Count, llvm::StringRef Noun) {
  const char *Plural = Noun.ends_with("s") ? "es" : "s";
  return llvm::formatv("{0} {1}{2}", Count, Noun, Count == 1 ? "" : Plural);
}

std::string costText(uint64_t Count, Space In) {
  return llvm::formatv("{0} {1}", Count, costUnit(In, Count == 1));
}

llvm::StringRef costUnit(Space In, bool IsOne) {
  if (In == Space::Global)
    return IsOne ? "sector" : "sectors";
  return IsOne ? "pass" : "passes";
}

std::string numberText(double Number) {
  std::string Text = llvm::formatv("{0:F1}", Number);
  return llvm::StringRef(Text).ends_with(".0") ? Text.substr(0, Text.size() - 2)
                                               : Text;
}

std::string bytesText(uint64_t Bytes) {
  constexpr uint64_t MiB = 1 << 20, GiB = 1 << 30;
  if (Bytes >= GiB)
    return numberText(double(Bytes) / GiB) + " GiB";
  if (Bytes >= MiB && Bytes % (MiB / 2) == 0)
    return numberText(double(Bytes) / MiB) + " MiB";
  return llvm::formatv("{0:N} byte{1}", Bytes, Bytes == 1 ? "" : "s");
}

std::string timeText(double Nanoseconds) {
  return Nanoseconds < 1e6 ? numberText(Nanoseconds / 1e3) + " us"
                           : numberText(Nanoseconds / 1e6) + " ms";
}

std::string termText(char Operator, uint64_t Number) {
  return Number == 1 ? "" : llvm::formatv(" {0} {1}", Operator, Number).str();
}

} // namespace cudamem
