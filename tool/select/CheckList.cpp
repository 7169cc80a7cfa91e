#include "tool/select/CheckList.h"

#include "checks/Registry.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

namespace cudamem {

llvm::Expected<std::vector<llvm::StringRef>>
checksMatching(llvm::StringRef Glob) {
  std::vector<llvm::StringRef> Names;
  if (auto Pattern = llvm::expectedToOptional(llvm::GlobPattern::create(Glob)))
    for (const CheckInfo &Check : allChecks())
      if (Pattern->match(Check.Name))
        Names.push_back(Check.Name);
  if (Names.empty())
    return llvm::createStringError("unknown check '" + Glob +
                                   "'; --list-checks names them");
  return Names;
}

llvm::Expected<CheckChoices> parseCheckList(llvm::StringRef List) {
  CheckChoices Choices;
  if (!List.ltrim().starts_with("-"))
    for (const CheckInfo &Check : allChecks())
      Choices[Check.Name] = false;
  for (llvm::StringRef Entry : llvm::split(List.rtrim(", "), ',')) {
    Entry = Entry.trim();
    bool IsOn = !Entry.consume_front("-");
    auto Names = checksMatching(Entry);
    if (!Names)
      return Names.takeError();
    for (llvm::StringRef Name : *Names)
      Choices[Name] = IsOn;
  }
  return Choices;
}

} // namespace cudamem
