#ifndef CUDAMEM_TOOL_FIX_EDITSET_H
#define CUDAMEM_TOOL_FIX_EDITSET_H

#include "findings/Finding.h"
#include "tool/engine/Engine.h"
#include "tool/files/Sources.h"
#include "llvm/Support/raw_ostream.h"

#include <set>

namespace cudamem {

/// Edits to several files, of which none overlaps another.
class EditSet {
public:
  /// Takes all edits of \p Remedy or, when one clashes, none. An edit that is
  /// already here is no clash.
  bool add(const Fix &Remedy);

  /// The new text of each edited file.
  Overlay applied(Sources &Files) const;

  /// A patch with paths relative to \p Directory.
  void writeDiff(Sources &Files, llvm::StringRef Directory,
                 llvm::raw_ostream &OS) const;

private:
  bool clashes(const Edit &New) const;

  std::map<std::string, std::set<Edit>> ByFile;
};

} // namespace cudamem

#endif
