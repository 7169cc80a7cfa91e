#include "tool/cache/HeaderCache.h"

#include "analysis/frontend/Directives.h"
#include "tool/cache/CommonHeader.h"
#include "llvm/Support/CrashRecoveryContext.h"

using llvm::StringRef;

namespace cudamem {
namespace {

/// Headers held in memory: enough for the files that one run enters.
constexpr size_t MaxRecent = 128, MaxRecentBytes = 400 << 20;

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
        llvm::is_contained(Input.Setup.FoundDirs, Dir) ||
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

std::vector<HeaderCache::Layer>
HeaderCache::prepare(ParseInput &Input, Snapshot &Now, Eagerness Policy) {
  std::vector<Layer> Layers;
  if (Policy == Eagerness::Never)
    return Layers;
  auto Add = [&](const Layer &Next) {
    Layers.push_back(Next);
    Input.Start.Layers.push_back(Next->Payload);
    Input.Files.note(Next->Needs);
  };
  std::string NoFile = (PreludeDir + "/<includes>").str();

  ParseSetup Common = Input.Setup.forPrelude();
  Layer Prelude = obtain({Common, Layers, NoFile}, Now, Eagerness::Always);
  auto AddWholeFile = [&] {
    Layer Whole = obtain({Input.Setup, Layers, Input.Path, Input.Text.str(),
                          /*NeedsGuards=*/false, /*IsLinked=*/true},
                         Now, Policy, &Input.Files);
    if (Whole) {
      Add(Whole);
      Input.Start.SkippedBytes = Input.Text.size();
    }
    return Layers;
  };
  if (!Prelude || isShadowed(Prelude->Needs, Common, Input))
    return Input.IsLinked ? AddWholeFile() : Layers;
  Add(Prelude);

  if (std::optional<CommonHeader> Header =
          findCommonHeader(Input, Prelude->Needs)) {
    Layer Shared = obtain(
        {Input.Setup, Layers, NoFile, Header->Directive, /*NeedsGuards=*/true},
        Now, Policy);
    // In a cycle of includes, it matters which file is entered first.
    if (Shared && llvm::none_of(Header->Includers, [&](StringRef File) {
          return Now.isAmong(File, Shared->Needs);
        }))
      Add(Shared);
  }

  if (Input.IsLinked)
    return AddWholeFile();
  IncludeBlock Block = findIncludeBlock(Input.Text);
  if (!Block.Bytes)
    return Layers;
  Recipe Includes{
      Input.Setup, Layers, Input.Path,
      Block.Shared.value_or(Input.Text.take_front(Block.Bytes).str())};
  if (Block.Shared)
    Includes.Path =
        Block.DependsOnFolder
            ? (llvm::sys::path::parent_path(Input.Path) + "/<includes>").str()
            : NoFile;
  if (Layer Own = obtain(Includes, Now, Policy)) {
    Add(Own);
    Input.Start.SkippedBytes = Block.Bytes;
  }
  return Layers;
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
  size_t Position = 0, Bytes = 0;
  Recent.remove_if([&](const auto &S) {
    Bytes += S->Bytes;
    return (++Position > MaxRecent || Bytes > MaxRecentBytes) &&
           S.use_count() == 1;
  });
  return Wanted;
}

bool HeaderCache::wasWanted(const std::string &Key) {
  if (std::scoped_lock Lock(Guard); !WantedKeys.insert(Key).second)
    return true;
  std::string Mark = cacheKey({"wanted", Key});
  if (Disk.get(Mark))
    return true;
  Disk.put(Mark, CacheEntry::make("", {}));
  return false;
}

HeaderCache::Layer HeaderCache::obtain(const Recipe &Wanted, Snapshot &Now,
                                       Eagerness Policy, RecordingFiles *Told) {
  Precompiled Start;
  std::string Below;
  for (const Layer &L : Wanted.Below) {
    Start.Layers.push_back(L->Payload);
    Below += std::to_string(L->Checksum) + " ";
  }
  std::string Key =
      cacheKey({Wanted.IsLinked      ? "unit"
                : Wanted.NeedsGuards ? "guarded header"
                                     : "header",
                Wanted.Setup.identity(), Below, Wanted.Path, Wanted.Text});
  std::shared_ptr<Slot> S = slotFor(Key);
  std::scoped_lock Lock(S->Building);
  auto IsCurrent = [&] {
    return S->Entry && Now.changes(S->Entry->Needs).empty();
  };
  auto Usable = [&] {
    S->Bytes = S->Entry->Payload.size();
    if (Told)
      Told->note(S->Entry->Needs);
    return S->Entry->Payload.empty() ? nullptr : S->Entry;
  };
  if (IsCurrent())
    return Usable();
  if (std::optional<CacheEntry> Stored = Disk.get(Key))
    S->Entry = std::make_shared<CacheEntry>(std::move(*Stored));
  if (IsCurrent())
    return Usable();

  if (Policy == Eagerness::WhenRepeated && !S->Entry && !wasWanted(Key))
    return nullptr;
  if (Policy == Eagerness::WhenSettled && S->Entry)
    if (Dependencies Changes = Now.changes(S->Entry->Needs);
        std::exchange(S->LastChanges, Changes) != Changes)
      return nullptr;
  auto Files = llvm::makeIntrusiveRefCnt<RecordingFiles>(
      Now.Files, Wanted.Setup.libraryDirs());
  // An empty entry remembers that the text cannot be precompiled.
  llvm::SmallVector<char, 0> Bytes;
  // A crash must not leave the slot locked.
  llvm::CrashRecoveryContext().RunSafely([&] {
    Bytes = precompile({.Setup = Wanted.Setup,
                        .Files = *Files,
                        .Path = Wanted.Path,
                        .Text = Wanted.Text,
                        .Start = Start,
                        .IsLinked = Wanted.IsLinked},
                       Wanted.NeedsGuards);
  });
  S->Entry = std::make_shared<CacheEntry>(
      CacheEntry::make({Bytes.data(), Bytes.size()}, Files->Seen));
  Disk.put(Key, *S->Entry);
  return Usable();
}

} // namespace cudamem
