#include "checks/Waste.h"

#include "analysis/hardware/Costs.h"
#include "analysis/hardware/Lanes.h"
#include "checks/Assumptions.h"
#include "checks/Thresholds.h"

namespace cudamem {
namespace {

/// How often each distance between neighbouring lanes occurs.
std::map<int64_t, unsigned> laneStrides(const Request &R) {
  std::map<int64_t, unsigned> Counts;
  int64_t Previous = R.Addresses[firstLane(R.Active)];
  for (unsigned Lane : lanes(R.Active & (R.Active - 1)))
    ++Counts[R.Addresses[Lane] - std::exchange(Previous, R.Addresses[Lane])];
  return Counts;
}

/// What the kernel's accesses to a space would cost if all were ideal.
double idealTraffic(const Profile &Run, Space In) {
  double Total = 0;
  for (const Access &A : Run.Accesses)
    if (A.Worst.In == In && !A.IsAlternative)
      Total += A.Known != Basis::Unknown ? A.Ideal
               : In == Space::Global     ? A.Requests * A.ElementBytes
                                         : A.Requests;
  return Total;
}

double wastedBytes(const Access &A) {
  return (A.Actual - A.Ideal) * SectorBytes;
}

/// Lanes in no order come from a hash or a permutation that is there by design.
bool isScattered(const Request &R) {
  std::map<int64_t, unsigned> Strides = laneStrides(R);
  // Rows of a triangular matrix are all different, but they rise.
  return Strides.size() > threshold::MaxRegularStrides &&
         Strides.begin()->first < 0 && Strides.rbegin()->first > 0;
}

bool holdsForAllValues(const Access &A) {
  return !A.Only && !A.IsLibraryState && !isScattered(A.Worst.Lanes);
}

/// The time model lacks the tensor cores, behind which a mild conflict may
/// hide.
bool mayBeHidden(const Kernel &K, const Access &A) {
  return K.MovesMatrices && A.Variable && A.ratio() < threshold::MildRatio;
}

KernelGain gainOf(const Facts &All, const Profile &Run, const Access &A) {
  if (walksLongRow(Run, A))
    if (std::optional<KernelGain> Shared = gainFromSharing(All, Run))
      return *Shared;
  auto IsAlike = [&, Cause = arrayOf(Run, A)](const Access &Other) {
    return Other.Worst.In == A.Worst.In &&
           isWasteful(Other.Actual, Other.Ideal) &&
           Other.Only.has_value() == A.Only.has_value() &&
           arrayOf(Run, Other) == Cause;
  };
  return gainFrom(All, Run, {IsAlike});
}

} // namespace

std::vector<Wasteful> wastefulAccesses(const Facts &All, Space In) {
  std::vector<Wasteful> Found;
  std::map<std::pair<Place, Operation>, std::vector<Wasteful>> ByPlace;
  for (const Profile &Run : All.Profiles) {
    double LeastWaste = threshold::ShareThatMatters * idealTraffic(Run, In);
    std::map<std::pair<std::string, bool>, KernelGain> Gains;
    for (const Access &A : Run.Accesses)
      if (A.Worst.In == In && isWasteful(A.Actual, A.Ideal)) {
        auto [Entry, IsNew] =
            Gains.try_emplace({arrayOf(Run, A), A.Only.has_value()});
        if (IsNew)
          Entry->second = gainOf(All, Run, A);
        ByPlace[{A.Where, A.Worst.Op}].push_back(
            {Run, A, Entry->second,
             Entry->second.IsWorthIt && holdsForAllValues(A) &&
                 !mayBeHidden(All.Kernels[Run.Kernel], A) &&
                 A.Actual - A.Ideal >= LeastWaste,
             costOf(A.Worst.Lanes, In, A.Worst.Op)});
      }
  }
  Found.reserve(ByPlace.size());
  for (const auto &[Where, Runs] : ByPlace)
    Found.push_back(*llvm::max_element(Runs, [](const auto &A, const auto &B) {
      auto Rank = [](const Wasteful &W) {
        return std::tuple(W.Matters, W.Made.Known == Basis::Exact,
                          wastedBytes(W.Made));
      };
      return Rank(A) < Rank(B);
    }));
  return Found;
}

std::optional<int64_t> laneStride(const Request &R) {
  for (auto [Stride, Count] : laneStrides(R))
    if (Stride && Count * 4 >= (laneCount(R.Active) - 1) * 3)
      return std::abs(Stride);
  return std::nullopt;
}

void finish(Draft Finding, const Facts &All, const Wasteful &W) {
  const Access &A = W.Made;
  Finding->Message += assumptionsText(A);
  if (A.Worst.Expression != A.Where)
    Finding.note(A.Worst.Expression, "the access itself is here");
  if (A.HelperCall && llvm::any_of(W.Run.Accesses, [&](const Access &Other) {
        return Other.Where == A.Where && Other.Worst.In == A.Worst.In &&
               Other.Worst.Op == A.Worst.Op && Other.Known != Basis::Unknown &&
               !isWasteful(Other.Actual, Other.Ideal);
      }))
    Finding.note(*A.HelperCall, "for this call of '{0}', though not for all",
                 A.Function);
  Finding->Waste = wastedBytes(A);
  state(Finding, All, W.Run, W.Gained, arrayOf(W.Run, A));
  Finding->Evidence.Access = A.Worst;
  Finding.launch(All, W.Run);
}

} // namespace cudamem
