#include "runtime-verify/probes/runner/Program.h"

#include "runtime-verify/probes/runner/Compile.h"
#include "runtime-verify/probes/runner/Ptx.h"

#include <cstdio>
#include <cstdlib>
#include <sstream>
#include <sys/stat.h>

namespace cudamem {
namespace {

constexpr const char *ObserverId = "observer";

/// Where toolkits keep CUPTI when it is not beside the other libraries.
std::vector<std::string> cuptiFlags(const Workspace &W) {
  char *Nvcc = realpath(W.Nvcc.c_str(), nullptr);
  std::string Path = Nvcc ? Nvcc : W.Nvcc;
  std::free(Nvcc);
  std::string Root = Path.substr(0, Path.rfind('/')) + "/..";
  std::vector<std::string> Flags{"-I" + Root + "/extras/CUPTI/include"};
  for (const char *Folder : {"/extras/CUPTI/lib64", "/lib64", "/lib"})
    Flags.insert(Flags.end(),
                 {"-L" + Root + Folder, "-Xlinker=-rpath," + Root + Folder});
  return Flags;
}

/// The `file:line` of each inlined call at each offset, innermost first.
using OffsetLines = std::map<int64_t, std::vector<std::string>>;

void lookUpLines(const Workspace &W, const std::string &Module,
                 OffsetLines &Lines) {
  std::vector<std::string> Arguments{"addr2line", "-a", "-i",
                                     "-s",        "-e", Module};
  for (const auto &Entry : Lines) {
    std::ostringstream Offset;
    Offset << std::hex << Entry.first;
    Arguments.push_back(Offset.str());
  }
  std::string Output;
  if (!W.runTool("addr2line", Arguments, Output).succeeded())
    return;
  int64_t Offset = 0;
  for (const std::string &Line : splitText(Output, "\n")) {
    if (Line.rfind("0x", 0) == 0 && Line.find(':') == std::string::npos)
      Offset = std::strtoll(Line.c_str(), nullptr, 16);
    else if (Line.find('?') == std::string::npos)
      Lines[Offset].push_back(Line.substr(0, Line.rfind(" (discriminator")));
  }
}

/// Turns each record of frames into one of source lines.
void resolveStacks(const Workspace &W, std::vector<Record> &Events) {
  std::map<std::string, OffsetLines> Modules;
  auto LinesOf = [&](const Record &Frames) {
    std::vector<std::vector<std::string> *> Lines;
    Numbers Offsets = parseNumbers(Frames.text("offsets"));
    for (const std::string &Module : Frames.all("module"))
      Lines.push_back(&Modules[Module][Offsets.at(Lines.size())]);
    return Lines;
  };
  for (const Record &Event : Events)
    if (Event.Tag == "frames")
      LinesOf(Event);
  for (auto &[Module, Lines] : Modules)
    lookUpLines(W, Module, Lines);
  for (Record &Event : Events) {
    if (Event.Tag != "frames")
      continue;
    Record Stack("stack");
    Stack.add("stack", Event.text("stack"));
    for (const std::vector<std::string> *Lines : LinesOf(Event))
      for (const std::string &Line : *Lines)
        Stack.add("line", Line);
    Event = Stack;
  }
}

/// A run without a crash refutes nothing unless it reached the line.
void reportCoverage(const Workspace &W, const std::string &Id,
                    const std::string &Counts) {
  std::string Output;
  W.runTool("gcov", {"gcov", "--stdout", Counts}, Output);
  std::map<std::string, Numbers> Lines;
  std::string File;
  for (const std::string &Row : splitText(Output, "\n")) {
    std::vector<std::string> Columns = splitText(Row, ":");
    if (Columns.size() < 3)
      continue;
    int64_t Line = std::strtoll(Columns[1].c_str(), nullptr, 10);
    if (!Line && Columns[2] == "Source")
      File = Row.substr(Row.rfind('/') + 1);
    else if (std::strtoll(Columns[0].c_str(), nullptr, 10) > 0)
      Lines[File].push_back(Line);
  }
  for (const auto &[Name, Ran] : Lines)
    W.report(Id, Record("covered").add("file", Name).add("lines", Ran));
}

} // namespace

void buildObserver(const Workspace &W) {
  std::vector<std::string> Arguments = cuptiFlags(W);
  Arguments.insert(Arguments.end(),
                   {"-std=c++17", "-I.", "-shared", "-Xcompiler=-fPIC",
                    "-cudart=none", "observer.cpp", "-lcupti", "-ldl", "-o",
                    "observer.so"});
  runNvcc(W, ObserverId, Arguments);
}

void buildExecutable(const Workspace &W, const Record &Executable) {
  std::string Id = Executable.text("id");
  std::vector<std::string> Link = Executable.all("library");
  Link.insert(Link.begin(), {Id + ".o", "-Xcompiler=--coverage", "-o", Id});
  // Unoptimised host code keeps each call on its own line.
  if (compileSource(W, Executable,
                    {"-c", "-g", "-Xcompiler=-O0,--coverage", "-o", Id + ".o"}))
    runNvcc(W, Id, Link, nullptr, targetOf(W, Executable));
  for (const Record &Program : W.steps("program"))
    if (Program.text("executable") == Id)
      for (const Record &Failure : W.results(Id, "failure"))
        W.report(Program.text("id"), Failure);
}

void observeProgram(const Workspace &W, const Record &Program) {
  std::string Id = Program.text("id");
  for (const Record &Failure : W.results(ObserverId, "failure"))
    W.fail(Id,
           "observing needs the toolkit's CUPTI; " + Failure.text("reason"));
  if (!W.results(Id, "failure").empty())
    return;
  Command Run{Program.all("word"),
              "",
              W.path(Id + ".output"),
              W.timeLimit(),
              {"CUDA_INJECTION64_PATH=" + W.path("observer.so"),
               "CUDAMEM_EVENTS=" + W.path(Id + ".events"),
               "CUDAMEM_MODE=" + Program.text("mode")}};
  std::string Counts = Program.text("executable") + ".gcda";
  if (Program.has("executable")) {
    // Each run would add its counts to those of the last.
    std::remove(W.path(Counts).c_str());
    Run.Arguments.insert(Run.Arguments.begin(),
                         W.path(Program.text("executable")));
    Run.Directory = W.path(Id + ".folder");
    mkdir(Run.Directory.c_str(), 0700);
  }
  Exit Result = runCommand(Run);
  std::vector<Record> Events = parseRecords(readFile(W.path(Id + ".events")));
  resolveStacks(W, Events);
  for (const Record &Event : Events)
    W.report(Id, Event);
  if (Program.has("coverage"))
    reportCoverage(W, Id, Counts);
  W.report(Id, Record("ended")
                   .add("succeeded", Result.succeeded())
                   .add("how", Result.describe()));
}

} // namespace cudamem
