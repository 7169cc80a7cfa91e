#include "tool/engine/Planner.h"

#include "analysis/frontend/Tokens.h"
#include "llvm/ADT/SetVector.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudamem {

llvm::Expected<const Database *> Environment::databaseFor(StringRef Dir) {
  return Options.BuildDirectory.empty() ? Builds.findNear(Dir)
                                        : Builds.load(Options.BuildDirectory);
}

llvm::Expected<Planner::Candidate> Planner::describe(const std::string &File) {
  llvm::Expected<FileOptions> Options =
      Env.Options.OptionsFor ? Env.Options.OptionsFor(File) : FileOptions();
  if (!Options)
    return Options.takeError();
  auto Build = Env.databaseFor(path::parent_path(File));
  if (!Build)
    return Build.takeError();
  const CompileCommand *Command = *Build ? (*Build)->nearest(File) : nullptr;
  bool IsInDatabase = Command && (*Build)->Commands.contains(File);

  CompileFlags Flags;
  std::optional<Toolkit> Kit = Env.Kit;
  if (llvm::Error Failure =
          Command
              ? Flags.addCommand(Command->Arguments, Command->Directory, Files)
              : Flags.addCommand({}, Env.WorkingDir, Files))
    return Failure;
  if (Command) {
    Flags.IsCuda = IsInDatabase;
    auto [Own, IsNew] = ToolkitsByCompiler.try_emplace(Command->nvcc());
    if (IsNew && Env.Options.CudaPath.empty() &&
        path::is_absolute(Command->nvcc()))
      Own->second = toolkitOfCompiler(Command->nvcc());
    Kit = Own->second ? Own->second : Kit;
  }
  if (llvm::Error Failure =
          Flags.add(Options->Flags, Options->FlagsDirectory, Files))
    return Failure;
  if (llvm::Error Failure = Flags.add(Env.Options.Flags, Env.WorkingDir, Files))
    return Failure;
  if (!Kit)
    if (llvm::Error Failure = findToolkit(Env.Options.CudaPath).moveInto(Kit))
      return Failure;

  std::vector<Target> &Targets = Options->Analysis.Targets;
  if (llvm::Error Failure = Flags.chooseTargets(Targets, Kit->Version))
    return Failure;
  Targets = Flags.Targets;
  Target Newest = Targets.empty() ? DefaultTarget : *llvm::max_element(Targets);

  std::optional<Reach> Reached;
  if (!IsInDatabase) {
    Reached = Graph.follow(File, ParseSetup(Flags, Newest, *Kit, Env.HostDirs),
                           /*MayGuess=*/true);
    Flags.FoundDirs = Reached->FoundDirs;
    if (!Flags.Standard && Reached->UsesCxx20)
      Flags.Standard = 20;
  }
  return Candidate{{{File, IsInDatabase ? Command->Directory : Env.WorkingDir,
                     Flags.forNvcc()},
                    ParseSetup(Flags, Newest, *Kit, Env.HostDirs),
                    std::move(Options->Analysis)},
                   Flags.IsCuda || isCudaSource(File) || isHeader(File),
                   IsInDatabase,
                   std::move(Reached)};
}

llvm::Expected<Planner::Candidate *>
Planner::candidate(const std::string &File) {
  if (auto Known = Candidates.find(File); Known != Candidates.end())
    return &Known->second;
  llvm::Expected<Candidate> Described = describe(File);
  if (!Described)
    return Described.takeError();
  return &Candidates.emplace(File, std::move(*Described)).first->second;
}

const std::set<std::string> &Planner::filesOf(Candidate &C) {
  if (!C.Reached)
    C.Reached =
        Graph.follow(C.Work.Source.File, C.Work.Setup, /*MayGuess=*/false);
  return C.Reached->Files;
}

bool Planner::standsAlone(const Candidate &C) {
  if (C.IsInDatabase)
    return true;
  auto Text = Files.getBufferForFile(C.Work.Source.File);
  return !Text || (!isHeader(C.Work.Source.File) &&
                   hasTokens((*Text)->getBuffer(), {"main", "("}));
}

Planner::Candidate *Planner::includerOf(Candidate &C,
                                        llvm::ArrayRef<std::string> Wanted) {
  const std::string &File = C.Work.Source.File;
  if (standsAlone(C))
    return nullptr;
  std::vector<std::string> Others = Graph.possibleIncluders(File);
  // A unit that is parsed anyway costs nothing more.
  std::stable_partition(Others.begin(), Others.end(),
                        [&](const std::string &Other) {
                          return llvm::binary_search(Wanted, Other);
                        });
  for (const std::string &Other : Others) {
    Candidate *Includer =
        llvm::expectedToOptional(candidate(Other)).value_or(nullptr);
    if (Includer && filesOf(*Includer).contains(File) &&
        !filesOf(C).contains(Other))
      return Includer;
  }
  return nullptr;
}

std::vector<Job> Planner::plan(llvm::ArrayRef<std::string> Wanted,
                               bool UseIncluders, std::vector<Skipped> &Skips) {
  std::map<std::string, Job> Jobs;
  for (const std::string &File : Wanted) {
    llvm::Expected<Candidate *> Own = candidate(File);
    if (!Own || !(*Own)->IsCuda) {
      Skips.push_back(
          {{File},
           Own ? "not a CUDA file; add '-- -x cu' if nvcc compiles it as one"
               : toString(Own.takeError())});
      continue;
    }
    llvm::SetVector<Candidate *> Chain;
    for (Candidate *Next = *Own; Next && Chain.insert(Next) && UseIncluders;)
      Next = includerOf(*Next, Wanted);
    const Job &Outermost = Chain.back()->Work;
    auto [Entry, IsNew] = Jobs.try_emplace(Outermost.Source.File, Outermost);
    Job &Work = Entry->second;
    if (IsNew && !llvm::binary_search(Wanted, Work.Source.File))
      Work.Only.emplace();
    if (Work.Source.File != File)
      Work.Guests.push_back(File);
    if (Work.Only)
      Work.Only->insert(filesOf(**Own).begin(), filesOf(**Own).end());
  }
  auto All = llvm::make_second_range(Jobs);
  return {std::make_move_iterator(All.begin()),
          std::make_move_iterator(All.end())};
}

} // namespace cudamem
