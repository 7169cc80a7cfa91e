// Paths in, report out: finds each file's flags, parses and analyses files in
// parallel, and caches what it can. The command line and the language server
// both go through it.

#ifndef CUDAMEM_TOOL_ENGINE_ENGINE_H
#define CUDAMEM_TOOL_ENGINE_ENGINE_H

#include "analysis/facts/AnalysisOptions.h"
#include "files/Sources.h"
#include "findings/Report.h"
#include "tool/engine/FilesRead.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

#include <atomic>
#include <functional>
#include <memory>

namespace cudamem {

/// What the command line and the project's settings say of one file.
struct FileOptions {
  /// In nvcc or Clang spelling, with paths relative to `FlagsDirectory`.
  std::vector<std::string> Flags;
  std::string FlagsDirectory;
  /// Targets named here replace those in the file's compiler flags.
  AnalysisOptions Analysis;
  /// The file is excluded, or another shard's. It is parsed for a header's sake
  /// only if nothing else includes that.
  bool IsLeftOut = false;
};

/// The processor time that one file took, in seconds.
struct Timings {
  double Precompile = 0, Parse = 0, Analysis = 0;
};

struct EngineOptions {
  std::string BuildDirectory, CudaPath;
  /// What follows `--` on the command line.
  std::vector<std::string> Flags;
  bool UseCache = true;
  /// Empty for the user's own cache folder.
  std::string CacheDirectory;
  /// 0 for one per core.
  unsigned Jobs = 0;
  /// The engine lives long, so it frees all it allocates and keeps precompiled
  /// includes in memory.
  bool IsServer = false;
  /// Called with an absolute path. Calls do not overlap.
  std::function<llvm::Expected<FileOptions>(llvm::StringRef)> OptionsFor;
  /// May be empty. Calls do not overlap.
  std::function<void(size_t Done, size_t Total, llvm::StringRef File)> Progress;
  /// May be empty. Calls do not overlap.
  std::function<void(llvm::StringRef File, const Timings &)> Timed;
};

/// How far one analysis goes.
struct Effort {
  /// Once this is set the analysis ends early, and its result means nothing.
  const std::atomic<bool> *Cancelled = nullptr;
  /// The most units through which one header is analysed.
  size_t MaxIncluders = SIZE_MAX;
  /// As in `AnalysisOptions`, for each unit.
  llvm::StringMap<std::set<std::string>> Footprints;
};

struct Linted {
  Report Whole;
  /// The findings before they were merged: one for each unit and configuration
  /// that has it.
  std::vector<Finding> Sightings;
  /// The units of which code was lost.
  std::set<std::string> DamagedUnits;
  FilesRead Read;
  /// A header has more includers than the effort allowed.
  bool LeavesIncluders = false;
};

class Engine {
public:
  /// Fails when the toolkit or the compilation database cannot be used.
  static llvm::Expected<std::unique_ptr<Engine>> create(EngineOptions Options);
  virtual ~Engine() = default;

  /// The files that \p Paths stand for: absolute, sorted and each once. A path
  /// that stands for none is added to \p Skips. No paths stand for the
  /// CUDA files of the build directory's database.
  virtual std::vector<std::string> expand(llvm::ArrayRef<std::string> Paths,
                                          std::vector<Skipped> &Skips) = 0;

  /// Those of \p Files that hold CUDA, and the CUDA units of the project that
  /// include any of them. Sorted, and each once.
  virtual std::vector<std::string> affectedBy(llvm::ArrayRef<std::string> Files,
                                              const Overlay &Unsaved) = 0;

  /// A file that cannot be analysed is listed in the report's skips.
  virtual Linted lint(llvm::ArrayRef<std::string> Files, const Overlay &Unsaved,
                      Effort Limits = {}) = 0;

  /// The compilation databases that have been read.
  virtual std::vector<std::string> databases() const = 0;
};

} // namespace cudamem

#endif
