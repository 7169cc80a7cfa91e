#include "tool/select/Grade.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"

namespace cudamem {

bool Grade::covers(const Grade &Other) const {
  return Other.Severity <= Severity && (!Cost || Other.Cost / 2 < Cost);
}

Grade gradeOf(const Finding &Found) {
  // Wasted bytes will not do: they grow with the size of the problem.
  constexpr uint64_t Percent = 100;
  const Witness &Seen = Found.Evidence;
  uint64_t Cost = 0;
  if (Seen.Access && Seen.Access->Ideal)
    Cost = llvm::SaturatingMultiply(Seen.Access->Actual, Percent) /
           Seen.Access->Ideal;
  else if (Seen.Copy)
    Cost = llvm::SaturatingMultiply(Seen.Copy->Repeats.value_or(0), Percent);
  return {Found.Severity, Cost};
}

size_t removeKnown(std::vector<Finding> &Findings,
                   llvm::function_ref<Grades &(const Finding &)> KnownLike,
                   llvm::StringRef WasMilder) {
  // The worst choose first, lest a mild one use up the entry that they need.
  std::vector<Finding *> WorstFirst;
  llvm::append_range(WorstFirst, llvm::make_pointer_range(Findings));
  llvm::stable_sort(WorstFirst, [](const Finding *A, const Finding *B) {
    return gradeOf(*A) > gradeOf(*B);
  });
  llvm::DenseSet<const Finding *> Covered;
  for (const Finding *Found : WorstFirst) {
    Grades &Known = KnownLike(*Found);
    auto Entry = llvm::find_if(Known, [&](const auto &Each) {
      return Each.second && Each.first.covers(gradeOf(*Found));
    });
    if (Entry == Known.end())
      continue;
    Covered.insert(Found);
    if (!--Entry->second)
      Known.erase(Entry);
  }
  std::vector<Finding> Left;
  for (Finding &Found : Findings) {
    if (Covered.contains(&Found))
      continue;
    if (!KnownLike(Found).empty())
      Found.Notes.push_back({Found.Where, WasMilder.str()});
    Left.push_back(std::move(Found));
  }
  Findings = std::move(Left);
  return Covered.size();
}

} // namespace cudamem
