#include "checks/Layouts.h"

#include "checks/Waste.h"
#include "llvm/Support/MathExtras.h"

namespace cudamem {
namespace {

constexpr uint64_t BankRowBytes = BankCount * BankBytes;
/// What is left after a remedy must be no more than this multiple of the ideal.
constexpr double CuredRatio = 1.1;

struct Replay {
  double Actual = 0, Ideal = 0;
};

Replay replay(const Access &A, const std::optional<Relayout> &Layout) {
  Replay Sum;
  for (const WeightedRequest &R : A.Patterns) {
    Cost C =
        countWavefronts(Layout ? Layout->apply(R.Lanes) : R.Lanes, A.Worst.Op);
    Sum.Actual += C.Actual * R.Weight;
    Sum.Ideal += C.Ideal * R.Weight;
  }
  return Sum;
}

/// A flat array has whatever rows its indices give it.
std::vector<uint64_t> rowLengths(const DeviceVariable &Array, const Access &A) {
  if (Array.Columns)
    return {Array.Columns * Array.ElementBytes};
  std::vector<uint64_t> Lengths;
  const Request &R = A.Worst.Lanes;
  for (int64_t Far :
       {laneStride(R).value_or(0), R.Addresses[1] - R.Addresses[0],
        R.Addresses[16] - R.Addresses[0]})
    if (Far >= int64_t(BankRowBytes / 2) && Far % BankBytes == 0)
      Lengths.push_back(Far);
  Lengths.push_back(BankRowBytes);
  return Lengths;
}

} // namespace

Request Relayout::apply(Request R) const {
  for (int64_t &Address : R.Addresses) {
    uint64_t Row = uint64_t(Address) / RowBytes;
    Address = PadBytes ? Address + Row * PadBytes
                       : Address ^ Row % Period * UnitBytes;
  }
  return R;
}

std::optional<Relayout> findRelayout(const Profile &Run,
                                     const Access &Conflicted,
                                     uint64_t SpareBytes) {
  const DeviceVariable &Array = Run.Shared[*Conflicted.Variable];
  std::vector<const Access *> Uses;
  // Rows have to stay aligned for the widest access.
  uint64_t Unit =
      Array.Columns ? std::max<uint64_t>(Array.ElementBytes, 1) : BankBytes;
  for (const Access &A : Run.Accesses) {
    if (A.Variable == Conflicted.Variable) {
      Uses.push_back(&A);
      Unit = std::max<uint64_t>(Unit, A.Worst.Lanes.Width);
    }
  }
  auto Total = [&](const std::optional<Relayout> &Layout) {
    double Sum = 0;
    for (const Access *A : Uses)
      Sum += replay(*A, Layout).Actual;
    return Sum;
  };
  double Before = Total(std::nullopt);
  auto Cures = [&](const Relayout &Layout) {
    Replay After = replay(Conflicted, Layout);
    return After.Actual <= CuredRatio * After.Ideal && Total(Layout) < Before;
  };

  std::vector<uint64_t> Rows = rowLengths(Array, Conflicted);
  for (uint64_t Row : Rows)
    for (uint64_t Pad = Unit; Pad < BankRowBytes && Pad <= Row; Pad += Unit)
      if (Array.Bytes / Row * Pad <= SpareBytes && Cures({Row, Pad}))
        return Relayout{Row, Pad};
  for (uint64_t Row : Rows) {
    uint64_t Step = std::max<uint64_t>(Unit, BankBytes);
    Relayout Swizzle{Row, 0, Step, std::min(Row, BankRowBytes) / Step};
    if (llvm::isPowerOf2_64(Row) && llvm::isPowerOf2_64(Step) &&
        Swizzle.Period > 1 && Cures(Swizzle))
      return Swizzle;
  }
  return std::nullopt;
}

} // namespace cudamem
