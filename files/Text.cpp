#include "files/Text.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/xxhash.h"

namespace cudamem {

llvm::Expected<llvm::StringRef> savedText(llvm::StringRef Bytes) {
  if (llvm::hasUTF16ByteOrderMark({Bytes.data(), Bytes.size()}))
    return llvm::createStringError(
        "the file is saved as UTF-16 or UTF-32; save it as UTF-8");
  return withoutByteOrderMark(Bytes);
}

std::string validText(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

llvm::StringRef withoutByteOrderMark(llvm::StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

std::string shortHash(const llvm::Twine &Text) {
  return llvm::utohexstr(llvm::xxh3_64bits(Text.str()), /*LowerCase=*/true,
                         /*Width=*/16);
}

} // namespace cudamem
