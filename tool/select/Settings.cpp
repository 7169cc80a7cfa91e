#include "tool/select/Settings.h"

#include "files/Paths.h"
#include "files/WholeFile.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace cudamem {

llvm::Error PathPatterns::add(llvm::StringRef Pattern) {
  Pattern = Pattern.rtrim('/');
  bool AtAnyDepth = Pattern.consume_front("**/") || !Pattern.contains('/');
  Pattern.consume_front("./");
  // With a slash at either end, one glob covers a file and a folder's contents.
  std::string &Text = Texts.emplace_back(
      ((AtAnyDepth ? "*/" : "/") + Pattern.ltrim('/') + "/*").str());
  // A star also matches slashes, and `a/**/b` must match `a/b`.
  for (size_t At = 0; (At = Text.find("/**/", At)) != std::string::npos;)
    Text.replace(At, 4, "{/,/*/}");
  constexpr size_t MaxAlternatives = 256;
  auto Glob = llvm::GlobPattern::create(Text, MaxAlternatives);
  if (!Glob)
    return Glob.takeError();
  Globs.push_back(std::move(*Glob));
  return llvm::Error::success();
}

bool PathPatterns::matches(llvm::StringRef RelativePath) const {
  std::string Path = ("/" + RelativePath + "/").str();
  return llvm::any_of(
      Globs, [&](const llvm::GlobPattern &Glob) { return Glob.match(Path); });
}

bool Settings::excludes(llvm::StringRef File) const {
  return !Directory.empty() && isWithin(File, Directory) &&
         Excluded.matches(shortPath(File, Directory));
}

AnalysisOptions Settings::analysisOf(llvm::StringRef File) const {
  AnalysisOptions Options = Analysis;
  for (const auto &[Path, Line] : CommandLines)
    if (realPath(absoluteIn(Directory, Path)) == File)
      Options.CommandLine = Line;
  return Options;
}

llvm::StringRef SettingsFinder::nearest(llvm::StringRef Directory) {
  if (Directory.empty())
    return "";
  if (auto Known = PathByDirectory.find(Directory);
      Known != PathByDirectory.end())
    return Known->second;
  std::string Path = (Directory.rtrim('/') + "/" + SettingsName).str();
  if (!llvm::sys::fs::is_regular_file(Path) && !Texts.contains(Path))
    Path = nearest(llvm::sys::path::parent_path(Directory));
  return PathByDirectory[Directory] = Path;
}

llvm::Expected<const Settings &> SettingsFinder::forFile(llvm::StringRef File) {
  llvm::StringRef Path =
      Forced.empty() ? nearest(llvm::sys::path::parent_path(File)) : Forced;
  if (Path.empty() || ByPath.contains(Path))
    return ByPath[Path];
  auto Given = Texts.find(realPath(Path));
  llvm::Expected<std::string> Text =
      Given == Texts.end() ? readWholeFile(Path) : Given->second;
  if (!Text)
    return Text.takeError();
  auto Parsed = parseSettings(*Text, shortPath(Path, realPath(".")));
  if (!Parsed)
    return Parsed.takeError();
  llvm::StringRef Folder = llvm::sys::path::parent_path(Path);
  Parsed->Directory = realPath(Folder.empty() ? "." : Folder);
  return ByPath[Path] = std::move(*Parsed);
}

std::vector<std::string> SettingsFinder::paths() const {
  std::vector<std::string> Paths;
  for (llvm::StringRef Path : ByPath.keys())
    if (!Path.empty())
      Paths.push_back(Path.str());
  return Paths;
}

} // namespace cudamem
