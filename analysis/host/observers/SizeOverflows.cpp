// Sizes and offsets that have wrapped by the time that the runtime gets them.

#include "analysis/host/observers/RunView.h"

#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

class SizeOverflows final : public HostObserver {
public:
  explicit SizeOverflows(const RunView &Run) : H(Run.H), Buffers(Run.Buffers) {}

  void allocated(ObjectId Id, const Expr *Site) override {

    check(Buffers.find(Id)->Bytes, Site);
  }
  void copying(const CopyRequest &Request, std::optional<Direction>) override {
    if (Request.IsCudaCall)
      for (const Value *Part : {&Request.Bytes, &Request.To, &Request.From})
        check(*Part, Request.Site);
  }
  void shaped(const ShapeEvent &E) override {
    for (const Value &Blocks : E.Grid)
      check(Blocks, E.Site);
    // An integer argument may be a hash or seed.
    for (const Value &Argument : E.Arguments)
      if (Argument.Kind == ValueKind::Pointer)
        check(Argument, E.Site);
  }

private:
  void check(const Value &Number, const Expr *Site) {
    const Wrap *Cause = H.Values.Wrapped.of(Number, H.Now.active());
    if (!Cause || !Number.isConstant() || H.hasFailed())
      return;
    const auto *Called = dyn_cast_or_null<CallExpr>(Site);
    H.Out.Overflows.push_back(
        {H.Here.eventAt(Site), describe(*Cause, H.Source.Where),
         identifierOf(Called ? Called->getDirectCallee() : nullptr).str()});
  }

  HostCore &H;
  const Allocations &Buffers;
};
} // namespace

std::unique_ptr<HostObserver> observeSizeOverflows(const RunView &Run) {
  return std::make_unique<SizeOverflows>(Run);
}

} // namespace cudamem
