#include "runtime-verify/SourceTree.h"

#include "analysis/frontend/CompileFlags.h"
#include "analysis/frontend/Directives.h"
#include "files/EditSet.h"
#include "files/Paths.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace cudamem {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

std::string withoutDots(llvm::StringRef Path) {
  llvm::SmallString<256> Plain(Path);
  path::remove_dots(Plain, /*remove_dot_dot=*/true);
  return Plain.str().str();
}

bool isInstalled(llvm::StringRef Folder) {
  return Folder == "/usr/include" ||
         holdsAny(Folder, {"cuda_runtime.h", "../cuda_runtime.h"});
}

void readFlags(const Unit &U, SourceTree &Tree) {
  CompileFlags Flags;
  // These flags name no response file, so nothing can fail.
  llvm::cantFail(
      Flags.add(U.NvccFlags, U.Directory, *llvm::vfs::getRealFileSystem()));
  auto Take = [](std::vector<std::string> &Given) {
    std::vector<std::string> Paths = std::exchange(Given, {});
    llvm::transform(Paths, Paths.begin(), withoutDots);
    return Paths;
  };
  Tree.Includes = Take(Flags.IncludeDirs);
  Tree.SystemIncludes = Take(Flags.SystemDirs);
  Tree.Roots = Take(Flags.ForcedIncludes);
  Tree.Roots.push_back(U.File);
  // nvcc passes its arguments through a shell, so macros go in a file. The
  // blank line ends a macro even if its value ends in a backslash.
  for (const auto &[Name, Value] : std::exchange(Flags.Macros, {}))
    Tree.Macros += Value ? "#define " + Name + " " + *Value + "\n\n"
                         : "#undef " + Name + "\n";
  // The toolkit's version matters only to `-arch=all`.
  BuildTargets Build = targetsOf(Flags.NamedTargets, /*ToolkitVersion=*/0);
  for (Target Named : llvm::make_first_range(Build.CompiledAs))
    if (Named.Suffix)
      Tree.SpecificTargets.push_back(Named.name());
  Tree.Flags = Flags.forNvcc();
}

llvm::StringRef linkFlagFor(llvm::StringRef Header) {
  return llvm::StringSwitch<llvm::StringRef>(Header)
      .Cases({"cublas.h", "cublas_v2.h"}, "-lcublas")
      .Case("cublasLt.h", "-lcublasLt")
      .Case("cufft.h", "-lcufft")
      .Case("curand.h", "-lcurand")
      .Cases({"cusolverDn.h", "cusolverSp.h"}, "-lcusolver")
      .Cases({"cusparse.h", "cusparse_v2.h"}, "-lcusparse")
      .Case("omp.h", "-lgomp")
      .Default("");
}

/// \p Folders starts with that of the including file.
void addFile(SourceTree &Tree, llvm::StringRef Name,
             std::vector<std::string> Folders) {
  if (llvm::StringRef Flag = linkFlagFor(Name); !Flag.empty())
    Tree.LinkFlags.insert(Flag.str());
  auto Home = llvm::find_if(Folders, [&](const std::string &Folder) {
    return fs::is_regular_file(absoluteIn(Folder, Name));
  });
  if (Home == Folders.end())
    return;
  std::string Path = absoluteIn(*Home, Name);
  if (Tree.Files.contains(withoutDots(Path)))
    return;
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return;
  Tree.Files[withoutDots(Path)] = (*Buffer)->getBuffer();
  Folders[0] = path::parent_path(Path);
  for (const Include &Line : scanIncludes((*Buffer)->getBuffer()))
    addFile(Tree, Line.Name, Folders);
}

/// Places name files with their symbolic links resolved.
template <class Tree> auto *textOf(Tree &Sources, const Place &Where) {
  auto Found = Sources.Files.find(Where.File);
  if (Found == Sources.Files.end())
    Found = llvm::find_if(Sources.Files, [&](const auto &File) {
      return fs::equivalent(File.first, Where.File);
    });
  return Found == Sources.Files.end() ? nullptr : &Found->second;
}

bool endsStatement(llvm::StringRef Line) {
  Line = Line.split("//").first.trim();
  return Line.empty() || Line.starts_with("#") || Line.ends_with("*/") ||
         llvm::StringRef(";{}").contains(Line.back());
}

} // namespace

SourceTree collectSources(const Unit &U) {
  SourceTree Tree;
  readFlags(U, Tree);
  std::vector<std::string> Folders{U.Directory};
  for (const std::string &Folder :
       llvm::concat<std::string>(Tree.Includes, Tree.SystemIncludes))
    if (!isInstalled(Folder))
      Folders.push_back(Folder);
  for (const std::string &Root : Tree.Roots)
    addFile(Tree, Root, Folders);
  return Tree;
}

std::optional<SourceTree> applyFix(SourceTree Tree, const Fix &Remedy) {
  EditSet All;
  All.add(Remedy);
  for (const auto &[Path, Edits] : All.byFile()) {
    std::string *Text = textOf(Tree, {Path});
    if (!Text)
      return std::nullopt;
    SourceFile File(*Text);
    *Text = edited(File, File.text(), Edits);
  }
  return Tree;
}

std::vector<int64_t> linesOf(const SourceTree &Tree, const Place &Where) {
  int64_t First = Where.Line, Last = std::max(Where.Line, Where.EndLine);
  llvm::SmallVector<llvm::StringRef> Lines;
  if (const std::string *Text = textOf(Tree, Where))
    llvm::StringRef(*Text).split(Lines, '\n');
  int64_t Top = First, Bottom = Last, Count = std::ssize(Lines);
  while (Top > 1 && Top <= Count && !endsStatement(Lines[Top - 2]))
    --Top;
  while (Bottom > 0 && Bottom < Count && !endsStatement(Lines[Bottom - 1]))
    ++Bottom;
  return {First, Last, Top, Bottom};
}

} // namespace cudamem
