#include "tool/lsp/OpenDocuments.h"

#include "files/Paths.h"

namespace cudamem {
namespace {

using llvm::json::Object;

/// A header is first analysed through so few includers, for a quick answer.
constexpr size_t QuickIncluders = 4;

llvm::Error contentModified() {
  return llvm::make_error<llvm::lsp::LSPError>(
      "the document has changed", llvm::lsp::ErrorCode::ContentModified);
}

} // namespace

OpenDocuments::OpenDocuments(std::unique_ptr<Linter> Tool, Publisher Publish)
    : Tool(std::move(Tool)), Publish(std::move(Publish)),
      Worker([this] { work(); }) {}

OpenDocuments::~OpenDocuments() {
  {
    Lock Held(Mutex);
    IsStopping = Cancelled = true;
  }
  Changed.notify_all();
  Worker.join();
}

void OpenDocuments::invalidate(const std::string &Path, Document &Open) {
  Open.Analysed = nullptr;
  if (Path == Current)
    Cancelled = true;
  Changed.notify_all();
}

void OpenDocuments::invalidateReaders(const std::string &Path) {
  for (auto &[Other, Open] : Documents)
    if (Other == Path || (Open.Analysed && Open.Analysed->dependsOn(Path)))
      invalidate(Other, Open);
  // What the analysis under way reads is not known yet.
  if (IsAnalysing)
    Cancelled = true;
}

void OpenDocuments::dropQuestions(Document &Open) {
  for (auto &[Answer, Send] : std::exchange(Open.Questions, {}))
    Send(contentModified());
}

void OpenDocuments::update(const llvm::lsp::URIForFile &Uri, std::string Text,
                           int64_t Version) {
  std::string Path = realPath(Uri.file());
  Lock Held(Mutex);
  Document &Open = Documents[Path];
  dropQuestions(Open);
  Open.Uri = Uri.uri();
  Open.Text = std::move(Text);
  Open.Version = Version;
  Open.Changed = ++Clock;
  invalidateReaders(Path);
}

void OpenDocuments::close(const llvm::lsp::URIForFile &Uri) {
  Lock Held(Mutex);
  if (auto Open = Documents.extract(realPath(Uri.file()))) {
    dropQuestions(Open.mapped());
    invalidate(Open.key(), Open.mapped());
    invalidateReaders(Open.key());
    Publish(Object{{"uri", Uri.uri()}, {"diagnostics", llvm::json::Array()}});
  }
}

void OpenDocuments::refreshAll() {
  Lock Held(Mutex);
  for (auto &[Path, Open] : Documents)
    invalidate(Path, Open);
}

void OpenDocuments::ask(const llvm::lsp::URIForFile &Uri, Question Answer,
                        Reply Send) {
  Lock Held(Mutex);
  auto Open = Documents.find(realPath(Uri.file()));
  if (Open == Documents.end())
    return Send(nullptr);
  Open->second.Questions.emplace_back(std::move(Answer), std::move(Send));
  // The pass through a header's other includers can wait.
  if (auto Busy = Documents.find(Current);
      IsAnalysing && Busy != Documents.end() && Busy->second.Analysed)
    Cancelled = true;
  Changed.notify_all();
}

void OpenDocuments::waitUntilIdle() {
  Lock Held(Mutex);
  Changed.wait(Held, [&] {
    return (Current.empty() || IsAnalysing) &&
           llvm::all_of(llvm::make_second_range(Documents),
                        [](const Document &Open) {
                          return Open.Analysed && Open.Questions.empty();
                        });
  });
}

std::string OpenDocuments::nextPath() const {
  std::string Next;
  std::tuple<bool, bool, uint64_t> Highest;
  for (const auto &[Path, Open] : Documents) {
    bool IsAsked = !Open.Questions.empty();
    std::tuple Urgency(IsAsked, !Open.Analysed, Open.Changed);
    if ((IsAsked || !Open.Analysed || Open.Analysed->isProvisional()) &&
        Urgency > Highest)
      std::tie(Next, Highest) = std::tie(Path, Urgency);
  }
  return Next;
}

void OpenDocuments::work() {
  for (Lock Held(Mutex); !IsStopping;) {
    Current = nextPath();
    Cancelled = false;
    if (Current.empty()) {
      Changed.notify_all();
      Changed.wait(Held);
    } else if (Document &Open = Documents[Current];
               Open.Analysed && !Open.Questions.empty()) {
      answer(Held);
    } else {
      analyse(Held);
    }
  }
}

void OpenDocuments::analyse(Lock &Held) {
  DocumentView Start{.Path = Current};
  Start.Run.WorkingDirectory = realPath(".");
  Overlay Texts;
  for (const auto &[Path, Open] : Documents) {
    Texts[Path] = Open.Text;
    Start.Uris[Path] = Open.Uri;
  }
  Effort Limits{&Cancelled};
  if (!Documents[Current].Analysed)
    Limits.MaxIncluders = QuickIncluders;
  IsAnalysing = true;
  Changed.notify_all();
  Held.unlock();
  auto Result = std::make_shared<AnalysedDocument>(*Tool, std::move(Start),
                                                   std::move(Texts), Limits);
  llvm::json::Array Diagnostics = diagnostics(Result->view());
  Held.lock();
  IsAnalysing = false;
  if (Cancelled)
    return;
  Document &Open = Documents[Current];
  Open.Analysed = std::move(Result);
  Publish(Object{{"uri", Open.Uri},
                 {"version", Open.Version},
                 {"diagnostics", std::move(Diagnostics)}});
}

void OpenDocuments::answer(Lock &Held) {
  Document &Open = Documents[Current];
  auto [Answer, Send] = std::move(Open.Questions.front());
  Open.Questions.pop_front();
  std::shared_ptr<AnalysedDocument> Analysed = Open.Analysed;
  Held.unlock();
  llvm::json::Value Result = Answer(*Analysed);
  Held.lock();
  if (Cancelled)
    Send(contentModified());
  else
    Send(std::move(Result));
}

} // namespace cudamem
