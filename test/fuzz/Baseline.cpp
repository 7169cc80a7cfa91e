#include "tool/select/Baseline.h"

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  using namespace cudamem;
  Baseline First("/base.json"), Second("/base.json");
  if (llvm::errorToBool(First.parse({Data, Size})))
    return 0;
  // What it writes, it must read back unchanged.
  if (llvm::errorToBool(Second.parse(First.print())) ||
      First.print() != Second.print())
    std::abort();
  return 0;
}
