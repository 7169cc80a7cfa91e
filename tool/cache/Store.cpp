#include "tool/cache/Store.h"

#include "llvm/Support/CachePruning.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using llvm::StringRef;
namespace fs = llvm::sys::fs;
namespace endian = llvm::support::endian;

namespace cudamem {
namespace {

constexpr uint64_t MaxCacheBytes = uint64_t(2) << 30;
constexpr size_t WordBytes = sizeof(uint64_t);

void appendWord(std::string &Bytes, uint64_t Word) {
  Bytes.resize(Bytes.size() + WordBytes);
  endian::write64le(Bytes.data() + Bytes.size() - WordBytes, Word);
}

uint64_t takeLastWord(StringRef &Bytes) {
  Bytes = Bytes.drop_back(WordBytes);
  return endian::read64le(Bytes.end());
}

} // namespace

// The layout is the payload, which Clang wants aligned; a fingerprint and a
// null-terminated path for each file; the payload's size; and the checksum.
CacheEntry CacheEntry::make(StringRef Payload, const Dependencies &Needs) {
  std::string Trailer;
  for (const auto &[Path, Found] : Needs) {
    appendWord(Trailer, Found);
    Trailer += Path + '\0';
  }
  appendWord(Trailer, Payload.size());
  auto Bytes = llvm::WritableMemoryBuffer::getNewUninitMemBuffer(
      Payload.size() + Trailer.size() + WordBytes);
  char *End = llvm::copy(Trailer, llvm::copy(Payload, Bytes->getBufferStart()));
  StringRef Checked(Bytes->getBufferStart(), End - Bytes->getBufferStart());
  uint64_t Checksum = llvm::xxh3_64bits(Checked);
  endian::write64le(End, Checksum);
  return {std::move(Bytes), Checked.take_front(Payload.size()), Needs,
          Checksum};
}

std::optional<CacheEntry>
CacheEntry::read(std::unique_ptr<llvm::MemoryBuffer> Bytes) {
  StringRef Rest = Bytes->getBuffer();
  if (Rest.size() < 2 * WordBytes)
    return std::nullopt;
  CacheEntry Entry{std::move(Bytes)};
  Entry.Checksum = takeLastWord(Rest);
  if (Entry.Checksum != llvm::xxh3_64bits(Rest))
    return std::nullopt;
  uint64_t PayloadSize = takeLastWord(Rest);
  Entry.Payload = Rest.take_front(PayloadSize);
  for (Rest = Rest.substr(PayloadSize); Rest.size() > WordBytes;) {
    auto [Path, Next] = Rest.drop_front(WordBytes).split('\0');
    Entry.Needs.emplace_hint(Entry.Needs.end(), Path,
                             Fingerprint(endian::read64le(Rest.data())));
    Rest = Next;
  }
  return Entry;
}

std::string cacheKey(llvm::ArrayRef<StringRef> Parts) {
  std::string All;
  for (StringRef Part : Parts) {
    appendWord(All, Part.size());
    All += Part;
  }
  llvm::XXH128_hash_t Hash =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(All));
  return llvm::formatv("{0:x-16}{1:x-16}", Hash.high64, Hash.low64);
}

Store::Store(StringRef Given) {
  llvm::SmallString<128> Path(Given);
  if (Given.empty()) {
    if (!llvm::sys::path::cache_directory(Path) ||
        !llvm::sys::path::is_absolute(Path))
      return;
    llvm::sys::path::append(Path, "cudamem-lint");
  }
  if (!fs::create_directories(Path, /*IgnoreExisting=*/true, fs::owner_all))
    Directory = Path.str();
}

std::string Store::pathOf(StringRef Key) const {
  // LLVM prunes only files with this prefix.
  return Directory + "/llvmcache-" + Key.str();
}

std::optional<CacheEntry> Store::get(StringRef Key) const {
  std::string Path = pathOf(Key);
  fs::file_status Info;
  // Clang trusts a precompiled header, so another user's will not do.
  if (!isEnabled() || fs::status(Path, Info) || !fs::is_regular_file(Info) ||
      Info.getUser() != geteuid())
    return std::nullopt;
  auto Bytes = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                           /*RequiresNullTerminator=*/false);
  if (!Bytes)
    return std::nullopt;
  // Pruning goes by access times, which many file systems do not keep.
  utimensat(AT_FDCWD, Path.c_str(), nullptr, 0);
  return CacheEntry::read(std::move(*Bytes));
}

void Store::put(StringRef Key, const CacheEntry &Entry) {
  if (!isEnabled())
    return;
  int Descriptor = -1;
  llvm::SmallString<128> Temporary;
  if (fs::createUniqueFile(pathOf(Key) + "-%%%%%%%%", Descriptor, Temporary,
                           fs::OF_None, fs::owner_read | fs::owner_write))
    return;
  llvm::raw_fd_ostream Out(Descriptor, /*shouldClose=*/true);
  Out << Entry.Bytes->getBuffer();
  Out.close();
  if (Out.has_error() || fs::rename(Temporary, pathOf(Key)))
    std::ignore = fs::remove(Temporary);
  Out.clear_error();

  llvm::CachePruningPolicy Policy{.Interval = std::chrono::seconds(60),
                                  .Expiration = std::chrono::days(30),
                                  .MaxSizePercentageOfAvailableSpace = 0,
                                  .MaxSizeBytes = MaxCacheBytes,
                                  .MaxSizeFiles = 50000};
  // A large project can write more than the limit within one interval.
  BytesSincePruning += Entry.Bytes->getBufferSize();
  if (BytesSincePruning > MaxCacheBytes / 16) {
    BytesSincePruning = 0;
    Policy.Interval = std::chrono::seconds(0);
  }
  llvm::pruneCache(Directory, Policy);
}

} // namespace cudamem
