// Reads of where a copy is going that ends at an mbarrier, a pipeline or a
// group's wait, before any such wait.

#include "analysis/device/observers/LaunchView.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

class UnwaitedReads final : public WarpObserver {
public:
  explicit UnwaitedReads(const LaunchView &Launch) : Launch(Launch) {}

  void warpStarted(const WarpPosition &Next, double) override {
    Running = Next.Warp;
    InFlight.clear();
  }
  void spanned(const SpanEvent &E) override {
    if (E.Use.IsAsynchronous && E.Target.Kind == Storage::Shared &&
        InFlight.size() < WarpSize)
      InFlight.push_back({E.Use.Site, E.Address.first(E.Active), E.Use.Bytes});
  }
  void passedBarrier(const BarrierEvent &) override {
    for (Copy &Each : InFlight)
      Each.IsPastBarrier = true;
  }
  void mayHaveWaitedForCopies() override {
    InFlight.clear();
    Waiters.insert(Running);
  }
  void waitedForCopies(unsigned) override { mayHaveWaitedForCopies(); }
  void skippedIterations() override { InFlight.clear(); }
  void accessed(const AccessEvent &E) override;
  void finish(Profile &Out) override;

private:
  struct Copy {
    const Expr *Site;
    int64_t Address, Bytes;
    bool IsPastBarrier = false;
  };
  struct Read {
    Copy Of;
    unsigned Warp;
  };

  LaunchView Launch;
  unsigned Running = 0;
  std::vector<Copy> InFlight;
  llvm::SmallDenseSet<unsigned> Waiters;
  /// By the number of the access.
  std::map<unsigned, Read> Found;
};

void UnwaitedReads::accessed(const AccessEvent &E) {
  if (E.Source.IsVolatile)
    return mayHaveWaitedForCopies();
  if (E.Source.Op != Operation::Load || E.Unsure)
    return;
  for (const Copy &Each : InFlight)
    for (unsigned Lane : lanes(E.Active))
      if (int64_t Offset = E.Address.at(Lane) - Each.Address;
          Offset >= 0 && Offset < Each.Bytes)
        Found.try_emplace(E.Number, Read{Each, Running});
}

void UnwaitedReads::finish(Profile &Out) {
  llvm::SmallPtrSet<const Expr *, 4> Reported;
  for (const auto &[Number, Each] : Found) {
    // One warp may wait, and tell the others by a barrier.
    bool MayBeTold =
        Each.Of.IsPastBarrier && Waiters.size() > Waiters.count(Each.Warp);
    const Access &Load = Out.Accesses[Number];
    if (!MayBeTold && Reported.insert(Each.Of.Site).second)
      Out.Block.UnwaitedReads.push_back({{Load.Where, Load.Function},
                                         Launch.Source.Where.of(Each.Of.Site),
                                         Load.Name});
  }
}
} // namespace

std::unique_ptr<WarpObserver> observeUnwaitedReads(const LaunchView &Launch) {
  return std::make_unique<UnwaitedReads>(Launch);
}

} // namespace cudamem
