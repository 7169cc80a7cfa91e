#include "tool/select/Fingerprint.h"

#include "files/Text.h"
#include "llvm/ADT/StringExtras.h"

namespace cudamem {
namespace {

std::string withoutLayout(llvm::StringRef Code) {
  std::string Kept;
  while (!Code.empty()) {
    if (Code.starts_with("//")) {
      Code = Code.split('\n').second;
    } else if (Code.consume_front("/*")) {
      Code = Code.split("*/").second;
    } else {
      if (!llvm::isSpace(Code.front()) && Code.front() != '\\')
        Kept += Code.front();
      Code = Code.drop_front();
    }
  }
  return Kept;
}

} // namespace

std::string identityOf(const Finding &Found, Sources &Files) {
  return shortHash(Found.Check + " " + Found.Kind + " " + Found.Function + " " +
                   withoutLayout(Files[Found.Where.File].textOf(Found.Where)));
}

std::string Fingerprints::next(llvm::StringRef Path, llvm::StringRef Identity) {
  std::string Name = shortHash(Path + " " + Identity);
  return Name + ":" + llvm::utostr(++Seen[Name]);
}

} // namespace cudamem
