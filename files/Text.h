// From the bytes of a file to text.

#ifndef CUDAMEM_FILES_TEXT_H
#define CUDAMEM_FILES_TEXT_H

#include "llvm/Support/Error.h"

namespace cudamem {

/// \p Bytes without a UTF-8 byte order mark. Fails for UTF-16 and UTF-32.
llvm::Expected<llvm::StringRef> savedText(llvm::StringRef Bytes);

llvm::StringRef withoutByteOrderMark(llvm::StringRef Text);

/// \p Bytes, with U+FFFD for whatever is not UTF-8.
std::string validText(llvm::StringRef Bytes);

/// Sixteen hexadecimal digits, the same on every machine and in every release.
std::string shortHash(const llvm::Twine &Text);

} // namespace cudamem

#endif
