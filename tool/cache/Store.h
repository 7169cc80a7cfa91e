// The cache folder. An entry holds bytes and the state of the files they were
// made from. Entries appear atomically and carry a checksum, and any failure
// only makes the store miss.

#ifndef CUDAMEM_TOOL_CACHE_STORE_H
#define CUDAMEM_TOOL_CACHE_STORE_H

#include "analysis/frontend/SourceFiles.h"

#include <atomic>

namespace cudamem {

struct CacheEntry {
  static CacheEntry make(llvm::StringRef Payload, const Dependencies &Needs);
  /// Fails unless \p Bytes are those of an entry, whole.
  static std::optional<CacheEntry>
  read(std::unique_ptr<llvm::MemoryBuffer> Bytes);

  std::unique_ptr<llvm::MemoryBuffer> Bytes;
  /// Within `Bytes`.
  llvm::StringRef Payload;
  Dependencies Needs;
  uint64_t Checksum = 0;
};

/// A name for the entry that \p Parts identify.
std::string cacheKey(llvm::ArrayRef<llvm::StringRef> Parts);

class Store {
public:
  /// A store that holds nothing.
  Store() = default;
  /// \p Directory is empty for the user's own cache folder.
  explicit Store(llvm::StringRef Directory);

  bool isEnabled() const { return !Directory.empty(); }
  std::optional<CacheEntry> get(llvm::StringRef Key) const;
  void put(llvm::StringRef Key, const CacheEntry &Entry);

private:
  std::string pathOf(llvm::StringRef Key) const;

  std::string Directory;
  std::atomic<uint64_t> BytesSincePruning = 0;
};

} // namespace cudamem

#endif
