// A project's `.cudamem-lint.yaml`.

#ifndef CUDAMEM_TOOL_SELECT_SETTINGS_H
#define CUDAMEM_TOOL_SELECT_SETTINGS_H

#include "analysis/facts/AnalysisOptions.h"
#include "files/Sources.h"
#include "findings/Finding.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/GlobPattern.h"

#include <list>

namespace cudamem {

constexpr llvm::StringLiteral SettingsName = ".cudamem-lint.yaml";

/// Patterns for files and folders, read much as git reads `.gitignore`.
class PathPatterns {
public:
  PathPatterns() = default;
  PathPatterns(PathPatterns &&) = default;
  PathPatterns &operator=(PathPatterns &&) = default;

  llvm::Error add(llvm::StringRef Pattern);
  bool matches(llvm::StringRef RelativePath) const;

private:
  /// What `Globs` point into.
  std::list<std::string> Texts;
  std::vector<llvm::GlobPattern> Globs;
};

struct CheckSetting {
  bool IsOn = true;
  /// Replaces the level of the check's warnings and errors.
  std::optional<Level> Severity;
};

struct Settings {
  /// Where the file lies. Empty for the defaults.
  std::string Directory;
  llvm::StringMap<CheckSetting> Checks;
  std::vector<std::string> Flags;
  PathPatterns Excluded;
  AnalysisOptions Analysis;
  /// By the path of the file with `main`, from `Directory`.
  std::map<std::string, Words> CommandLines;

  bool excludes(llvm::StringRef File) const;
  AnalysisOptions analysisOf(llvm::StringRef File) const;
};

/// Errors start with \p Path and the line.
llvm::Expected<Settings> parseSettings(llvm::StringRef Text,
                                       llvm::StringRef Path);

/// Finds the settings nearest above a file, and reads each file once.
class SettingsFinder {
public:
  /// \p Forced, unless empty, is the settings file for all sources.
  /// \p Texts stand in for settings files on disk.
  explicit SettingsFinder(llvm::StringRef Forced = "", Overlay Texts = {})
      : Forced(Forced), Texts(std::move(Texts)) {}

  llvm::Expected<const Settings &> forFile(llvm::StringRef File);
  /// The files that have been read.
  std::vector<std::string> paths() const;

private:
  llvm::StringRef nearest(llvm::StringRef Directory);

  std::string Forced;
  Overlay Texts;
  llvm::StringMap<std::string> PathByDirectory;
  llvm::StringMap<Settings> ByPath;
};

} // namespace cudamem

#endif
