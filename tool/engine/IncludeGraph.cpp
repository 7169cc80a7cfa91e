#include "tool/engine/IncludeGraph.h"

#include "files/Paths.h"
#include "tool/engine/TorchFlags.h"
#include "llvm/ADT/SetVector.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudamem {

const std::string &IncludeGraph::rootOf(StringRef File) {
  StringRef Dir = path::parent_path(File);
  std::string &Root = Roots[Dir];
  if (Root.empty())
    Root = projectRoot(Dir, RootHints);
  return Root;
}

IncludeGraph::Project &IncludeGraph::projectOf(StringRef File) {
  const std::string &Root = rootOf(File);
  auto Found = Projects.find(Root);
  return Found != Projects.end()
             ? Found->second
             : Projects.emplace(Root, Project{ProjectTree(Root)}).first->second;
}

const std::vector<Include> &IncludeGraph::includesOf(StringRef File) {
  auto [Entry, IsNew] = Includes.try_emplace(File);
  if (IsNew)
    if (auto Text = Files.getBufferForFile(File))
      Entry->second = scanIncludes((*Text)->getBuffer());
  return Entry->second;
}

StringRef IncludeGraph::lookUp(StringRef Dir, StringRef Name) {
  auto [Entry, IsNew] = RealPaths.try_emplace(absoluteIn(Dir, Name));
  if (IsNew)
    if (auto Info = Files.status(Entry->first()); Info && !Info->isDirectory())
      Entry->second = realPath(Entry->first());
  return Entry->second;
}

Reach IncludeGraph::follow(const std::string &File, const ParseSetup &Setup,
                           bool MayGuess) {
  Reach Result{{File}};
  std::vector<std::string> SearchDirs = Setup.searchDirs();
  std::vector<StringRef> Queue = {File};

  auto Enter = [&](StringRef Dir, StringRef Name) {
    StringRef Found = lookUp(Dir, Name);
    if (!Found.empty() && Result.Files.insert(Found.str()).second)
      Queue.push_back(Found);
    return !Found.empty();
  };
  for (size_t Next = 0; Next < Queue.size(); ++Next) {
    StringRef Includer = Queue[Next];
    for (const auto &[Name, IsAngled] : includesOf(Includer)) {
      Result.UsesCxx20 |=
          IsAngled &&
          llvm::is_contained({"barrier", "bit", "compare", "concepts", "format",
                              "latch", "numbers", "ranges", "semaphore",
                              "source_location", "span"},
                             Name);
      auto Enters = [&](StringRef Dir) { return Enter(Dir, Name); };
      auto Has = [&](StringRef Dir) { return !lookUp(Dir, Name).empty(); };
      if ((!IsAngled && (Enters(path::parent_path(Includer)) ||
                         llvm::any_of(Setup.QuoteDirs, Enters))) ||
          llvm::any_of(Setup.UserDirs, Enters) ||
          llvm::any_of(Result.FoundDirs, Enters) || !MayGuess ||
          llvm::any_of(SearchDirs, Has))
        continue;
      if (std::optional<std::string> Dir =
              projectOf(File).Tree.folderOf(Name, Includer);
          Dir && Enters(*Dir))
        Result.FoundDirs.push_back(*Dir);
      else
        Result.LacksTorch |= isTorchHeader(Name);
    }
  }
  return Result;
}

/// Few files do, and this is far quicker than a scan for directives.
static bool mayNameSource(llvm::vfs::FileSystem &Files, StringRef File) {
  auto Text = Files.getBufferForFile(File);
  StringRef Rest = Text ? (*Text)->getBuffer() : "";
  for (size_t Dot; (Dot = Rest.find('.')) != StringRef::npos;) {
    Rest = Rest.drop_front(Dot + 1);
    if (Rest.starts_with_insensitive("cu\"") ||
        Rest.starts_with_insensitive("cu>"))
      return true;
  }
  return false;
}

std::vector<std::string> IncludeGraph::possibleIncluders(
    const std::string &File, llvm::ArrayRef<StringRef> Built, bool AlsoHost) {
  Project &Around = projectOf(File);
  // This is asked of most `.cu` files, so for them only CUDA files are read.
  bool ThroughHeaders = !isCudaSource(File);
  auto &Includers = Around.Includers[ThroughHeaders];
  llvm::StringSet<> &Indexed = Around.Indexed[ThroughHeaders];
  auto Index = [&](StringRef Other) {
    if (Indexed.insert(Other).second &&
        (ThroughHeaders || mayNameSource(Files, Other)))
      for (const Include &Line : includesOf(Other))
        Includers[path::filename(Line.Name)].push_back(Other);
  };
  if (Indexed.empty())
    for (StringRef Other : Around.Tree.Files)
      if (isCudaSource(Other) || Other.ends_with(".cuh") ||
          (ThroughHeaders && isHeader(Other)))
        Index(Other);
  if (AlsoHost && ThroughHeaders &&
      !std::exchange(Around.HasIndexedHostFiles, true))
    llvm::for_each(llvm::make_filter_range(Around.Tree.Files, isHostSource),
                   Index);
  llvm::for_each(Built, Index);
  llvm::SetVector<StringRef> Reached;
  Reached.insert(File);
  std::vector<std::string> Sources;
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    for (StringRef Other : Includers.lookup(path::filename(Reached[Next])))
      if (Reached.insert(Other) && !isHeader(Other))
        Sources.push_back(realPath(Other));
  std::stable_partition(Sources.begin(), Sources.end(), [&](StringRef Source) {
    return path::stem(Source) == path::stem(File);
  });
  return Sources;
}

} // namespace cudamem
