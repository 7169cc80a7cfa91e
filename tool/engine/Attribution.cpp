#include "tool/engine/Attribution.h"

#include "llvm/ADT/StringExtras.h"

namespace cudamem {
namespace {

using Configurations = std::vector<Configuration>;

Configurations
configurationsOf(llvm::ArrayRef<Variant> Variants,
                 llvm::function_ref<bool(const Report &)> IsWanted) {
  Configurations Found;
  for (const Variant &V : Variants)
    if (IsWanted(V.Result))
      llvm::append_range(Found, V.Alike);
  return Found;
}

/// Oldest first.
std::vector<std::string> targetNames(const Configurations &Some) {
  std::set<Target> Targets;
  for (const Configuration &C : Some)
    Targets.insert(C.Arch.value_or(DefaultTarget));
  std::vector<std::string> Names;
  Names.reserve(Targets.size());
  for (Target Arch : Targets)
    Names.push_back(Arch.name());
  return Names;
}

/// The flags of \p From that \p Other lacks.
std::string flagsBeyond(const Command &From, const Command &Other) {
  std::vector<std::string> Flags = From.Flags.forNvcc();
  std::vector<std::string> Common = Other.Flags.forNvcc();
  llvm::erase_if(Flags, [&](const std::string &Flag) {
    return llvm::is_contained(Common, Flag);
  });
  return llvm::join(Flags, " ");
}

/// Such as "for sm_75" or "with -DPAD=0".
std::string describe(const Configurations &Having,
                     const Configurations &Lacking) {
  std::vector<std::string> Parts, Targets = targetNames(Having);
  std::vector<std::string> OtherTargets = targetNames(Lacking);
  if (llvm::any_of(OtherTargets, [&](const std::string &Name) {
        return !llvm::is_contained(Targets, Name);
      }))
    Parts.push_back("for " + llvm::join(Targets, ", "));
  // The flags count where they make the difference for one target.
  const Command &Own = *Having.front().How;
  auto Rival = llvm::find_if(Lacking, [&](const Configuration &C) {
    return llvm::is_contained(Targets, C.Arch.value_or(DefaultTarget).name());
  });
  const Command &Other =
      *(Rival == Lacking.end() ? Lacking.front() : *Rival).How;
  if (std::string Added = flagsBeyond(Own, Other); !Added.empty())
    Parts.push_back("with " + Added);
  else if (std::string Dropped = flagsBeyond(Other, Own); !Dropped.empty())
    Parts.push_back("without " + Dropped);
  return Parts.empty() ? "by one of the file's commands"
                       : llvm::join(Parts, " ");
}

/// Nothing when every variant's report \p Has it.
std::optional<std::string>
whichHave(llvm::ArrayRef<Variant> Variants,
          llvm::function_ref<bool(const Report &)> Has) {
  Configurations Lacking =
      configurationsOf(Variants, [&](const Report &R) { return !Has(R); });
  if (Lacking.empty())
    return std::nullopt;
  return "when compiled " + describe(configurationsOf(Variants, Has), Lacking);
}

void attribute(Finding &Found, const Variant &Own,
               llvm::ArrayRef<Variant> Variants) {
  auto Has = [&](const Report &R) {
    return llvm::any_of(R.Findings, [&](const Finding &F) {
      return F.Where == Found.Where && F.Check == Found.Check &&
             F.Severity >= Found.Severity;
    });
  };
  if (std::optional<std::string> Which = whichHave(Variants, Has))
    Found.Notes.push_back({Found.Where, "only " + *Which});

  const Configuration &First = Variants.front().Alike.front();
  if (Own.Alike.front().How != First.How)
    Found.OtherFlags = Own.Result.Units.front().NvccFlags;
  if (std::optional<Target> Arch = Own.Alike.front().Arch;
      Arch && Arch != First.Arch)
    Found.OlderTargets = targetNames(Own.Alike);
}

bool hasSkip(const Report &Result, const Skipped &Skip) {
  return llvm::any_of(Result.Skips, [&](const Skipped &S) {
    return S.Where == Skip.Where && S.Reason == Skip.Reason;
  });
}

/// Whether \p Other analysed the kernel that \p Note of \p Own is about.
bool makesUpFor(const Report &Other, const Report &Own, const Skipped &Note) {
  return !Note.Lost && !hasSkip(Other, Note) &&
         llvm::any_of(Other.Kernels, [&](const Place &Kernel) {
           return Kernel.File == Note.Where.File &&
                  Kernel.Line >= Note.Where.Line &&
                  !llvm::is_contained(Own.Kernels, Kernel);
         });
}

std::vector<Skipped> attributedSkips(const Report &Own,
                                     llvm::ArrayRef<Variant> Variants) {
  std::vector<Skipped> Kept;
  for (const Skipped &Skip : Own.Skips) {
    if (llvm::any_of(Variants, [&](const Variant &Other) {
          return makesUpFor(Other.Result, Own, Skip);
        }))
      continue;
    Kept.push_back(Skip);
    if (auto Which = whichHave(
            Variants, [&](const Report &R) { return hasSkip(R, Skip); }))
      Kept.back().Reason += " (" + *Which + ")";
  }
  return Kept;
}

} // namespace

void nameConfigurations(llvm::MutableArrayRef<Variant> Variants) {
  if (Variants.size() < 2)
    return;
  std::vector<std::vector<Skipped>> Skips;
  for (Variant &V : Variants) {
    for (Finding &Found : V.Result.Findings)
      attribute(Found, V, Variants);
    Skips.push_back(attributedSkips(V.Result, Variants));
  }
  for (auto [V, Attributed] : llvm::zip(Variants, Skips))
    V.Result.Skips = std::move(Attributed);
}

} // namespace cudamem
