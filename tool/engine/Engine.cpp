#include "tool/engine/Engine.h"

#include "analysis/frontend/HostHeaders.h"
#include "analysis/frontend/Tokens.h"
#include "files/Paths.h"
#include "tool/engine/Attribution.h"
#include "tool/engine/CudaReach.h"
#include "tool/engine/Harvest.h"
#include "tool/engine/Workers.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cudamem {
namespace {

/// A run over more files than this is not someone waiting on an edit.
constexpr size_t FewFiles = 4;

/// Finds the units worth analysing, among them host files that call into CUDA.
class UnitFinder {
public:
  UnitFinder(Environment &Env,
             const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files)
      : Files(Files), Project(Env, Files), Around(Project, *Files),
        Reach(Project, Around.Index) {}

  /// The findings of a host file that is further from CUDA come with those of
  /// the files between.
  bool isFound(const std::string &File) { return isUnit(File, 0); }
  bool isUnitIfNamed(const std::string &File) {
    return isUnit(File, MaxFilesBetween);
  }

  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  Planner Project;
  Surroundings Around;

private:
  /// As from `main` through a driver and a solver.
  static constexpr unsigned MaxFilesBetween = 3;

  bool isUnit(const std::string &File, unsigned Between) {
    return Project.isCudaUnit(File) ||
           (isHostSource(File) &&
            (Reach.holdsFor(File, 0) || Reach.holdsFor(File, Between)));
  }

  CudaReach Reach;
};

/// Whether \p File is a header with \p Token in it.
bool headerHas(llvm::vfs::FileSystem &Files, StringRef File, StringRef Token) {
  if (!isHeader(File))
    return false;
  auto Text = Files.getBufferForFile(File);
  return Text && hasTokens((*Text)->getBuffer(), {Token});
}

std::vector<std::string> sortedOnce(std::vector<std::string> Paths) {
  llvm::sort(Paths);
  Paths.erase(llvm::unique(Paths), Paths.end());
  return Paths;
}

class ClangEngine : public Engine {
public:
  explicit ClangEngine(Environment Given)
      : Env(std::move(Given)),
        Disk(Env.Options.UseCache ? Store(Env.Options.CacheDirectory)
                                  : Store()),
        Headers(Disk) {}

  std::vector<std::string> expand(llvm::ArrayRef<std::string> Paths,
                                  std::vector<Skipped> &Skips) override {
    std::vector<std::string> Files;
    if (Paths.empty() && !Env.Options.BuildDirectory.empty()) {
      Files = compiledUnder("/");
      if (llvm::cantFail(Env.databaseFor("/"))->Commands.empty())
        Skips.push_back({{realPath(Env.Options.BuildDirectory)},
                         "the compilation database has no CUDA files; if the "
                         "build runs nvcc by other means, as FindCUDA does, "
                         "name the source folder instead"});
    }
    for (const std::string &Given : Paths) {
      std::string Path = realPath(Given);
      fs::file_status Info;
      if (std::error_code Failure = fs::status(Given, Info))
        Skips.push_back({{Path}, Failure.message()});
      else if (fs::is_directory(Info))
        llvm::append_range(Files, cudaFilesUnder(Path, Skips));
      else
        Files.push_back(Path);
    }
    return sortedOnce(std::move(Files));
  }

  std::vector<std::string> affectedBy(llvm::ArrayRef<std::string> Files,
                                      const Overlay &Unsaved) override {
    if (Env.Options.IsServer)
      Env.Builds.refresh();
    auto Texts = sourceFiles(Unsaved);
    UnitFinder Units(Env, Texts);
    std::vector<std::string> Affected;
    for (const std::string &File : Files) {
      if (Units.isUnitIfNamed(File) || StringRef(File).ends_with(".cuh") ||
          headerHas(*Texts, File, "__global__") ||
          headerHas(*Texts, File, "__device__"))
        Affected.push_back(File);
      if (!isHostSource(File))
        llvm::append_range(Affected,
                           Units.Project.includersOf(File, /*AlsoHost=*/true));
    }
    return sortedOnce(std::move(Affected));
  }

  Linted lint(llvm::ArrayRef<std::string> Files, const Overlay &Unsaved,
              Effort Limits) override {
    if (Env.Options.IsServer)
      Env.Builds.refresh();
    Snapshot Now(Unsaved);
    UnitFinder Units(Env, Now.Files);
    Planner &Project = Units.Project;
    for (const std::string &File : Files)
      if (Units.isUnitIfNamed(File))
        Project.admit(File);
    Harvest Results(Now);
    auto Carry = [&](Plans Planned) {
      Results.add(Planned);
      for (UnitPlan &Plan : Planned.Units)
        Plan.Analysis.Footprints = Limits.Footprints.lookup(Plan.File);
      auto Outcomes =
          runAll(Planned.Units, Now, Units.Around, Limits.Cancelled);
      for (auto [Plan, Variants] : llvm::zip(Planned.Units, Outcomes))
        for (Variant &Parsed : Variants)
          Results.add(Plan, std::move(Parsed));
    };
    Carry(Project.plan(sortedOnce(Files.vec()), Limits.MaxIncluders));
    Carry(Project.plan(Results.unseenGuests(), /*MaxIncluders=*/0));
    return std::move(Results).finish(Project.flagFiles());
  }

  std::vector<std::string> databases() const override {
    return Env.Builds.paths();
  }

private:
  std::vector<std::string> compiledUnder(StringRef Dir) {
    // A fault in the database is reported with each file that needs it.
    const Database *Build =
        llvm::expectedToOptional(Env.databaseFor(Dir)).value_or(nullptr);
    if (!Build)
      return {};
    std::vector<std::string> Files;
    UnitFinder Units(Env, sourceFiles({}));
    for (const std::string &File : llvm::make_first_range(Build->Commands))
      if (isWithin(File, Dir))
        Files.push_back(File);
    for (const std::string &File : llvm::make_first_range(Build->HostCommands))
      if (isWithin(File, Dir) && Units.isFound(File))
        Files.push_back(File);
    return Files;
  }

  std::vector<std::string> cudaFilesUnder(const std::string &Dir,
                                          std::vector<Skipped> &Skips) {
    Env.RootHints.push_back(Dir);
    std::vector<std::string> Files = compiledUnder(Dir);
    auto Texts = sourceFiles({});
    UnitFinder Units(Env, Texts);
    for (const std::string &File : filesUnder(Dir, Skips))
      if (isCudaSource(File) || headerHas(*Texts, File, "__global__") ||
          (isHostSource(File) && Units.isFound(File)))
        Files.push_back(realPath(File));
    if (Files.empty())
      Skips.push_back({{Dir}, "no CUDA files in this folder"});
    return Files;
  }

  Eagerness eagernessFor(size_t Jobs) const {
    if (Env.Options.IsServer)
      return Eagerness::WhenSettled;
    if (Disk.isEnabled() && Jobs <= FewFiles)
      return Eagerness::Always;
    return Jobs > 2 ? Eagerness::WhenRepeated : Eagerness::Never;
  }

  std::vector<std::vector<Variant>> runAll(llvm::ArrayRef<UnitPlan> Jobs,
                                           Snapshot &Now, Surroundings &Around,
                                           const std::atomic<bool> *Cancelled) {
    const EngineOptions &Options = Env.Options;
    Run Shared{Disk,
               Headers,
               Now,
               Around,
               eagernessFor(Jobs.size()),
               Disk.isEnabled() && !Options.IsServer,
               Jobs.size() == 1 && !Options.IsServer,
               Cancelled};
    std::vector<std::vector<Variant>> Outcomes(Jobs.size());
    std::vector<Timings> Took(Jobs.size());
    std::mutex Reporting;
    size_t Done = 0;
    auto Finish = [&](size_t I, std::vector<Variant> Variants) {
      Outcomes[I] = std::move(Variants);
      nameConfigurations(Outcomes[I]);
      std::scoped_lock Lock(Reporting);
      if (Options.Progress)
        Options.Progress(++Done, Jobs.size(), Jobs[I].File);
      if (Options.Timed)
        Options.Timed(Jobs[I].File, Took[I]);
    };
    runInParallel(
        Jobs.size(), Options.Jobs,
        [&](size_t I) {
          Finish(I, lintConfigurations(Jobs[I], Env.HostDirs, Shared, Took[I]));
        },
        [&](size_t I, StringRef Why) {
          Skipped Stop{{Jobs[I].File},
                       "the analysis of this file stopped: " + Why.str()};
          Finish(I, {{.Result = {.Skips = {std::move(Stop)}}}});
        });
    return Outcomes;
  }

  Environment Env;
  Store Disk;
  HeaderCache Headers;
};

} // namespace

llvm::Expected<std::unique_ptr<Engine>> Engine::create(EngineOptions Options) {
  Environment Env{std::move(Options)};
  Env.WorkingDir = realPath(".");
  Env.RootHints = {Env.WorkingDir};
  bool HasDatabase = !Env.Options.BuildDirectory.empty();
  if (HasDatabase)
    if (llvm::Error Failure = Env.databaseFor("").takeError())
      return Failure;
  if (llvm::Error Failure =
          findToolkit(Env.Options.CudaPath).moveInto(Env.Kit)) {
    if (!HasDatabase || !Env.Options.CudaPath.empty())
      return Failure;
    llvm::consumeError(std::move(Failure));
  }
  if (llvm::Error Failure = findHostHeaders().moveInto(Env.HostDirs))
    return Failure;
  return std::make_unique<ClangEngine>(std::move(Env));
}

} // namespace cudamem
