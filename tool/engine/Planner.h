// Decides which translation units to parse for the files asked about, and with
// what flags.

#ifndef CUDAMEM_TOOL_ENGINE_PLANNER_H
#define CUDAMEM_TOOL_ENGINE_PLANNER_H

#include "tool/engine/Database.h"
#include "tool/engine/Engine.h"
#include "tool/engine/IncludeGraph.h"
#include "tool/engine/TorchFlags.h"

namespace cudamem {

/// What an engine knows of the machine and the build.
struct Environment {
  EngineOptions Options;
  /// Absent when only the database's compilers can tell.
  std::optional<Toolkit> Kit;
  std::vector<std::string> HostDirs;
  std::string WorkingDir;
  /// Folders that the user named, each of which is within one project.
  std::vector<std::string> RootHints;
  Databases Builds;

  /// The database that covers \p Dir; null if none does.
  llvm::Expected<const Database *> databaseFor(llvm::StringRef Dir);
};

/// One way in which the build compiles a file.
struct Command {
  std::string Directory;
  /// With the targets to analyse for.
  CompileFlags Flags;
  Toolkit Kit;
};

/// One translation unit to analyse.
struct UnitPlan {
  std::string File;
  std::vector<Command> Commands;
  AnalysisOptions Analysis;
  /// Nothing says that it is compiled as CUDA.
  bool IsHostCode = false;
  /// Files that were asked about and that this unit includes.
  std::vector<std::string> Guests;
  /// The files to report on, unless the unit itself was asked about.
  std::optional<std::set<std::string>> Only;
};

struct Plans {
  std::vector<UnitPlan> Units;
  std::vector<Skipped> Skips;
  /// A file has more includers than were allowed.
  bool LeavesIncluders = false;
};

class Planner {
public:
  Planner(Environment &Env,
          const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files);

  /// A file that others include is left to up to \p MaxIncluders of them.
  Plans plan(llvm::ArrayRef<std::string> Wanted, size_t MaxIncluders);

  /// Whether \p File is a translation unit with CUDA in it, by its name, the
  /// database or its text.
  bool isCudaUnit(const std::string &File);
  /// The CUDA units that include \p File, likeliest first. Host files are many,
  /// and only searched with \p AlsoHost.
  std::vector<std::string> includersOf(const std::string &File, bool AlsoHost);

  llvm::ArrayRef<std::string> filesAround(const std::string &File) {
    return Graph.filesAround(File);
  }
  /// \p File and the project's headers that it leads to.
  std::set<std::string> includedBy(const std::string &File);
  /// Has \p File planned, though it is a host file with no CUDA in its text.
  void admit(const std::string &File) { Admitted.insert(File); }
  /// Whether the database has \p Built but not \p Other.
  bool buildsOnly(const std::string &Built, const std::string &Other);
  /// Whether the database shows a target that has both.
  bool shareTarget(const std::string &A, const std::string &B);
  /// How to parse \p File for the run of a unit that is compiled for \p Arch.
  /// Absent if it cannot be parsed as CUDA.
  std::optional<ParseSetup> setupForLinking(const std::string &File,
                                            Target Arch);

  /// The response files and forced includes of the flags read so far.
  const Dependencies &flagFiles() const { return FlagFiles->Seen; }

private:
  struct Candidate {
    UnitPlan Work;
    bool IsInDatabase = false, IsLeftOut = false;
    /// Filled when first needed.
    std::optional<std::set<std::string>> Reached;
  };

  const Database *buildOf(const std::string &File);
  llvm::Expected<Command> commandFor(const CompileCommand *Entry,
                                     const FileOptions &Options,
                                     llvm::ArrayRef<std::string> Implied = {});
  llvm::Expected<Candidate> describe(const std::string &File);
  llvm::Expected<Candidate *> candidate(const std::string &File);
  Reach follow(const std::string &File, const Command &How, bool MayGuess);
  const std::set<std::string> &filesOf(Candidate &C);
  bool standsAlone(const Candidate &C);
  std::vector<Candidate *> unitsFor(Candidate &C);
  std::optional<Skipped> obstacleTo(const Candidate &C);
  void noteForeignDatabases(const std::string &File,
                            std::vector<Skipped> &Skips);

  Environment &Env;
  llvm::vfs::FileSystem &Files;
  llvm::IntrusiveRefCntPtr<RecordingFiles> FlagFiles;
  IncludeGraph Graph;
  std::map<std::string, Candidate> Candidates;
  llvm::StringSet<> Admitted;
  llvm::StringMap<bool> UsesCuda;
  /// By the project's root.
  llvm::StringMap<TorchFlags> Extensions;
  llvm::StringMap<std::optional<Toolkit>> ToolkitsByCompiler;
};

} // namespace cudamem

#endif
