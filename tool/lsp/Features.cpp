#include "tool/lsp/Features.h"

#include "analysis/frontend/Tokens.h"
#include "files/Paths.h"
#include "files/Text.h"
#include "tool/output/LaneMap.h"
#include "tool/output/Text.h"
#include "tool/output/Wording.h"
#include "llvm/Support/FormatVariadic.h"

namespace cudamem {
namespace {

namespace lsp = llvm::lsp;
using llvm::json::Array;
using llvm::json::Object;

constexpr size_t MaxHoverEntries = 4;

lsp::Range rangeOf(const DocumentView &Seen, const Place &Where) {
  const SourceFile &File = Seen.Run.Files[Where.File];
  auto At = [&](unsigned Line, unsigned Column) {
    Line = std::max(Line, 1U);
    return lsp::Position(Line - 1, File.utf16Column(Line, Column) - 1);
  };
  return {At(Where.Line, Where.Column), Where.EndLine
                                            ? At(Where.EndLine, Where.EndColumn)
                                            : At(Where.Line, UINT_MAX)};
}

std::string uriOf(const DocumentView &Seen, const std::string &Path) {
  auto Open = Seen.Uris.find(Path);
  return Open != Seen.Uris.end() ? Open->second : "file://" + uriPath(Path);
}

/// The first token of the document that is \p Name and precedes one of \p Next.
std::optional<Place> findUse(const DocumentView &Seen, llvm::StringRef Name,
                             std::initializer_list<llvm::StringRef> Next) {
  const SourceFile &File = Seen.Run.Files[Seen.Path];
  std::vector<llvm::StringRef> Tokens = tokenize(File.text());
  for (auto [Token, After] : llvm::zip(Tokens, llvm::drop_begin(Tokens)))
    if (Token == Name && llvm::is_contained(Next, After)) {
      size_t Offset = Token.begin() - File.text().begin();
      unsigned Line = File.lineAt(Offset);
      unsigned Column = Offset - File.offsetOf(Line, 1) + 1;
      return Place{Seen.Path, Line, Column, Line,
                   Column + unsigned(Token.size())};
    }
  return std::nullopt;
}

/// A finding in a header shows at the launch or call here that leads to it, or
/// else at the include.
Place anchorOf(const DocumentView &Seen, const Finding &Found) {
  if (Found.Where.File == Seen.Path)
    return Found.Where;
  for (const Note &N : Found.Notes)
    if (N.Where.File == Seen.Path)
      return N.Where;
  llvm::StringRef Function = Found.Function;
  if (auto Call = findUse(Seen, Function.drop_front(Function.rfind(':') + 1),
                          {"(", "<"}))
    return *Call;
  const SourceFile &File = Seen.Run.Files[Seen.Path];
  llvm::StringRef Header = llvm::sys::path::filename(Found.Where.File);
  for (unsigned Line = 1; Line <= File.lineCount(); ++Line)
    if (File.line(Line).contains("include") && File.line(Line).contains(Header))
      return {Seen.Path, Line};
  return {Seen.Path, 1};
}

Object diagnostic(const DocumentView &Seen, const Place &Anchor,
                  const Place &Where, Level Severity, llvm::StringRef Code,
                  llvm::StringRef Message) {
  constexpr int Severities[] = {3, 2, 1};
  std::string Prefix =
      Where.File == Seen.Path ? "" : placeText(Where, Seen.Run) + ": ";
  return Object{{"range", rangeOf(Seen, Anchor)},
                {"severity", Severities[llvm::to_underlying(Severity)]},
                {"code", Code.str()},
                {"source", "cudamem-lint"},
                {"message", validText(Prefix + Message.str())}};
}

Object diagnostic(const DocumentView &Seen, const Finding &Found) {
  Array Related;
  auto Relate = [&](const Place &Where, llvm::StringRef Message) {
    Related.push_back(
        Object{{"location", Object{{"uri", uriOf(Seen, Where.File)},
                                   {"range", rangeOf(Seen, Where)}}},
               {"message", validText(Message)}});
  };
  if (Found.Where.File != Seen.Path)
    Relate(Found.Where, Found.Message);
  for (const Note &N : Found.Notes)
    Relate(N.Where, N.Message);
  Object Result = diagnostic(Seen, anchorOf(Seen, Found), Found.Where,
                             Found.Severity, Found.Check, Found.Message);
  Result["relatedInformation"] = std::move(Related);
  return Result;
}

std::optional<Request> remedyFor(const DocumentView &Seen,
                                 const AccessFigures &Access) {
  for (const Finding &Found : Seen.Run.Shown.Findings) {
    const AccessWitness *Witness = pictured(Found.Evidence);
    if (Witness && Found.Where == Access.Where && Witness->Op == Access.Op &&
        Witness->Lanes.Addresses == Access.Example.Addresses)
      return Witness->Remedied;
  }
  return std::nullopt;
}

std::string describe(const DocumentView &Seen, const AccessFigures &Access) {
  std::string Text = llvm::formatv(
      "{0} {1} of '{2}' in {3}: {4}\n{5}\n", nameOf(Access.In),
      nameOf(Access.Op), printable(Access.Name), printable(Access.Kernel),
      Access.Known == Basis::Unknown ? "unknown" : ratioText(Access),
      figuresText(Access));
  if (Access.Known != Basis::Unknown)
    for (const std::string &Row : drawLanes(Access.Example, Access.In,
                                            Access.Op, remedyFor(Seen, Access)))
      Text += Row + "\n";
  return Text;
}

std::vector<const AccessFigures *> innermostAccesses(const DocumentView &Seen,
                                                     lsp::Position Cursor) {
  std::vector<const AccessFigures *> Found;
  lsp::Range Narrowest;
  for (const AccessFigures &Access : Seen.Run.Shown.Accesses) {
    const Place &Where = Access.Where;
    if (Where.File != Seen.Path || Where.Line - 1 > unsigned(Cursor.line) ||
        Where.EndLine <= unsigned(Cursor.line))
      continue;
    lsp::Range Covered = rangeOf(Seen, Where);
    if (!Covered.contains(Cursor) ||
        (!Found.empty() && !Narrowest.contains(Covered)))
      continue;
    if (Covered != std::exchange(Narrowest, Covered))
      Found.clear();
    Found.push_back(&Access);
  }
  return Found;
}

} // namespace

Array diagnostics(const DocumentView &Seen) {
  Array All;
  for (const Finding &Found : Seen.Run.Shown.Findings)
    All.push_back(diagnostic(Seen, Found));
  // Half-typed code is the compiler's to complain of, so these stay quiet.
  for (const Skipped &Skip : Seen.Run.Shown.Skips)
    if (Skip.Lost || !Skip.Where.Line)
      All.push_back(diagnostic(
          Seen, Skip.Where.File == Seen.Path ? Skip.Where : Place{Seen.Path},
          Skip.Where, Level::Note, "not-analysed", Skip.Reason));
  return All;
}

llvm::json::Value hover(const DocumentView &Seen, lsp::Position Cursor,
                        bool AsMarkdown) {
  std::vector<const AccessFigures *> Accesses = innermostAccesses(Seen, Cursor);
  if (Accesses.empty())
    return nullptr;
  llvm::stable_sort(Accesses,
                    [](const AccessFigures *A, const AccessFigures *B) {
                      return ratioOf(*A) > ratioOf(*B);
                    });
  // No line starts with the user's text, so none can close the fence.
  std::string Text;
  for (const AccessFigures *Access :
       llvm::ArrayRef(Accesses).take_front(MaxHoverEntries))
    Text += AsMarkdown ? "```text\n" + describe(Seen, *Access) + "```\n"
                       : describe(Seen, *Access);
  if (Accesses.size() > MaxHoverEntries)
    Text += llvm::formatv("and {0} more, none costlier\n",
                          Accesses.size() - MaxHoverEntries);
  return Object{
      {"contents", Object{{"kind", AsMarkdown ? "markdown" : "plaintext"},
                          {"value", Text}}},
      {"range", rangeOf(Seen, Accesses.front()->Where)}};
}

bool isShownOn(const DocumentView &Seen, const Finding &Found,
               const lsp::Range &Selected) {
  Place Anchor = anchorOf(Seen, Found);
  return int(Anchor.Line) - 1 <= Selected.end.line &&
         int(std::max(Anchor.Line, Anchor.EndLine)) > Selected.start.line;
}

llvm::json::Value quickFix(const DocumentView &Seen, const Finding &Found) {
  Object Changes;
  for (const auto &[Range, Text] : Found.Remedy->Edits) {
    std::string Stored =
        Seen.Run.Files[Range.File].withLineEnds(Text, Range.Line);
    Changes.try_emplace(uriOf(Seen, Range.File), Array())
        .first->second.getAsArray()
        ->push_back(Object{{"range", rangeOf(Seen, Range)},
                           {"newText", validText(Stored)}});
  }
  return Object{{"title", validText(Found.Remedy->Title)},
                {"kind", "quickfix"},
                {"isPreferred", Found.Remedy->IsSafe},
                {"diagnostics", Array{diagnostic(Seen, Found)}},
                {"edit", Object{{"changes", std::move(Changes)}}}};
}

} // namespace cudamem
