#include "checks/Gains.h"

#include "analysis/hardware/Costs.h"
#include "checks/Thresholds.h"

namespace cudamem {

namespace {

/// How often the program makes launches like this one.
double launchesOf(const Facts &All, const Profile &Run) {
  std::map<std::vector<CallStep>, double> ByChain;
  for (unsigned Index : All.Kernels[Run.Kernel].Launches) {
    const Launch &L = All.Launches[Index];
    double Times = 1;
    for (unsigned Loop : L.Loops)
      Times *= All.Loops[Loop].Trips.value_or(threshold::UsualRepeats);
    ByChain[L.Chain] = std::max(ByChain[L.Chain], Times);
  }
  return std::max(llvm::sum_of(llvm::make_second_range(ByChain), 0.0), 1.0);
}

bool isSized(const Profile &Run) {
  return Run.Launch.Site && !Run.Launch.ShapesAssumed;
}

KernelGain gainAt(const Facts &All, const Profile &Run, const Mended &Cause,
                  Size Taken) {
  auto IsOwn = [&](const Access &A) {
    return Cause.Accesses && Cause.Accesses(A);
  };
  auto IsWasteful = [](const Access &A) {
    return isWasteful(A.Actual, A.Ideal);
  };
  auto IsOther = [&](const Access &A) { return IsWasteful(A) && !IsOwn(A); };
  // Waste that only some values bring must not hide this.
  auto IsDoubtful = [&](const Access &A) { return A.Only && !IsOwn(A); };
  auto IsOwnOrDoubtful = [&](const Access &A) { return A.Only || IsOwn(A); };
  double Now = kernelNanoseconds(All, Run, Taken, {IsDoubtful}),
         Alone = kernelNanoseconds(All, Run, Taken,
                                   {IsOwnOrDoubtful, Cause.InRegisters}),
         OnlyOthers = kernelNanoseconds(All, Run, Taken, {IsOther}),
         Best = kernelNanoseconds(All, Run, Taken,
                                  {IsWasteful, Cause.InRegisters});
  // Either of two causes may hide the other's cost.
  return {std::max(Now / Alone, 1.0), std::max({Now / Best, Now / Alone, 1.0}),
          std::max({Now - Alone, std::min(OnlyOthers, Now) - Best, 0.0}), Taken,
          std::max(Now / Alone, std::min(OnlyOthers, Now) / Best) >=
              threshold::GainThatMatters};
}
} // namespace

KernelGain gainFrom(const Facts &All, const Profile &Run, const Mended &Cause) {
  bool IsSized = isSized(Run);
  KernelGain Gained =
      gainAt(All, Run, Cause, IsSized ? Size::AsLaunched : Size::FillingTheGpu);
  double Times = launchesOf(All, Run);
  // Only a whole program shows that a small launch is all there is.
  if (IsSized && !Gained.IsWorthIt && !All.HasMain && !All.IsReachedByMain)
    Gained = gainAt(All, Run, Cause, Size::FillingTheGpu);
  Gained.Nanoseconds *= Times;
  return Gained;
}

std::optional<KernelGain> gainFromSharing(const Facts &All,
                                          const Profile &Run) {
  auto IsRow = [&](const Access &A) { return walksLongRow(Run, A); };
  for (unsigned Index : All.Kernels[Run.Kernel].Profiles) {
    const Profile &Each = All.Profiles[Index];
    auto IsItsRow = [&](const Access &A) { return walksLongRow(Each, A); };
    if (!isSized(Each) || kernelNanoseconds(All, Each, Size::AsLaunched) <
                              threshold::GainThatMatters *
                                  kernelNanoseconds(All, Each, Size::AsLaunched,
                                                    {IsItsRow, nullptr, true}))
      return std::nullopt;
  }
  double Now = kernelNanoseconds(All, Run, Size::AsLaunched),
         Shared = kernelNanoseconds(All, Run, Size::AsLaunched,
                                    {IsRow, nullptr, true});
  return KernelGain{.Alone = Now / Shared,
                    .WithOthers = Now / Shared,
                    .Nanoseconds = (Now - Shared) * launchesOf(All, Run),
                    .IsWorthIt = true,
                    .SharesRows = true};
}

void state(Draft Finding, const Facts &All, const Profile &Run,
           const KernelGain &Gained, llvm::StringRef Cause) {
  const Kernel &K = All.Kernels[Run.Kernel];
  Finding->Worth = {
      Gained.Nanoseconds, Gained.Alone, Gained.WithOthers,
      llvm::formatv("{0}:{1} {2}", K.Where.File, K.Where.Line, Cause)};
  bool GainsAlone = Gained.Alone >= threshold::LeastStatedGain;
  std::string Text = Gained.Taken == Size::FillingTheGpu
                         ? "on a full GPU, this kernel would "
                         : "this kernel would ";
  Text += GainsAlone ? llvm::formatv("be about {0:F1}x faster without it",
                                     Gained.Alone)
                           .str()
                     : "gain little without it";
  if (Gained.WithOthers >= Gained.Alone * threshold::GainThatMatters)
    Text += llvm::formatv(
        ", and {0}{1:F1}x{2} with its other wasteful accesses mended too",
        GainsAlone ? "" : "be about ", Gained.WithOthers,
        GainsAlone ? "" : " faster");
  Finding.note(Finding->Where, "{0}", Text);
}

} // namespace cudamem
