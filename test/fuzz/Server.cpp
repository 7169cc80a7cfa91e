#include "tool/lsp/Server.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  using namespace cudamem;
  // Each line is framed as one message, so that mutations reach the handlers.
  // The input then follows as it is, for the framing's sake.
  llvm::StringRef Input(Data, Size);
  std::string Stream;
  for (llvm::StringRef Message : llvm::split(Input, '\n'))
    Stream += llvm::formatv("Content-Length: {0}\r\n\r\n{1}", Message.size(),
                            Message);
  Stream += Input;
  CommandLine Line;
  Line.Engine.UseCache = false;
  std::FILE *In = fmemopen(Stream.data(), Stream.size(), "r");
  serve(Line, In, llvm::nulls());
  std::fclose(In);
  return 0;
}
