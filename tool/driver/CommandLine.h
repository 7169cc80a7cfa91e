// The options, which Options.td lists, as checked values.

#ifndef CUDAMEM_TOOL_DRIVER_COMMANDLINE_H
#define CUDAMEM_TOOL_DRIVER_COMMANDLINE_H

#include "runtime-verify/Verify.h"
#include "tool/engine/Engine.h"
#include "tool/output/Formats.h"
#include "tool/select/Policy.h"

namespace cudamem {

enum class Task { Lint, Serve, ListChecks, Explain, Help, Version };

struct CommandLine {
  Task Wanted = Task::Lint;
  /// The check for `Task::Explain`.
  std::string Explained;

  std::vector<std::string> Paths;
  /// The file whose text is on standard input, if any.
  std::string StandardInputName;
  /// The paths are changed files, which stand for the CUDA code they are in.
  bool TakesAffected = false;
  EngineOptions Engine;
  std::vector<Target> Targets;
  std::string SettingsFile;
  /// The index starts at 0.
  unsigned ShardIndex = 0, ShardCount = 1;

  Policy Selection;
  std::string BaselineFile, NewBaselineFile, ChangedSince;
  /// The lowest level that fails the run.
  std::optional<Level> FailOn = Level::Warning;

  bool Fix = false, UnsafeFixes = false, Diff = false;

  bool Verify = false;
  VerifyOptions Probes;
  std::string BundleFolder, BundleResults;

  bool ListAccesses = false, ListByPlace = false, ListCoverage = false,
       Traces = false;
  Format ReportFormat = allFormats().front(), LogFormat = ReportFormat;
  /// Empty for standard output.
  std::string OutputFile;
  /// Absent to colour terminals only.
  std::optional<bool> Colour;
};

/// \p Arguments do not include the program's name.
llvm::Expected<CommandLine>
parseCommandLine(llvm::ArrayRef<const char *> Arguments);

void writeHelp(llvm::raw_ostream &OS);

} // namespace cudamem

#endif
