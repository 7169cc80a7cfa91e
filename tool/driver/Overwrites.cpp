#include "tool/driver/Overwrites.h"

#include "files/Paths.h"
#include "files/WholeFile.h"
#include "tool/engine/Database.h"
#include "tool/engine/ProjectTree.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cudamem {
namespace {

/// The next run would read even a new file of some names.
bool hasInputsName(StringRef Path) {
  StringRef Name = llvm::sys::path::filename(Path);
  return isCudaSource(Name) || Name.ends_with(".cuh") || Name == SettingsName ||
         Name == DatabaseName || (isSourceOrHeader(Name) && fs::exists(Path));
}

llvm::Error refusal(StringRef Option, StringRef Path) {
  return llvm::createStringError(Option + " would overwrite '" + Path + "'");
}

} // namespace

bool writesFiles(const CommandLine &Line) {
  return !Line.OutputFile.empty() || !Line.NewBaselineFile.empty() ||
         !Line.BundleFolder.empty();
}

llvm::Error refuseOverwrites(const CommandLine &Line,
                             const std::set<std::string> &Inputs) {
  std::set<std::string> Taken = Inputs;
  for (const std::string &Path :
       {Line.BaselineFile, Line.SettingsFile, Line.BundleResults})
    if (!Path.empty())
      Taken.insert(realPath(Path));
  if (!Line.BundleResults.empty())
    Taken.insert(realPath(absoluteIn(Line.BundleResults, ResultsFile)));

  if (!Line.BundleFolder.empty()) {
    std::string Folder = realPath(Line.BundleFolder);
    for (const std::string &Path : Taken)
      if (isWithin(Path, Folder))
        return refusal("--verify-bundle", shortPath(Path, realPath(".")));
  }
  // Each output is taken for those after it.
  const std::pair<StringRef, StringRef> Outputs[] = {
      {"--write-baseline", Line.NewBaselineFile}, {"-o", Line.OutputFile}};
  for (auto [Option, Path] : Outputs) {
    if (Path.empty() || isStream(Path))
      continue;
    std::string Real = realPath(Path);
    if (hasInputsName(Path) || hasInputsName(Real) ||
        !Taken.insert(Real).second)
      return refusal(Option, Path);
  }
  return llvm::Error::success();
}

} // namespace cudamem
