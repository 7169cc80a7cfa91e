#include "tool/lsp/Server.h"

#include "Version.h"
#include "files/Text.h"
#include "tool/engine/Database.h"
#include "tool/engine/ProjectTree.h"
#include "tool/lsp/MessageInput.h"
#include "tool/lsp/OpenDocuments.h"

namespace cudamem {
namespace {

namespace lsp = llvm::lsp;
using llvm::json::Object;
using Reply = lsp::Callback<llvm::json::Value>;

constexpr llvm::StringLiteral FilesChanged = "workspace/didChangeWatchedFiles";

/// For messages whose parameters do not matter.
struct Anything {};

bool fromJSON(const llvm::json::Value &, Anything &, llvm::json::Path) {
  return true;
}

struct Client {
  bool ReadsMarkdown = false, WatchesFiles = false;
};

bool fromJSON(const llvm::json::Value &Json, Client &Peer, llvm::json::Path) {
  auto Capability = [&](llvm::StringRef Area, llvm::StringRef Name) {
    const Object *Level = Json.getAsObject();
    for (llvm::StringRef Key : {llvm::StringRef("capabilities"), Area, Name})
      Level = Level ? Level->getObject(Key) : nullptr;
    return Level;
  };
  const Object *Hover = Capability("textDocument", "hover");
  const auto *Formats = Hover ? Hover->getArray("contentFormat") : nullptr;
  Peer.ReadsMarkdown = Formats && llvm::is_contained(*Formats, "markdown");
  const Object *Watching = Capability("workspace", "didChangeWatchedFiles");
  Peer.WatchesFiles =
      Watching && Watching->getBoolean("dynamicRegistration") == true;
  return true;
}

/// The files whose changes can change a document's findings.
llvm::json::Array watchers() {
  std::string Code =
      "*{" + llvm::join(sourceAndHeaderExtensions(), ",") + ",.rsp}";
  llvm::json::Array All;
  for (llvm::StringRef Name :
       {llvm::StringRef(Code), llvm::StringRef(SettingsName),
        llvm::StringRef(DatabaseName)})
    All.push_back(Object{{"globPattern", "**/" + Name.str()}});
  return All;
}

/// LLVM's own struct insists on fields that are of no use here.
struct ActionRequest {
  lsp::TextDocumentIdentifier Document;
  lsp::Range Selected;
};

bool fromJSON(const llvm::json::Value &Json, ActionRequest &Request,
              llvm::json::Path Path) {
  llvm::json::ObjectMapper Fields(Json, Path);
  return Fields && Fields.map("textDocument", Request.Document) &&
         Fields.map("range", Request.Selected);
}

class Server {
public:
  Server(const CommandLine &Line, lsp::MessageHandler &Messages)
      : Line(Line), Messages(Messages) {
    Messages.method("initialize", this, &Server::initialize);
    Messages.method("shutdown", this, &Server::shutdown);
    Messages.method("textDocument/hover", this, &Server::onHover);
    Messages.method("textDocument/codeAction", this, &Server::onCodeAction);
    Messages.notification("initialized", this, &Server::watchFiles);
    Messages.notification("textDocument/didOpen", this, &Server::onOpen);
    Messages.notification("textDocument/didChange", this, &Server::onChange);
    Messages.notification("textDocument/didClose", this, &Server::onClose);
    Messages.notification("textDocument/didSave", this, &Server::refresh);
    Messages.notification(FilesChanged, this, &Server::refresh);
  }

  bool wasShutDown() const { return WasShutDown; }

private:
  void initialize(const Client &Caller, Reply Send) {
    Peer = Caller;
    EngineOptions Options = Line.Engine;
    Options.IsServer = true;
    auto Tool = Linter::create(Line, std::move(Options));
    if (!Tool)
      return Send(llvm::make_error<lsp::LSPError>(
          validText(llvm::toString(Tool.takeError())),
          lsp::ErrorCode::RequestFailed));
    Open.emplace(std::move(*Tool),
                 Messages.outgoingNotification<llvm::json::Value>(
                     "textDocument/publishDiagnostics"));
    // Whole texts only: LLVM's incremental edits count bytes, not UTF-16 units.
    Object Sync{
        {"openClose", true},
        {"change", llvm::to_underlying(lsp::TextDocumentSyncKind::Full)},
        {"save", true}};
    Object Actions{{"codeActionKinds", llvm::json::Array{"quickfix"}}};
    Send(Object{
        {"capabilities", Object{{"positionEncoding", "utf-16"},
                                {"textDocumentSync", std::move(Sync)},
                                {"hoverProvider", true},
                                {"codeActionProvider", std::move(Actions)}}},
        {"serverInfo",
         Object{{"name", "cudamem-lint"}, {"version", CUDAMEM_VERSION}}}});
  }

  void watchFiles(const Anything &) {
    if (!Open || !std::exchange(Peer.WatchesFiles, false))
      return;
    Object Registration{{"id", "files"},
                        {"method", FilesChanged},
                        {"registerOptions", Object{{"watchers", watchers()}}}};
    // A client that declines still tells of the files that it saves.
    auto Register = Messages.outgoingRequest<llvm::json::Value, Anything>(
        "client/registerCapability",
        [](const llvm::json::Value &, llvm::Expected<Anything> Answer) {
          llvm::consumeError(Answer.takeError());
        });
    Register(
        Object{{"registrations", llvm::json::Array{std::move(Registration)}}},
        "watch");
  }

  void shutdown(const Anything &, Reply Send) {
    if (Open)
      Open->waitUntilIdle();
    Open.reset();
    WasShutDown = true;
    Send(nullptr);
  }

  void onOpen(const lsp::DidOpenTextDocumentParams &Params) {
    const lsp::TextDocumentItem &Item = Params.textDocument;
    if (Open)
      Open->update(Item.uri, Item.text, Item.version);
  }

  void onChange(const lsp::DidChangeTextDocumentParams &Params) {
    if (Params.contentChanges.empty() || Params.contentChanges.back().range)
      return lsp::Logger::error("a change must hold the whole text");
    if (Open)
      Open->update(Params.textDocument.uri, Params.contentChanges.back().text,
                   Params.textDocument.version);
  }

  void onClose(const lsp::DidCloseTextDocumentParams &Params) {
    if (Open)
      Open->close(Params.textDocument.uri);
  }

  void refresh(const Anything &) {
    if (Open)
      Open->refreshAll();
  }

  void ask(const lsp::URIForFile &Uri, Reply Send,
           OpenDocuments::Question Answer) {
    if (Open)
      return Open->ask(Uri, std::move(Answer), std::move(Send));
    Send(llvm::make_error<lsp::LSPError>(
        "the server is not running",
        WasShutDown ? lsp::ErrorCode::InvalidRequest
                    : lsp::ErrorCode::ServerNotInitialized));
  }

  void onHover(const lsp::TextDocumentPositionParams &Params, Reply Send) {
    ask(Params.textDocument.uri, std::move(Send),
        [Cursor = Params.position,
         AsMarkdown = Peer.ReadsMarkdown](AnalysedDocument &Document) {
          return hover(Document.view(), Cursor, AsMarkdown);
        });
  }

  void onCodeAction(const ActionRequest &Request, Reply Send) {
    ask(Request.Document.uri, std::move(Send),
        [Selected = Request.Selected](AnalysedDocument &Document) {
          return Document.quickFixes(Selected);
        });
  }

  const CommandLine &Line;
  lsp::MessageHandler &Messages;
  Client Peer;
  std::optional<OpenDocuments> Open;
  bool WasShutDown = false;
};

} // namespace

bool serve(const CommandLine &Line, std::FILE *In, llvm::raw_ostream &Out) {
  lsp::JSONTransport Transport(std::make_unique<MessageInput>(In), Out);
  lsp::MessageHandler Messages(Transport);
  Server Running(Line, Messages);
  // The only failure is the end of the input, which the result reports.
  llvm::consumeError(Transport.run(Messages));
  return Running.wasShutDown();
}

} // namespace cudamem
