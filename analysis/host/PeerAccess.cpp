#include "analysis/host/PeerAccess.h"

using namespace clang;

namespace cudamem {

void PeerAccess::grant(Grant Kind, const Value &User, const Value &Owner,
                       bool Allowed, const Expr *Site) {
  // We keep access by device, and another pool of it may still grant that.
  if (Kind == Grant::Pool && !Allowed && HasOwnPools)
    return;
  Work.notePeerAccess();
  H.Here.noteEvent();
  size_t Slot = llvm::find_if(Permissions,
                              [&](const Permission &P) {
                                return P.Kind == Kind && isSame(P.User, User) &&
                                       isSame(P.Owner, Owner);
                              }) -
                Permissions.begin();
  if (Slot == Permissions.size())
    Permissions.push_back({Kind, User, Owner});
  (Allowed ? Permissions[Slot].Granted : Permissions[Slot].Revoked) = Site;
  Held.set(Slot, Value::integer(Allowed));
}

void PeerAccess::reset(const Value &Device, const Expr *Site) {
  for (auto [Slot, P] : llvm::enumerate(Permissions))
    if (P.Kind == Grant::Peer &&
        (isSame(P.User, Device) || isSame(P.Owner, Device))) {
      P.Revoked = Site;
      H.Here.noteEvent();
      Held.set(Slot, Value::integer(0));
    }
}

void PeerAccess::describe(const Value &Owner, const Expr *Site,
                          PassedBuffer &Passed) {
  Storage Kind = Passed.Kind;
  Value User = Gpus.current();
  if ((Kind != Storage::Device && Kind != Storage::Pool) ||
      !(Gpus.surelyDiffer(User, Owner) ||
        Members.differsInSomeThread(User, Owner, Site)))
    return;
  Grant Needed = Kind == Storage::Pool ? Grant::Pool : Grant::Peer;
  Places &Where = H.Source.Where;
  for (const auto &[Slot, P] : llvm::enumerate(Permissions)) {
    bool MayHold = Held.mayBeSet(Slot);
    bool MayApply =
        !Gpus.surelyDiffer(P.User, User) && !Gpus.surelyDiffer(P.Owner, Owner);
    if (MayApply && MayHold && P.Kind == Needed)
      return;
    if (MayApply && MayHold && P.Granted)
      Passed.WrongKindOfGrant = Where.of(P.Granted);
    else if (MayApply && P.Revoked)
      Passed.Revoked = Where.of(P.Revoked);
    else if (MayHold && P.Granted && isSame(P.User, Owner) &&
             isSame(P.Owner, User))
      Passed.ReverseGrant = Where.of(P.Granted);
  }
  if (LastAsked)
    Passed.Asked = Where.of(LastAsked);
  Passed.LacksPeerAccess = true;
}

} // namespace cudamem
