// The thread number of an OpenMP team, by which each member picks its device.

#ifndef CUDAMEM_ANALYSIS_HOST_TEAM_H
#define CUDAMEM_ANALYSIS_HOST_TEAM_H

#include "analysis/host/HostCore.h"

namespace cudamem {

class Team {
public:
  explicit Team(HostCore &H) : H(H) {}

  /// The number of this thread in the team whose block holds \p Site.
  Value threadNumber(const clang::Expr *Site);
  bool differsInSomeThread(const Value &Device, const Value &Fixed,
                           const clang::Expr *Site) const;

private:
  bool isInTeamBlock(const clang::Expr *Site) const;

  HostCore &H;
  const clang::Stmt *TeamBlock = nullptr;
  Value TeamMember;
};

} // namespace cudamem

#endif
