#include "tool/files/Paths.h"

#include "tool/engine/ProjectTree.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace cudamem {

llvm::StringRef shortPath(llvm::StringRef Path, llvm::StringRef Directory) {
  return Path != Directory && isWithin(Path, Directory)
             ? Path.drop_front(Directory.rtrim('/').size() + 1)
             : Path;
}

std::string percentEncoded(llvm::StringRef Text,
                           llvm::function_ref<bool(char)> IsSpecial) {
  std::string Encoded;
  for (char C : Text)
    Encoded += IsSpecial(C) ? "%" + llvm::toHex(llvm::StringRef(&C, 1))
                            : std::string{C};
  return Encoded;
}

std::string uriPath(llvm::StringRef Path) {
  return percentEncoded(Path, [](char C) {
    return !llvm::isAlnum(C) && !llvm::StringRef("-._~/").contains(C);
  });
}

std::string repositoryRoot(llvm::StringRef Directory) {
  for (llvm::StringRef Folder = Directory; !Folder.empty();
       Folder = llvm::sys::path::parent_path(Folder))
    if (isRepository(Folder))
      return Folder.str();
  return Directory.str();
}

} // namespace cudamem
