#include "findings/Report.h"

#include "llvm/ADT/STLExtras.h"

#include <tuple>

namespace cudamem {
namespace {

template <class T> void moveInto(std::vector<T> &To, std::vector<T> &From) {
  To.insert(To.end(), std::make_move_iterator(From.begin()),
            std::make_move_iterator(From.end()));
}

/// Sorts by key and keeps, for each, the first item of the highest rank.
template <class T, class KeyFunction, class RankFunction>
void keepBest(std::vector<T> &Items, KeyFunction Key, RankFunction Rank) {
  llvm::stable_sort(Items, [&](const T &A, const T &B) {
    auto Order = Key(A) <=> Key(B);
    return Order == 0 ? Rank(A) > Rank(B) : Order < 0;
  });
  auto Same = [&](const T &A, const T &B) { return Key(A) == Key(B); };
  Items.erase(llvm::unique(Items, Same), Items.end());
}

auto startOf(const Place &P) { return std::tie(P.File, P.Line, P.Column); }

} // namespace

bool Report::isComplete() const {
  return llvm::none_of(Skips, [](const Skipped &S) { return S.Lost; });
}

Report merge(std::vector<Report> Parts) {
  Report All;
  for (Report &Part : Parts) {
    moveInto(All.Findings, Part.Findings);
    moveInto(All.Accesses, Part.Accesses);
    moveInto(All.Skips, Part.Skips);
    moveInto(All.Units, Part.Units);
    moveInto(All.Kernels, Part.Kernels);
    moveInto(All.Sites, Part.Sites);
    moveInto(All.Trace, Part.Trace);
    moveInto(All.Footprints, Part.Footprints);
  }
  auto Unranked = [](const auto &) { return 0; };
  keepBest(
      All.Findings,
      [](const Finding &F) {
        return std::tuple_cat(startOf(F.Where), std::tie(F.Check));
      },
      // A probe is built from the finding's unit, so that should hold its code.
      [](const Finding &F) {
        return std::tuple(F.Severity, !F.IsLinked, F.Waste,
                          F.Unit == F.Where.File);
      });
  keepBest(
      All.Accesses,
      [](const AccessFigures &A) {
        return std::tie(A.Where, A.Kernel, A.In, A.Op, A.Name);
      },
      [](const AccessFigures &A) { return -static_cast<int>(A.Known); });
  keepBest(
      All.Skips, [](const Skipped &S) { return std::tie(S.Where, S.Reason); },
      [](const Skipped &S) { return S.Lost; });
  keepBest(All.Units, [](const Unit &U) { return std::tie(U.File); }, Unranked);
  keepBest(All.Kernels, startOf, Unranked);
  // What one file never reaches in a header, another may.
  keepBest(
      All.Sites,
      [](const SiteCoverage &S) { return std::tie(S.Where, S.Kind); },
      [](const SiteCoverage &S) {
        return std::pair(S.Why != Gap::NotReached, S.Why);
      });
  // A template that one file never uses may be analysed through another.
  llvm::erase_if(All.Skips, [&](const Skipped &S) {
    return !S.Lost && llvm::binary_search(All.Kernels, S.Where);
  });
  return All;
}

} // namespace cudamem
