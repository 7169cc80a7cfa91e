#include "tool/output/CoverageTable.h"

#include "tool/output/Text.h"
#include "tool/output/Wording.h"

namespace cudamem {

std::array<SiteCounts, 3> countSites(const Report &Result) {
  std::array<SiteCounts, 3> Counts{{{SiteKind::Launch, "launches"},
                                    {SiteKind::Copy, "copies"},
                                    {SiteKind::Barrier, "barriers"}}};
  for (const SiteCoverage &Site : Result.Sites) {
    SiteCounts &Own = Counts[size_t(Site.Kind)];
    ++Own.All;
    if (Site.Why)
      Own.Rest[*Site.Why].push_back(&Site.Where);
    else
      ++Own.Judged;
  }
  return Counts;
}

std::string judgedText(const Results &Run) {
  std::vector<std::string> Parts;
  std::map<Gap, size_t> Reasons;
  for (const SiteCounts &Of : countSites(Run.Shown)) {
    if (Of.All)
      Parts.push_back(llvm::formatv("{0} of {1} {2}", Of.Judged, Of.All,
                                    Of.All == 1 ? nameOf(Of.Kind) : Of.Plural));
    for (const auto &[Why, Places] : Of.Rest)
      Reasons[Why] += Places.size();
  }
  if (Parts.empty())
    return "";
  std::string Text = "judged in full: " + llvm::join(Parts, ", ");
  if (Reasons.empty() || Run.ListsCoverage)
    return Text;
  Gap Commonest = llvm::max_element(Reasons, llvm::less_second())->first;
  return llvm::formatv("{0} ({1}{2}; see --coverage)", Text,
                       Reasons.size() > 1 ? "most often, " : "",
                       reasonFor(Commonest));
}

void writeCoverageText(const Results &Run, llvm::raw_ostream &OS) {
  for (const SiteCounts &Of : countSites(Run.Shown)) {
    OS << Of.Plural << llvm::formatv("\n{0,7}  judged in full\n", Of.Judged);
    for (const auto &[Why, Places] : llvm::reverse(Of.Rest)) {
      OS << llvm::formatv("{0,7}  {1}\n", Places.size(), reasonFor(Why));
      for (const Place *Where : Places)
        OS << "           at " << printable(placeText(*Where, Run)) << '\n';
    }
  }
  OS << '\n';
}

} // namespace cudamem
