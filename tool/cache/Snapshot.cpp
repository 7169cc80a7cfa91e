#include "tool/cache/Snapshot.h"

namespace cudamem {

Dependencies Snapshot::changes(const Dependencies &Needs) {
  Dependencies Changed;
  for (const auto &[Path, Then] : Needs) {
    Fingerprint Now = fingerprint(Path);
    if (Then == Present ? Now == Missing : Now != Then)
      Changed.emplace(Path, Now);
  }
  return Changed;
}

bool Snapshot::isAmong(llvm::StringRef Path, const Dependencies &Needs) {
  Fingerprint Contents = fingerprint(Path);
  return Contents > Present &&
         llvm::is_contained(llvm::make_second_range(Needs), Contents);
}

Fingerprint Snapshot::fingerprint(llvm::StringRef Path) {
  {
    std::scoped_lock Lock(Guard);
    if (auto Found = Known.find(Path); Found != Known.end())
      return Found->second;
  }
  Fingerprint Now = currentFingerprint(*Files, Path);
  std::scoped_lock Lock(Guard);
  return Known.try_emplace(Path, Now).first->second;
}

} // namespace cudamem
