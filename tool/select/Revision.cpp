#include "tool/select/Revision.h"

#include "files/Paths.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudamem {
namespace {

constexpr llvm::StringLiteral LinkMode = "120000", SubmoduleMode = "160000";

llvm::Expected<std::string> baseCommit(const Git &Repository, StringRef Name) {
  auto Commit = Repository.run({"rev-parse", "--verify", "--end-of-options",
                                (Name + "^{commit}").str()});
  if (!Commit)
    return llvm::createStringError("cannot find revision '" + Name +
                                   "': " + llvm::toString(Commit.takeError()));
  std::string Named = StringRef(*Commit).trim().str();
  // A shallow clone may not reach the fork.
  auto Fork =
      llvm::expectedToOptional(Repository.run({"merge-base", Named, "HEAD"}));
  return Fork ? StringRef(*Fork).trim().str() : Named;
}

StringRef take(StringRef &List, char Separator) {
  StringRef First;
  std::tie(First, List) = List.split(Separator);
  return First;
}

} // namespace

llvm::Expected<Revision> Revision::open(StringRef Name, StringRef Root) {
  auto Repository = Git::open(Root);
  if (!Repository)
    return Repository.takeError();
  auto Base = baseCommit(*Repository, Name);
  if (!Base)
    return Base.takeError();
  Revision Then;
  if (llvm::Error Failure = Then.add(std::move(*Repository), *Base))
    return Failure;
  return Then;
}

llvm::Error Revision::add(Git Repository, StringRef Commit) {
  auto Tree = Repository.run({"ls-tree", "-r", "-z", "--full-tree", Commit});
  if (!Tree)
    return Tree.takeError();
  // A wrong guess at a rename does no harm, as only like findings are matched.
  auto Changes =
      Repository.run({"diff-index", "--raw", "-z", "--find-renames=25%",
                      "--no-textconv", "--ignore-submodules", Commit, "--"});
  if (!Changes)
    return Changes.takeError();
  std::string Root = Repository.root();
  Repositories.push_back(std::move(Repository));
  addChanges(*Changes, Repositories.size() - 1);
  // Each entry is "MODE TYPE ID<tab>PATH".
  for (StringRef List = *Tree; !List.empty();) {
    StringRef Mode = take(List, ' '), Id = take(List, '\t').split(' ').second;
    std::string Path = absoluteIn(Root, take(List, '\0'));
    if (Mode == SubmoduleMode)
      addSubmodule(Path, Id);
    else if (Mode != LinkMode)
      Files.insert(Path);
  }
  return llvm::Error::success();
}

void Revision::addSubmodule(const std::string &Root, StringRef Commit) {
  // One that lacks the commit has no history, so all its findings are new.
  if (isRepository(Root))
    if (auto Repository =
            llvm::expectedToOptional(Git::open(Root, /*IsSubmodule=*/true)))
      llvm::consumeError(add(std::move(*Repository), Commit));
}

void Revision::addChanges(StringRef List, size_t Repository) {
  const std::string &Root = Repositories[Repository].root();
  // Each is ":MODE MODE ID ID STATUS" and a path, or two paths for a rename.
  while (List.consume_front(":")) {
    llvm::SmallVector<StringRef, 5> Fields;
    take(List, '\0').split(Fields, ' ');
    StringRef OldMode = Fields[0], NewMode = Fields[1], OldId = Fields[2];
    std::string Path = absoluteIn(Root, take(List, '\0'));
    if (Fields[4].starts_with("R"))
      Renamed[absoluteIn(Root, take(List, '\0'))] = Path;
    else if (NewMode == LinkMode && OldMode == LinkMode)
      NewTargets.insert(realPath(Path));
    if (OldMode.starts_with("100") && NewMode != LinkMode)
      Changed[Path] = {Repository, OldId.str()};
  }
}

std::optional<std::string> Revision::formerPath(const std::string &File) const {
  if (llvm::any_of(NewTargets.keys(),
                   [&](StringRef Target) { return isWithin(File, Target); }))
    return std::nullopt;
  if (auto Moved = Renamed.find(File); Moved != Renamed.end())
    return Moved->second;
  return Files.contains(File) ? std::optional(File) : std::nullopt;
}

llvm::Expected<Overlay> Revision::formerTexts(
    llvm::function_ref<bool(const std::string &)> Matters) const {
  Overlay Texts;
  for (const auto &[Path, Old] : Changed)
    if (Matters(Path))
      if (llvm::Error Failure = Repositories[Old.Repository]
                                    .run({"cat-file", "blob", Old.Id})
                                    .moveInto(Texts[Path]))
        return Failure;
  return Texts;
}

} // namespace cudamem
