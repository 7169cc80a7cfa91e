#include "analysis/HostEntries.h"

using namespace clang;

namespace cudamem {

namespace {

/// Callers come before what they call, so that each function is run with all
/// the context there is.
std::vector<const FunctionDecl *> entryPoints(Program &Source) {
  std::vector<const FunctionDecl *> Entries;
  llvm::DenseSet<const FunctionDecl *> Called;
  for (const FunctionDecl *Function : Source.Found.HostFunctions) {
    // What `main` calls may lead to CUDA only several files on.
    bool IsInFile =
        Source.AST.getSourceManager().isInMainFile(Function->getLocation());
    if (!Function->isMain() && !(IsInFile ? Source.Code.reachesRuntime(Function)
                                          : Source.Code.usesRuntime(Function)))
      continue;
    Entries.push_back(Function);
    Called.insert_range(Source.Code.of(Function).Callees);
  }
  std::ranges::reverse(Entries);
  llvm::stable_sort(Entries, [&](const FunctionDecl *A, const FunctionDecl *B) {
    return std::pair(!A->isMain(), Called.contains(A)) <
           std::pair(!B->isMain(), Called.contains(B));
  });
  return Entries;
}

/// Whether a file that names \p Function gets this definition, and not one of
/// its own from a header.
bool isExported(const FunctionDecl *Function) {
  if (!Function->isExternallyVisible() || Function->isImplicit() ||
      Function->isInlineSpecified() ||
      Function->getTemplateSpecializationKind() == TSK_ImplicitInstantiation)
    return false;
  return !isa<CXXMethodDecl>(Function) || Function->isOutOfLine();
}

std::vector<const FunctionDecl *>
exportsOf(Program &Source, ArrayRef<const FunctionDecl *> Entries) {
  std::vector<const FunctionDecl *> Exports;
  llvm::copy_if(Entries, std::back_inserter(Exports), isExported);
  llvm::DenseSet<const FunctionDecl *> Launched;
  for (const FunctionDecl *Entry : Entries)
    Launched.insert_range(Source.Code.of(Entry).Callees);
  for (const FunctionDecl *Kernel : Source.Found.Kernels)
    if (isExported(Kernel) &&
        (!Launched.contains(Kernel) || !Kernel->isFirstDecl()))
      Exports.push_back(Kernel);
  return Exports;
}

void noteUncalled(Program &Source, ArrayRef<const FunctionDecl *> Entries,
                  Facts &Out) {
  llvm::DenseSet<const FunctionDecl *> Called;
  for (const FunctionDecl *Entry : Entries)
    Called.insert_range(Source.Code.of(Entry).Callees);
  for (const FunctionDecl *Entry : Entries)
    if (isExported(Entry) && !Called.contains(Entry))
      Out.Uncalled.insert(plainName(Entry));
}

/// The functions on the way to a launch or copy whose buffers the caller did
/// not show. Their own parameters make better inputs.
std::set<std::string> leftInTheDark(const Facts &Seen) {
  std::set<std::string> Functions;
  auto Add = [&](const Event &E) {
    for (const CallStep &Step : E.Chain)
      Functions.insert(Step.Function);
  };
  for (const Launch &L : Seen.Launches)
    if (llvm::any_of(L.Buffers, [](const Buffer &B) { return !B.Allocated; }))
      Add(L);
  for (const Copy &C : Seen.Copies)
    if (C.Doubt == Gap::UnknownBuffer)
      Add(C);
  return Functions;
}
} // namespace

HostCoverage runHost(Program &Source, HostLibrary &Library, LaunchQueue &Queue,
                     std::vector<InputGraph> &Graphs, Facts &Out) {
  HostCoverage Coverage;
  std::vector<const FunctionDecl *> Entries = entryPoints(Source);
  Linker::Entries Outer = Source.Link.callersOf(exportsOf(Source, Entries));
  std::vector<InputGraph> OuterGraphs;
  // A library has other callers than the ones that we found.
  bool HasSeenAll = Outer.IsOnlyProgram;
  for (const FunctionDecl *Entry : Outer.Functions) {
    size_t Shortfalls = Out.Shortfalls.size(), Copies = Out.Copies.size(),
           Sites = Out.Sites.size();
    HostRun Run(Source, Library, Coverage, Queue, Out);
    std::optional<InputGraph> Graph = Run.run(Entry);
    Out.IsReachedByMain |= Entry->isMain();
    if (!Source.Link.isSpent())
      Out.Uncalled.insert(plainName(Entry));
    bool IsWhole =
        !Source.Link.isSpent() && Out.Shortfalls.size() == Shortfalls;
    HasSeenAll &= IsWhole;
    // The file's own functions then show more of what becomes of a copy.
    if (!IsWhole) {
      Out.Copies.resize(Copies);
      Out.Sites.resize(Sites);
    }
    if (Graph && (IsWhole || Run.steps() <= budget::ShortOuterRunSteps))
      OuterGraphs.push_back(std::move(*Graph));
  }

  if (Outer.Functions.empty() && !Source.Link.isSpent())
    noteUncalled(Source, Entries, Out);
  Source.Link.renewBudget();
  std::set<std::string> Dark = leftInTheDark(Out);
  for (const FunctionDecl *Entry : Entries)
    if (!HasSeenAll || Dark.contains(plainName(Entry)))
      Coverage.Reached.erase(Entry);
  for (const FunctionDecl *Entry : Entries)
    if (!Coverage.Reached.contains(Entry))
      if (auto Graph =
              HostRun(Source, Library, Coverage, Queue, Out).run(Entry))
        Graphs.push_back(std::move(*Graph));
  for (InputGraph &Graph : Graphs)
    Graph.Asked.HasUnfollowedCaller =
        Outer.IsOnlyProgram && Out.IsReachedByMain && !Graph.Entry->isMain();
  // Scenarios of the file's own functions are cheaper, so they come first.
  llvm::move(OuterGraphs, std::back_inserter(Graphs));
  return Coverage;
}

} // namespace cudamem
