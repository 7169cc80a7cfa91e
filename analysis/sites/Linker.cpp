#include "analysis/sites/Linker.h"

#include "analysis/facts/Budgets.h"
#include "analysis/sites/LibraryKernels.h"
#include "analysis/syntax/Lookup.h"
#include "analysis/syntax/Marks.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {

namespace {

bool isDefinedElsewhere(const FunctionDecl *Function) {
  return !Function->isDefined() && !Function->isImplicit() &&
         !Function->isDefaulted() && !Function->isPureVirtual() &&
         !Function->isTemplated() && !Function->getBuiltinID() &&
         Function->isExternallyVisible() && !isInLibrary(Function);
}

std::string mainFileOf(const ASTContext &AST) {
  return Places(AST).pathOf(AST.getSourceManager().getMainFileID());
}

bool definesMain(ASTContext &AST) {
  const auto *Main = AST.getTranslationUnitDecl()
                         ->lookup(&AST.Idents.get("main"))
                         .find_first<FunctionDecl>();
  return Main && Main->isDefined();
}

/// How many files like the one that \p AST is of fit in \p Budget.
size_t filesWithin(size_t Budget, ASTContext &AST) {
  // Precompiled, each takes ten times the memory and time of a plain file.
  constexpr size_t WeightOfTorch = 8;
  bool UsesTorch =
      !AST.getTranslationUnitDecl()->lookup(&AST.Idents.get("c10")).empty();
  return UsesTorch ? Budget / WeightOfTorch : Budget;
}

ASTContext &parseOf(const ParsedUnit &Unit, Linker::View Side) {
  return Side == Linker::Host ? Unit.Host : Unit.Device;
}
} // namespace

FunctionName functionNameOf(const FunctionDecl *Function) {
  const auto *Scope =
      dyn_cast<NamedDecl>(Function->getDeclContext()->getRedeclContext());
  StringRef Name = isa<CXXConstructorDecl, CXXDestructorDecl>(Function)
                       ? identifierOf(Scope)
                       : identifierOf(Function);
  return {identifierOf(Scope).str(), Name.empty() ? "operator" : Name.str(),
          isa<CXXMethodDecl>(Function)};
}

Linker::Linker(const ParsedUnit &Own, ProjectFiles *Project)
    : Own(Own), Project(Project), Units{&Own}, HasMain(definesMain(Own.Host)) {
  for (const ASTContext *AST : {&Own.Device, &Own.Host})
    OwnPlaces.try_emplace(AST, *AST);
  renewBudget();
}

Places &Linker::placesFor(const ASTContext &AST) { return OwnPlaces.at(&AST); }

const ParsedUnit &Linker::unitOf(const Decl *D) const {
  const ASTContext *AST = &D->getASTContext();
  return **llvm::find_if(Units, [&](const ParsedUnit *Unit) {
    return AST == &Unit->Device || AST == &Unit->Host;
  });
}

const Sites &Linker::sitesOf(ASTContext &AST, Bodies *Code) {
  auto [Entry, IsNew] = SitesByParse.try_emplace(&AST);
  if (IsNew)
    Entry->second = findSites(AST);
  if (IsNew && Code)
    llvm::append_range(Entry->second.Kernels,
                       findLibraryKernels(Entry->second.HostFunctions, *Code));
  return Entry->second;
}

const ParsedUnit *Linker::open(const std::string &File) {
  if (auto Known = ByFile.find(File); Known != ByFile.end())
    return Known->second;
  if (ByFile.size() >= MostFiles && !Reserved.contains(File)) {
    HasRefused = true;
    return nullptr;
  }
  const ParsedUnit *Unit = Project->open(File);
  if (Unit && definesMain(Unit->Host) && std::exchange(HasMain, true))
    Unit = nullptr;
  if (Unit) {
    Units.push_back(Unit);
    for (Places &Where : llvm::make_second_range(OwnPlaces)) {
      Where.link(Unit->Device);
      if (&Unit->Host != &Unit->Device)
        Where.link(Unit->Host);
    }
  }
  return ByFile[File] = Unit;
}

void Linker::renewBudget() {
  MostFiles = ByFile.size() + filesWithin(definesMain(Own.Host)
                                              ? budget::MaxFilesLinkedByMain
                                              : budget::MaxLinkedFiles,
                                          Own.Host);
  Definitions.clear();
  HasRefused = false;
}

const std::vector<std::string> &
Linker::definersOf(const FunctionDecl *Declared) {
  auto [Entry, IsNew] = Definers.try_emplace(Declared);
  if (IsNew && Project && isDefinedElsewhere(Declared))
    Entry->second = Project->definersOf(functionNameOf(Declared),
                                        mainFileOf(Declared->getASTContext()));
  return Entry->second;
}

bool Linker::isInCudaFile(const FunctionDecl *Declared) {
  return llvm::any_of(definersOf(Declared), [&](const std::string &File) {
    return Project->usesCuda(File);
  });
}

const ParsedUnit *Linker::unitDefining(const FunctionDecl *Declared, View Side,
                                       Scope Among) {
  auto Defines = [&](const ParsedUnit *Unit) {
    return Unit && definitionIn(parseOf(*Unit, Side), Declared);
  };
  const std::vector<std::string> &Files = definersOf(Declared);
  std::string OwnFile = mainFileOf(Own.Device);
  // A rival with no CUDA in it is the fallback of the same program.
  if (!isOwn(Declared) && Defines(&Own) &&
      llvm::none_of(Files, [&](const std::string &File) {
        return File != OwnFile && Project->usesCuda(File);
      }))
    return &Own;
  if (Files.size() > budget::MaxDefiners ||
      (Among == CudaFiles && !isInCudaFile(Declared)))
    return nullptr;
  const ParsedUnit *Found = nullptr;
  for (const std::string &File : Files) {
    const ParsedUnit *Unit = File == OwnFile ? &Own : open(File);
    // Of two definitions, as for two back ends, only the build knows which
    // counts.
    if (!Unit || (Defines(Unit) && std::exchange(Found, Unit)))
      return nullptr;
  }
  return Found;
}

const FunctionDecl *Linker::definitionOf(const FunctionDecl *Declared,
                                         View Side, Scope Among) {
  if (!Project)
    return nullptr;
  auto Key = std::make_tuple(Declared, unsigned(Side), unsigned(Among));
  if (auto Known = Definitions.find(Key); Known != Definitions.end())
    return Known->second;
  const ParsedUnit *Unit = nullptr;
  if (isDefinedElsewhere(Declared)) {
    const ParsedUnit *&Choice = Chosen[linkName(Declared)];
    Unit = Choice = Choice ? Choice : unitDefining(Declared, Side, Among);
  }
  return Definitions[Key] =
             Unit ? definitionIn(parseOf(*Unit, Side), Declared) : nullptr;
}

const FunctionDecl *Linker::kernelFor(const FunctionDecl *Kernel) {
  if (!Kernel->hasAttr<CUDAGlobalAttr>())
    return nullptr;
  if (!isOwn(Kernel) && Kernel->isExternallyVisible())
    if (const FunctionDecl *Ours = definitionIn(Own.Device, Kernel))
      return Ours;
  ASTContext &Parse = unitOf(Kernel).Device;
  const FunctionDecl *Definition = Kernel->getDefinition();
  if (&Parse != &Kernel->getASTContext()) {
    std::string Name = linkName(Kernel);
    for (const FunctionDecl *Known : sitesOf(Parse).Kernels)
      if (identifierOf(Known) == identifierOf(Kernel) &&
          linkName(Known) == Name)
        return Known;
  } else if (Definition) {
    return Definition->getBody() ? Definition : nullptr;
  }
  return definitionOf(Kernel, Device, CudaFiles);
}

const NamedDecl *Linker::firstOfName(const NamedDecl *D) {
  if (!Project || !isa<FunctionDecl, VarDecl>(D) || D->isTemplated() ||
      D->isInvalidDecl() || !D->isExternallyVisible())
    return D;
  auto [Entry, IsNew] = Identities.try_emplace(D, D);
  if (!IsNew)
    return Entry->second;
  // C has one name for a function of one file and a variable of another.
  const NamedDecl *First =
      FirstByName.try_emplace(linkName(D), D).first->second;
  return Entry->second = isa<VarDecl>(First) == isa<VarDecl>(D) ? First : D;
}

Linker::Entries Linker::callersOf(ArrayRef<const FunctionDecl *> Functions) {
  if (!Project || HasMain || Functions.empty())
    return {};
  std::set<FunctionName> Names;
  for (const FunctionDecl *Function : Functions)
    Names.insert(functionNameOf(Function));
  Callers Named = Project->callersOf(std::vector(Names.begin(), Names.end()));
  Reserved.insert(Named.Between.begin(), Named.Between.end());
  for (const Callers::Entry &Each : Named.Entries)
    Reserved.insert(Each.File);
  MostFiles = ByFile.size() +
              (Named.IsSmall
                   ? filesWithin(budget::MaxFilesOfSmallProgram, Own.Host)
                   : Reserved.size() +
                         filesWithin(budget::MaxFilesInLargeProgram, Own.Host));
  Entries Found{.IsOnlyProgram = Named.IsOnlyProgram};
  for (const auto &[File, Name] : Named.Entries)
    if (const ParsedUnit *Unit = open(File))
      for (const FunctionDecl *Function : sitesOf(Unit->Host).HostFunctions)
        if (FunctionName Its = functionNameOf(Function);
            Its.Name == Name.Name && (!Its.IsMember || Its.Scope == Name.Scope))
          Found.Functions.push_back(Function);
  return Found;
}

} // namespace cudamem
