#include "checks/FairLaunches.h"

#include "analysis/facts/Shapes.h"

namespace cudamem {

namespace {

bool hasFault(const Facts &Run, const Launch &L, const ShapeFault &Fault) {
  return llvm::is_contained(shapeFaults(Run.Kernels[L.Kernel], L), Fault);
}

bool failsForEveryInput(const Trial &Tried, const Launch &L,
                        const ShapeFault &Fault) {
  unsigned Reached = 0;
  for (const Facts &Other : Tried.Asked.Scenarios) {
    bool IsMade = false, Fails = false;
    for (const Launch &Each : Other.Launches) {
      IsMade |= Each.where() == L.where();
      Fails |= Each.where() == L.where() && hasFault(Other, Each, Fault);
    }
    if (IsMade && !Fails)
      return false;
    Reached += IsMade;
  }
  // Only the small scenario tells a block that is too large from one for a size
  // that is.
  return Reached > 1 && (Fault.Is != ShapeFault::LargeBlock ||
                         Tried.launchIn(Scenario::Small, L.where()));
}

/// A function out of sight may well keep to the limit, unless it deals in sizes
/// of 64 bits.
bool mayBeCapped(const Trial &Tried, InputSet Inputs) {
  return llvm::any_of(
      llvm::enumerate(Tried.Asked.Inputs), [&](const auto &Each) {
        return isIn(Inputs, Each.index()) &&
               Each.value().From == InputSource::Result && !Each.value().IsWide;
      });
}

/// Whether an empty axis shares out one count, which the kernel guards. A block
/// that is an input too may be meant to suit that count.
bool isRoundedDown(const Trial &Tried, const SiteInputs &Site,
                   const Launch &L) {
  return llvm::any_of(llvm::seq(3), [&](int Axis) {
    return !L.Grid[Axis] &&
           isIn(Site.GuardedAxes & ~Site.RoundedUpAxes, Axis) &&
           std::has_single_bit(Tried.variable(Site.Grid[Axis]));
  });
}

/// A count that has wrapped to nothing is far larger for the next size.
bool isRemainder(const Trial &Tried, const Launch &Ragged, InputSet Inputs) {
  return std::cmp_less_equal(volume(Ragged.Grid), Tried.largestOf(Inputs));
}

/// Whether the grid would do as a block, and the block is a count over that
/// grid. Unless the grid is fixed, the kernel must be given that count.
bool isSwapped(const Trial &Tried, const Launch &L, const SiteInputs &Site) {
  if (volume(L.Grid) < WarpSize || volume(L.Grid) > MaxBlockThreads)
    return false;
  for (auto [Threads, Blocks] : llvm::zip(*L.Block, L.Grid))
    for (size_t Index :
         indicesOf(Site.Block & (Site.grid() ? Site.Passed : ~InputSet(0))))
      if (Blocks > 1 && Threads > 1 &&
          std::abs(Tried.Run.Given->Values[Index] -
                   int64_t(Threads) * Blocks) <= Blocks)
        return true;
  return false;
}

/// Nearly every grid of two dimensions passes 65,535 rows at some size, and
/// nearly every block that is passed in passes 1,024 threads.
Judgement judgePastLimit(const Trial &Tried, const Launch &L,
                         const ShapeFault &Fault) {
  SiteInputs Site = Tried.Asked.at(L.where());
  InputSet Inputs = inputsOf(Site, Fault);
  if (mayBeCapped(Tried, Inputs) || !Tried.fitsInMemory())
    return {Level::Note};
  if (Fault.Is == ShapeFault::LargeBlock) {
    return isSwapped(Tried, L, Site)
               ? Judgement{Level::Warning,
                           "the block grows with the input and the grid "
                           "does not; are they swapped?"}
               : Judgement{Level::Note};
  }
  if (!Site.ChoosesGridX && L.Grid[0] && Inputs == Site.grid() &&
      L.Grid[3 - Fault.Axis] <= MaxGrid[1] && L.Grid[0] <= MaxGrid[1])
    return {Level::Warning,
            "only this axis grows with the input, and x has room for it"};
  if ((Tried.Asked.InHugeProducts & Inputs) &&
      Tried.largestOf(Inputs) == L.Grid[Fault.Axis])
    return {Level::Warning, "it has a block for each item, and the code "
                            "provides for 2^31 items in all"};
  return {Level::Note};
}
} // namespace

llvm::SmallVector<ShapeFault, 1> shapeFaults(const Kernel &K, const Launch &L) {
  llvm::SmallVector<ShapeFault, 1> Found;
  if (L.Block && !volume(*L.Block))
    Found.push_back({ShapeFault::EmptyBlock});
  else if (L.HasEmptyGrid)
    Found.push_back({ShapeFault::EmptyGrid});
  if (L.Block &&
      (volume(*L.Block) >
           std::min(K.MaxThreads.value_or(MaxBlockThreads), MaxBlockThreads) ||
       (*L.Block)[2] > MaxBlockDepth))
    Found.push_back({ShapeFault::LargeBlock});
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    if (L.Grid[Axis] > MaxGrid[Axis])
      Found.push_back({ShapeFault::LargeGrid, Axis});
    if (K.Cluster && L.Grid[Axis] % (*K.Cluster)[Axis])
      Found.push_back({ShapeFault::BrokenCluster, Axis});
  }
  return Found;
}

InputSet inputsOf(const SiteInputs &Site, const ShapeFault &Fault) {
  return Fault.Is <= ShapeFault::LargeBlock  ? Site.Block
         : Fault.Is == ShapeFault::EmptyGrid ? Site.grid()
                                             : Site.Grid[Fault.Axis];
}

std::optional<Judgement> judgeLaunch(const Trial &Tried, const Launch &L,
                                     const ShapeFault &Fault) {
  SiteInputs Site = Tried.Asked.at(L.where());
  InputSet Inputs = inputsOf(Site, Fault);
  Scenario::Kind Is = Tried.kind();
  if (Is == Scenario::Defaults)
    return Judgement{Level::Error};
  bool HasWrapped =
      std::ranges::count(Tried.Run.Overflows, L.where(), &SizeOverflow::where);
  if (Is == Scenario::Huge || Is == Scenario::Larger || HasWrapped)
    return std::nullopt;
  // A grid that is empty for all that was tried may only need a larger input.
  bool IsEmpty =
      Fault.Is == ShapeFault::EmptyGrid || Fault.Is == ShapeFault::EmptyBlock;
  if (Is == Scenario::Round && !IsEmpty && failsForEveryInput(Tried, L, Fault))
    return Judgement{Level::Warning,
                     "it works for no other input that was tried"};
  if (Tried.areInGivenRanges(Inputs))
    return Judgement{Level::Warning, "the settings allow such inputs"};
  Judgement Fair{Level::Note};
  const Launch *Round = Tried.launchIn(Scenario::Round, L.where());
  const Launch *Ragged = Tried.launchIn(Scenario::Ragged, L.where());
  if (Fault.Is == ShapeFault::LargeBlock && Tried.areNamed(Inputs))
    Fair = {Level::Warning, "the code's own check allows this value"};
  else if (Is == Scenario::PastLimit &&
           (Fault.Is == ShapeFault::LargeBlock ||
            (Fault.Is == ShapeFault::LargeGrid && Fault.Axis)))
    Fair = judgePastLimit(Tried, L, Fault);
  else if (Is == Scenario::Ragged && Fault.Is == ShapeFault::BrokenCluster &&
           Round && Round->Grid != L.Grid)
    Fair = {Level::Warning, "round the grid up to whole clusters"};
  else if (Is == Scenario::Round && IsEmpty && std::has_single_bit(Inputs) &&
           Ragged && isRemainder(Tried, *Ragged, Inputs) &&
           !hasFault(*Tried.sibling(Scenario::Ragged), *Ragged, Fault))
    Fair = {Level::Warning,
            "nothing is left for it when the size is a round one"};
  else if (Is == Scenario::PastLimit && Fault.Is == ShapeFault::EmptyGrid)
    Fair = isRoundedDown(Tried, Site, L) && !(Round && Round->HasEmptyGrid)
               ? Judgement{Level::Warning, "the kernel is written for any "
                                           "size, but the grid is rounded down"}
               : Fair;
  else
    return std::nullopt;
  return Tried.mayBeRefused(L.where(), Inputs) ? Judgement{Level::Note} : Fair;
}

} // namespace cudamem
