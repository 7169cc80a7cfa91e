#include "tool/engine/ProjectIndex.h"

#include "analysis/frontend/Directives.h"
#include "files/Paths.h"
#include "llvm/Support/Path.h"

namespace cudamem {

namespace path = llvm::sys::path;
using llvm::StringRef;

/// A folder with more holds many projects, and takes too long to read for each
/// name.
constexpr int MaxSourcesSearched = 2000;

static bool isSource(StringRef File) {
  return isCudaSource(File) || isHostSource(File);
}

/// \p All is sorted.
static llvm::ArrayRef<std::string> filesWithin(llvm::ArrayRef<std::string> All,
                                               StringRef Folder) {
  std::string Start = (Folder.rtrim('/') + "/").str();
  const std::string *First = llvm::lower_bound(All, Start);
  return {First, std::partition_point(First, All.end(), [&](StringRef File) {
            return File.starts_with(Start);
          })};
}

StringRef ProjectIndex::textOf(StringRef File) {
  auto [Entry, IsNew] = Sources.try_emplace(File);
  if (IsNew)
    if (auto Text = Files.getBufferForFile(File))
      Entry->second.Text = std::move(*Text);
  return Entry->second.Text ? Entry->second.Text->getBuffer() : "";
}

llvm::ArrayRef<ScannedFunction> ProjectIndex::functionsOf(StringRef File) {
  StringRef Text = textOf(File);
  std::optional<FunctionScan> &Scan = Sources[File].Scan;
  return (Scan ? *Scan : Scan.emplace(Text)).Functions;
}

size_t ProjectIndex::sourcesBeside(const std::string &A, const std::string &B) {
  return llvm::count_if(Project.filesAround(A), [&](StringRef File) {
    return isSource(File) && (isWithin(File, path::parent_path(A)) ||
                              isWithin(File, path::parent_path(B)));
  });
}

bool ProjectIndex::maySpell(StringRef Word, const std::string &Near) {
  llvm::ArrayRef<std::string> All = Project.filesAround(Near);
  return llvm::count_if(All, isSource) > MaxSourcesSearched ||
         llvm::any_of(All, [&](StringRef File) {
           return isSourceOrHeader(File) && spellsWord(textOf(File), Word);
         });
}

bool ProjectIndex::defines(StringRef File, const FunctionName &Function) {
  StringRef Text = textOf(File);
  return spellsWord(Text, Function.Name) &&
         (!Function.IsMember || spellsWord(Text, Function.Scope)) &&
         llvm::any_of(functionsOf(File), [&](const ScannedFunction &F) {
           return !F.IsStatic && F.is(Function);
         });
}

unsigned ProjectIndex::mainsIn(StringRef Folder, const std::string &Near) {
  auto [Mains, IsNew] = MainsByFolder.try_emplace(Folder);
  if (IsNew)
    Mains->second = llvm::count_if(
        filesWithin(Project.filesAround(Near), Folder), [&](StringRef File) {
          return path::parent_path(File) == Folder && isSource(File) &&
                 hasMain(File);
        });
  return Mains->second;
}

std::vector<std::string> ProjectIndex::nearest(const std::string &File,
                                               Until End, Filter Accepts) {
  llvm::ArrayRef<std::string> All = Project.filesAround(File);
  std::vector<std::string> Found;
  StringRef Inner;
  for (StringRef Folder = path::parent_path(File);
       Found.empty() && !Folder.empty();
       Inner = Folder, Folder = path::parent_path(Folder)) {
    llvm::ArrayRef<std::string> Within = filesWithin(All, Folder);
    if (!Inner.empty() &&
        ((End == Until::ProgramEnds && mainsIn(Inner, File)) ||
         llvm::count_if(Within, isSource) > MaxSourcesSearched))
      break;
    for (const std::string &Other : Within)
      if ((Inner.empty() || !isWithin(Other, Inner)) && Other != File &&
          Accepts(Other))
        Found.push_back(realPath(Other));
    if (Within.size() == All.size())
      break;
  }
  return Found;
}

/// Whether both include a header that has \p Name.
bool ProjectIndex::shareDeclaration(const std::string &A, const std::string &B,
                                    StringRef Name) {
  llvm::StringSet<> OfA, OfBoth;
  for (const Include &Line : scanIncludes(textOf(A)))
    OfA.insert(path::filename(Line.Name));
  for (const Include &Line : scanIncludes(textOf(B)))
    if (OfA.contains(path::filename(Line.Name)))
      OfBoth.insert(path::filename(Line.Name));
  return !OfBoth.empty() &&
         llvm::any_of(Project.filesAround(A), [&](StringRef Header) {
           return OfBoth.contains(path::filename(Header)) &&
                  spellsWord(textOf(Header), Name);
         });
}

bool ProjectIndex::mayBeLinked(const std::string &Caller,
                               const std::string &Definer, StringRef Name) {
  if ((hasMain(Caller) && hasMain(Definer)) ||
      Project.buildsOnly(Caller, Definer))
    return false;
  if (Project.shareTarget(Caller, Definer))
    return true;
  // A folder with another program in it may hold that one's own helpers.
  StringRef Folder = path::parent_path(Definer);

  unsigned OfThisProgram =
      path::parent_path(Caller) == Folder || hasMain(Definer);
  return mainsIn(Folder, Definer) <= OfThisProgram ||
         shareDeclaration(Caller, Definer, Name);
}

std::vector<std::string> ProjectIndex::definersOf(const FunctionName &Function,
                                                  const std::string &Caller) {
  auto [Entry, IsNew] = Definers.try_emplace({Function, Caller});
  if (!IsNew)
    return Entry->second;
  auto IsDefiner = [&](const std::string &File) {
    return isSource(File) && defines(File, Function) &&
           mayBeLinked(Caller, File, Function.Name);
  };
  std::vector<std::string> &Found = Entry->second;
  if (Project.shareTarget(Caller, Caller))
    Found = nearest(Caller, Until::ProjectEnds, [&](const std::string &File) {
      return Project.shareTarget(Caller, File) && IsDefiner(File);
    });
  if (Found.empty())
    Found = nearest(Caller, Until::ProjectEnds, IsDefiner);
  return Found;
}

std::vector<ProjectIndex::Mention>
ProjectIndex::mentionsOf(const FunctionName &Function, bool IsStatic,
                         const std::string &File) {
  std::vector<Mention> Found;
  auto Add = [&](const std::string &Other) {
    size_t Before = Found.size();
    for (const ScannedFunction &F : functionsOf(Other))
      if (llvm::is_contained(F.Body, Function.Name))
        Found.push_back({realPath(Other), &F});
    return Found.size() > Before;
  };
  Add(File);
  if (IsStatic)
    return Found;

  StringRef Name = Function.Name;
  nearest(File, Until::ProgramEnds, [&](const std::string &Other) {
    if (!isSourceOrHeader(Other) || !spellsWord(textOf(Other), Name) ||
        (Function.IsMember && !spellsWord(textOf(Other), Function.Scope)) ||
        defines(Other, Function))
      return false;
    bool GetsThisOne = isHeader(File) || isHeader(Other) ||
                       llvm::is_contained(definersOf(Function, Other), File);
    return GetsThisOne && Add(Other);
  });
  return Found;
}

} // namespace cudamem
