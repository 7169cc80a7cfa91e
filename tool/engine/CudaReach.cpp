#include "tool/engine/CudaReach.h"
#include "files/Paths.h"
#include "tool/engine/HostCode.h"

namespace cudamem {

const llvm::StringMap<std::set<FunctionName>> &
CudaReach::functionsAround(const std::string &File, bool AlsoHost) {
  llvm::ArrayRef<std::string> All = Project.filesAround(File);
  auto [Entry, IsNew] = Functions.try_emplace({All.data(), AlsoHost});
  if (!IsNew)
    return Entry->second;
  for (const std::string &Other : All)
    if ((AlsoHost && isHostSource(Other)) || Project.isCudaUnit(Other))
      for (const ScannedFunction &F : Index.functionsOf(Other))
        if (!F.IsStatic)
          Entry->second[F.Name.Name].insert(F.Name);
  return Entry->second;
}

bool CudaReach::holdsFor(const std::string &File, unsigned Between) {
  auto [Entry, IsNew] = Known.try_emplace({File, Between}, false);
  if (!IsNew)
    return Entry->second;
  // In a project with no CUDA unit, no file's includes need reading.
  if (functionsAround(File, false).empty())
    return false;
  std::set<std::string> Included = Project.includedBy(File);
  if (llvm::any_of(Included, [&](const std::string &Header) {
        return callsRuntime(Index.textOf(Header));
      }))
    return Entry->second = true;

  llvm::StringSet<> Words;
  for (const ScannedFunction &F : Index.functionsOf(File))
    Words.insert_range(F.Body);
  auto IsDeclared = [&](const FunctionName &Callee) {
    return !Callee.IsMember ||
           llvm::any_of(Included, [&](const std::string &Header) {
             return spellsWord(Index.textOf(Header), Callee.Scope);
           });
  };
  for (const auto &[Name, Callees] : functionsAround(File, Between > 0))
    if (Words.contains(Name))
      for (const FunctionName &Callee :
           llvm::make_filter_range(Callees, IsDeclared))
        for (const std::string &Definer : Index.definersOf(Callee, File))
          if (Project.isCudaUnit(Definer) ||
              (Between && holdsFor(Definer, Between - 1)))
            return Entry->second = true;
  return false;
}

} // namespace cudamem
