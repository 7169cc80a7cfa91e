#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

namespace cudamem {
namespace {

/// The largest number that \p Pattern captures in what ptxas printed.
std::optional<uint64_t> reported(const Evidence &E, llvm::StringRef Pattern) {
  const Record *Assembly = E.result("assembly");
  std::string Output = Assembly ? Assembly->text("output") : "";
  llvm::Regex Figure(Pattern);
  llvm::SmallVector<llvm::StringRef> Match;
  std::optional<uint64_t> Largest;
  for (llvm::StringRef Rest = Output; Figure.match(Rest, &Match);
       Rest = Rest.substr(Match[0].end() - Rest.begin()))
    if (uint64_t Value = 0; !Match[1].getAsInteger(0, Value))
      Largest = std::max(Largest.value_or(0), Value);
  return Largest;
}

bool wasAssembled(const Evidence &E) {
  return E.result("assembly") && E.result("assembly")->number("succeeded");
}

Verification notAssembled(const Evidence &E) {
  return E.undecided("the kernel was not assembled");
}

} // namespace

Verification judgeStaticSize(const Evidence &E) {
  std::optional<uint64_t> Refused =
      reported(E, "too much shared data \\((0x[0-9a-f]+) bytes");
  if (!Refused && !wasAssembled(E))
    return notAssembled(E);
  uint64_t Bytes =
      Refused ? *Refused : reported(E, "([0-9]+) bytes smem").value_or(0);
  uint64_t Limit = E.Found.Evidence.SharedSize->LimitBytes;
  std::vector<Measurement> Figures{{"bytes", double(Bytes)}};
  if (Bytes <= Limit)
    return refuted(
        llvm::formatv("ptxas gives the kernel {0} bytes of shared memory",
                      Bytes),
        Figures);
  return confirmed(
      llvm::formatv(
          "ptxas refuses the kernel for its {0} bytes of shared memory", Bytes),
      Figures);
}

Verification judgeConstantSize(const Evidence &E) {
  if (std::optional<uint64_t> Bytes =
          reported(E, "too much global constant data \\((0x[0-9a-f]+) bytes"))
    return confirmed(
        llvm::formatv(
            "ptxas refuses the file for its {0} bytes of constant data",
            *Bytes),
        {{"bytes", double(*Bytes)}});
  return wasAssembled(E) ? refuted("ptxas accepts the file's constant data")
                         : notAssembled(E);
}

Verification judgeLocalMemory(const Evidence &E) {
  if (!wasAssembled(E))
    return notAssembled(E);
  uint64_t Frame = reported(E, "([0-9]+) bytes stack frame").value_or(0);
  uint64_t Spills = reported(E, "([0-9]+) bytes spill stores").value_or(0);
  uint64_t Array = E.Found.Evidence.Size ? E.Found.Evidence.Size->Bytes : 1;
  // A smaller frame is something else's, unless part of the array was spilled.
  bool IsLocal = Frame >= Array || (Spills && E.Found.Kind == "too-large");
  return (IsLocal ? confirmed : refuted)(
      llvm::formatv("ptxas gives each thread {0} bytes of local memory", Frame),
      {{"stackBytes", double(Frame)}, {"spillBytes", double(Spills)}});
}

} // namespace cudamem
