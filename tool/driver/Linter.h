#ifndef CUDAMEM_TOOL_DRIVER_LINTER_H
#define CUDAMEM_TOOL_DRIVER_LINTER_H

#include "tool/driver/CommandLine.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringSet.h"

namespace cudamem {

/// The engine, under the command line and each file's settings.
class Linter {
public:
  static llvm::Expected<std::unique_ptr<Linter>> create(const CommandLine &Line,
                                                        EngineOptions Options);

  Engine &engine() { return *Analyser; }
  /// Fails when the file's settings are faulty.
  llvm::Expected<bool> isExcluded(llvm::StringRef File);
  /// Says that another shard analyses \p File.
  void leaveOut(llvm::StringRef File) { OfOtherShards.insert(File); }
  /// Leaves in \p Run the findings that the project wants to see, still at the
  /// levels that the analysis gave them.
  llvm::Error select(Results &Run);
  /// Gives those the project's levels.
  void setLevels(Results &Run) { applyLevels(Finder, Run.Shown.Findings); }
  /// Settings are read again when next needed.
  void forgetSettings() { Finder = SettingsFinder(Line.SettingsFile); }
  /// \p Texts stand in for settings files while the result lives.
  [[nodiscard]] auto withSettings(Overlay Texts) {
    return llvm::scope_exit(
        [this, Present = std::exchange(
                   Finder, SettingsFinder(Line.SettingsFile,
                                          std::move(Texts)))]() mutable {
          Finder = std::move(Present);
        });
  }
  /// The settings and databases that have been read.
  std::vector<std::string> configurationFiles() const;

private:
  explicit Linter(const CommandLine &Line)
      : Line(Line), Finder(Line.SettingsFile) {}
  llvm::Expected<FileOptions> optionsFor(llvm::StringRef File);

  const CommandLine &Line;
  SettingsFinder Finder;
  llvm::StringSet<> OfOtherShards;
  std::unique_ptr<Engine> Analyser;
};

} // namespace cudamem

#endif
