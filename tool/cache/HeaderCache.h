// Precompiled headers, in two layers: the prelude, which nearly all files
// share, and on top of it the block of includes at the top of a file.

#ifndef CUDAMEM_TOOL_CACHE_HEADERCACHE_H
#define CUDAMEM_TOOL_CACHE_HEADERCACHE_H

#include "analysis/frontend/Parse.h"
#include "tool/cache/Snapshot.h"
#include "tool/cache/Store.h"

#include <list>

namespace cudamem {

/// Keeps the headers that a parse starts from alive.
struct HeadStart {
  std::shared_ptr<const CacheEntry> Prelude, Includes;
  size_t IncludeBytes = 0;

  Precompiled view() const;
};

/// When a header that is not in the cache is worth building.
enum class Eagerness {
  /// Nothing would use it again.
  Never,
  /// In a run over many files, most blocks of includes are used once.
  WhenRepeated,
  /// In an editor, a header that is being typed in changes with every request.
  WhenSettled,
  Always
};

class HeaderCache {
public:
  explicit HeaderCache(Store &Disk) : Disk(Disk) {}

  /// Adds what the headers were made from to `Input.Files.Seen`.
  HeadStart prepare(const ParseInput &Input, Snapshot &Now, Eagerness Policy);

private:
  struct Slot {
    std::string Key;
    /// Held while the header is built, so that other jobs wait for it.
    std::mutex Building;
    std::shared_ptr<const CacheEntry> Entry;
    bool WasWanted = false;
    Dependencies LastChanges;
  };

  std::shared_ptr<Slot> slotFor(const std::string &Key);
  std::shared_ptr<const CacheEntry> obtain(const std::string &Key,
                                           const ParseInput &Source,
                                           Snapshot &Now, Eagerness Policy);
  bool isWorthBuilding(Slot &S, Dependencies Changes, Eagerness Policy);

  Store &Disk;
  std::mutex Guard;
  /// Most recently used first.
  std::list<std::shared_ptr<Slot>> Recent;
};

} // namespace cudamem

#endif
