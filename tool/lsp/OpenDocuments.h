// The open documents, and the one thread that analyses them. Only a document's
// newest text is analysed: an edit cancels the work on the one before.

#ifndef CUDAMEM_TOOL_LSP_OPENDOCUMENTS_H
#define CUDAMEM_TOOL_LSP_OPENDOCUMENTS_H

#include "tool/lsp/Document.h"
#include "llvm/ADT/FunctionExtras.h"

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

namespace cudamem {

class OpenDocuments {
public:
  /// Gets the parameters of `textDocument/publishDiagnostics`.
  using Publisher = llvm::unique_function<void(const llvm::json::Value &)>;
  using Question = std::function<llvm::json::Value(AnalysedDocument &)>;
  using Reply = llvm::unique_function<void(llvm::Expected<llvm::json::Value>)>;

  OpenDocuments(std::unique_ptr<Linter> Tool, Publisher Publish);
  ~OpenDocuments();

  void update(const llvm::lsp::URIForFile &Uri, std::string Text,
              int64_t Version);
  void close(const llvm::lsp::URIForFile &Uri);
  /// For when a file that documents may depend on has changed.
  void refreshAll();
  /// Answers once the document's present text has been analysed.
  void ask(const llvm::lsp::URIForFile &Uri, Question Answer, Reply Send);
  /// Does not wait for the pass through a header's other includers.
  void waitUntilIdle();

private:
  struct Document {
    std::string Uri, Text;
    int64_t Version = 0;
    /// When it last changed, by `Clock`.
    uint64_t Changed = 0;
    /// Null while the analysis is out of date.
    std::shared_ptr<AnalysedDocument> Analysed;
    std::deque<std::pair<Question, Reply>> Questions;
  };
  using Lock = std::unique_lock<std::mutex>;

  void invalidate(const std::string &Path, Document &Open);
  /// Also for the documents that read the file at \p Path.
  void invalidateReaders(const std::string &Path);
  void dropQuestions(Document &Open);
  /// The document that most needs the thread, or "" for none.
  std::string nextPath() const;
  void work();
  void analyse(Lock &Held);
  void answer(Lock &Held);

  std::unique_ptr<Linter> Tool;
  Publisher Publish;
  std::mutex Mutex;
  std::condition_variable Changed;
  std::map<std::string, Document> Documents;
  uint64_t Clock = 0;
  /// The document that the thread is at, if any.
  std::string Current;
  std::atomic<bool> Cancelled = false;
  /// The thread is analysing, which can be started over.
  bool IsAnalysing = false;
  bool IsStopping = false;
  std::thread Worker;
};

} // namespace cudamem

#endif
