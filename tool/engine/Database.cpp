#include "tool/engine/Database.h"

#include "analysis/frontend/CompileFlags.h"
#include "files/JsonText.h"
#include "files/Paths.h"
#include "tool/engine/NinjaFile.h"
#include "tool/engine/ProjectTree.h"

using llvm::StringRef;
namespace json = llvm::json;
namespace path = llvm::sys::path;

namespace cudamem {
namespace {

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

/// bear also records the host compiler that nvcc runs on a CUDA file.
bool isHostPass(const CompileCommand &Command) {
  return Command.nvcc().empty() &&
         (llvm::is_contained(Command.Arguments, "-E") ||
          llvm::is_contained(Command.Arguments, "c++"));
}

llvm::Expected<Database> parseDatabase(StringRef Text, StringRef Path) {
  if (path::filename(Path) == NinjaName)
    return parseTorchNinja(Text, Path);
  auto Document = parseSavedJson(Text);
  if (!Document)
    return Document.takeError();
  std::vector<Entry> Entries;
  json::Path::Root Where("entries");
  if (!fromJSON(*Document, Entries, Where))
    return Where.getError();
  Database Result{Path.str()};
  for (Entry &E : Entries) {
    CompileCommand Command{absoluteIn(path::parent_path(Path), E.Directory),
                           E.Arguments ? std::move(*E.Arguments)
                                       : splitCommand(*E.Command)};
    bool IsCuda = path::extension(E.File) == ".cu" ||
                  namesCudaLanguage(Command.Arguments);
    auto &ByFile = IsCuda ? Result.Commands : Result.HostCommands;
    ByFile[realPath(absoluteIn(Command.Directory, E.File))].push_back(
        std::move(Command));
  }
  for (auto &Commands : llvm::make_second_range(Result.Commands))
    if (!llvm::all_of(Commands, isHostPass))
      llvm::erase_if(Commands, isHostPass);
  return Result;
}

size_t sharedEnding(StringRef A, StringRef B) {
  return std::mismatch(A.rbegin(), A.rend(), B.rbegin(), B.rend()).first -
         A.rbegin();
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
  for (const std::string &Temporary : entriesOf(Dir + "/build"))
    if (path::filename(Temporary).starts_with("temp."))
      Paths.push_back(absoluteIn(Temporary, NinjaName));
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

StringRef CompileCommand::target() const {
  auto Flag = llvm::find(Arguments, "-o");
  StringRef Output = Arguments.end() - Flag > 1 ? StringRef(Flag[1]) : "";
  return Output.contains("CMakeFiles/") ? Output.split(".dir/").first : "";
}

const std::vector<CompileCommand> *
Database::commandsFor(const std::string &File) const {
  for (const auto *ByFile : {&Commands, &HostCommands})
    if (auto Own = ByFile->find(File); Own != ByFile->end())
      return &Own->second;
  return nullptr;
}

bool Database::isForAnotherTree() const {
  return !Commands.empty() && llvm::none_of(Commands, [](const auto &Entry) {
    return llvm::sys::fs::exists(Entry.first);
  });
}

llvm::ArrayRef<CompileCommand>
Database::nearest(const std::string &File) const {
  if (const std::vector<CompileCommand> *Own = commandsFor(File))
    return *Own;
  if (Commands.empty())
    return {};
  // Where another tree lies says nothing, but its layout is ours.
  if (isForAnotherTree())
    return llvm::max_element(Commands,
                             [&](const auto &A, const auto &B) {
                               return sharedEnding(File, A.first) <
                                      sharedEnding(File, B.first);
                             })
        ->second.front();
  // In sorted order, a neighbour shares the longest prefix.
  auto After = Commands.lower_bound(File);
  auto Before = After == Commands.begin() ? After : std::prev(After);
  auto Shared = [&](auto It) {
    return llvm::mismatch(File, It->first).first - File.begin();
  };
  bool TakesAfter = After != Commands.end() && Shared(After) >= Shared(Before);
  return (TakesAfter ? After : Before)->second.front();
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
    auto Entries = parseDatabase((*Text)->getBuffer(), Path);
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
    if (!(*Found)->Commands.empty())
      PassedOver.emplace(Dir, *Found);
  }
  StringRef Parent = path::parent_path(Dir);
  auto Above =
      findNear(isRepository(Dir) || isSharedFolder(Parent) ? "" : Parent);
  if (Above)
    ByFolder[Dir] = *Above;
  return Above;
}

std::vector<const Database *> Databases::passedOverFor(StringRef Dir) const {
  std::vector<const Database *> Found;
  for (const auto &[Folder, Build] : PassedOver)
    if (isWithin(Dir, Folder))
      Found.push_back(Build);
  return Found;
}

std::vector<std::string> Databases::paths() const {
  auto Paths = llvm::make_first_range(ByPath);
  return {Paths.begin(), Paths.end()};
}

void Databases::refresh() {
  PassedOver.clear();
  ByFolder.clear();
  for (Loaded &Known : llvm::make_second_range(ByPath))
    Known.IsFresh = false;
}

} // namespace cudamem
