#include "tool/select/Settings.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  using namespace cudamem;
  if (auto Read =
          llvm::expectedToOptional(parseSettings({Data, Size}, "s.yaml")))
    Read->Excluded.matches("some/folder/file.cu");
  return 0;
}
