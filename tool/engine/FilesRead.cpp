#include "tool/engine/FilesRead.h"

#include "files/Paths.h"
#include "tool/cache/Snapshot.h"
#include "llvm/ADT/StringSet.h"

namespace cudamem {

std::set<std::string> FilesRead::realPaths() const {
  llvm::StringSet<> Spellings;
  std::set<std::string> Paths;
  for (const Dependencies &Needs : ByParse)
    for (const auto &[Path, Found] : Needs)
      if (Found != Missing && Spellings.insert(Path).second)
        Paths.insert(realPath(Path));
  return Paths;
}

bool FilesRead::saw(llvm::StringRef RealPath, llvm::StringRef Text) const {
  Fingerprint Wanted = fingerprintOf(RealPath, Text);
  return llvm::any_of(ByParse, [&](const Dependencies &Needs) {
    return llvm::is_contained(llvm::make_second_range(Needs), Wanted);
  });
}

std::optional<std::string>
FilesRead::firstChanged(const Overlay &Unsaved) const {
  Snapshot Now(Unsaved);
  for (const Dependencies &Needs : ByParse)
    if (Dependencies Changed = Now.changes(Needs); !Changed.empty())
      return Changed.begin()->first;
  return std::nullopt;
}

} // namespace cudamem
