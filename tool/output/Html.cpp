// One page that needs no other file and runs no script.

#include "analysis/hardware/Costs.h"
#include "tool/output/Formats.h"
#include "tool/output/LaneFigure.h"
#include "tool/output/LaneMap.h"
#include "tool/output/Text.h"
#include "tool/output/Wording.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {
namespace {

constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> StyleSheet[] = {
#include "StyleSheet.inc"
};

/// Lines shown on either side of one that has figures or findings.
constexpr unsigned ContextLines = 6;
/// Bytes shown on either side of a finding's start.
constexpr size_t SnippetReach = 200;

std::string escaped(llvm::StringRef Bytes) {
  std::string Safe;
  llvm::raw_string_ostream OS(Safe);
  llvm::printHTMLEscaped(printable(Bytes), OS);
  return Safe;
}

struct LineNotes {
  /// By column and operation, the costliest of an access's instantiations.
  std::map<std::pair<unsigned, Operation>, const AccessFigures *> Accesses;
  /// Positions in the ranking.
  std::vector<size_t> Findings;
};

struct Listing {
  size_t Number = 0;
  std::map<unsigned, LineNotes> Lines;
};

class HtmlWriter {
public:
  HtmlWriter(const Results &Run, llvm::raw_ostream &OS)
      : Run(Run), OS(OS), Ranking(rankedCauses(Run.Shown)) {
    for (const AccessFigures &A : Run.Shown.Accesses) {
      const AccessFigures *&Worst =
          notesAt(A.Where).Accesses[{A.Where.Column, A.Op}];
      if (!Worst || ratioOf(A) > ratioOf(*Worst))
        Worst = &A;
    }
    for (auto [Rank, Cause] : llvm::enumerate(Ranking)) {
      for (const Finding *Found : Cause)
        if (std::vector<size_t> &Ranks = notesAt(Found->Where).Findings;
            !llvm::is_contained(Ranks, Rank))
          Ranks.push_back(Rank);
      for (const Note &N : Cause.front()->Notes)
        notesAt(N.Where);
    }
  }

  void write() {
    OS << "<!DOCTYPE html>\n<html lang=\"en\"><head><meta charset=\"utf-8\">\n"
          "<meta http-equiv=\"Content-Security-Policy\" "
          "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=\"viewport\" content=\"width=device-width\">\n"
          "<title>cudamem-lint report</title>\n<style>\n"
       << StyleSheet[0].second << "</style></head><body>\n";
    writeLaneFigureShapes(OS);
    OS << "<h1>cudamem-lint</h1><p class=\"summary\">" << escaped(summary(Run))
       << "</p>\n";
    skips();
    if (!Ranking.empty())
      OS << "<h2>Findings, costliest first</h2>\n";
    for (auto [Rank, Found] : llvm::enumerate(Ranking))
      finding(Rank, Found);
    if (!Listings.empty())
      OS << "<h2>Source</h2><p class=\"quiet\">Each access shows its cost as a "
            "multiple of the ideal; ~ marks one that rests on assumed values, "
            "and ? an address that depends on data.</p>\n";
    for (const auto &[Path, Lines] : Listings)
      listing(Path, Lines);
    OS << "</body></html>\n";
  }

private:
  LineNotes &notesAt(const Place &Where) {
    return Listings.try_emplace(Where.File, Listing{Listings.size()})
        .first->second.Lines[Where.Line];
  }

  std::string link(const Place &Where) const {
    return llvm::formatv("<a href=\"#f{0}l{1}\">{2}</a>",
                         Listings.at(Where.File).Number, Where.Line,
                         escaped(placeText(Where, Run)));
  }

  void skips() {
    if (Run.Shown.Skips.empty())
      return;
    OS << (Run.Shown.isComplete() ? "<details>"
                                  : "<details open class=\"lost\">")
       << "<summary>Not analysed, or only in part</summary><ul>\n";
    for (const Skipped &Skip : Run.Shown.Skips)
      OS << "<li><code>" << escaped(placeText(Skip.Where, Run)) << "</code> "
         << escaped(Skip.Reason) << "</li>\n";
    OS << "</ul></details>\n";
  }

  void finding(size_t Rank, llvm::ArrayRef<const Finding *> Cause) {
    const Finding &Found = *Cause.consume_front();
    OS << llvm::formatv("<article id=\"n{0}\" class=\"{1}\"><h3>{0}. {2}</h3>"
                        "<p class=\"quiet\"><b class=\"level\">{3}</b> {4} {5}",
                        Rank + 1, nameOf(standingLevel(Found)),
                        escaped(Found.Message), nameOf(Found.Severity),
                        link(Found.Where), escaped("[" + Found.Check + "]"));
    if (Found.Worth)
      OS << " &middot; about " << timeText(Found.Worth->Nanoseconds)
         << " to save";
    OS << "</p>\n";
    snippet(Found.Where);
    if (const AccessWitness *Access = pictured(Found.Evidence))
      writeLaneFigures(*Access, OS);
    OS << "<ul>";
    for (const Note &N : Found.Notes)
      OS << "<li>" << escaped(N.Message) << ' '
         << (N.Where == Found.Where ? "" : link(N.Where)) << "</li>\n";
    for (const Finding *Other : Cause)
      OS << "<li>" << escaped(sameCauseText(*Other)) << ' '
         << link(Other->Where) << "</li>\n";
    OS << "</ul>";
    if (Found.Verified)
      OS << "<p class=\"verdict " << nameOf(Found.Verified->Result) << "\">"
         << escaped("Verification " + verdictText(*Found.Verified)) << "</p>";
    OS << "</article>\n";
  }

  void snippet(const Place &Where) {
    const SourceFile &File = Run.Files[Where.File];
    llvm::StringRef Before = File.before(Where.Line, Where.Column);
    llvm::StringRef Rest =
        File.line(Where.Line).substr(Before.size(), SnippetReach);
    size_t Marked = File.textOf(Where).size();
    OS << "<pre>" << escaped(Before.take_back(SnippetReach).ltrim()) << "<mark>"
       << escaped(Rest.take_front(Marked)) << "</mark>"
       << escaped(Rest.substr(Marked)) << "</pre>\n";
  }

  void chip(const AccessFigures &Access) {
    double Ratio = ratioOf(Access);
    std::string Detail = Access.Kernel + ": " + figuresText(Access);
    OS << llvm::formatv("<span class=\"chip {0}\" title=\"{1}\">{2} {3} {4} "
                        "<b>{5}{6}</b></span>",
                        Ratio >= WastefulRatio ? "costly"
                        : Ratio > 0            ? "ideal"
                                               : "unknown",
                        escaped(Detail), nameOf(Access.In), nameOf(Access.Op),
                        escaped(Access.Name),
                        Access.Known == Basis::Assumed ? "~" : "",
                        ratioText(Access));
  }

  void row(const SourceFile &File, const Listing &Listed, unsigned Line) {
    OS << llvm::formatv("<div id=\"f{0}l{1}\"><i>{1}</i><code>{2}</code>",
                        Listed.Number, Line, escaped(File.line(Line)));
    if (auto Notes = Listed.Lines.find(Line); Notes != Listed.Lines.end()) {
      OS << "<aside>";
      for (size_t Rank : Notes->second.Findings)
        OS << llvm::formatv(
            "<a class=\"chip {0}\" href=\"#n{1}\">finding {1}</a>",
            nameOf(standingLevel(*Ranking[Rank].front())), Rank + 1);
      for (const auto &[Key, Access] : Notes->second.Accesses)
        chip(*Access);
      OS << "</aside>";
    }
    OS << "</div>\n";
  }

  void listing(const std::string &Path, const Listing &Listed) {
    const SourceFile &File = Run.Files[Path];
    OS << "<section><h3>" << escaped(placeText({Path}, Run)) << "</h3>\n";
    unsigned Next = 1;
    for (unsigned Noted : llvm::make_first_range(Listed.Lines)) {
      if (Noted > Next + ContextLines) {
        OS << (Next > 1 ? "<hr>" : "");
        Next = Noted - ContextLines;
      }
      for (; Next <= std::min(Noted + ContextLines, File.lineCount()); ++Next)
        row(File, Listed, Next);
    }
    OS << "</section>\n";
  }

  const Results &Run;
  llvm::raw_ostream &OS;
  std::vector<std::vector<const Finding *>> Ranking;
  std::map<std::string, Listing> Listings;
};

} // namespace

void writeHtml(const Results &Run, llvm::raw_ostream &OS) {
  HtmlWriter(Run, OS).write();
}

} // namespace cudamem
