#include "runtime-verify/SourceTree.h"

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

std::string joined(llvm::StringRef Folder, llvm::StringRef Name) {
  llvm::SmallString<256> Path(Name);
  path::make_absolute(Folder, Path);
  return Path.str().str();
}

std::string withoutDots(llvm::StringRef Path) {
  llvm::SmallString<256> Plain(Path);
  path::remove_dots(Plain, /*remove_dot_dot=*/true);
  return Plain.str().str();
}

bool isInstalled(llvm::StringRef Folder) {
  return Folder == "/usr/include" ||
         fs::exists(joined(Folder, "cuda_runtime.h")) ||
         fs::exists(joined(Folder, "../cuda_runtime.h"));
}

void readFlags(const Unit &U, SourceTree &Tree) {
  for (size_t I = 0; I < U.NvccFlags.size(); ++I) {
    llvm::StringRef Flag = U.NvccFlags[I];
    std::vector<std::string> *Paths =
        Flag.consume_front("-I")         ? &Tree.Includes
        : Flag.consume_front("-isystem") ? &Tree.SystemIncludes
        : Flag.consume_front("-include") ? &Tree.Roots
                                         : nullptr;
    if (!Paths) {
      Tree.Flags.push_back(Flag.str());
      continue;
    }
    if (!Flag.consume_front("=") && Flag.empty() && I + 1 < U.NvccFlags.size())
      Flag = U.NvccFlags[++I];
    std::string Path = joined(U.Directory, Flag);
    // A forced include may also be found along the include paths.
    Paths->push_back(Paths == &Tree.Roots && !fs::exists(Path)
                         ? Flag.str()
                         : withoutDots(Path));
  }
  Tree.Roots.push_back(U.File);
}

/// The name in an `#include` line, or nothing.
llvm::StringRef includedName(llvm::StringRef Line) {
  Line.consume_front("\xEF\xBB\xBF");
  Line = Line.ltrim();
  bool IsDirective = Line.consume_front("#");
  Line = Line.ltrim();
  if (!IsDirective || !Line.consume_front("include"))
    return "";
  Line = Line.ltrim();
  if (!Line.consume_front("\"") && !Line.consume_front("<"))
    return "";
  return Line.substr(0, Line.find_first_of("\">"));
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
    return fs::is_regular_file(joined(Folder, Name));
  });
  if (Home == Folders.end())
    return;
  std::string Path = joined(*Home, Name);
  if (Tree.Files.contains(withoutDots(Path)))
    return;
  auto Buffer = llvm::MemoryBuffer::getFile(Path);
  if (!Buffer)
    return;
  Tree.Files[withoutDots(Path)] = (*Buffer)->getBuffer();
  Folders[0] = path::parent_path(Path);
  for (llvm::StringRef Line : llvm::split((*Buffer)->getBuffer(), '\n'))
    if (llvm::StringRef Included = includedName(Line); !Included.empty())
      addFile(Tree, Included, Folders);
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

size_t offsetOf(llvm::StringRef Text, unsigned Line, unsigned Column) {
  size_t Start = 0;
  while (Line-- > 1)
    Start = std::min(Text.find('\n', Start), Text.size()) + 1;
  return std::min(Start + Column - 1, Text.size());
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
  std::vector<Edit> Edits = Remedy.Edits;
  // From the end, so that each edit leaves the places of the rest as they are.
  llvm::sort(Edits, std::greater());
  for (const auto &[Range, Replacement] : Edits) {
    std::string *Text = textOf(Tree, Range);
    if (!Text)
      return std::nullopt;
    size_t Begin = offsetOf(*Text, Range.Line, Range.Column);
    size_t End = offsetOf(*Text, Range.EndLine, Range.EndColumn);
    Text->replace(Begin, End - Begin, Replacement);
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
