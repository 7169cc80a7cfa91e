#include "analysis/device/observers/Gathers.h"

#include <random>

using namespace clang;

namespace cudamem {

namespace {

/// So many that lanes seldom meet in one sector.
constexpr uint64_t ElementsOfLargeTable = 1 << 16;

bool hasByteIndex(const Expr *Site) {
  const auto *Element =
      dyn_cast<ArraySubscriptExpr>(Site->IgnoreParenImpCasts());
  return Element &&
         Element->getIdx()->IgnoreParenImpCasts()->getType()->isCharType();
}

/// The standard fixes this generator's numbers.
const std::array<uint32_t, WarpSize> &draws() {
  static const auto Drawn = [] {
    std::array<uint32_t, WarpSize> Numbers;
    // NOLINTNEXTLINE(bugprone-random-generator-seed): reports must repeat.
    std::ranges::generate(Numbers, std::mt19937());
    return Numbers;
  }();
  return Drawn;
}
} // namespace

std::optional<Sample> typicalSample(const AccessEvent &E,
                                    const WarpPosition &By) {
  const Value &At = E.Address;
  if ((!At.FollowsData && !(At.IsTicket && At.DataStep)) || E.IsPartial)
    return std::nullopt;
  Sample Made = sampleOf(At, E.Active, E.Source.Width, By);
  if (!At.FollowsData) {
    int64_t Turn = 0;
    for (unsigned Lane : lanes(E.Active))
      Made.Lanes.Addresses[Lane] += Turn++ * At.DataStep;
    return Made;
  }
  uint64_t Step =
      llvm::alignTo(std::max<uint64_t>(At.DataStep, 1), E.Source.Width);
  uint64_t Count =
      hasByteIndex(E.Source.Expression) ? UINT8_MAX + 1 : ElementsOfLargeTable;
  if (E.Target && E.Target->Bytes)
    Count = std::clamp<uint64_t>(E.Target->Bytes / Step, 1, Count);
  for (auto [Address, Drawn] : llvm::zip(Made.Lanes.Addresses, draws()))
    Address = Drawn % Count * Step;
  return Made;
}

} // namespace cudamem
