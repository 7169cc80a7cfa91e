#ifndef CUDAMEM_TOOL_DRIVER_LINTER_H
#define CUDAMEM_TOOL_DRIVER_LINTER_H

#include "tool/driver/CommandLine.h"

namespace cudamem {

/// The engine, under the command line and each file's settings.
class Linter {
public:
  static llvm::Expected<std::unique_ptr<Linter>> create(const CommandLine &Line,
                                                        EngineOptions Options);

  Engine &engine() { return *Analyser; }
  /// Fails when the file's settings are faulty.
  llvm::Expected<bool> isExcluded(llvm::StringRef File);
  /// Leaves in \p Run the findings that the project wants to see.
  llvm::Error select(Results &Run);
  /// Settings are read again when next needed.
  void forgetSettings() { Finder = SettingsFinder(Line.SettingsFile); }

private:
  explicit Linter(const CommandLine &Line)
      : Line(Line), Finder(Line.SettingsFile) {}
  llvm::Expected<FileOptions> optionsFor(llvm::StringRef File);

  const CommandLine &Line;
  SettingsFinder Finder;
  std::unique_ptr<Engine> Analyser;
};

} // namespace cudamem

#endif
