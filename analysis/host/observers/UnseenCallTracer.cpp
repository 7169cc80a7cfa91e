// Writes down the calls at which the host run had to assume the worst.

#include "analysis/host/observers/RunView.h"

using namespace clang;

namespace cudamem {

namespace {

class UnseenCallTracer final : public HostObserver {
public:
  explicit UnseenCallTracer(const RunView &Run) : H(Run.H) {}

  void called(const Call &C, CallKind How) override {
    bool IsOwn =
        !C.Callee || (!isInLibrary(C.Callee) && !C.Callee->getBuiltinID());
    if (How >= CallKind::Unseen && IsOwn && Traced.insert(C.Site).second)
      H.Out.Trace.push_back(
          {H.Here.placeOf(C.Site),
           "host: the call is not followed, and may use all that has escaped"});
  }

private:
  HostCore &H;
  llvm::DenseSet<const Expr *> Traced;
};

} // namespace

std::unique_ptr<HostObserver> observeForTrace(const RunView &Run) {
  return std::make_unique<UnseenCallTracer>(Run);
}

} // namespace cudamem
