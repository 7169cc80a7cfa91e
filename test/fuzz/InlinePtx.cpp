#include "analysis/syntax/Ptx.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *Data, size_t Size) {
  llvm::StringRef Text(reinterpret_cast<const char *>(Data), Size);
  for (const cudamem::PtxInstruction &I : cudamem::parsePtx(Text))
    if (I.Parts.empty() || I.bytes() > 512)
      __builtin_trap();
  return 0;
}
