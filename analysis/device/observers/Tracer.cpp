// Writes down the first requests of each access, and the calls that were not
// run.

#include "analysis/device/observers/LaunchView.h"
#include "analysis/facts/Budgets.h"
#include "findings/Words.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace cudamem {

namespace {

class Tracer final : public WarpObserver {
public:
  explicit Tracer(const LaunchView &Launch) : Launch(Launch) {}

  void accessed(const AccessEvent &E) override {
    Traced.resize(std::max<size_t>(Traced.size(), E.Number + 1));
    // One of each kind says more than many alike.
    std::string Doubts;
    llvm::raw_string_ostream OS(Doubts);
    if (!E.Path.Reasons.empty())
      OS << "; the path doubts" << E.Path.Reasons;
    if (E.Path.UnlikelyBranches)
      OS << "; the path goes against the stand-ins";
    if (E.Unsure)
      OS << "; not searched for faults: " << reasonFor(*E.Unsure);
    std::string Cost = "has no figure";
    if (E.Made) {
      auto [Actual, Ideal] = costOf(E.Made->Lanes, E.Source.In, E.Source.Op);
      Cost = llvm::formatv("costs {0}, ideal {1}", Actual, Ideal);
    }
    llvm::StringSet<> &Kinds = Traced[E.Number];
    if (Kinds.size() < budget::MaxTracedRequests &&
        Kinds.insert(Cost + Doubts).second)
      add(E.Source.Reported,
          llvm::formatv("{0} at {2} by lanes {1:x8} {3}; weight {4:F0}{5}",
                        nameOf(E.Source.Op), E.Active, E.Address, Cost,
                        E.Weight, Doubts));
  }
  void called(const Call &C, CallKind How) override {
    if (How >= CallKind::Unseen && C.Site && Calls.insert(C.Site).second)
      add(C.Site, How == CallKind::Unseen
                      ? "the call has no body or model to run"
                      : "the call is too deep in a recursion to run");
  }
  void warpStarted(const WarpPosition &Next, double) override {
    Running = Next;
  }
  void finish(Profile &Out) override { Out.Trace = std::move(Lines); }

private:
  void add(const Expr *Site, const std::string &Text) {
    Lines.push_back({Launch.Source.Where.of(Site),
                     llvm::formatv("warp {0} of block ({1}): {2}", Running.Warp,
                                   llvm::iterator_range(Running.Block), Text)});
  }

  LaunchView Launch;
  WarpPosition Running;
  std::vector<llvm::StringSet<>> Traced;
  llvm::DenseSet<const Expr *> Calls;
  std::vector<TraceLine> Lines;
};

} // namespace

std::unique_ptr<WarpObserver> observeForTrace(const LaunchView &Launch) {
  return std::make_unique<Tracer>(Launch);
}

} // namespace cudamem
