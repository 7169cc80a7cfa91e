#include "analysis/frontend/TargetFlags.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace cudamem {
namespace {

/// Whether that toolkit's nvcc can compile for \p T.
bool isSupported(Target T, unsigned ToolkitVersion) {
  switch (T.Capability) {
  case 88:
  case 110:
    return ToolkitVersion >= 13000;
  case 100:
  case 120:
    return ToolkitVersion >= 12080;
  case 101:
    return ToolkitVersion >= 12080 && ToolkitVersion < 13000;
  case 103:
  case 121:
    return ToolkitVersion >= 12090;
  default:
    return T.Capability >= 75 || ToolkitVersion < 13000;
  }
}

class TargetReader {
public:
  BuildTargets Found;

  /// Reads text such as `arch=compute_86,code=[sm_86,sm_89]`, where the code is
  /// for the virtual target itself if none is given.
  void readPair(StringRef Text) {
    llvm::SmallVector<StringRef> Words;
    llvm::SplitString(Text, Words, "=,[]\"'\\ ");
    std::optional<Target> Virtual;
    std::vector<Target> Real;
    bool IsCode = false;
    for (StringRef Word : Words) {
      IsCode = Word == "code" || (IsCode && Word != "arch");
      std::optional<Target> Named = read(Word);
      if (Named && IsCode)
        Real.push_back(*Named);
      else if (Named)
        Virtual = Named;
    }
    if (Real.empty() && Virtual)
      Real.push_back(*Virtual);
    for (Target T : Real) {
      // A GPU prefers the code that was compiled for the newest.
      Target &CompiledAs = Found.CompiledAs[T];
      CompiledAs = std::max(CompiledAs, Virtual.value_or(T));
    }
  }

  void addAll(bool OnlyMajor, unsigned ToolkitVersion) {
    bool IsOldest = true;
    for (Target T : knownTargets())
      if (isSupported(T, ToolkitVersion) &&
          (std::exchange(IsOldest, false) || !OnlyMajor ||
           T.Capability % 10 == 0))
        Found.CompiledAs[T] = T;
  }

private:
  std::optional<Target> read(StringRef Word) {
    constexpr unsigned OldestEver = 10;
    auto [Kind, Number] = Word.split('_');
    if (Kind != "sm" && Kind != "compute" && Kind != "lto")
      return std::nullopt;
    if (std::optional<Target> Known = parseTarget(Number))
      return Known;
    Target Oldest = knownTargets().front();
    if (unsigned Capability = 0; !Number.getAsInteger(10, Capability) &&
                                 Capability >= OldestEver &&
                                 Capability < Oldest.Capability)
      return Oldest;
    Found.Unknown.push_back(Word.str());
    return std::nullopt;
  }
};

} // namespace

BuildTargets targetsOf(const TargetFlags &Flags, unsigned ToolkitVersion) {
  TargetReader Reader;
  if (Flags.Arch == "all" || Flags.Arch == "all-major")
    Reader.addAll(Flags.Arch == "all-major", ToolkitVersion);
  else
    Reader.readPair(Flags.Arch + ",code=" + llvm::join(Flags.Codes, ","));
  for (StringRef Pair : Flags.Pairs)
    Reader.readPair(Pair);
  Reader.readPair("code=" + llvm::join(Flags.Offloads, ","));
  return std::move(Reader.Found);
}

} // namespace cudamem
