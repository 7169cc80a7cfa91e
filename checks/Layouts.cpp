#include "checks/Layouts.h"

#include "analysis/hardware/Costs.h"
#include "checks/Thresholds.h"
#include "checks/Waste.h"
#include "llvm/Support/MathExtras.h"

namespace cudamem {
namespace {

constexpr uint64_t BankRowBytes = BankCount * BankBytes;
/// Enough for a bit-reversed order over a block's 1,024 threads.
constexpr uint64_t LongestFlatRow = 8 * BankRowBytes;

struct Replay {
  double Actual = 0, Ideal = 0;
};

Replay replay(const Access &A, const std::optional<Relayout> &Layout) {
  Replay Sum;
  for (auto [Lanes, Weight] : A.Patterns) {
    // Padding that breaks a fused access's alignment leaves it in pieces.
    if (Layout && Layout->PadBytes % Lanes.Width)
      Weight *=
          double(std::exchange(Lanes.Width, A.WrittenWidth)) / A.WrittenWidth;
    Cost C = countWavefronts(Layout ? Layout->apply(Lanes) : Lanes, A.Worst.Op);
    Sum.Actual += C.Actual * Weight;
    Sum.Ideal += C.Ideal * Weight;
  }
  return Sum;
}

double ratioAfter(const Relayout &Layout, const Access &A) {
  Replay After = replay(A, Layout);
  return After.Ideal ? After.Actual / After.Ideal : 1;
}

bool cures(const Relayout &Layout, const Access &A) {
  return ratioAfter(Layout, A) <= threshold::CuredRatio;
}

/// A flat array has whatever rows its indices give it.
std::vector<uint64_t> rowLengths(const DeviceVariable &Array, const Access &A) {
  if (Array.Columns)
    return {Array.Columns * Array.ElementBytes};
  if (A.RowBytes)
    return {A.RowBytes};
  if (A.RecordBytes && A.RecordBytes != Array.Bytes &&
      A.RecordBytes <= LongestFlatRow)
    return {A.RecordBytes};
  std::vector<uint64_t> Lengths;
  const Request &R = A.Worst.Lanes;
  for (int64_t Far :
       {laneStride(R).value_or(0), R.Addresses[1] - R.Addresses[0],
        R.Addresses[16] - R.Addresses[0]})
    if (Far >= int64_t(BankRowBytes / 2) && Far % BankBytes == 0)
      Lengths.push_back(Far);
  for (uint64_t Row = BankRowBytes; Row <= LongestFlatRow; Row *= 2)
    Lengths.push_back(Row);
  return Lengths;
}

/// Paddings from the least up, those that keep fused accesses whole first, and
/// then swizzles.
std::vector<Relayout> candidates(const DeviceVariable &Array,
                                 const Access &Conflicted,
                                 llvm::ArrayRef<const Access *> Uses,
                                 LayoutLimits Limits) {
  // Rows have to stay aligned for the widest access.
  uint64_t Written =
      Array.Columns ? std::max<uint64_t>(Array.ElementBytes, 1) : BankBytes;
  if (Limits.IsMatrix)
    Written = MaxAccessBytes;
  uint64_t Fused = Written;
  for (const Access *A : Uses) {
    Written = std::max<uint64_t>(Written, A->WrittenWidth);
    Fused = std::max<uint64_t>({Fused, Written, A->Worst.Lanes.Width});
  }
  std::vector<Relayout> All;
  std::vector<uint64_t> Rows = rowLengths(Array, Conflicted);
  for (bool KeepsFused : {true, false})
    for (uint64_t Row : Rows)
      for (uint64_t Pad = Written; Pad < BankRowBytes && Pad <= Row;
           Pad += Written)
        if (KeepsFused == (Pad % Fused == 0) &&
            Array.Bytes / Row * Pad <= Limits.SpareBytes)
          All.push_back({Row, Pad});
  uint64_t Step = std::max<uint64_t>(Fused, BankBytes);
  for (uint64_t Row : Rows)
    if (uint64_t Period = std::min(Row, BankRowBytes) / Step;
        !Limits.IsMatrix && llvm::isPowerOf2_64(Row) &&
        llvm::isPowerOf2_64(Step) && Period > 1)
      All.push_back(
          {Row, 0, Step, Period, std::max<uint64_t>(BankRowBytes / Row, 1)});
  if (Limits.PrefersSwizzle)
    std::ranges::stable_partition(
        All, [](const Relayout &Each) { return !Each.PadBytes; });
  return All;
}

} // namespace

Request Relayout::apply(Request R) const {
  for (int64_t &Address : R.Addresses) {
    uint64_t Row = uint64_t(Address) / RowBytes;
    Address = PadBytes ? Address + Row * PadBytes
                       : Address ^ Row / RowsAlike % Period * UnitBytes;
  }
  return R;
}

std::optional<Relayout> findRelayout(const Profile &Run,
                                     const Access &Conflicted,
                                     LayoutLimits Limits) {
  const DeviceVariable &Array = Run.Shared[*Conflicted.Variable];
  std::vector<const Access *> Uses;
  for (const Access &A : Run.Accesses)
    if (A.Variable == Conflicted.Variable)
      Uses.push_back(&A);
  auto Total = [&](const std::optional<Relayout> &Layout) {
    double Sum = 0;
    for (const Access *A : Uses)
      Sum += replay(*A, Layout).Actual;
    return Sum;
  };
  double Before = Total(std::nullopt);
  std::optional<Relayout> Partial, Relief;
  for (Relayout &Layout : candidates(Array, Conflicted, Uses, Limits)) {
    // A padding is easier to adopt, even if it cures only this access.
    if (Partial && Partial->PadBytes && !Layout.PadBytes)
      break;
    Layout.RatioLeft = ratioAfter(Layout, Conflicted);
    if (Layout.RatioLeft >= WastefulRatio || Total(Layout) >= Before)
      continue;
    if (llvm::all_of(Uses, [&](const Access *A) { return cures(Layout, *A); }))
      return Layout;
    if (Layout.RatioLeft <= threshold::CuredRatio)
      Partial = Partial.value_or(Layout);
    else if (!Relief || Layout.RatioLeft < Relief->RatioLeft)
      Relief = Layout;
  }
  return Partial ? Partial : Relief;
}

} // namespace cudamem
