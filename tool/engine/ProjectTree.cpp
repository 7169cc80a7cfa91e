#include "tool/engine/ProjectTree.h"

#include "files/Paths.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace cudamem {
namespace {

/// Larger trees take too long to search for one file's sake.
constexpr size_t MaxIndexedFiles = 200000;

constexpr StringRef CudaExtension = ".cu";
constexpr StringRef HostExtensions[] = {".c", ".cc", ".cpp", ".cxx", ".c++"};
constexpr StringRef HeaderExtensions[] = {".cuh", ".h",   ".hpp", ".hh",
                                          ".hxx", ".inl", ".inc", ".ipp",
                                          ".tpp", ".tcc"};

bool belongsToTools(StringRef Name) {
  return Name.starts_with(".") ||
         llvm::is_contained(
             {"CMakeFiles", "node_modules", "site-packages", "__pycache__"},
             Name);
}

} // namespace

bool isCudaSource(StringRef Path) {
  return path::extension(Path).equals_insensitive(CudaExtension);
}

bool isHostSource(StringRef Path) {
  return llvm::is_contained(HostExtensions, path::extension(Path).lower());
}

bool isHeader(StringRef Path) {
  return llvm::is_contained(HeaderExtensions, path::extension(Path).lower());
}

std::vector<StringRef> sourceAndHeaderExtensions() {
  std::vector<StringRef> All = {CudaExtension};
  llvm::append_range(All, HostExtensions);
  llvm::append_range(All, HeaderExtensions);
  return All;
}

bool isSourceOrHeader(StringRef Path) {
  return isCudaSource(Path) || isHostSource(Path) || isHeader(Path);
}

bool isSharedFolder(StringRef Dir) {
  llvm::SmallString<128> Home, Temporary;
  path::home_directory(Home);
  path::system_temp_directory(/*erasedOnReboot=*/true, Temporary);
  return Dir == "/tmp" || isWithin(Home, Dir) || isWithin(Temporary, Dir);
}

std::vector<std::string> filesUnder(StringRef Dir, std::vector<Skipped> &Skips,
                                    size_t Limit) {
  std::vector<std::string> Files, Pending = {Dir.str()};
  while (!Pending.empty() && Files.size() < Limit) {
    std::string Next = std::move(Pending.back());
    Pending.pop_back();
    std::error_code Failure;
    for (fs::directory_iterator It(Next, Failure), End; It != End && !Failure;
         It.increment(Failure)) {
      fs::file_type Type = It->type();
      if (Type == fs::file_type::type_unknown)
        Type = fs::get_file_type(It->path(), /*Follow=*/false);
      if (belongsToTools(path::filename(It->path())))
        continue;
      (Type == fs::file_type::directory_file ? Pending : Files)
          .push_back(It->path());
    }
    if (Failure)
      Skips.push_back({{Next}, "cannot read the folder: " + Failure.message()});
  }
  llvm::sort(Files);
  return Files;
}

std::string projectRoot(StringRef Dir, llvm::ArrayRef<std::string> Hints) {
  StringRef Widest = Dir, Below;
  for (; !Dir.empty() && !isSharedFolder(Dir);
       Below = Dir, Dir = path::parent_path(Dir)) {
    // A submodule is part of the project that the user works in.
    bool IsInner = fs::is_regular_file(Dir + "/.git") &&
                   llvm::any_of(Hints, [&](StringRef Hint) {
                     return Hint != Dir && isWithin(Dir, Hint) &&
                            holdsAny(repositoryRoot(Hint), {".gitmodules"});
                   });
    if (isRepository(Dir) && !IsInner)
      return Dir.str();
    if (llvm::is_contained(Hints, Dir) ||
        llvm::is_contained({"src", "source", "csrc", "include"},
                           path::filename(Below)) ||
        holdsAny(Dir, {"CMakeLists.txt", "Makefile", "setup.py",
                       "pyproject.toml", "meson.build"}))
      Widest = Dir;
  }
  return Widest.str();
}

ProjectTree::ProjectTree(StringRef Root) {
  std::vector<Skipped> Unreadable;
  // Of a shared folder, only the files directly inside belong together.
  Files =
      filesUnder(Root, Unreadable, isSharedFolder(Root) ? 1 : MaxIndexedFiles);
  for (auto [I, File] : llvm::enumerate(Files))
    ByName[path::filename(File)].push_back(I);
}

std::optional<std::string> ProjectTree::folderOf(StringRef Name,
                                                 StringRef Includer) const {
  std::string Ending = ("/" + Name).str();
  std::vector<StringRef> Matches;
  for (size_t I : ByName.lookup(path::filename(Name)))
    if (StringRef(Files[I]).ends_with(Ending) && Files[I] != Includer)
      Matches.emplace_back(Files[I]);
  for (StringRef Scope = path::parent_path(Includer); !Scope.empty();
       Scope = path::parent_path(Scope)) {
    auto Near = llvm::make_filter_range(
        Matches, [&](StringRef File) { return isWithin(File, Scope); });
    if (Near.empty())
      continue;
    StringRef First = *Near.begin();
    if (!llvm::all_of(
            Near, [&](StringRef File) { return fs::equivalent(File, First); }))
      break;
    return First.drop_back(Ending.size()).str();
  }
  return std::nullopt;
}

} // namespace cudamem
