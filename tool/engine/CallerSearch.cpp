#include "tool/engine/CallerSearch.h"
#include "analysis/facts/Budgets.h"

namespace cudamem {

using llvm::StringRef;

namespace {

/// A file that more functions lead to is a library, with no one program.
constexpr size_t MaxClimbed = 400;
/// Enough for a kernel's few launchers to show their shapes.
constexpr size_t MaxEntries = 4;

struct Step {
  std::string File;
  FunctionName Function;
  bool IsStatic = false;
  /// The step that it names. One of the file's own has none.
  std::optional<size_t> Callee;
  /// It shows the sizes or shapes of what it calls.
  bool SetsUp = false;
};

bool launchesOrAllocates(const ScannedFunction &Function) {
  auto IsChevron = [](StringRef A, StringRef B) {
    return A == "<<" && B == "<";
  };
  return std::ranges::adjacent_find(Function.Body, IsChevron) !=
             Function.Body.end() ||
         llvm::any_of(Function.Body, [](StringRef Token) {
           return Token.starts_with("cudaMalloc") ||
                  Token.starts_with("cudaLaunch");
         });
}

/// Breadth first, so that the shortest way to each function is found.
std::vector<Step> climb(ProjectIndex &Index, const std::string &File,
                        llvm::ArrayRef<FunctionName> Functions) {
  std::vector<Step> Steps;
  for (FunctionName Function : Functions) {
    // The class's name is all that the caller of an operator spells.
    if (Function.Name == "operator" && Function.IsMember)
      Function.Name = Function.Scope;
    Steps.push_back({File, Function});
  }
  std::set<const ScannedFunction *> Seen;
  for (size_t Next = 0; Next < std::min(Steps.size(), MaxClimbed); ++Next) {
    Step From = Steps[Next];
    if (From.Function.Name == "main" || From.Function.Name == "operator")
      continue;
    for (const auto &[Holder, In] :
         Index.mentionsOf(From.Function, From.IsStatic, From.File))
      if (Seen.insert(In).second)
        Steps.push_back(
            {Holder, In->Name, In->IsStatic, Next, launchesOrAllocates(*In)});
  }
  return Steps;
}
} // namespace

Callers findCallers(ProjectIndex &Index, const std::string &File,
                    llvm::ArrayRef<FunctionName> Functions) {
  std::vector<Step> Steps = climb(Index, File, Functions);
  auto Mains = llvm::make_filter_range(Steps, [](const Step &S) {
    return S.Function.Name == "main" && !S.Function.IsMember &&
           !isHeader(S.File);
  });
  Callers Found;
  if (!Mains.empty()) {
    const Step &Main = *Mains.begin();
    Found.Entries = {{Main.File, Main.Function}};
    Found.IsSmall =
        Index.sourcesBeside(Main.File, File) <= budget::MaxFilesOfSmallProgram;
    Found.IsOnlyProgram =
        Steps.size() <= MaxClimbed &&
        llvm::all_of(Mains, [&](const Step &S) { return S.File == Main.File; });
    for (std::optional<size_t> Down = Main.Callee; Down;
         Down = Steps[*Down].Callee)
      Found.Between.push_back(Steps[*Down].File);
  }
  if (Found.IsOnlyProgram && Found.IsSmall)
    return Found;
  for (const Step &S : Steps)
    if (S.SetsUp && S.File != File && !isHeader(S.File) &&
        Steps[*S.Callee].File == File && S.Function.Name != "main" &&
        Found.Entries.size() < MaxEntries)
      Found.Entries.push_back({S.File, S.Function});
  return Found;
}

} // namespace cudamem
