#include "tool/cache/CommonHeader.h"

#include "analysis/frontend/Directives.h"
#include "files/Paths.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudamem {
namespace {

struct Located {
  std::string Path;
  bool IsLibrary;
};

std::optional<Located> locate(const Include &Line, StringRef Includer,
                              const ParseInput &Input) {
  const ParseSetup &Setup = Input.Setup;
  std::vector<std::string> Dirs;
  if (!Line.IsAngled) {
    Dirs.push_back(path::parent_path(Includer).str());
    llvm::append_range(Dirs, Setup.QuoteDirs);
  }
  size_t OwnDirs = Dirs.size() + Setup.UserDirs.size();
  llvm::append_range(Dirs, Setup.searchDirs());
  for (auto [I, Dir] : llvm::enumerate(Dirs)) {
    std::string Path = absoluteIn(Dir, Line.Name);
    if (auto Info = Input.Files.status(Path); Info && !Info->isDirectory())
      return Located{Path,
                     I >= OwnDirs && !llvm::is_contained(Setup.FoundDirs, Dir)};
  }
  return std::nullopt;
}

} // namespace

std::optional<CommonHeader> findCommonHeader(const ParseInput &Input,
                                             const Dependencies &Prelude) {
  constexpr size_t MaxDepth = 8;
  std::optional<CommonHeader> Best;
  size_t MostIncludes = 0;
  std::vector<std::string> Includers = {Input.Path};
  std::vector<Include> Leading = findIncludeBlock(Input.Text).Leading;
  while (!Leading.empty() && Includers.size() < MaxDepth) {
    Include Line = Leading.front();
    Leading.erase(Leading.begin());
    std::optional<Located> Header = locate(Line, Includers.back(), Input);
    if (!Header)
      break;
    if (Header->IsLibrary &&
        (Prelude.contains(Header->Path) || Line.Name == "assert.h" ||
         Line.Name == "cassert"))
      continue;
    auto Text = Input.Files.getBufferForFile(Header->Path);
    if (!Text)
      break;
    if (size_t Count = scanIncludes((*Text)->getBuffer()).size();
        Count >= MostIncludes) {
      MostIncludes = Count;
      // One spelling for all includers, but a link stays among its neighbours.
      std::string Path = absoluteIn(realPath(path::parent_path(Header->Path)),
                                    path::filename(Header->Path));
      Best = {Header->IsLibrary ? "#include <" + Line.Name + ">\n"
                                : "#include \"" + Path + "\"\n",
              Includers};
    }
    if (Header->IsLibrary)
      break;
    Includers.push_back(Header->Path);
    Leading = findIncludeBlock((*Text)->getBuffer()).Leading;
  }
  return Best;
}

} // namespace cudamem
