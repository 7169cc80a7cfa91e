#include "tool/engine/Database.h"

#include "analysis/frontend/CompileFlags.h"
#include "files/JsonText.h"
#include "files/Paths.h"
#include "tool/engine/ProjectTree.h"

using llvm::StringRef;
namespace json = llvm::json;
namespace path = llvm::sys::path;

namespace cudamem {
namespace {

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json";

struct Entry {
  std::string Directory, File;
  std::optional<std::string> Command;
  std::optional<std::vector<std::string>> Arguments;
};

bool fromJSON(const json::Value &In, Entry &E, json::Path At) {
  json::ObjectMapper Fields(In, At);
  if (!Fields || !Fields.map("directory", E.Directory) ||
      !Fields.map("file", E.File) || !Fields.map("command", E.Command) ||
      !Fields.map("arguments", E.Arguments))
    return false;
  if (!E.Command && !E.Arguments)
    At.report("expected a command or arguments");
  return E.Command || E.Arguments;
}

llvm::Expected<Database> parseDatabase(StringRef Text, StringRef Folder) {
  auto Document = parseSavedJson(Text);
  if (!Document)
    return Document.takeError();
  std::vector<Entry> Entries;
  json::Path::Root Where("entries");
  if (!fromJSON(*Document, Entries, Where))
    return Where.getError();
  Database Result;
  for (Entry &E : Entries) {
    CompileCommand Command{absoluteIn(Folder, E.Directory),
                           E.Arguments ? std::move(*E.Arguments)
                                       : splitCommand(*E.Command)};
    if (path::extension(E.File) != ".cu" &&
        !namesCudaLanguage(Command.Arguments))
      continue;
    // bear also records the host compiler that nvcc runs on the same file.
    CompileCommand &Kept =
        Result.Commands[realPath(absoluteIn(Command.Directory, E.File))];
    if (Kept.Arguments.empty() ||
        (Kept.nvcc().empty() && !Command.nvcc().empty()))
      Kept = std::move(Command);
  }
  return Result;
}

/// Where a build of the project in \p Dir may have left its database.
std::vector<std::string> candidatesIn(StringRef Dir) {
  std::vector<std::string> Paths{Dir.str()};
  llvm::copy_if(entriesOf(Dir), std::back_inserter(Paths), [](StringRef Entry) {
    StringRef Name = path::filename(Entry);
    return Name.starts_with("build") || Name.starts_with("cmake-build") ||
           Name == "_build" || Name == "out";
  });
  for (std::string &Path : Paths)
    Path = absoluteIn(Path, DatabaseName);
  llvm::erase_if(Paths, [](StringRef Path) {
    return !llvm::sys::fs::is_regular_file(Path);
  });
  return Paths;
}

} // namespace

StringRef CompileCommand::nvcc() const {
  auto Found = llvm::find_if(
      Arguments, [](StringRef Word) { return path::filename(Word) == "nvcc"; });
  return Found == Arguments.end() ? StringRef() : *Found;
}

const CompileCommand *Database::nearest(StringRef File) const {
  if (Commands.empty())
    return nullptr;
  // In sorted order, a neighbour shares the longest prefix.
  auto After = Commands.lower_bound(File.str());
  auto Before = After == Commands.begin() ? After : std::prev(After);
  auto Shared = [&](auto It) {
    return llvm::mismatch(File, It->first).first - File.begin();
  };
  return &(After != Commands.end() && Shared(After) >= Shared(Before) ? After
                                                                      : Before)
              ->second;
}

llvm::Expected<const Database *> Databases::load(StringRef Given) {
  std::string Path = realPath(Given);
  if (!llvm::sys::fs::is_regular_file(Path) && path::extension(Path) != ".json")
    Path = absoluteIn(Path, DatabaseName);
  Loaded &Known = ByPath[Path];
  if (Known.IsFresh)
    return &Known.Entries;
  if (!llvm::sys::fs::is_regular_file(Path))
    return llvm::createStringError(
        "no compilation database at '" + Path +
        "'; CMake writes one with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  auto Text = llvm::MemoryBuffer::getFile(Path);
  if (!Text)
    return llvm::createFileError(Path, Text.getError());
  if (Fingerprint Contents = fingerprintOf((*Text)->getBuffer());
      Contents != Known.Contents) {
    auto Entries = parseDatabase((*Text)->getBuffer(), path::parent_path(Path));
    if (!Entries)
      return llvm::createStringError(
          "'" + Path +
          "' is not a compilation database: " + toString(Entries.takeError()));
    Known = {std::move(*Entries), Contents};
  }
  Known.IsFresh = true;
  return &Known.Entries;
}

llvm::Expected<const Database *> Databases::findNear(StringRef Dir) {
  if (Dir.empty())
    return nullptr;
  if (auto Known = ByFolder.find(Dir); Known != ByFolder.end())
    return Known->second;
  for (const std::string &Path : candidatesIn(Dir)) {
    auto Found = load(Path);
    if (!Found)
      return Found.takeError();
    // A build folder beside the sources may be another project's.
    if (llvm::any_of((*Found)->Commands, [&](const auto &Command) {
          return isWithin(Command.first, Dir);
        }))
      return ByFolder[Dir] = *Found;
  }
  StringRef Parent = path::parent_path(Dir);
  auto Above =
      findNear(isRepository(Dir) || isSharedFolder(Parent) ? "" : Parent);
  if (Above)
    ByFolder[Dir] = *Above;
  return Above;
}

void Databases::refresh() {
  ByFolder.clear();
  for (Loaded &Known : llvm::make_second_range(ByPath))
    Known.IsFresh = false;
}

} // namespace cudamem
