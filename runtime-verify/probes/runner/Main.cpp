// Carries out a bundle's plan: compiles, observes the programs, runs the probes
// in a worker process, and gathers all records in results.txt.
//
//   runner BUNDLE FOLDER NVCC [TARGET]     with TARGET, only compiles
//   runner BUNDLE FOLDER                   the worker

#include "runtime-verify/probes/runner/Compile.h"
#include "runtime-verify/probes/runner/Prepare.h"
#include "runtime-verify/probes/runner/Probes.h"
#include "runtime-verify/probes/runner/Program.h"

#include <algorithm>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <mutex>
#include <unistd.h>

namespace cudamem {
namespace {

bool isWaiting(const Workspace &W, const Record &Probe) {
  return Probe.text("action") != "assemble" &&
         Probe.text("action") != "observe" &&
         W.results(Probe.text("id"), "failure").empty() &&
         W.results(Probe.text("id"), "started").empty();
}

void work(const Workspace &W) {
  for (const Record &Probe : W.steps("probe")) {
    if (!isWaiting(W, Probe))
      continue;
    W.report(Probe.text("id"), Record("started"));
    writeFile(W.path("current"), Probe.text("id"));
    alarm(W.timeLimit());
    Gpu G(W, Probe);
    std::string Action = Probe.text("action");
    (Probe.has("blockIndex") ? traceKernel
     : Action == "peer"      ? tryPeerAccess
     : Action == "copy"      ? timeCopy
                             : tryLimits)(G);
  }
}

/// Each finding of a kernel that hangs would otherwise wait out the limit.
void giveUpOnLaunch(const Workspace &W, const std::string &Id,
                    const std::string &Reason) {
  auto LaunchOf = [](const Record &Probe) {
    std::vector<std::string> Parts = Probe.all("argument");
    for (const char *Field : {"build", "kernel", "grid", "block", "blockIndex"})
      Parts.push_back(Probe.text(Field));
    return Parts;
  };
  std::vector<Record> Probes = W.steps("probe");
  auto Hung = std::find_if(Probes.begin(), Probes.end(), [&](const Record &R) {
    return R.text("id") == Id && R.has("blockIndex");
  });
  if (Hung == Probes.end() || !W.results(Id, "traced").empty())
    return;
  for (const Record &Probe : Probes)
    if (isWaiting(W, Probe) && LaunchOf(Probe) == LaunchOf(*Hung))
      W.fail(Probe.text("id"), Reason);
}

/// Starting the driver takes longer than most probes, so one worker runs them
/// all. After a fault or a hang a new one goes on with the rest.
void runWorkers(const Workspace &W) {
  int64_t Probes = W.steps("probe").size();
  for (int64_t Turn = 0; Turn < Probes; ++Turn) {
    Exit Result = runCommand({{W.path("runner"), W.Bundle, W.Folder},
                              W.Folder,
                              W.path("worker.log"),
                              W.timeLimit() * (Probes + 1)});
    if (Result.succeeded())
      return;
    std::string Id = readFile(W.path("current"));
    W.fail(Id, "the probe " + Result.describe());
    if (Result.Signal == SIGALRM)
      giveUpOnLaunch(W, Id,
                     "another probe of this launch " + Result.describe());
  }
}

void compileAll(const Workspace &W) {
  const std::string Device = "runtime-verify/probes/device/";
  PtxModules Modules;
  std::mutex Lock;
  auto Load = [&](const std::string &Id) {
    PtxModule Module(readFile(W.path(Id + ".ptx")));
    std::lock_guard<std::mutex> Guard(Lock);
    Modules.emplace(Id, std::move(Module));
  };
  std::vector<std::function<void()>> Tasks;
  for (const Record &Executable : W.steps("executable"))
    Tasks.emplace_back([&W, Executable] { buildExecutable(W, Executable); });
  if (!W.steps("program").empty())
    Tasks.emplace_back([&] { buildObserver(W); });
  for (const Record &Build : W.steps("build"))
    Tasks.emplace_back([&, Build, Id = Build.text("id")] {
      if (compileSource(W, Build, {"-ptx", "-lineinfo", "-o", Id + ".ptx"}))
        Load(Id);
    });
  if (!W.steps("build").empty()) {
    Tasks.emplace_back([&] {
      if (runNvcc(W, RecorderId,
                  {"-I.", "-ptx", "-rdc=true", Device + "Recorder.cu", "-o",
                   RecorderId + std::string(".ptx")}))
        Load(RecorderId);
    });
    Tasks.emplace_back([&] {
      runNvcc(W, "replay",
              {"-I.", "-cubin", Device + "Replay.cu", "-o", "replay.cubin"});
    });
  }
  runInParallel(Tasks);
  Tasks.clear();
  for (const Record &Probe : W.steps("probe"))
    Tasks.emplace_back([&, Probe] { prepareProbe(W, Modules, Probe); });
  runInParallel(Tasks);
}

int run(Workspace &W) {
  bool OnlyCompiles = !W.Target.empty();
  Record Machine =
      OnlyCompiles
          ? Record("unavailable").add("reason", "the probes were only compiled")
          : describeGpu();
  bool HasGpu = Machine.Tag == "gpu";
  if (HasGpu)
    W.Target = "sm_" + Machine.text("major") + Machine.text("minor");
  if (HasGpu || OnlyCompiles)
    compileAll(W);
  if (HasGpu) {
    for (const Record &Program : W.steps("program"))
      observeProgram(W, Program);
    runWorkers(W);
  }
  std::string Path = W.Bundle + "/results.txt";
  std::ofstream Results(Path);
  Results << Machine.line();
  for (const Record &Step : W.Plan)
    if (Step.Tag == "probe" || Step.Tag == "program")
      Results << Record("step")
                     .add("id", Step.text("id"))
                     .add("program", Step.text("program"))
                     .line()
              << readFile(W.path(Step.text("id") + ".results"));
  if (!Results.flush()) {
    std::perror(Path.c_str());
    return 1;
  }
  if (HasGpu || OnlyCompiles)
    return 0;
  std::fprintf(stderr, "cudamem-lint: %s\n", Machine.text("reason").c_str());
  return 1;
}

} // namespace
} // namespace cudamem

int main(int Count, char **Arguments) {
  using namespace cudamem;
  std::vector<std::string> Words(Arguments + 1, Arguments + Count);
  Words.resize(4);
  Workspace W{Words[0], Words[1], Words[2], Words[3],
              parseRecords(readFile(Words[0] + "/plan.txt"))};
  if (W.Plan.empty()) {
    std::fputs("cudamem-lint: the bundle has no plan.txt\n", stderr);
    return 1;
  }
  if (!W.Nvcc.empty())
    return run(W);
  work(W);
}
