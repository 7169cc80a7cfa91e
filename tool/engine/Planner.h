// Decides which translation units to parse for the files asked about, and with
// what flags.

#ifndef CUDAMEM_TOOL_ENGINE_PLANNER_H
#define CUDAMEM_TOOL_ENGINE_PLANNER_H

#include "tool/engine/Database.h"
#include "tool/engine/Engine.h"
#include "tool/engine/IncludeGraph.h"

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

/// One translation unit to parse.
struct Job {
  Unit Source;
  ParseSetup Setup;
  AnalysisOptions Analysis;
  /// Files that were asked about and that this unit includes.
  std::vector<std::string> Guests;
  /// The files to report on, unless the unit itself was asked about.
  std::optional<std::set<std::string>> Only;
};

class Planner {
public:
  Planner(Environment &Env, llvm::vfs::FileSystem &Files)
      : Env(Env), Files(Files), Graph(Files, Env.RootHints) {}

  /// A file that another includes is left to that one, if \p UseIncluders.
  /// Files that cannot be planned for are added to \p Skips.
  std::vector<Job> plan(llvm::ArrayRef<std::string> Wanted, bool UseIncluders,
                        std::vector<Skipped> &Skips);

private:
  struct Candidate {
    Job Work;
    bool IsCuda, IsInDatabase;
    /// Filled when first needed.
    std::optional<Reach> Reached;
  };

  llvm::Expected<Candidate> describe(const std::string &File);
  llvm::Expected<Candidate *> candidate(const std::string &File);
  const std::set<std::string> &filesOf(Candidate &C);
  bool standsAlone(const Candidate &C);
  Candidate *includerOf(Candidate &C, llvm::ArrayRef<std::string> Wanted);

  Environment &Env;
  llvm::vfs::FileSystem &Files;
  IncludeGraph Graph;
  std::map<std::string, Candidate> Candidates;
  llvm::StringMap<std::optional<Toolkit>> ToolkitsByCompiler;
};

} // namespace cudamem

#endif
