#include "tool/select/Suppressions.h"

#include "tool/select/CheckList.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace cudamem {
namespace {

using CheckSet = std::set<llvm::StringRef>;

/// The checks that the parenthesised globs at the start of \p Rest name. With
/// no parentheses, that is all of them.
CheckSet namedChecks(llvm::StringRef Rest) {
  llvm::StringRef List = "*";
  if (Rest.consume_front("("))
    List = Rest.take_until(
        [](char C) { return C == ')' || C == '(' || C == '\n'; });
  CheckSet Checks;
  for (llvm::StringRef Glob : llvm::split(List, ','))
    if (auto Names = llvm::expectedToOptional(checksMatching(Glob.trim())))
      Checks.insert(Names->begin(), Names->end());
  return Checks;
}

void addSpan(std::map<unsigned, unsigned> &Spans, unsigned First,
             unsigned Last) {
  // Spans arrive in the order in which they end, give or take a line.
  while (!Spans.empty() && Spans.rbegin()->second + 1 >= First) {
    auto Previous = std::prev(Spans.end());
    First = std::min(First, Previous->first);
    Last = std::max(Last, Previous->second);
    Spans.erase(Previous);
  }
  Spans[First] = Last;
}

} // namespace

Suppressions::Suppressions(const SourceFile &File) {
  // Spelt in two parts, or clang-tidy would act on this file's own text.
  constexpr llvm::StringLiteral Marker = "NO"
                                         "LINT";
  std::map<CheckSet, std::vector<unsigned>> Open;
  llvm::StringRef Text = File.text();
  for (size_t At = 0; (At = Text.find(Marker, At)) != llvm::StringRef::npos;) {
    unsigned First = File.lineAt(At), Last = First;
    At += Marker.size();
    llvm::StringRef Suffix = Text.substr(At).take_while(llvm::isAlpha);
    At += Suffix.size();
    CheckSet Checks = namedChecks(Text.substr(At));
    if (Checks.empty())
      continue;
    if (Suffix == "BEGIN") {
      Open[Checks].push_back(First);
      continue;
    }
    if (Suffix == "END") {
      std::vector<unsigned> &Starts = Open[Checks];
      if (Starts.empty()) {
        Unpaired.push_back(Last);
        continue;
      }
      First = Starts.back();
      Starts.pop_back();
    } else if (Suffix == "NEXTLINE") {
      First = ++Last;
    } else if (!Suffix.empty()) {
      continue;
    }
    for (llvm::StringRef Check : Checks)
      addSpan(Spans[Check], First, Last);
  }
  for (const auto &[Checks, Starts] : Open)
    llvm::append_range(Unpaired, Starts);
}

bool Suppressions::covers(llvm::StringRef Check, unsigned Line) const {
  auto Entry = Spans.find(Check);
  if (Entry == Spans.end())
    return false;
  auto Next = Entry->second.upper_bound(Line);
  return Next != Entry->second.begin() && std::prev(Next)->second >= Line;
}

} // namespace cudamem
