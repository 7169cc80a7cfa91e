#include "analysis/hardware/Target.h"
#include "runtime-verify/verdicts/Verdicts.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"

namespace cudamem {
namespace {

/// Each warp's registers are allotted in units of this many.
constexpr int64_t RegisterUnit = 256;

int64_t threadsOf(const Record &Launch) {
  Numbers Block = parseNumbers(Launch.text("block"), 3);
  return Block[0] * Block[1] * Block[2];
}

Verification needsGpus(int64_t Count) {
  return inconclusive("needs " + llvm::Twine(Count) + " GPUs");
}

/// For a size that this GPU accepts: it may allow more than the target does.
Verification acceptedHere(const Evidence &E, const llvm::Twine &Detail) {
  uint64_t Allowed = E.Gpu.number("sharedPerBlock");
  const SharedSizeWitness &Size = *E.Found.Evidence.SharedSize;
  if (E.Found.Kind.ends_with("over-limit") &&
      Allowed > Size.LimitBytes + Size.StaticBytes)
    return inconclusive(Detail + ", but this GPU allows a block " +
                        llvm::Twine(Allowed) + " bytes, more than the target");
  return refuted(Detail);
}

const Record *refusedLaunch(const RecordList &Launches) {
  auto Found = llvm::find_if(
      Launches, [](const Record *Launch) { return !succeeded(*Launch); });
  return Found == Launches.end() ? nullptr : *Found;
}

std::string remedyText(const Evidence &E, llvm::StringRef Remedy) {
  const Record *Tried = E.result("remedy");
  if (!Tried)
    return "";
  return ("; " + Remedy + " it " +
          (succeeded(*Tried) ? "succeeds" : "fails too"))
      .str();
}

/// The probe's \p Launch failed, and the program made none as large.
Verification failingLaunch(const Evidence &E, const Record &Launch,
                           const llvm::Twine &Of, const llvm::Twine &After) {
  std::string Detail =
      ("a launch " + Of + " fails with " + Launch.text("status")).str();
  if (E.eventsHere("launch").empty() || E.lacksInputs())
    return confirmed(Detail + After);
  if (E.Found.Evidence.Inputs)
    return E.cleanRun("with these arguments the program's launches here all "
                      "succeed");
  return inconclusive(Detail + ", but the program's run made none so large");
}

Verification programFailed(const Record &Launch, const std::string &Field,
                           const llvm::Twine &After = "") {
  return confirmed("the program's launch fails with " + Launch.text(Field) +
                   After);
}

} // namespace

Verification judgeDynamicSize(const Evidence &E) {
  const SharedSizeWitness &Size = *E.Found.Evidence.SharedSize;
  if (Size.Device >= E.Gpu.number("count"))
    return needsGpus(Size.Device + 1);
  std::string Remedy = remedyText(E, "after opting in");
  RecordList Launches = E.eventsHere("launch");
  if (const Record *Refused = refusedLaunch(Launches))
    return programFailed(*Refused, "status", Remedy);
  std::string Of = llvm::formatv("with {0} bytes", Size.DynamicBytes);
  if (!E.lacksInputs() && llvm::any_of(Launches, [&](const Record *Launch) {
        return uint64_t(Launch->number("shared")) >= Size.DynamicBytes;
      }))
    return acceptedHere(E, "the program's launch " + Of + " succeeds");

  const Record *Launch = E.result("launch"), *Tried = E.result("remedy");
  if (!Launch)
    return E.undecided("the kernel was not launched");
  if (succeeded(*Launch) ||
      (E.Found.Kind == "dynamic-over-limit" && Tried && succeeded(*Tried)))
    return acceptedHere(E, "a launch " + Of + " succeeds");
  const Record *Attributes = E.result("attributes");
  if (!Size.OptInBytes && Attributes &&
      Attributes->number("staticShared") + Size.DynamicBytes <=
          DefaultSharedLimit)
    return inconclusive("the launch fails for another reason than its size");
  return failingLaunch(E, *Launch, Of, Remedy);
}

Verification judgeOptIn(const Evidence &E) {
  const Record *OptIn = E.result("opt-in");
  if (!OptIn)
    return E.undecided("the kernel was not loaded");
  std::string Call = "opting in to " + E.Probe.text("optIn") + " bytes";
  if (succeeded(*OptIn))
    return acceptedHere(E, Call + " succeeds");
  return confirmed(Call + " fails with " + OptIn->text("status") +
                   "; a block may have " + E.Gpu.text("sharedPerBlock"));
}

Verification judgeOccupancy(const Evidence &E) {
  const Record *Occupancy = E.result("occupancy");
  const Record *Attributes = E.result("attributes");
  if (!Occupancy || !Attributes || !Occupancy->number("blocks"))
    return E.undecided("the kernel does not fit this GPU");
  int64_t Blocks = Occupancy->number("blocks");
  int64_t Warps = llvm::divideCeil(threadsOf(E.Probe), WarpSize);
  int64_t Registers = llvm::alignTo(
      std::max<int64_t>(Attributes->number("registers"), 1) * WarpSize,
      RegisterUnit);
  int64_t Otherwise = std::min(
      {E.Gpu.number("blocksPerMultiprocessor"),
       E.Gpu.number("threadsPerMultiprocessor") / WarpSize / Warps,
       E.Gpu.number("registersPerMultiprocessor") / Registers / Warps});
  return (Blocks < Otherwise ? confirmed : refuted)(
      llvm::formatv("blocks resident on a multiprocessor: {0}, of the {1} that "
                    "threads and registers allow",
                    Blocks, Otherwise),
      {{"blocks", double(Blocks)}, {"blocksWithoutShared", double(Otherwise)}});
}

Verification judgeLaunchShape(const Evidence &E) {
  if (const Record *Refused = refusedLaunch(E.eventsHere("launch")))
    return programFailed(*Refused, "status");
  const Record *Launch = E.result("launch");
  if (!Launch)
    return E.undecided("the kernel was not launched");
  std::string Of =
      E.Found.Kind == "grid-size"
          ? "with this grid"
          : llvm::formatv("of {0} threads a block", threadsOf(E.Probe)).str();
  const Record *Tried = E.result("remedy");
  if (succeeded(*Launch) || (Tried && succeeded(*Tried)))
    return refuted("a launch " + Of + " succeeds");
  return failingLaunch(E, *Launch, Of, "");
}

Verification judgePeerAccess(const Evidence &E) {
  if (E.Gpu.number("count") < 2)
    return needsGpus(2);
  bool IsAboutStream = E.Found.Kind == "foreign-stream";
  std::string Remedy = remedyText(E, IsAboutStream ? "in its own GPU's stream"
                                                   : "with access enabled");
  RecordList Launches = E.eventsHere("launch");
  if (const Record *Refused = refusedLaunch(Launches); Refused && IsAboutStream)
    return programFailed(*Refused, "status", Remedy);
  bool AllRan = !Launches.empty();
  for (const Record *Launch : Launches) {
    AllRan &= succeeded(*Launch) && succeeded(*Launch, "outcome");
    for (const std::string &Pointer : Launch->all("device"))
      if (int64_t Owner = parseNumbers(Pointer, 6)[5];
          Owner != Launch->number("gpu") && !succeeded(*Launch, "outcome"))
        return programFailed(
            *Launch, "outcome",
            llvm::formatv(": it runs on GPU {0} with memory of GPU {1}{2}",
                          Launch->number("gpu"), Owner, Remedy));
  }
  if (AllRan && E.sawWholeRun())
    return refuted("the program's launches here all succeed");

  const Record *Launch = E.result("launch"), *Tried = E.result("remedy");
  if (!Launch || !Tried)
    return E.undecided("the kernel was not launched");
  if (succeeded(*Launch))
    return refuted("the launch succeeds across two GPUs as it is");
  // GPUs that cannot be peers at all still show the fault.
  bool CouldBePeers =
      Tried->text("status") != "CUDA_ERROR_PEER_ACCESS_UNSUPPORTED";
  return (succeeded(*Tried) || !CouldBePeers ? confirmed : inconclusive)(
      "the launch fails with " + Launch->text("status") +
          (CouldBePeers ? Remedy : "; these GPUs cannot be peers"),
      {});
}

} // namespace cudamem
