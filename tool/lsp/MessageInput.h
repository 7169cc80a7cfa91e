#ifndef CUDAMEM_TOOL_LSP_MESSAGEINPUT_H
#define CUDAMEM_TOOL_LSP_MESSAGEINPUT_H

#include "llvm/Support/LSP/Transport.h"

namespace cudamem {

/// Reads framed messages, and skips those that are no JSON-RPC, or too long or
/// too deeply nested to parse. LLVM's own reader allocates whatever a header
/// asks for.
class MessageInput final : public llvm::lsp::JSONTransportInput {
public:
  explicit MessageInput(std::FILE *In) : In(In) {}

  bool hasError() const override { return std::ferror(In); }
  bool isEndOfInput() const override { return std::feof(In); }
  llvm::LogicalResult readStandardMessage(std::string &Json) override;
  llvm::LogicalResult readDelimitedMessage(std::string &) override {
    return llvm::failure();
  }

private:
  std::FILE *In;
};

} // namespace cudamem

#endif
