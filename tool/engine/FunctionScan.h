// The functions that a file defines, judged from its tokens alone. It errs
// towards too many: a macro's call before a definition counts as one too.

#ifndef CUDAMEM_TOOL_ENGINE_FUNCTIONSCAN_H
#define CUDAMEM_TOOL_ENGINE_FUNCTIONSCAN_H

#include "analysis/frontend/ProjectFiles.h"

namespace cudamem {

struct ScannedFunction {
  /// Outside a class's braces, `IsMember` is set by any qualifier.
  FunctionName Name;
  bool IsStatic = false;
  /// Its tokens, from the end of the parameters on.
  llvm::ArrayRef<llvm::StringRef> Body;

  /// Whether it may be the definition of \p Wanted.
  bool is(const FunctionName &Wanted) const {
    return Name.Name == Wanted.Name &&
           (Name.Scope == Wanted.Scope || (!Name.IsMember && !Wanted.IsMember));
  }
};

class FunctionScan {
public:
  /// A null byte must follow \p Text, which must outlive the scan.
  explicit FunctionScan(llvm::StringRef Text);

  std::vector<ScannedFunction> Functions;

private:
  std::vector<llvm::StringRef> Tokens;
};

/// Whether \p Text has \p Word with no letter or digit beside it, if only in a
/// comment. It is far cheaper than a scan.
bool spellsWord(llvm::StringRef Text, llvm::StringRef Word);

} // namespace cudamem

#endif
