#include "tool/engine/Engine.h"

#include "analysis/frontend/HostHeaders.h"
#include "analysis/frontend/Tokens.h"
#include "files/Paths.h"
#include "tool/engine/UnitLinter.h"
#include "tool/engine/Workers.h"

using llvm::StringRef;
namespace fs = llvm::sys::fs;

namespace cudamem {
namespace {

/// A run over more files than this is not someone waiting on an edit.
constexpr size_t FewFiles = 4;

bool definesKernel(StringRef Header) {
  auto Text = sourceFiles({})->getBufferForFile(Header);
  return Text && hasTokens((*Text)->getBuffer(), {"__global__"});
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
      if (Files.empty())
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

  Report lint(llvm::ArrayRef<std::string> Files, const Overlay &Unsaved,
              const std::atomic<bool> *Cancelled) override {
    if (Env.Options.IsServer)
      Env.Builds.refresh();
    Snapshot Now(Unsaved);
    Planner Plans(Env, *Now.Files);
    std::vector<Report> Parts(1);
    std::vector<std::string> Wanted = sortedOnce(Files.vec());
    for (bool UseIncluders : {true, false}) {
      std::vector<Job> Jobs =
          Plans.plan(Wanted, UseIncluders, Parts.front().Skips);
      Wanted.clear();
      for (Outcome &Done : runAll(Jobs, Now, Cancelled)) {
        Parts.push_back(std::move(Done.Result));
        llvm::append_range(Wanted, Done.Unseen);
      }
      llvm::sort(Wanted);
    }
    return merge(std::move(Parts));
  }

private:
  std::vector<std::string> compiledUnder(StringRef Dir) {
    std::vector<std::string> Files;
    // A fault in the database is reported with each file that needs it.
    if (const Database *Build =
            llvm::expectedToOptional(Env.databaseFor(Dir)).value_or(nullptr))
      llvm::copy_if(llvm::make_first_range(Build->Commands),
                    std::back_inserter(Files),
                    [&](StringRef File) { return isWithin(File, Dir); });
    return Files;
  }

  std::vector<std::string> cudaFilesUnder(const std::string &Dir,
                                          std::vector<Skipped> &Skips) {
    Env.RootHints.push_back(Dir);
    std::vector<std::string> Files = compiledUnder(Dir);
    for (const std::string &File : filesUnder(Dir, Skips))
      if (isCudaSource(File) || (isHeader(File) && definesKernel(File)))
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

  std::vector<Outcome> runAll(llvm::ArrayRef<Job> Jobs, Snapshot &Now,
                              const std::atomic<bool> *Cancelled) {
    const EngineOptions &Options = Env.Options;
    Run Shared{Disk,
               Headers,
               Now,
               eagernessFor(Jobs.size()),
               Disk.isEnabled() && !Options.IsServer,
               Jobs.size() == 1 && !Options.IsServer,
               Cancelled};
    std::vector<Outcome> Outcomes(Jobs.size());
    std::mutex Reporting;
    size_t Done = 0;
    auto Finish = [&](size_t I, llvm::Expected<Outcome> Result) {
      const std::string &File = Jobs[I].Source.File;
      if (llvm::Error Failure = std::move(Result).moveInto(Outcomes[I]))
        Outcomes[I] = {{.Skips = {{{File}, toString(std::move(Failure))}}},
                       Jobs[I].Guests};
      std::scoped_lock Lock(Reporting);
      if (Options.Progress)
        Options.Progress(++Done, Jobs.size(), File);
      if (Options.Timed)
        Options.Timed(File, Outcomes[I].Took);
    };
    runInParallel(
        Jobs.size(), Options.Jobs,
        [&](size_t I) {
          if (!Cancelled || !*Cancelled)
            Finish(I, lintUnit(Jobs[I], Shared));
        },
        [&](size_t I, StringRef Why) {
          Finish(I, llvm::createStringError(
                        "the analysis of this file stopped: " + Why));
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
