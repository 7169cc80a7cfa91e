#include "tool/cache/HeaderCache.h"

#include "analysis/frontend/Directives.h"
#include "llvm/Support/CrashRecoveryContext.h"

using llvm::StringRef;

namespace cudamem {
namespace {

/// Headers held in memory, of 10 to 50 MB each.
constexpr size_t MaxRecent = 4;

/// The prelude is built without the project's folders, so it does not fit a
/// project that has its own version of one of the prelude's headers.
bool isShadowed(const Dependencies &Needs, const ParseSetup &Common,
                const ParseInput &Input) {
  std::vector<std::string> Usual = Common.searchDirs();
  std::map<StringRef, std::set<StringRef>> ByFirstComponent;
  for (const auto &Need : Needs)
    for (const std::string &Dir : Usual)
      if (StringRef Name = Need.first;
          Name.consume_front(Dir) && Name.consume_front("/"))
        ByFirstComponent[Name.split('/').first].insert(Name);
  for (const std::string &Dir : Input.Setup.searchDirs()) {
    if (llvm::is_contained(Usual, Dir) ||
        llvm::is_contained(Input.Setup.ToolkitDirs, Dir))
      continue;
    auto Has = [&](StringRef Name) {
      return Input.Files.exists(Dir + "/" + Name);
    };
    auto HasFile = [&](StringRef Name) {
      auto Info = Input.Files.status(Dir + "/" + Name);
      return Info && !Info->isDirectory();
    };
    for (const auto &[First, Names] : ByFirstComponent)
      if (Has(First) && llvm::any_of(Names, HasFile))
        return true;
  }
  return false;
}

} // namespace

Precompiled HeadStart::view() const {
  return {Prelude ? Prelude->Payload : "", Includes ? Includes->Payload : "",
          IncludeBytes};
}

HeadStart HeaderCache::prepare(const ParseInput &Input, Snapshot &Now,
                               Eagerness Policy) {
  HeadStart Start;
  if (Policy == Eagerness::Never)
    return Start;
  std::string NoFile = (PreludeDir + "/<includes>").str();
  ParseSetup Common = Input.Setup.forPrelude();
  auto Prelude =
      obtain(cacheKey({"prelude", Common.identity()}),
             {Common, Input.Files, NoFile, ""}, Now, Eagerness::Always);
  if (!Prelude || isShadowed(Prelude->Needs, Common, Input))
    return Start;
  Start.Prelude = Prelude;
  Input.Files.note(Prelude->Needs);

  IncludeBlock Block = findIncludeBlock(Input.Text);
  if (!Block.Bytes)
    return Start;
  std::string Text =
      Block.Shared.value_or(Input.Text.take_front(Block.Bytes).str());
  std::string Path = Input.Path;
  if (Block.Shared)
    Path = Block.DependsOnFolder
               ? (llvm::sys::path::parent_path(Path) + "/<includes>").str()
               : NoFile;
  std::string Key = cacheKey({"includes", Input.Setup.identity(),
                              std::to_string(Prelude->Checksum), Path, Text});
  Start.Includes = obtain(
      Key, {Input.Setup, Input.Files, Path, Text, Start.view()}, Now, Policy);
  if (Start.Includes) {
    Start.IncludeBytes = Block.Bytes;
    Input.Files.note(Start.Includes->Needs);
  }
  return Start;
}

std::shared_ptr<HeaderCache::Slot>
HeaderCache::slotFor(const std::string &Key) {
  std::scoped_lock Lock(Guard);
  auto Found =
      llvm::find_if(Recent, [&](const auto &S) { return S->Key == Key; });
  if (Found == Recent.end())
    Recent.emplace_front(std::make_shared<Slot>())->Key = Key;
  else
    Recent.splice(Recent.begin(), Recent, Found);
  std::shared_ptr<Slot> Wanted = Recent.front();
  size_t Position = 0;
  Recent.remove_if([&](const auto &S) {
    return ++Position > MaxRecent && S.use_count() == 1;
  });
  return Wanted;
}

bool HeaderCache::isWorthBuilding(Slot &S, Dependencies Changes,
                                  Eagerness Policy) {
  if (Policy == Eagerness::WhenSettled && S.Entry)
    return std::exchange(S.LastChanges, Changes) == Changes;
  if (Policy != Eagerness::WhenRepeated || S.Entry ||
      std::exchange(S.WasWanted, true))
    return true;
  std::string Mark = cacheKey({"wanted", S.Key});
  if (Disk.get(Mark))
    return true;
  Disk.put(Mark, CacheEntry::make("", {}));
  return false;
}

std::shared_ptr<const CacheEntry> HeaderCache::obtain(const std::string &Key,
                                                      const ParseInput &Source,
                                                      Snapshot &Now,
                                                      Eagerness Policy) {
  std::shared_ptr<Slot> S = slotFor(Key);
  std::scoped_lock Lock(S->Building);
  auto IsCurrent = [&] {
    return S->Entry && Now.changes(S->Entry->Needs).empty();
  };
  if (!IsCurrent())
    if (std::optional<CacheEntry> Stored = Disk.get(Key))
      S->Entry = std::make_shared<CacheEntry>(std::move(*Stored));
  if (!IsCurrent()) {
    if (!isWorthBuilding(
            *S, S->Entry ? Now.changes(S->Entry->Needs) : Dependencies(),
            Policy))
      return nullptr;
    auto Files = llvm::makeIntrusiveRefCnt<RecordingFiles>(
        Now.Files, Source.Setup.libraryDirs());
    // An empty entry remembers that these includes cannot be precompiled.
    std::string Bytes;
    // A crash must not leave the slot locked.
    llvm::CrashRecoveryContext().RunSafely([&] {
      Bytes = precompile({Source.Setup, *Files, Source.Path, Source.Text,
                          Source.Start})
                  .value_or("");
    });
    S->Entry =
        std::make_shared<CacheEntry>(CacheEntry::make(Bytes, Files->Seen));
    Disk.put(Key, *S->Entry);
  }
  return S->Entry->Payload.empty() ? nullptr : S->Entry;
}

} // namespace cudamem
