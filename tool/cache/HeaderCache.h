// Precompiled headers, in up to three layers: the prelude, which nearly all
// files share; a header that is common in the project; and the block of
// includes at the top of the file, or all of a file that another's run enters.

#ifndef CUDAMEM_TOOL_CACHE_HEADERCACHE_H
#define CUDAMEM_TOOL_CACHE_HEADERCACHE_H

#include "analysis/frontend/Parse.h"
#include "tool/cache/Snapshot.h"
#include "tool/cache/Store.h"
#include "llvm/ADT/StringSet.h"

#include <list>

namespace cudamem {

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
  using Layer = std::shared_ptr<const CacheEntry>;

  explicit HeaderCache(Store &Disk) : Disk(Disk) {}

  /// Fills `Input.Start`, which is valid as long as the result is kept, and
  /// notes in `Input.Files` what the headers were made from.
  std::vector<Layer> prepare(ParseInput &Input, Snapshot &Now,
                             Eagerness Policy);

private:
  struct Slot {
    std::string Key;
    /// Held while the header is built, so that other jobs wait for it.
    std::mutex Building;
    Layer Entry;
    Dependencies LastChanges;
    /// Of `Entry`, for those who do not hold `Building`.
    std::atomic<size_t> Bytes = 0;
  };

  struct Recipe {
    const ParseSetup &Setup;
    llvm::ArrayRef<Layer> Below;
    std::string Path, Text;
    bool NeedsGuards = false, IsLinked = false;
  };

  std::shared_ptr<Slot> slotFor(const std::string &Key);
  /// Null when the header cannot be built, or not yet. \p Told learns what it
  /// was made from, or what kept it from being made.
  Layer obtain(const Recipe &Wanted, Snapshot &Now, Eagerness Policy,
               RecordingFiles *Told = nullptr);
  bool wasWanted(const std::string &Key);

  Store &Disk;
  std::mutex Guard;
  /// Most recently used first.
  std::list<std::shared_ptr<Slot>> Recent;
  llvm::StringSet<> WantedKeys;
};

} // namespace cudamem

#endif
