#include "files/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace cudamem {

std::string absoluteIn(StringRef Directory, StringRef Path) {
  llvm::SmallString<128> Whole(Path);
  llvm::sys::path::make_absolute(Directory, Whole);
  llvm::sys::path::remove_dots(Whole);
  return Whole.str().str();
}

std::string realPath(StringRef Path) {
  llvm::SmallString<128> Real;
  if (!llvm::sys::fs::real_path(Path, Real))
    return Real.str().str();
  StringRef Parent = llvm::sys::path::parent_path(Path);
  if (Path.empty() || Path == ".")
    return Path.str();
  Real = realPath(Parent.empty() ? "." : Parent);
  llvm::sys::path::append(Real, llvm::sys::path::filename(Path));
  llvm::sys::path::remove_dots(Real, /*remove_dot_dot=*/true);
  return Real.str().str();
}

bool isWithin(StringRef Path, StringRef Dir) {
  return Path.consume_front(Dir.rtrim('/')) &&
         (Path.empty() || Path.front() == '/');
}

std::vector<std::string> entriesOf(const llvm::Twine &Dir) {
  std::vector<std::string> Paths;
  std::error_code Failure;
  for (llvm::sys::fs::directory_iterator It(Dir, Failure), End;
       It != End && !Failure; It.increment(Failure))
    Paths.push_back(It->path());
  llvm::sort(Paths);
  return Paths;
}

bool holdsAny(StringRef Dir, std::initializer_list<StringRef> Names) {
  return llvm::any_of(Names, [&](StringRef Name) {
    return llvm::sys::fs::exists(Dir + "/" + Name);
  });
}

bool isRepository(StringRef Dir) { return holdsAny(Dir, {".git", ".hg"}); }

StringRef shortPath(StringRef Path, StringRef Directory) {
  return Path != Directory && isWithin(Path, Directory)
             ? Path.drop_front(Directory.rtrim('/').size() + 1)
             : Path;
}

std::string percentEncoded(StringRef Text,
                           llvm::function_ref<bool(char)> IsSpecial) {
  std::string Encoded;
  for (char C : Text)
    Encoded +=
        IsSpecial(C) ? "%" + llvm::toHex(StringRef(&C, 1)) : std::string{C};
  return Encoded;
}

std::string uriPath(StringRef Path) {
  return percentEncoded(Path, [](char C) {
    return !llvm::isAlnum(C) && !StringRef("-._~/").contains(C);
  });
}

std::string repositoryRoot(StringRef Directory) {
  for (StringRef Folder = Directory; !Folder.empty();
       Folder = llvm::sys::path::parent_path(Folder))
    if (isRepository(Folder))
      return Folder.str();
  return Directory.str();
}

} // namespace cudamem
