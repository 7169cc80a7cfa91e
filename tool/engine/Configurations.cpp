#include "tool/engine/Configurations.h"

#include "tool/engine/Sensitivity.h"

namespace cudamem {
namespace {

std::vector<Configuration> newestFirst(const UnitPlan &Plan) {
  std::vector<Configuration> All;
  for (const Command &How : Plan.Commands) {
    if (How.Flags.Targets.empty())
      All.push_back({&How});
    for (Target Arch : How.Flags.Targets)
      All.push_back({&How, Arch});
  }
  llvm::stable_sort(All, [](const Configuration &A, const Configuration &B) {
    return A.Arch > B.Arch;
  });
  return All;
}

/// Oldest first.
std::vector<Target> targetsOf(llvm::ArrayRef<Configuration> Some) {
  std::set<Target> Targets;
  for (const Configuration &C : Some)
    if (C.Arch)
      Targets.insert(*C.Arch);
  return {Targets.begin(), Targets.end()};
}

/// Parses for the first of \p Some, and holds sizes to the limits of all.
Job jobFor(const UnitPlan &Plan, llvm::ArrayRef<Configuration> Some,
           llvm::ArrayRef<std::string> HostDirs) {
  const auto &[How, Arch] = Some.front();
  Job Work{
      {Plan.File, How->Directory, How->Flags.forNvcc()},
      ParseSetup(How->Flags, Arch.value_or(DefaultTarget), How->Kit, HostDirs),
      Plan.Analysis,
      Arch.value_or(DefaultTarget)};
  Work.Analysis.Targets = targetsOf(Some);
  // Code for such a target does not build for the plain one.
  for (Target Named : How->Flags.Targets)
    if (Named.Suffix)
      Work.Source.NvccFlags.push_back(
          llvm::formatv("-gencode=arch=compute_{0}{1},code={2}",
                        Named.Capability, Named.Suffix, Named.name()));
  return Work;
}

bool areAlike(const Configuration &A, const Configuration &B,
              Sensitivity &Code) {
  if (A.How != B.How && (A.How->Kit.IncludeDir != B.How->Kit.IncludeDir ||
                         Code.tellsApart(A.How->Flags, B.How->Flags)))
    return false;
  auto ParsedFor = [](const Configuration &C) {
    return C.How->Flags.virtualTargetOf(C.Arch.value_or(DefaultTarget));
  };
  return !Code.tellsApart(ParsedFor(A), ParsedFor(B));
}

} // namespace

std::vector<Variant> lintConfigurations(const UnitPlan &Plan,
                                        llvm::ArrayRef<std::string> HostDirs,
                                        const Run &Shared, Timings &Took) {
  std::vector<Variant> Variants;
  std::vector<Configuration> Left = newestFirst(Plan);
  while (!Left.empty() && !(Shared.Cancelled && *Shared.Cancelled)) {
    Variant &Next = Variants.emplace_back();
    auto Lint = [&](const Job &Work) {
      if (llvm::Error Failure =
              lintUnit(Work, Shared, Next.Needs, Took).moveInto(Next.Result))
        Next.Result = {.Skips = {{{Plan.File}, toString(std::move(Failure))}}};
    };
    Job Work = jobFor(Plan, Left, HostDirs);
    Lint(Work);

    Sensitivity Code(Next.Needs.Own, Left.front().How->Flags.Macros,
                     Work.Setup.libraryDirs(), *Shared.Now.Files);
    std::vector<Configuration> Others;
    for (const Configuration &C : Left)
      (areAlike(Left.front(), C, Code) ? Next.Alike : Others).push_back(C);
    Left = std::move(Others);
    // A size may have been held to the limit of a target that has other code.
    if (targetsOf(Next.Alike) != Work.Analysis.Targets &&
        llvm::any_of(Next.Result.Findings, [](const Finding &F) {
          return F.Evidence.SharedSize.has_value();
        }))
      Lint(jobFor(Plan, Next.Alike, HostDirs));
  }
  return Variants;
}

} // namespace cudamem
