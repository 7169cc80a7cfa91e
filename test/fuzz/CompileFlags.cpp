// Reads the input as a command, as a response file and as source text.

#include "analysis/frontend/CompileFlags.h"
#include "analysis/frontend/Directives.h"
#include "analysis/frontend/Respell.h"

#include <algorithm>
#include <cstdlib>

using namespace cudamem;

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  std::string Text(Data, Data + Size);
  auto Files = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  Files->addFile("/build/r", 0, llvm::MemoryBuffer::getMemBuffer(Text));
  CompileFlags Flags;
  llvm::consumeError(Flags.add(splitCommand(Text), "/build", *Files));
  llvm::consumeError(Flags.add({"@r"}, "/build", *Files));
  llvm::consumeError(CompileFlags().add(Flags.forNvcc(), "/build", *Files));

  scanIncludes(Text);
  auto Lines = std::ranges::count(Text, '\n');
  respellForClang({Text.data(), Size});
  if (findIncludeBlock(Text).Bytes > Size ||
      std::ranges::count(Text, '\n') != Lines)
    std::abort();
  return 0;
}
