#include "checks/Assumptions.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {

namespace {

std::string nameText(const AssumedInput &Input) {
  switch (Input.Name.Is) {
  case InputName::Spelled:
    return "'" + Input.Name.Text + "'";
  case InputName::GridSize:
    return "gridDim." + Input.Name.Text;
  case InputName::Loaded:
    return "a loaded value";
  case InputName::Presence:
    return "a pointer's presence";
  }
  llvm_unreachable("every kind has its words");
}

std::string provisoText(const Proviso &Only) {
  std::string Names =
      llvm::join(llvm::map_range(Only.Inputs, nameText), " or ");
  switch (Only.Is) {
  case Proviso::IfBranchIsTaken:
    return "if this branch is taken with such values";
  case Proviso::IfMostLanesGetHere:
    return "if most lanes get here";
  case Proviso::IfScattered:
    return "if the loaded indices are scattered";
  case Proviso::IfAsSmallAs:
    return llvm::formatv("if {0} is as small as {1}", Names, Only.Number);
  case Proviso::UnlessSmall:
    return "unless " + Names + " is small";
  case Proviso::UnlessOne:
    return "unless " + Names + " is 1";
  case Proviso::UnlessOdd:
    return "unless " + Names + " is odd";
  case Proviso::UnlessBlockWidthIs:
    return llvm::formatv("unless blocks are {0} threads wide", Only.Number);
  }
  llvm_unreachable("every kind has its words");
}

} // namespace

std::string assumptionsText(const Access &A) {
  std::vector<std::string> Assumed;
  Assumed.reserve(A.Assumed.size() + 1);
  for (const AssumedInput &Input : A.Assumed)
    Assumed.push_back(
        nameText(Input) + " is " +
        (Input.TakenAs ? std::to_string(*Input.TakenAs) : "large"));
  if (A.AssumedBlock)
    Assumed.push_back(llvm::formatv("blocks are ({0})",
                                    llvm::iterator_range(*A.AssumedBlock)));
  return (Assumed.empty() ? "" : ", assuming " + llvm::join(Assumed, " and ")) +
         (A.Only ? ", " + provisoText(*A.Only) : "");
}

} // namespace cudamem
