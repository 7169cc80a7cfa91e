#include "analysis/host/Team.h"

using namespace clang;

namespace cudamem {

Value Team::threadNumber(const Expr *Site) {
  // Without -fopenmp the pragma leaves no trace, so the block has to do.
  const Stmt *Block = nullptr;
  walkFunction(H.Here.frame()->Function, [&](const Stmt *S,
                                             ArrayRef<const Stmt *> Ancestors) {
    for (const Stmt *Outer : S == Site ? Ancestors : ArrayRef<const Stmt *>())
      if (isa<CompoundStmt>(Outer) && Outer->getBeginLoc().isFileID())
        Block = Outer;
  });
  if (!isInTeamBlock(Site) || !TeamMember.Symbol) {
    TeamBlock = Block;
    TeamMember = H.Values.symbolic(1, FromThreadNumber);
  }
  return TeamMember;
}

bool Team::isInTeamBlock(const Expr *Site) const {
  Places &Where = H.Source.Where;
  for (const Frame *F = H.Here.frame(); F && TeamBlock;
       Site = F->CallSite, F = F->Caller)
    if (const SourceManager &Sources =
            F->Function->getASTContext().getSourceManager();
        Site && &Where.beside(Site) == &Where.beside(TeamBlock) &&
        Sources.isPointWithin(Sources.getExpansionLoc(Site->getBeginLoc()),
                              TeamBlock->getBeginLoc(), TeamBlock->getEndLoc()))
      return true;
  return false;
}

bool Team::differsInSomeThread(const Value &Device, const Value &Fixed,
                               const Expr *Site) const {
  return (H.Names[Device.Symbol].Origins & ~FromDeviceCount) ==
             FromThreadNumber &&
         Fixed.isConstant() && !Unknowns::mentions(H.Now, FromThreadNumber) &&
         isInTeamBlock(Site);
}

} // namespace cudamem
