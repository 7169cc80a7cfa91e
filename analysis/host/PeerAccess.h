// Which devices may use the memory of which others.

#ifndef CUDAMEM_ANALYSIS_HOST_PEERACCESS_H
#define CUDAMEM_ANALYSIS_HOST_PEERACCESS_H

#include "analysis/host/Devices.h"
#include "analysis/host/Team.h"

namespace cudamem {

/// Access to a device's own allocations, or to those from its pools.
enum class Grant { Peer, Pool };

class PeerAccess {
public:
  PeerAccess(HostCore &H, Devices &Gpus, const Team &Members, PendingWork &Work)
      : H(H), Gpus(Gpus), Members(Members), Work(Work), Held(H) {}

  /// Lets \p User reach the memory of \p Owner, or no longer.
  void grant(Grant Kind, const Value &User, const Value &Owner, bool Allowed,
             const clang::Expr *Site);
  void ask(const clang::Expr *Site) { LastAsked = Site; }
  /// More than one pool of a device may be in use, each with its own access.
  void noteOwnPool() { HasOwnPools = true; }
  void reset(const Value &Device, const clang::Expr *Site);

  /// Says so in \p Passed, if the current device surely cannot use it.
  void describe(const Value &Owner, const clang::Expr *Site,
                PassedBuffer &Passed);

private:
  struct Permission {
    Grant Kind;
    Value User, Owner;
    const clang::Expr *Granted = nullptr, *Revoked = nullptr;
  };

  HostCore &H;
  Devices &Gpus;
  const Team &Members;
  PendingWork &Work;
  /// A slot for each permission.
  Ledger Held;
  std::vector<Permission> Permissions;
  const clang::Expr *LastAsked = nullptr;
  bool HasOwnPools = false;
};

} // namespace cudamem

#endif
