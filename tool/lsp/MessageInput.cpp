#include "tool/lsp/MessageInput.h"

#include "files/JsonText.h"
#include "llvm/ADT/StringExtras.h"

namespace cudamem {
namespace {

/// LLVM's transport takes any other JSON for the end of the session.
bool isMessage(llvm::StringRef Json) {
  auto Parsed = llvm::expectedToOptional(llvm::json::parse(Json));
  const llvm::json::Object *Fields = Parsed ? Parsed->getAsObject() : nullptr;
  return Fields && Fields->getString("jsonrpc") == "2.0" &&
         (Fields->getString("method") || Fields->get("id"));
}

} // namespace

llvm::LogicalResult MessageInput::readStandardMessage(std::string &Json) {
  constexpr uint64_t MaxBytes = 256 << 20;
  uint64_t Left = 0;
  std::array<char, 1 << 16> Buffer;
  for (llvm::StringRef Header = "-"; !Header.empty();) {
    if (!std::fgets(Buffer.data(), Buffer.size(), In))
      return llvm::failure();
    Header = llvm::StringRef(Buffer.data()).trim();
    if (auto [Name, Value] = Header.split(':');
        Name.equals_insensitive("Content-Length"))
      llvm::to_integer(Value.trim(), Left, 10);
  }
  bool Fits = Left <= MaxBytes;
  Json.clear();
  while (Left) {
    size_t Read = std::fread(Buffer.data(), 1,
                             std::min<uint64_t>(Left, Buffer.size()), In);
    if (!Read)
      return llvm::failure();
    Json.append(Buffer.data(), Fits ? Read : 0);
    Left -= Read;
  }
  if (Fits && !nestsTooDeeply(Json) && isMessage(Json))
    return llvm::success();
  llvm::lsp::Logger::error(
      "skipped a message that is too long, too deep or not JSON-RPC");
  return llvm::failure();
}

} // namespace cudamem
