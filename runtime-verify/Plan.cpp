#include "runtime-verify/Plan.h"

#include "files/Text.h"
#include "findings/Words.h"
#include "runtime-verify/SourceTree.h"
#include "runtime-verify/probes/device/Trace.h"
#include "runtime-verify/verdicts/Methods.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

#include <cmath>

namespace cudamem {
namespace {

static_assert(int(Space::Global) == int(TraceSpace::Global) &&
              int(Space::Shared) == int(TraceSpace::Shared) &&
              int(Space::Constant) == int(TraceSpace::Constant));

Numbers numbersOf(const Shape &S) { return {S.begin(), S.end()}; }

void addLaunch(Record &Probe, const LaunchWitness &L, uint64_t SharedBytes) {
  Probe.add("kernel", L.MangledName)
      .add("grid", numbersOf(L.Grid))
      .add("block", numbersOf(L.Block))
      .add("shared", SharedBytes);
  for (const auto &[Index, A] : llvm::enumerate(L.Arguments)) {
    Numbers Bytes(A.Size);
    for (const ArgumentSlot &Slot : A.Slots) {
      if (Slot.Offset + Slot.Size > A.Size)
        continue;
      if (Slot.Assumed && !Slot.Buffer && !Slot.Bits)
        Probe.add("switch", Numbers{int64_t(Index), Slot.Offset});
      if (Slot.Buffer)
        Probe.add("pointer", Numbers{int64_t(Index), Slot.Offset, *Slot.Buffer,
                                     Slot.Bits});
      else
        for (unsigned Byte = 0; Byte < std::min(Slot.Size, 8U); ++Byte)
          Bytes[Slot.Offset + Byte] = Slot.Bits >> (8 * Byte) & 0xff;
    }
    Probe.add("argument", Bytes);
  }
  for (const BufferUse &B : L.Buffers)
    Probe.add("buffer",
              Numbers{B.Lowest, B.Highest, int64_t(B.Bytes.value_or(0)),
                      B.NumberBytes, B.HoldsReals});
}

void addLines(Record &Probe, const std::string &Which, const Place &Where,
              const SourceTree &Tree) {
  Probe.add(Which + "File", llvm::sys::path::filename(Where.File).str())
      .add(Which + "Lines", linesOf(Tree, Where));
}

void addAccess(Record &Probe, const std::string &Which, const AccessWitness &A,
               const SourceTree &Tree) {
  addLines(Probe, Which, A.Expression, Tree);
  Probe.add(Which + "Operation", nameOf(A.Op).str());
}

void addTrace(Record &Probe, const Finding &F, const Method &M,
              const SourceTree &Tree) {
  const AccessWitness &A = *F.Evidence.Access;
  addAccess(Probe, "first", A, Tree);
  if (const std::optional<AccessWitness> &Other = F.Evidence.OtherAccess) {
    addAccess(Probe, "second", *Other, Tree);
    Probe.add("between", raceScope(F).str())
        .add("otherBlockIndex", numbersOf(Other->BlockIndex));
  } else if (F.Where != A.Expression) {
    // A helper that several lines call is told apart by the finding's line.
    addLines(Probe, "caller", F.Where, Tree);
  }
  Probe.add("space", int(A.In))
      .add("variable", A.Variable)
      .add("blockIndex", numbersOf(A.BlockIndex))
      .add("warp", A.Warp)
      .add("width", A.Lanes.Width)
      .add("active", A.Lanes.Active)
      .add("lanes",
           Numbers(A.Lanes.Addresses.begin(), A.Lanes.Addresses.end()));
  if (A.Buffer)
    Probe.add("accessedBuffer", *A.Buffer);
  if (tracesFault(M.Action))
    Probe.add("expectsFault", 1);
}

void addBarrier(Record &Probe, const Finding &F, const SourceTree &Tree) {
  const BarrierWitness &B = *F.Evidence.Barrier;
  addLines(Probe, "first", F.Where, Tree);
  if (B.Elsewhere)
    addLines(Probe, "second", *B.Elsewhere, Tree);
  Probe.add("meeting", F.Kind == "barrier" ? "barrier" : "mask")
      .add("blockIndex", numbersOf(B.BlockIndex));
}

/// A size goes wrong where it is computed, but shows at the call that gets it.
const Place &placeToObserve(const Finding &F) {
  if (F.Check == "index-overflow" && F.Kind == "size")
    for (const Note &Step : llvm::reverse(F.Notes))
      if (Step.IsStep)
        return Step.Where;
  return F.Where;
}

void addWitness(Record &Probe, const Finding &F, const Method &M,
                const SourceTree &Tree) {
  const Witness &W = F.Evidence;
  addLines(Probe, "finding", placeToObserve(F), Tree);
  if (W.Inputs && W.Inputs->CommandLine)
    for (const std::string &Word : *W.Inputs->CommandLine)
      Probe.add("word", Word);
  if (W.Launch && W.Launch->Site)
    addLines(Probe, "launch", *W.Launch->Site, Tree);
  else if (F.Kind == "ping-pong" && W.Copy && W.Copy->Other)
    addLines(Probe, "launch", *W.Copy->Other, Tree);
  if (W.Launch && M.Action != "observe" && F.Kind != "constant-size")
    addLaunch(Probe, *W.Launch,
              W.SharedSize ? W.SharedSize->DynamicBytes
                           : W.Launch->DynamicSharedBytes);
  if (tracesAccesses(M.Action))
    addTrace(Probe, F, M, Tree);
  if (W.Barrier)
    addBarrier(Probe, F, Tree);
  if (W.Order)
    addLines(Probe, "earlier", W.Order->Earlier.Where, Tree);
  if (W.Allocation)
    addLines(Probe, "allocation", *W.Allocation, Tree);
  if (W.SharedSize && W.SharedSize->OptInBytes)
    Probe.add("optIn", *W.SharedSize->OptInBytes);
  else if (W.SharedSize && M.Action == "opt-in")
    Probe.add("optIn", W.SharedSize->DynamicBytes);
  if (W.Peer)
    Probe.add("kernelDevice", W.Peer->KernelDevice)
        .add("ownerDevice", W.Peer->OwnerDevice)
        .add("parameter", W.Peer->Parameter)
        .add("fromPool", W.Peer->FromPool)
        .add("foreignStream", F.Kind == "foreign-stream");
  if (W.Copy)
    Probe.add("bytes", W.Copy->Bytes.value_or(1 << 20))
        .add("way", W.Copy->Way == Direction::HostToDevice   ? "upload"
                    : W.Copy->Way == Direction::DeviceToHost ? "download"
                                                             : "device");
}

void addFlags(Record &Step, const SourceTree &Tree) {
  for (const std::string &Flag : Tree.Flags)
    Step.add("flag", Flag);
  for (const std::string &Target : Tree.SpecificTargets)
    Step.add("specificTarget", Target);
  Step.add("macros", Tree.Macros);
}

class Planner {
public:
  Planner(const Report &R, const VerifyOptions &Options)
      : R(R), Options(Options) {}

  Plan run() {
    P.Settings = Record("settings").add("timeLimit", Options.TimeLimitSeconds);
    for (const Finding &F : R.Findings)
      P.Probes.push_back(addProbe(F));
    return std::move(P);
  }

private:
  static std::string digestOf(const SourceTree &Tree) {
    Record All;
    for (const auto &[Path, Text] : Tree.Files)
      All.add(Path, shortHash(Text));
    addFlags(All, Tree);
    return shortHash(All.line());
  }

  /// A step that compiles \p Tree, whose files go under \p Root.
  Record &addSources(const std::string &Tag, const SourceTree &Tree,
                     const std::string &Root) {
    std::string Id = Tag + "-" + digestOf(Tree);
    auto [Entry, IsNew] = P.Steps.try_emplace(Id, Tag);
    Record &Step = Entry->second;
    if (!IsNew)
      return Step;
    Step.add("id", Id);
    for (const auto &[Path, Text] : Tree.Files)
      P.Files[Root + Path] = Text;
    for (const std::string &File : Tree.Roots)
      Step.add("file", Tree.Files.contains(File) ? Root + File : File);
    addFlags(Step, Tree);
    for (const std::string &Flag : Tree.LinkFlags)
      Step.add("library", Flag);
    // The originals come last, for a header that only a macro names.
    for (const std::string &Prefix : {Root, std::string()}) {
      for (const std::string &Folder : Tree.Includes)
        Step.add("include", Prefix + Folder);
      for (const std::string &Folder : Tree.SystemIncludes)
        Step.add("systemInclude", Prefix + Folder);
    }
    Step.add("include", llvm::sys::path::parent_path(Tree.Roots.back()).str());
    for (const std::string &Folder :
         llvm::concat<const std::string>(Tree.Includes, Tree.SystemIncludes))
      P.Folders.insert(Root + Folder);
    return Step;
  }

  void addProgram(Record &Probe, const Unit &U, const SourceTree &Tree,
                  ProgramUse Use) {
    Record Run("program");
    if (llvm::StringRef Mode = observerMode(Use); !Mode.empty())
      Run.add("mode", Mode.str());
    if (!Options.Program.empty()) {
      for (const std::string &Word : Options.Program)
        Run.add("word", Word);
      std::string Id = CommandId + Run.text("mode");
      P.Steps.emplace(Id, Run.add("id", Id));
      Probe.add("program", Id);
    } else if (U.HasMain) {
      Run.add("executable",
              addSources("executable", Tree, "sources/own").text("id"));
      for (const std::string &Word : Probe.all("word"))
        Run.add("word", Word);
      std::string Id = "program-" + shortHash(Run.line());
      Record &Program = P.Steps.emplace(Id, Run.add("id", Id)).first->second;
      if (Use == ProgramUse::Covered && !Program.has("coverage"))
        Program.add("coverage", 1);
      Probe.add("program", Id);
    }
  }

  std::string addProbe(const Finding &F) {
    const Method *M = methodFor(F);
    auto U = llvm::find_if(
        R.Units, [&](const Unit &Known) { return Known.File == F.Unit; });
    if (!M || U == R.Units.end())
      return "";
    Unit Compiled = *U;
    Compiled.NvccFlags = F.OtherFlags.value_or(U->NvccFlags);
    auto [Entry, IsNew] = Trees.try_emplace({U->File, Compiled.NvccFlags});
    if (IsNew)
      Entry->second = collectSources(Compiled);
    const SourceTree &Tree = Entry->second;

    Record Probe("probe");
    Probe.add("action", M->Action.str())
        .add("finding", F.Check + " " + F.Kind)
        .add("column", F.Where.Column)
        .add("sources", digestOf(Tree));
    addWitness(Probe, F, *M, Tree);
    if (M->Action != "observe" && M->Action != "copy")
      Probe.add("build", addSources("build", Tree, "sources/own").text("id"));
    if (M->Action == "count" && F.Remedy)
      if (std::optional<SourceTree> Fixed = applyFix(Tree, *F.Remedy))
        Probe
            .add("fixedBuild",
                 addSources("build", *Fixed, "sources/" + digestOf(*Fixed))
                     .text("id"))
            .add("sharedGrowthPercent",
                 int(std::ceil(100 * F.Remedy->SharedGrowth)));
    // Without the program, which need not be named again to merge results.
    std::string Id = "probe-" + shortHash(Probe.line());
    if (M->Program == ProgramUse::ForAssumptions
            ? hasAssumptions(F) && !F.Evidence.Inputs
            : M->Program != ProgramUse::None)
      addProgram(Probe, *U, Tree, M->Program);
    P.Steps.emplace(Id, Probe.add("id", Id));
    return Id;
  }

  const Report &R;
  const VerifyOptions &Options;
  Plan P;
  /// By file and flags.
  std::map<std::pair<std::string, std::vector<std::string>>, SourceTree> Trees;
};

} // namespace

Plan makePlan(const Report &R, const VerifyOptions &Options) {
  return Planner(R, Options).run();
}

} // namespace cudamem
