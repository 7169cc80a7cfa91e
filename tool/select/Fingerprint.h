// Names for findings that outlast moved lines and reformatting.

#ifndef CUDAMEM_TOOL_SELECT_FINGERPRINT_H
#define CUDAMEM_TOOL_SELECT_FINGERPRINT_H

#include "files/Sources.h"
#include "findings/Finding.h"

namespace cudamem {

/// A hash of the check, kind, function and the code at fault without its spaces
/// and comments. Like findings share it.
std::string identityOf(const Finding &Found, Sources &Files);

/// Tells the findings of one report apart, by file and by their order among
/// like ones.
class Fingerprints {
public:
  std::string next(llvm::StringRef Path, llvm::StringRef Identity);

private:
  llvm::StringMap<unsigned> Seen;
};

} // namespace cudamem

#endif
