#ifndef CUDAMEM_FILES_EDITSET_H
#define CUDAMEM_FILES_EDITSET_H

#include "files/Sources.h"
#include "findings/Finding.h"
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

  const std::map<std::string, std::set<Edit>> &byFile() const { return ByFile; }

private:
  bool clashes(const Edit &New) const;

  std::map<std::string, std::set<Edit>> ByFile;
};

using EditRange = llvm::iterator_range<std::set<Edit>::const_iterator>;

/// \p Part of \p File after \p Edits, which all lie in it.
std::string edited(const SourceFile &File, llvm::StringRef Part,
                   EditRange Edits);

} // namespace cudamem

#endif
