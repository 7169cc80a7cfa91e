#include "tool/output/Wording.h"

#include "files/Paths.h"
#include "files/Text.h"
#include "tool/output/CoverageTable.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

namespace cudamem {
namespace {

/// A comma-separated list without the items that count nothing.
class Tally {
public:
  void add(size_t Count, const llvm::Twine &Text) {
    if (Count)
      Items.push_back(Text.str());
  }
  std::string text() const { return llvm::join(Items, ", "); }

private:
  std::vector<std::string> Items;
};

std::string findingCounts(const Report &Shown) {
  Tally Counts;
  for (Level Severity : {Level::Error, Level::Warning, Level::Note}) {
    size_t Count = llvm::count_if(Shown.Findings, [&](const Finding &F) {
      return F.Severity == Severity;
    });
    Counts.add(Count, counted(Count, nameOf(Severity)));
  }
  for (Verdict Result :
       {Verdict::Confirmed, Verdict::Refuted, Verdict::Inconclusive}) {
    size_t Count = llvm::count_if(Shown.Findings, [&](const Finding &F) {
      return F.Verified && F.Verified->Result == Result;
    });
    Counts.add(Count, llvm::Twine(Count) + " " + nameOf(Result));
  }
  for (bool IsSafe : {true, false}) {
    size_t Count = llvm::count_if(Shown.Findings, [&](const Finding &F) {
      return F.Remedy && F.Remedy->IsSafe == IsSafe;
    });
    Counts.add(Count, llvm::Twine(Count) +
                          (IsSafe ? " that --fix may repair"
                                  : " for which --diff may have a patch"));
  }
  return Counts.text();
}

std::string coverage(const Report &Shown) {
  size_t Unknown = unknownAccesses(Shown);
  size_t Notes =
      llvm::count_if(Shown.Skips, [](const Skipped &S) { return !S.Lost; });
  Tally Seen;
  Seen.add(1, counted(Shown.Kernels.size(), "kernel") + " analysed in " +
                  counted(Shown.Units.size(), "file"));
  Seen.add(Unknown, counted(Unknown, "access") + " left unknown");
  Seen.add(Notes, counted(Notes, "note") + " on coverage");
  return Seen.text();
}

std::string omissions(const Omissions &Left) {
  Tally Counts;
  Counts.add(Left.Fixed, llvm::Twine(Left.Fixed) + " fixed");
  Counts.add(Left.Suppressed, llvm::Twine(Left.Suppressed) + " suppressed");
  Counts.add(Left.InBaseline,
             llvm::Twine(Left.InBaseline) + " in the baseline");
  Counts.add(Left.NotNew, llvm::Twine(Left.NotNew) + " not new");
  Counts.add(Left.Notes, counted(Left.Notes, "note") + " hidden (see --all)");
  Counts.add(Left.ExcludedFiles,
             counted(Left.ExcludedFiles, "file") + " excluded");
  return Counts.text();
}

} // namespace

Level standingLevel(const Finding &Found) {
  return isRefuted(Found) ? Level::Note : Found.Severity;
}

bool isRefuted(const Finding &Found) {
  return Found.Verified && Found.Verified->Result == Verdict::Refuted;
}

std::vector<const Finding *> ranked(const Report &Shown) {
  std::vector<const Finding *> Order;
  llvm::append_range(Order, llvm::make_pointer_range(Shown.Findings));
  auto Rank = [](const Finding *F) {
    // A fault comes before any gain.
    return std::tuple(standingLevel(*F), !F->Worth,
                      F->Worth ? F->Worth->Nanoseconds : 0,
                      F->Worth ? F->Waste : 0);
  };
  llvm::stable_sort(Order, [&](const Finding *A, const Finding *B) {
    return Rank(A) > Rank(B);
  });
  return Order;
}

std::vector<std::vector<const Finding *>> rankedCauses(const Report &Shown) {
  std::vector<std::vector<const Finding *>> Causes;
  std::map<std::pair<llvm::StringRef, llvm::StringRef>, size_t> Index;
  for (const Finding *Found : ranked(Shown)) {
    size_t Own = Causes.size();
    if (Found->Worth && !Found->Worth->Cause.empty())
      Own = Index.try_emplace({Found->Check, Found->Worth->Cause}, Own)
                .first->second;
    Causes.resize(std::max(Causes.size(), Own + 1));
    Causes[Own].push_back(Found);
  }
  return Causes;
}

std::string sameCauseText(const Finding &Found) {
  return "from the same cause: " + Found.Message +
         (Found.Verified ? "; verification: " + verdictText(*Found.Verified)
                         : "");
}

double ratioOf(const AccessFigures &Access) {
  return Access.Known == Basis::Unknown || !Access.Ideal
             ? 0
             : double(Access.Actual) / Access.Ideal;
}

std::string ratioText(const AccessFigures &Access) {
  double Ratio = ratioOf(Access);
  return Ratio > 0 ? llvm::formatv("{0:f1}x", Ratio).str() : "?";
}

std::string figuresText(const AccessFigures &Access) {
  if (Access.Known == Basis::Unknown)
    return "the addresses are not known from the source";
  return llvm::formatv(
      "{0} for {1}, ideal {2} ({3})", costText(Access.Actual, Access.In),
      counted(Access.Requests, "request"), Access.Ideal, nameOf(Access.Known));
}

std::string verdictText(const Verification &Verified) {
  std::string Text = nameOf(Verified.Result).str();
  return Verified.Detail.empty() ? Text : Text + ": " + Verified.Detail;
}

std::string placeText(const Place &Where, const Results &Run) {
  std::string Text = shortPath(Where.File, Run.WorkingDirectory).str();
  // GitHub obeys a line of a log that starts with "::", after any spaces.
  if (Text.find("::") != std::string::npos && Text.front() != '/')
    Text.insert(0, "./");
  if (Where.Line)
    Text += ":" + llvm::utostr(Where.Line);
  if (Where.Line && Where.Column)
    Text += ":" + llvm::utostr(Run.Files[Where.File].shownColumn(Where.Line,
                                                                 Where.Column));
  return Text.empty() ? "cudamem-lint" : Text;
}

std::string fullMessage(const Finding &Found, const Results &Run) {
  std::string Text = Found.Message;
  if (Found.Verified)
    Text += "\nverification: " + verdictText(*Found.Verified);
  for (const Note &N : Found.Notes)
    Text += "\n" +
            (N.Where == Found.Where ? "" : placeText(N.Where, Run) + ": ") +
            N.Message;
  return validText(Text);
}

bool sawNothing(const Report &Result) {
  return Result.Units.empty() && !Result.isComplete();
}

size_t unknownAccesses(const Report &Result) {
  // An access of a template counts once.
  std::set<std::pair<Place, Operation>> Unknown;
  for (const AccessFigures &A : Result.Accesses)
    if (A.Known == Basis::Unknown)
      Unknown.insert({A.Where, A.Op});
  return Unknown.size();
}

std::string summary(const Results &Run) {
  const Report &Shown = Run.Shown;
  std::string Found = findingCounts(Shown);
  size_t Lost =
      llvm::count_if(Shown.Skips, [](const Skipped &S) { return S.Lost; });
  std::vector<std::string> Parts;
  if (Lost)
    Parts.push_back("incomplete: " + counted(Lost, "part") + " not analysed");
  if (!Found.empty())
    Parts.push_back(Found);
  else
    Parts.emplace_back(Lost ? "no findings in the rest" : "no findings");
  Parts.push_back(coverage(Shown));
  if (std::string Left = omissions(Run.Omitted); !Left.empty())
    Parts.push_back(Left);
  if (std::string Judged = judgedText(Run); !Judged.empty())
    Parts.push_back(Judged);
  return llvm::join(Parts, "; ");
}

} // namespace cudamem
