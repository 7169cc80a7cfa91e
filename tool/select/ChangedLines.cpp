#include "tool/select/ChangedLines.h"

#include "files/Paths.h"
#include "tool/select/Git.h"
#include "llvm/ADT/StringExtras.h"

namespace cudamem {
namespace {

/// Git writes an unusual file name as a C string.
std::string unquoted(llvm::StringRef Name) {
  if (!Name.consume_front("\""))
    return Name.str();
  constexpr llvm::StringLiteral Escapes = "abtnvfr";
  std::string Plain;
  for (Name.consume_back("\""); !Name.empty(); Name = Name.drop_front()) {
    unsigned Code = 0;
    if (Name.size() == 1 || !Name.consume_front("\\")) {
      Plain += Name.front();
    } else if (Name.size() >= 3 && !Name.take_front(3).getAsInteger(8, Code)) {
      Plain += char(Code);
      Name = Name.drop_front(2);
    } else {
      size_t Index = Escapes.find(Name.front());
      Plain += Index < Escapes.size() ? char('\a' + Index) : Name.front();
    }
  }
  return Plain;
}

llvm::Expected<std::string> baseCommit(const Git &Repository,
                                       llvm::StringRef Revision) {
  auto Commit = Repository.run({"rev-parse", "--verify", "--end-of-options",
                                (Revision + "^{commit}").str()});
  if (!Commit)
    return llvm::createStringError("cannot find revision '" + Revision +
                                   "': " + llvm::toString(Commit.takeError()));
  std::string Named = llvm::StringRef(*Commit).trim().str();
  // A shallow clone may not reach the fork.
  auto Fork =
      llvm::expectedToOptional(Repository.run({"merge-base", Named, "HEAD"}));
  return Fork ? llvm::StringRef(*Fork).trim().str() : Named;
}

} // namespace

llvm::Expected<ChangedLines> ChangedLines::since(llvm::StringRef Revision,
                                                 llvm::StringRef Root) {
  auto Repository = Git::open(Root);
  if (!Repository)
    return Repository.takeError();
  auto Base = baseCommit(*Repository, Revision);
  if (!Base)
    return Base.takeError();
  // The new indicator keeps a line of code from passing for a header.
  auto Patch = Repository->run(
      {"diff-index", "--patch", "--unified=0", "--find-renames", "--text",
       "--no-prefix", "--no-ext-diff", "--no-textconv", "--ignore-submodules",
       "--ignore-cr-at-eol", "--output-indicator-new=>", *Base, "--"});
  if (!Patch)
    return Patch.takeError();
  auto Untracked =
      Repository->run({"ls-files", "-z", "--others", "--exclude-standard"});
  if (!Untracked)
    return Untracked.takeError();

  ChangedLines Changes;
  Changes.Root = Root;
  Changes.addPatch(*Patch);
  for (llvm::StringRef File : llvm::split(*Untracked, '\0'))
    Changes.Hunks[File] = {{UINT_MAX, 0}};
  return Changes;
}

void ChangedLines::addPatch(llvm::StringRef Patch) {
  std::string File;
  for (llvm::StringRef Line : llvm::split(Patch, '\n')) {
    if (Line.consume_front("+++ "))
      File = unquoted(Line.rtrim('\t'));
    if (!Line.starts_with("@@ "))
      continue;
    llvm::StringRef New = Line.split('+').second;
    unsigned First = 0, Count = 1;
    New.consumeInteger(10, First);
    if (New.consume_front(","))
      New.consumeInteger(10, Count);
    if (Count)
      Hunks[File][First + Count - 1] = First;
  }
}

bool ChangedLines::touch(const Place &Where) const {
  if (!isWithin(Where.File, Root))
    return true;
  auto File = Hunks.find(shortPath(Where.File, Root));
  if (File == Hunks.end())
    return false;
  auto Hunk = File->second.lower_bound(Where.Line);
  return Hunk != File->second.end() &&
         Hunk->second <= std::max(Where.Line, Where.EndLine);
}

} // namespace cudamem
