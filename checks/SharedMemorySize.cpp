#include "checks/Findings.h"

#include "analysis/facts/Shapes.h"
#include "checks/Thresholds.h"
#include "checks/Trial.h"

namespace cudamem {
namespace {

struct Limit {
  uint64_t Bytes = 0;
  /// Such as "sm_86" or "any GPU".
  std::string Holder;
};

/// The tightest limit of the targets, or with none the loosest of all GPUs.
Limit limitOf(const Facts &All, QueriedSize Of) {
  auto Less = [&](const Target &A, const Target &B) {
    return (A.*Of)() < (B.*Of)();
  };
  if (All.Options.Targets.empty())
    return {(*llvm::max_element(knownTargets(), Less).*Of)(), "any GPU"};
  const Target &Tightest = *llvm::min_element(All.Options.Targets, Less);
  return {(Tightest.*Of)(), Tightest.name()};
}

/// Code under a condition may be meant for a larger GPU than the target.
Level levelOfExcess(const Event &At, uint64_t Bytes) {
  bool FitsSomewhere = llvm::any_of(knownTargets(), [&](const Target &T) {
    return Bytes <= T.sharedPerBlock();
  });
  return At.IsGuarded || (At.IsConditional && FitsSomewhere) ? Level::Note
                                                             : Level::Error;
}

void checkStatic(const Facts &All, unsigned Index, Findings &Out) {
  const Kernel &K = All.Kernels[Index];
  Limit Most = limitOf(All, &Target::staticSharedLimit);
  if (K.StaticSharedBytes <= Most.Bytes)
    return;
  const DeviceVariable &Largest = *llvm::max_element(
      K.Shared, [](auto &A, auto &B) { return A.Bytes < B.Bytes; });
  Draft Finding =
      Out.report(Level::Error, "static-over-limit", {Largest.Where, K.Function},
                 "'{0}' has {1} of static shared memory, and {2} are allowed",
                 K.Name, bytesText(K.StaticSharedBytes), bytesText(Most.Bytes));
  for (const DeviceVariable &Array : K.Shared)
    if (K.Shared.size() > 1)
      Finding.note(Array.Where, "'{0}' takes {1}", Array.Name,
                   bytesText(Array.Bytes));
  if (K.StaticSharedBytes <= limitOf(All, &Target::sharedPerBlock).Bytes)
    Finding.note(K.Where, "more needs 'extern __shared__' and an opt-in with "
                          "cudaFuncSetAttribute");
  Finding->Waste = K.StaticSharedBytes;
  Finding->Evidence.SharedSize = {K.StaticSharedBytes, 0, Most.Bytes};
  Finding->Evidence.Launch = All.witnessFor(Index);
}

std::optional<uint64_t> sizeOf(const Facts &All, std::optional<uint64_t> Known,
                               QueriedSize Queried) {
  return Queried ? limitOf(All, Queried).Bytes : Known;
}

void checkOptIn(const Facts &All, const OptIn &O, Findings &Out) {
  std::optional<uint64_t> Bytes = sizeOf(All, O.Bytes, O.Queried);
  if (!O.Kernel || !Bytes)
    return;
  const Kernel &K = All.Kernels[*O.Kernel];
  Limit Most = limitOf(All, &Target::sharedPerBlock);
  uint64_t Total = *Bytes + K.StaticSharedBytes;
  if (Total <= Most.Bytes)
    return;
  Draft Finding =
      Out.report(levelOfExcess(O, Total), "opt-in-over-limit", O.Chain.back(),
                 "opting '{0}' in to {1} of shared memory{2} fails: a block "
                 "gets at most {3} on {4}",
                 K.Name, bytesText(*Bytes),
                 K.StaticSharedBytes ? ", besides its static " +
                                           bytesText(K.StaticSharedBytes) + ","
                                     : "",
                 bytesText(Most.Bytes), Most.Holder);
  if (O.Queried)
    Finding.note(O.where(), "the most that works is sharedMemPerBlockOptin, "
                            "less the kernel's static shared memory");
  Finding.calls(O.Chain);
  Finding->Evidence.SharedSize = {K.StaticSharedBytes, *Bytes, Most.Bytes,
                                  Bytes};
  Finding->Evidence.Launch = All.witnessFor(*O.Kernel);
}

void checkOnceOnly(const Facts &All, const OptIn &O, Findings &Out) {
  if (!O.IsOnlyOnce || !All.ServesAnyDevice || !O.Kernel || !O.Bytes)
    return;
  const Kernel &K = All.Kernels[*O.Kernel];
  if (*O.Bytes + K.StaticSharedBytes <= DefaultSharedLimit)
    return;
  Out.report(Level::Warning, "opt-in-once", O.Chain.back(),
             "'{0}' is opted in to {1} of shared memory only once, so its "
             "launches fail on a second device",
             K.Function, bytesText(*O.Bytes))
      .note(O.where(), "an opt-in holds for one device; make it before each "
                       "launch, or keep a flag for each device")
      .calls(O.Chain);
}

bool mayBeFor(const OptIn &O, const Launch &L) {
  return O.Kernel.value_or(L.Kernel) == L.Kernel;
}

bool optsInSomewhere(const Facts &All, const Launch &L) {
  return All.Lost != HostLoss::None ||
         llvm::any_of(All.OptIns,
                      [&](const OptIn &O) { return mayBeFor(O, L); });
}

void finish(Draft Finding, const Facts &All, const Launch &L, uint64_t Dynamic,
            uint64_t Allowed) {
  Finding.calls(L.Chain);
  Finding->Evidence.SharedSize = {
      All.Kernels[L.Kernel].StaticSharedBytes, Dynamic, Allowed,
      L.OptedIn.value_or(0) ? L.OptedIn : std::nullopt,
      unsigned(L.Device.Number.value_or(0))};
  Finding->Evidence.Launch = All.witnessFor(L);
}

void checkDynamic(const Facts &All, const Launch &L, Findings &Out) {
  const Kernel &K = All.Kernels[L.Kernel];
  uint64_t Dynamic = sizeOf(All, L.DynamicBytes,
                            L.OptedIn == 0U ? L.Queried : nullptr)
                         .value_or(0),
           Total = Dynamic + K.StaticSharedBytes;
  // An opt-in that is too large has a finding of its own.
  if (!Dynamic || L.IsTestedToFit || L.ExpectsFailure ||
      L.OptedIn.value_or(0) >= Dynamic)
    return;
  std::string Asks =
      llvm::formatv("launch of '{0}' asks for {1} of shared memory", K.Name,
                    bytesText(Total));
  if (K.StaticSharedBytes)
    Asks += " (" + bytesText(K.StaticSharedBytes) + " static)";
  Limit Most = limitOf(All, &Target::sharedPerBlock);
  if (Total > Most.Bytes)
    return finish(Out.report(levelOfExcess(L, Total), "dynamic-over-limit",
                             L.Chain.back(),
                             "{0}, and a block gets at most {1} on {2}", Asks,
                             bytesText(Most.Bytes), Most.Holder),
                  All, L, Dynamic, Most.Bytes);
  if (L.OptedIn.value_or(0))
    return finish(Out.report(L.SeesEverything || !L.IsConditional ? Level::Error
                                                                  : Level::Note,
                             "over-opt-in", L.Chain.back(),
                             "{0}, but it opted in to only {1} of dynamic",
                             Asks, bytesText(*L.OptedIn)),
                  All, L, Dynamic, *L.OptedIn);
  bool IsElsewhere = optsInSomewhere(All, L);
  if (Total <= DefaultSharedLimit || !L.OptedIn ||
      (IsElsewhere && !L.SeesEverything))
    return;
  bool IsProved =
      L.SeesEverything || !K.IsVisibleElsewhere || K.IsOptedInNowhere;
  Draft Finding = Out.report(IsProved ? Level::Error : Level::Note,
                             "missing-opt-in", L.Chain.back(),
                             "{0}, but {1} are allowed without an opt-in{2}",
                             Asks, bytesText(DefaultSharedLimit),
                             IsProved ? "" : ", and this file makes none");
  const OptIn *Near = nullptr;
  for (const OptIn &O : All.OptIns)
    if (All.Kernels[O.Kernel.value_or(L.Kernel)].Where == K.Where &&
        (!Near || O.Chain.front().Function == L.Chain.front().Function))
      Near = &O;
  if (Near && Near->Kernel == L.Kernel)
    Finding.step(Near->where(),
                 "this opt-in is not in force on device {0} at the launch",
                 deviceText(L.Device));
  else if (Near)
    Finding.step(Near->where(), "this opt-in is for another instantiation");
  Finding.note(
      L.where(),
      "call cudaFuncSetAttribute with "
      "cudaFuncAttributeMaxDynamicSharedMemorySize first, on each device");
  // The new call must not lower a limit that another has raised.
  bool MayLower =
      (K.IsVisibleElsewhere &&
       llvm::any_of(K.Launches,
                    [&](unsigned Other) {
                      return !All.Launches[Other].SeesEverything;
                    })) ||
      llvm::any_of(All.OptIns, [&](const OptIn &O) {
        return mayBeFor(O, L) && O.Bytes.value_or(UINT64_MAX) > Dynamic;
      });
  if (const auto &At = L.CouldOptIn; At && !MayLower)
    Finding->Remedy =
        Fix{"opt in before the launch",
            {{At->Where,
              llvm::formatv(
                  "cudaFuncSetAttribute({0}, "
                  "cudaFuncAttributeMaxDynamicSharedMemorySize, {1});\n{2}",
                  At->Kernel, At->Bytes, At->Indentation)}},
            /*IsSafe=*/true};
  finish(Finding, All, L, Dynamic, DefaultSharedLimit);
}

void checkGrowth(const Facts &All, const Launch &L, Findings &Out) {
  if (!L.Grows || optsInSomewhere(All, L))
    return;
  bool FailsForOneWarp = L.Grows->Threads && L.Grows->Threads <= WarpSize &&
                         !All.Kernels[L.Kernel].IsVisibleElsewhere;
  finish(Out.report(
             FailsForOneWarp ? Level::Warning : Level::Note, "unbounded",
             L.Chain.back(),
             "launch of '{0}' fails once '{1}' reaches {2:N}: it then needs "
             "over {3} of shared memory, and never opts in{4}",
             All.Kernels[L.Kernel].Name, L.Grows->Name, L.Grows->FailsAt,
             bytesText(DefaultSharedLimit),
             L.Grows->CanBe
                 ? llvm::formatv("; it can be {0:N}", L.Grows->CanBe).str()
                 : ""),
         All, L, L.Grows->BytesThen, DefaultSharedLimit);
}

void checkOccupancy(const Facts &All, const Launch &L, Findings &Out) {
  if (!L.Block || !L.DynamicBytes || volume(*L.Block) > MaxBlockThreads)
    return;
  const Kernel &K = All.Kernels[L.Kernel];
  Target On = All.Options.Targets.empty()
                  ? Target{DefaultTarget.Capability}
                  : *llvm::max_element(All.Options.Targets);
  unsigned Threads = volume(*L.Block), Warps = warpsOf(*L.Block);
  uint64_t Bytes = K.StaticSharedBytes + *L.DynamicBytes;
  unsigned Blocks = On.residentBlocks(Threads, Bytes);
  if (!Blocks || Blocks * 2 > On.residentBlocks(Threads, 0) ||
      Blocks * Warps > threshold::LowOccupancy * On.warpsPerMultiprocessor())
    return;
  finish(Out.report(
             Level::Note, "occupancy", L.Chain.back(),
             "{0} of shared memory a block hold '{1}' to {2} of {3} warps on a "
             "multiprocessor of {4}",
             bytesText(Bytes), K.Name, Blocks * Warps,
             On.warpsPerMultiprocessor(), On.name()),
         All, L, *L.DynamicBytes, On.sharedPerMultiprocessor());
}

/// A size that nothing bounds has its note already. It is a fault if the code
/// itself allows the value, or caps the size too high.
std::optional<Judgement> judge(const Trial &Tried, const Launch &L) {
  InputSet Inputs = Tried.Asked.at(L.where()).SharedBytes;
  if (Tried.kind() == Scenario::Defaults)
    return Judgement{Level::Error};
  if (Tried.areInGivenRanges(Inputs) && Tried.kind() != Scenario::Huge)
    return Judgement{Level::Warning, "the settings allow such inputs"};
  if (Tried.mayBeRefused(L.where(), Inputs))
    return std::nullopt;
  if (Tried.areNamed(Inputs))
    return Judgement{Level::Warning, "the code's own check allows this value"};
  const Launch *Larger = Tried.launchIn(Scenario::Larger, L.where());
  if (Tried.kind() == Scenario::Large && Larger &&
      Larger->DynamicBytes == L.DynamicBytes &&
      !(Tried.Run.Given->AtNamedValue & Inputs))
    return Judgement{Level::Warning, "the code caps the size, but too high"};
  return std::nullopt;
}

void checkTrial(const Trial &Tried, Findings &Out) {
  for (const Launch &L : Tried.Run.Launches) {
    std::optional<Judgement> Fair = judge(Tried, L);
    size_t Before = Out.All.size();
    if (Fair)
      checkDynamic(Tried.Run, L, Out);
    // A size that is right for one input is no fix.
    if (Out.All.size() > Before)
      Tried.state(Out.latest(), *Fair, Tried.Asked.at(L.where()).SharedBytes)
          ->Remedy.reset();
  }
}

} // namespace

void checkSharedMemorySize(const Facts &All, Findings &Out) {
  for (unsigned Index = 0; Index < All.Kernels.size(); ++Index)
    checkStatic(All, Index, Out);
  for (const OptIn &O : All.OptIns) {
    checkOptIn(All, O, Out);
    checkOnceOnly(All, O, Out);
  }
  for (const Launch &L : All.Launches) {
    checkDynamic(All, L, Out);
    checkGrowth(All, L, Out);
    checkOccupancy(All, L, Out);
  }
  for (const Trial &Tried : trialsOf(All))
    checkTrial(Tried, Out);
}

} // namespace cudamem
