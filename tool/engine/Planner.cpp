#include "tool/engine/Planner.h"

#include "analysis/frontend/Tokens.h"
#include "tool/engine/HostCode.h"

#include "llvm/ADT/SetVector.h"

using llvm::StringRef;
namespace path = llvm::sys::path;

namespace cudamem {

llvm::Expected<const Database *> Environment::databaseFor(StringRef Dir) {
  return Options.BuildDirectory.empty() ? Builds.findNear(Dir)
                                        : Builds.load(Options.BuildDirectory);
}

Planner::Planner(Environment &Env,
                 const llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> &Files)
    : Env(Env), Files(*Files),
      // A response file is no source, and must not be respelled.
      FlagFiles(new RecordingFiles(Files, /*LibraryDirs=*/{"/"})),
      Graph(*Files, Env.RootHints) {}

/// A fault in the database is reported with each file that needs it.
const Database *Planner::buildOf(const std::string &File) {
  return llvm::expectedToOptional(Env.databaseFor(path::parent_path(File)))
      .value_or(nullptr);
}

llvm::Expected<Command>
Planner::commandFor(const CompileCommand *Entry, const FileOptions &Options,
                    llvm::ArrayRef<std::string> Implied) {
  CompileFlags Flags;
  if (llvm::Error Failure = Flags.add(Implied, Env.WorkingDir, *FlagFiles))
    return Failure;
  std::optional<Toolkit> Kit = Env.Kit;
  if (llvm::Error Failure =
          Entry
              ? Flags.addCommand(Entry->Arguments, Entry->Directory, *FlagFiles)
              : Flags.addCommand({}, Env.WorkingDir, *FlagFiles))
    return Failure;
  if (Entry) {
    // The entry may be a neighbour's.
    Flags.IsCuda = false;
    auto [Own, IsNew] = ToolkitsByCompiler.try_emplace(Entry->nvcc());
    if (IsNew && Env.Options.CudaPath.empty() &&
        path::is_absolute(Entry->nvcc()))
      Own->second = toolkitOfCompiler(Entry->nvcc());
    Kit = Own->second ? Own->second : Kit;
  }
  if (llvm::Error Failure =
          Flags.add(Options.Flags, Options.FlagsDirectory, *FlagFiles))
    return Failure;
  if (llvm::Error Failure =
          Flags.add(Env.Options.Flags, Env.WorkingDir, *FlagFiles))
    return Failure;
  if (!Kit)
    if (llvm::Error Failure = findToolkit(Env.Options.CudaPath).moveInto(Kit))
      return Failure;

  if (llvm::Error Failure =
          Flags.chooseTargets(Options.Analysis.Targets, Kit->Version))
    return Failure;
  return Command{Env.WorkingDir, std::move(Flags), std::move(*Kit)};
}

llvm::Expected<Planner::Candidate> Planner::describe(const std::string &File) {
  llvm::Expected<FileOptions> Options =
      Env.Options.OptionsFor ? Env.Options.OptionsFor(File) : FileOptions();
  if (!Options)
    return Options.takeError();
  auto Build = Env.databaseFor(path::parent_path(File));
  if (!Build)
    return Build.takeError();
  std::vector<const CompileCommand *> Entries;
  if (*Build)
    llvm::append_range(Entries,
                       llvm::make_pointer_range((*Build)->nearest(File)));
  if (Entries.empty())
    Entries.push_back(nullptr);

  Candidate C{.Work = {.File = File, .Analysis = Options->Analysis},
              .IsInDatabase = *Build && (*Build)->commandsFor(File),
              .IsLeftOut = Options->IsLeftOut};
  for (const CompileCommand *Entry : Entries) {
    llvm::Expected<Command> How = commandFor(Entry, *Options);
    if (!How)
      return How.takeError();
    if (C.IsInDatabase) {
      How->Directory = Entry->Directory;
    } else {
      Reach Reached = follow(File, *How, /*MayGuess=*/true);
      const std::string &Root = Graph.rootOf(File);
      if (TorchFlags &Torch =
              Extensions.try_emplace(Root, Root, *FlagFiles).first->second;
          Reached.LacksTorch || (!Entry && Torch.buildsExtensions())) {
        How = commandFor(Entry, *Options, Torch.forFile(File));
        if (!How)
          return How.takeError();
        Reached = follow(File, *How, /*MayGuess=*/true);
      }
      How->Flags.FoundDirs = Reached.FoundDirs;
      if (!How->Flags.Standard && Reached.UsesCxx20)
        How->Flags.Standard = 20;
      C.Reached = std::move(Reached.Files);
    }
    C.Work.Commands.push_back(std::move(*How));
  }
  C.Work.IsHostCode = !isCudaSource(File) && !isHeader(File) &&
                      !C.Work.Commands.front().Flags.IsCuda &&
                      !(*Build && (*Build)->Commands.contains(File));
  for (Command &How : C.Work.Commands)
    How.Flags.IsC = C.Work.IsHostCode && path::extension(File) == ".c";
  return C;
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

Reach Planner::follow(const std::string &File, const Command &How,
                      bool MayGuess) {
  // The target plays no part in where headers are found.
  return Graph.follow(
      File, ParseSetup(How.Flags, DefaultTarget, How.Kit, Env.HostDirs),
      MayGuess);
}

const std::set<std::string> &Planner::filesOf(Candidate &C) {
  if (!C.Reached) {
    C.Reached.emplace();
    for (const Command &How : C.Work.Commands)
      C.Reached->merge(follow(C.Work.File, How, /*MayGuess=*/false).Files);
  }
  return *C.Reached;
}

bool Planner::isCudaUnit(const std::string &File) {
  if (isCudaSource(File))
    return true;
  if (const Database *Build = buildOf(File);
      Build && Build->Commands.contains(File))
    return true;
  if (!isHostSource(File))
    return false;
  auto [Entry, IsNew] = UsesCuda.try_emplace(File);
  if (IsNew)
    if (auto Text = Files.getBufferForFile(File))
      Entry->second = usesCuda((*Text)->getBuffer());
  return Entry->second;
}

std::set<std::string> Planner::includedBy(const std::string &File) {
  auto Unit = llvm::expectedToOptional(candidate(File));
  return Unit ? filesOf(**Unit) : std::set<std::string>();
}

std::vector<std::string> Planner::includersOf(const std::string &File,
                                              bool AlsoHost) {
  std::vector<StringRef> Built;
  if (const Database *Build = buildOf(File))
    llvm::append_range(Built, llvm::make_first_range(Build->Commands));
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>>
      Includers;
  for (const std::string &Other :
       Graph.possibleIncluders(File, Built, AlsoHost))
    if (isCudaUnit(Other))
      if (auto Unit = llvm::expectedToOptional(candidate(Other));
          Unit && filesOf(**Unit).contains(File))
        Includers.insert(Other);
  return Includers.takeVector();
}

bool Planner::standsAlone(const Candidate &C) {
  if (C.IsInDatabase || C.Work.IsHostCode)
    return true;
  auto Text = Files.getBufferForFile(C.Work.File);
  return !Text || (!isHeader(C.Work.File) &&
                   hasTokens((*Text)->getBuffer(), {"main", "("}));
}

/// The outermost files that include \p C, each of which may use it differently.
std::vector<Planner::Candidate *> Planner::unitsFor(Candidate &C) {
  if (standsAlone(C))
    return {};
  std::vector<Candidate *> All, Units;
  auto Encloses = [&](Candidate *Outer, Candidate *Inner) {
    return filesOf(*Outer).contains(Inner->Work.File) &&
           !filesOf(*Inner).contains(Outer->Work.File);
  };
  for (const std::string &Other : includersOf(C.Work.File, /*AlsoHost=*/false))
    if (Candidate *Includer = &Candidates.at(Other);
        !Includer->Work.IsHostCode && Encloses(Includer, &C))
      All.push_back(Includer);
  llvm::copy_if(All, std::back_inserter(Units), [&](Candidate *Inner) {
    return llvm::none_of(
               All, [&](Candidate *Outer) { return Encloses(Outer, Inner); }) ||
           standsAlone(*Inner);
  });
  auto IsLeftOut = [](const Candidate *Unit) { return Unit->IsLeftOut; };
  if (!Units.empty() && llvm::all_of(Units, IsLeftOut))
    return {Units.front()};
  llvm::erase_if(Units, IsLeftOut);
  return Units;
}

/// Why a host file is not to be parsed as CUDA, if it is not.
std::optional<Skipped> Planner::obstacleTo(const Candidate &C) {
  const std::string &File = C.Work.File;
  if (!C.Work.IsHostCode)
    return std::nullopt;
  if (!isCudaUnit(File) && !Admitted.contains(File))
    return Skipped{
        {File}, "not a CUDA file; add '-- -x cu' if nvcc compiles it as one"};
  auto Text = Files.getBufferForFile(File);
  if (Text && testsForCudaCompiler((*Text)->getBuffer()))
    return Skipped{{File},
                   "this host file uses CUDA, but was not analysed: it tests "
                   "for nvcc; add '-- -x cu' if nvcc compiles it as CUDA",
                   /*Lost=*/false};
  return std::nullopt;
}

bool Planner::buildsOnly(const std::string &Built, const std::string &Other) {
  const Database *Build = buildOf(Built);
  return Build && Build->commandsFor(Built) && !Build->commandsFor(Other);
}

bool Planner::shareTarget(const std::string &A, const std::string &B) {
  const Database *Build = buildOf(A);
  const auto *OfA = Build ? Build->commandsFor(A) : nullptr,
             *OfB = Build ? Build->commandsFor(B) : nullptr;
  return OfA && OfB && llvm::any_of(*OfA, [&](const CompileCommand &First) {
           return !First.target().empty() &&
                  llvm::any_of(*OfB, [&](const CompileCommand &Second) {
                    return First.target() == Second.target() &&
                           First.Directory == Second.Directory;
                  });
         });
}

std::optional<ParseSetup> Planner::setupForLinking(const std::string &File,
                                                   Target Arch) {
  Candidate *Linked =
      llvm::expectedToOptional(candidate(File)).value_or(nullptr);
  auto Text = Files.getBufferForFile(File);
  if (!Linked || !Text ||
      (Linked->Work.IsHostCode && testsForCudaCompiler((*Text)->getBuffer())))
    return std::nullopt;
  const Command &How = Linked->Work.Commands.front();
  if (!How.Flags.Targets.empty() &&
      !llvm::is_contained(How.Flags.Targets, Arch))
    Arch = How.Flags.Targets.back();
  return ParseSetup(How.Flags, Arch, How.Kit, Env.HostDirs);
}

void Planner::noteForeignDatabases(const std::string &File,
                                   std::vector<Skipped> &Skips) {
  const Database *Used = buildOf(File);
  std::vector<const Database *> Foreign;
  if (!Used)
    Foreign = Env.Builds.passedOverFor(path::parent_path(File));
  else if (!Used->commandsFor(File) && Used->isForAnotherTree())
    Foreign = {Used};
  for (const Database *Build : Foreign)
    Skips.push_back({{Build->Path},
                     "this database is for another tree, with files such as '" +
                         Build->Commands.begin()->first +
                         "', so flags may be missing; generate it again here",
                     /*Lost=*/false});
}

Plans Planner::plan(llvm::ArrayRef<std::string> Wanted, size_t MaxIncluders) {
  Plans Made;
  std::map<std::string, UnitPlan> ByFile;
  for (const std::string &File : Wanted) {
    llvm::Expected<Candidate *> Own = candidate(File);
    noteForeignDatabases(File, Made.Skips);
    if (std::optional<Skipped> Obstacle =
            Own ? obstacleTo(**Own)
                : Skipped{{File}, toString(Own.takeError())}) {
      Made.Skips.push_back(std::move(*Obstacle));
      continue;
    }

    std::vector<Candidate *> Units;
    if (MaxIncluders)
      Units = unitsFor(**Own);
    Made.LeavesIncluders |= Units.size() > MaxIncluders;
    Units.resize(std::min(Units.size(), MaxIncluders));
    if (Units.empty())
      Units = {*Own};
    for (const Candidate *Unit : Units) {
      auto [Entry, IsNew] = ByFile.try_emplace(Unit->Work.File, Unit->Work);
      UnitPlan &Work = Entry->second;
      if (IsNew && !llvm::binary_search(Wanted, Work.File))
        Work.Only.emplace();
      if (Work.File != File)
        Work.Guests.push_back(File);
      if (Work.Only)
        Work.Only->insert(filesOf(**Own).begin(), filesOf(**Own).end());
    }
  }
  for (UnitPlan &Work : llvm::make_second_range(ByFile))
    Made.Units.push_back(std::move(Work));
  return Made;
}

} // namespace cudamem
