// The bytes of global memory that a run reads and writes, whichever threads do.

#include "analysis/device/observers/LaunchView.h"
#include "llvm/Support/xxhash.h"

namespace cudamem {

namespace {

class Footprints final : public WarpObserver {
public:
  explicit Footprints(const LaunchView &Launch) : Launch(Launch) {}

  void accessed(const AccessEvent &E) override {
    if (E.Source.In != Space::Global || E.Path.Contradicted)
      return;
    std::optional<unsigned> Buffer =
        Launch.Objects.bufferOf(objectOf(E.Address.first(E.Active)));
    if (!Buffer)
      return;
    Sectors &Used = Uses[{*Buffer, E.Source.Op}];
    // Of addresses that data chooses, only the buffer can be compared.
    if (!E.Made || (E.Address.Unknown & E.Active) ||
        Launch.Guesses.those(Role::Loaded, E.Address.StandIns))
      return;
    for (int64_t Address : E.Made->Lanes.Addresses)
      Used[sectorOf(Address)] |= firstLanes(E.Source.Width)
                                 << (Address & (SectorBytes - 1));
  }
  void finish(Profile &Out) override {
    // The order of the sectors must not matter.
    for (const auto &[Use, Used] : Uses) {
      Out.FootprintDigest += hashOf({Use.first, int64_t(Use.second)});
      for (auto [Sector, Bytes] : Used)
        Out.FootprintDigest +=
            hashOf({Use.first, int64_t(Use.second), Sector, Bytes});
    }
  }

private:
  /// A bit for each byte.
  using Sectors = llvm::DenseMap<int64_t, uint32_t>;

  static uint64_t hashOf(llvm::ArrayRef<int64_t> Words) {
    return llvm::xxh3_64bits(
        llvm::StringRef(reinterpret_cast<const char *>(Words.data()),
                        Words.size() * sizeof(int64_t)));
  }

  LaunchView Launch;
  std::map<std::pair<unsigned, Operation>, Sectors> Uses;
};
} // namespace

std::unique_ptr<WarpObserver> observeFootprint(const LaunchView &Launch) {
  return std::make_unique<Footprints>(Launch);
}

} // namespace cudamem
