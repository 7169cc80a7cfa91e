#include "runtime-verify/probes/runner/Prepare.h"

#include "runtime-verify/probes/runner/Compile.h"
#include "runtime-verify/probes/runner/Instrument.h"
#include "runtime-verify/probes/runner/Kernels.h"

#include <algorithm>

namespace cudamem {
namespace {

constexpr int64_t RegistersPerBlock = 65536, MaxRegisters = 255;

/// The probe gives the lines of the place \p Which, then those of its
/// statement, to which nvcc may credit it.
bool isOnLines(const PtxInstruction &I, const Record &Probe,
               const std::string &Which, bool WholeStatement) {
  Numbers Range = parseNumbers(Probe.text(Which + "Lines"), 4);
  int64_t First = Range[WholeStatement ? 2 : 0];
  int64_t Last = Range[WholeStatement ? 3 : 1];
  return std::any_of(I.Lines.begin(), I.Lines.end(), [&](const SourceLine &L) {
    return L.Line >= First && L.Line <= Last &&
           L.File == Probe.text(Which + "File");
  });
}

const PtxFunction *chooseKernel(const PtxModule &Module, const Record &Probe) {
  std::vector<const PtxFunction *> Kernels =
      findKernels(Module, Probe.text("kernel"));
  auto Narrow = [&](auto Fits) {
    std::vector<const PtxFunction *> Fitting;
    std::copy_if(Kernels.begin(), Kernels.end(), std::back_inserter(Fitting),
                 Fits);
    if (!Fitting.empty())
      Kernels = Fitting;
  };
  Narrow([&](const PtxFunction *F) {
    PtxBody Body = Module.readBody(*F);
    return std::any_of(Body.Instructions.begin(), Body.Instructions.end(),
                       [&](const PtxInstruction &I) {
                         return isOnLines(I, Probe, "first", true);
                       });
  });
  Narrow([&](const PtxFunction *F) {
    return demangle(F->Name) == demangle(Probe.text("kernel"));
  });
  return Kernels.size() == 1 ? Kernels[0] : nullptr;
}

bool assemble(const Workspace &W, const std::string &Id,
              const std::string &Name, const std::string &Ptx,
              const std::string &Option, std::string *Output = nullptr) {
  writeFile(W.path(Name + ".ptx"), Ptx);
  // The source may have been compiled for a variant such as sm_90a.
  std::string Target = W.Target;
  for (const char *Suffix : {"a", "f"})
    if (Ptx.find(".target " + W.Target + Suffix) != std::string::npos)
      Target += Suffix;
  return runNvcc(W, Id,
                 {"-cubin", Option, Name + ".ptx", "-o", Name + ".cubin"},
                 Output, Target);
}

/// The recorder must not make a block too large to launch.
std::string registerLimit(const Record &Probe) {
  Numbers Block = parseNumbers(Probe.text("block"), 3);
  int64_t Threads = Probe.has("program")
                        ? 1024
                        : (Block[0] * Block[1] * Block[2] / 128 + 1) * 128;
  return "-maxrregcount=" +
         std::to_string(std::clamp<int64_t>(RegistersPerBlock / Threads / 8 * 8,
                                            64, MaxRegisters));
}

bool isOfVariable(const Site &S, const std::string &Name) {
  std::string Full = "::" + demangle(S.Variable), Tail = "::" + Name;
  return Full.size() >= Tail.size() &&
         Full.compare(Full.size() - Tail.size(), Tail.size(), Tail) == 0;
}

bool mayBeInSpace(const Site &S, const Record &Probe) {
  return S.Space == TraceSpace::Generic ||
         S.Space == static_cast<TraceSpace>(Probe.number("space"));
}

/// Marks the sites that may be the access \p Which, and those on its lines.
void markSites(const std::vector<Site> &Sites, const Record &Probe,
               const std::string &Which, std::vector<Record> &Marks) {
  std::string Variable = Probe.text("variable");
  bool IsNamed = std::any_of(Sites.begin(), Sites.end(), [&](const Site &S) {
    return !S.Variable.empty() && isOfVariable(S, Variable);
  });
  std::vector<size_t> Candidates;
  bool HasExactLine = false;
  for (size_t Index = 0; Index < Sites.size(); ++Index) {
    const Site &S = Sites[Index];
    if (!mayBeInSpace(S, Probe) ||
        (IsNamed && !S.Variable.empty() && !isOfVariable(S, Variable)))
      continue;
    if (S.Operation != Probe.text(Which + "Operation")) {
      // Of `+=` in a loop the compiler may keep only the load or the store.
      if (Probe.text("action") == "count" &&
          isOnLines(S.Instruction, Probe, Which, true))
        Marks[Index].add(Which, false);
      continue;
    }
    Candidates.push_back(Index);
    HasExactLine |= isOnLines(S.Instruction, Probe, Which, false);
  }
  auto IsFlagged = [&](size_t Index, bool NeedsCaller) {
    const PtxInstruction &I = Sites[Index].Instruction;
    return isOnLines(I, Probe, Which, !HasExactLine) &&
           (!NeedsCaller || isOnLines(I, Probe, "caller", true));
  };
  // The caller shows only where the helper was inlined.
  bool HasCaller = std::any_of(Candidates.begin(), Candidates.end(),
                               [&](size_t I) { return IsFlagged(I, true); });
  for (size_t Index : Candidates)
    Marks[Index].add(Which, IsFlagged(Index, HasCaller));
}

/// Counting also records the candidates on other lines, as the compiler moves
/// loads. A complete trace has no room for them, so a probe of a fault takes
/// them only when its own lines have none.
std::vector<Site> chooseSites(const Workspace &W, const Record &Probe,
                              const std::vector<Site> &Sites) {
  std::vector<Record> Marks(Sites.size(), Record("site"));
  std::string Action = Probe.text("action");
  if (Action == "arrivals") {
    for (size_t Index = 0; Index < Sites.size(); ++Index)
      Marks[Index].add(
          "second", isOnLines(Sites[Index].Instruction, Probe, "second", true));
  } else {
    markSites(Sites, Probe, "first", Marks);
    markSites(Sites, Probe, "second", Marks);
  }
  bool TakesOtherLines =
      Action == "count" || Action == "reuse" ||
      ((Probe.has("expectsFault") || Action == "unset") &&
       std::none_of(Marks.begin(), Marks.end(),
                    [](const Record &Mark) { return Mark.number("first"); }));
  std::vector<Site> Chosen;
  for (size_t Index = 0; Index < Sites.size(); ++Index) {
    const Site &S = Sites[Index];
    Record &Mark = Marks[Index];
    if (Action == "unset" && S.Operation != "load" && mayBeInSpace(S, Probe))
      Mark.add("stores", 1);
    else if (TakesOtherLines ? !Mark.has("first")
                             : !Mark.number("first") && !Mark.number("second"))
      continue;
    W.report(Probe.text("id"), Mark.add("width", S.Width)
                                   .add("variable", S.Variable)
                                   .add("variableBytes", S.VariableBytes)
                                   .add("dependsOnMemory", S.DependsOnMemory)
                                   .add("async", S.Instruction.has("cp")));
    Chosen.push_back(S);
  }
  return Chosen;
}

/// Hooks what may order the two accesses of a race, and reports what the trace
/// will not show.
void addOrdering(const Workspace &W, const Record &Probe, const PtxBody &Body,
                 Hooks &Added) {
  std::string Id = Probe.text("id"), Between = Probe.text("between");
  for (const PtxInstruction &I : Body.Instructions) {
    BarrierKind Kind = barrierKind(I);
    if (Kind == BarrierKind::WholeBlock)
      Added.Barriers.push_back(I);
    else if (Kind == BarrierKind::Partial)
      W.report(Id, Record("partial-barrier"));
    // Warp syncs take room in the trace, and order only their own lanes.
    std::optional<Site> Sync = syncSite(I);
    if (!Sync ||
        (Sync->Operation == "warp" && Between != "lanes" && Between != "copy"))
      continue;
    W.report(Id, Record("site").add("sync", Sync->Operation));
    Added.Sites.push_back(*Sync);
  }
}

/// Hooks every barrier and masked intrinsic, and marks the flagged ones.
void addMeetings(const Workspace &W, const Record &Probe, const PtxBody &Body,
                 Hooks &Added) {
  for (const PtxInstruction &I : Body.Instructions) {
    std::optional<Site> S = meetingSite(I);
    if (!S)
      continue;
    // nvcc may repeat an instruction, so it is known by its lines.
    std::string Place;
    for (const SourceLine &L : I.Lines)
      Place += L.File + ":" + std::to_string(L.Line) + " ";
    W.report(Probe.text("id"),
             Record("site")
                 .add("sync", S->Operation)
                 .add("place", Place)
                 .add("first", S->Operation == Probe.text("meeting") &&
                                   isOnLines(I, Probe, "first", false))
                 .add("second", isOnLines(I, Probe, "second", true)));
    Added.Sites.push_back(*S);
    Added.Meetings.push_back(*S);
  }
}

void prepareTrace(const Workspace &W, const PtxModule &Module,
                  const PtxFunction &Kernel, const PtxModule &Recorder,
                  const Record &Probe) {
  std::string Id = Probe.text("id"), Action = Probe.text("action");
  std::vector<Site> Sites;
  Hooks Added;
  for (const PtxFunction &F : Module.functions()) {
    if (F.IsKernel && &F != &Kernel)
      continue;
    PtxBody Body = Module.readBody(F);
    for (Site &S : findSites(Body)) {
      Added.LoadedPointers.insert(S.LoadedPointers.begin(),
                                  S.LoadedPointers.end());
      bool IsBulk = !S.BulkBytes.empty();
      if (Probe.has("expectsFault") && !IsBulk)
        Added.Defused.push_back(S);
      // A bulk copy has bounds, but is no request of a warp.
      if (!IsBulk || Action == "bounds")
        Sites.push_back(std::move(S));
    }
    std::copy_if(Body.Instructions.begin(), Body.Instructions.end(),
                 std::back_inserter(Added.GridReads), readsGrid);
    if (mayBranchOnMemory(Body))
      W.report(Id, Record("data-branches"));
    if (Action == "race")
      addOrdering(W, Probe, Body, Added);
    if (Action == "arrivals")
      addMeetings(W, Probe, Body, Added);
    if (Action == "unset" && std::any_of(Body.Instructions.begin(),
                                         Body.Instructions.end(), hidesStores))
      W.report(Id, Record("hidden-stores"));
  }
  if (!Added.LoadedPointers.empty())
    W.report(Id, Record("loaded-pointers"));
  Sites = chooseSites(W, Probe, Sites);
  if (Sites.empty() && Added.Meetings.empty())
    return W.fail(Id, "nvcc made no instruction for this access");
  Added.Sites.insert(Added.Sites.end(), Sites.begin(), Sites.end());
  assemble(W, Id, Id + ".traced",
           instrumentKernel(Module, Kernel, Added, Recorder),
           registerLimit(Probe));
}

/// What goes wrong here costs the timing and not the verdict.
void prepareFixed(const Workspace &W, const PtxModules &Modules,
                  const Record &Probe) {
  auto Module = Modules.find(Probe.text("fixedBuild"));
  if (Module == Modules.end())
    return;
  std::string Name = Probe.text("id") + ".fixed";
  const PtxFunction *Kernel = chooseKernel(Module->second, Probe);
  if (Kernel && assemble(W, Name, Name, isolateKernel(Module->second, *Kernel),
                         "-Xptxas=-v"))
    W.report(Probe.text("id"), Record("fixed").add("name", Kernel->Name));
}

} // namespace

void prepareProbe(const Workspace &W, const PtxModules &Modules,
                  const Record &Probe) {
  std::string Id = Probe.text("id"), Output;
  if (!Probe.has("build"))
    return;
  for (const std::string &Build : {Probe.text("build"), {RecorderId}})
    if (!Modules.count(Build))
      return W.report(Id, W.results(Build, "failure").at(0));
  const PtxModule &Module = Modules.at(Probe.text("build"));
  const PtxFunction *Kernel = chooseKernel(Module, Probe);
  if (!Kernel && Probe.has("kernel"))
    return W.fail(Id, "nvcc made no kernel that matches " +
                          demangle(Probe.text("kernel")));
  bool IsAssembled = assemble(
      W, Id, Id, Kernel ? isolateKernel(Module, *Kernel) : Module.text(),
      "-Xptxas=-v", &Output);
  W.report(
      Id,
      Record("assembly").add("succeeded", IsAssembled).add("output", Output));
  if (!Kernel || !IsAssembled)
    return;
  W.report(Id, Record("kernel")
                   .add("name", Kernel->Name)
                   .add("parameters", Kernel->ParameterBytes));
  if (Probe.has("blockIndex"))
    prepareTrace(W, Module, *Kernel, Modules.at(RecorderId), Probe);
  prepareFixed(W, Modules, Probe);
}

} // namespace cudamem
