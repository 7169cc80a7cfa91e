// Which of the launch's buffers the kernel surely touches, where, and as what.

#include "analysis/device/observers/LaunchView.h"
#include "llvm/ADT/SmallSet.h"

namespace cudamem {

namespace {

class BufferUses final : public WarpObserver {
public:
  explicit BufferUses(const LaunchView &Launch)
      : Launch(Launch), Buffers(Launch.Input.Launch.Buffers),
        Users(Buffers.size()), Kinds(Buffers.size()) {}

  void accessed(const AccessEvent &E) override {
    std::optional<unsigned> Buffer =
        Launch.Objects.bufferOf(objectOf(E.Address.first(E.Active)));
    if (Buffer && Seen.insert({E.Number, *Buffer}).second)
      noteNumbers(E.Source, *Buffer);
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
    for (auto [Use, OfBuffer] : llvm::zip(Buffers, Kinds))
      std::tie(Use.NumberBytes, Use.HoldsReals) =
          OfBuffer.size() == 1 ? *OfBuffer.begin() : Kind();
    Out.Launch.Buffers = std::move(Buffers);
    Out.BufferUses = std::move(Users);
  }

private:
  using Kind = std::pair<unsigned, bool>;

  void noteNumbers(const AccessSource &From, unsigned Buffer) {
    clang::QualType Type = From.Expression->getType();
    if (From.IsAddress && Type->isPointerType())
      Type = Type->getPointeeType();
    Layout &Types = Launch.Source.Types;
    if (Type->isVoidType())
      Kinds[Buffer].insert({});
    else
      for (const Member &M : Types.members(Type))
        Kinds[Buffer].insert(
            {M.Type->isArithmeticType() ? Types.size(M.Type) : 0,
             M.Type->isRealFloatingType()});
  }

  LaunchView Launch;
  std::vector<BufferUse> Buffers;
  std::vector<std::optional<unsigned>> Users;
  std::vector<llvm::SmallSet<Kind, 2>> Kinds;
  llvm::DenseSet<std::pair<unsigned, unsigned>> Seen;
};

} // namespace

std::unique_ptr<WarpObserver> observeBufferUses(const LaunchView &Launch) {
  return std::make_unique<BufferUses>(Launch);
}

} // namespace cudamem
