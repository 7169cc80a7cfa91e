#include "tool/select/Suppressions.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  using namespace cudamem;
  SourceFile File({Data, Size});
  Suppressions Found(File);
  for (unsigned Line = 0; Line <= File.lineCount() + 1; ++Line) {
    Found.covers("bank-conflict", Line);
    if (File.utf16Column(Line, UINT_MAX) > File.line(Line).size() + 1)
      std::abort();
  }
  return 0;
}
