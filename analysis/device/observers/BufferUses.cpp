// Which of the launch's buffers the kernel surely touches, and where.

#include "analysis/device/observers/LaunchView.h"

namespace cudamem {

namespace {

class BufferUses final : public WarpObserver {
public:
  explicit BufferUses(const LaunchView &Launch)
      : Launch(Launch), Buffers(Launch.Input.Launch.Buffers),
        Users(Buffers.size()) {}

  void accessed(const AccessEvent &E) override {
    std::optional<unsigned> Buffer =
        Launch.Objects.bufferOf(objectOf(E.Address.first(E.Active)));
    if (!Buffer || E.Path.UnlikelyBranches)
      return;
    if (!E.Path.Reasons.has(Doubt::Flag) && !Users[*Buffer])
      Users[*Buffer] = E.Number;
    if (!E.Made)
      return;
    auto [Low, High] = std::ranges::minmax(E.Made->Lanes.Addresses);
    BufferUse &Use = Buffers[*Buffer];
    if (!objectOf(Low) && !objectOf(High)) {
      Use.Lowest = std::min(Use.Lowest, Low);
      Use.Highest = std::max(Use.Highest, High + E.Source.Width);
    }
  }
  void finish(Profile &Out) override {
    Out.Launch.Buffers = std::move(Buffers);
    Out.BufferUses = std::move(Users);
  }

private:
  LaunchView Launch;
  std::vector<BufferUse> Buffers;
  std::vector<std::optional<unsigned>> Users;
};

} // namespace

std::unique_ptr<WarpObserver> observeBufferUses(const LaunchView &Launch) {
  return std::make_unique<BufferUses>(Launch);
}

} // namespace cudamem
