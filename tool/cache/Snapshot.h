#ifndef CUDAMEM_TOOL_CACHE_SNAPSHOT_H
#define CUDAMEM_TOOL_CACHE_SNAPSHOT_H

#include "analysis/frontend/SourceFiles.h"
#include "llvm/ADT/StringMap.h"

#include <mutex>

namespace cudamem {

/// The files as one run sees them. It checks a cache entry by reading what the
/// entry was made from, each file once a run, so time stamps play no part.
class Snapshot {
public:
  explicit Snapshot(const Overlay &Unsaved)
      : Files(sourceFiles(Unsaved)), HasUnsaved(!Unsaved.empty()) {}

  /// Those of \p Needs that differ now, as they are now.
  Dependencies changes(const Dependencies &Needs);
  /// Whether the file at \p Path is one of those read, under whatever name.
  bool isAmong(llvm::StringRef Path, const Dependencies &Needs);

  const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files;
  const bool HasUnsaved;

private:
  Fingerprint fingerprint(llvm::StringRef Path);

  std::mutex Guard;
  llvm::StringMap<Fingerprint> Known;
};

} // namespace cudamem

#endif
