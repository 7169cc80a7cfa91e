#include "analysis/host/LaunchQueue.h"

#include "analysis/facts/Budgets.h"
#include "analysis/syntax/Names.h"

using namespace clang;

namespace cudamem {
namespace {

bool isKnown(const Argument &Passed) {
  return llvm::none_of(Passed.Slots, [](const ArgumentSlot &Slot) {
    return Slot.Assumed && !Slot.Buffer;
  });
}

} // namespace

std::vector<int64_t> LaunchQueue::keyOf(const KernelInput &Input) {
  const LaunchWitness &Launch = Input.Launch;
  std::vector<int64_t> Key{reinterpret_cast<intptr_t>(Input.Kernel),
                           int64_t(Launch.DynamicSharedBytes),
                           Input.AssumedBlockAxes, Input.AssumedGridAxes,
                           Input.IsDynamicSharedKnown};
  llvm::append_range(Key, Launch.Grid);
  llvm::append_range(Key, Launch.Block);
  for (const Argument &Passed : Launch.Arguments)
    for (const ArgumentSlot &Slot : Passed.Slots)
      llvm::append_values(Key, Slot.Offset, Slot.Bits, Slot.Assumed,
                          Slot.Buffer.value_or(-1));
  for (const BufferUse &Buffer : Launch.Buffers)
    Key.push_back(Buffer.Bytes.value_or(0));
  for (const KernelInput::Constant &Given : Input.Constants)
    llvm::append_values(Key, Given.Offset, Given.Bits);
  return Key;
}

LaunchQueue::LaunchQueue(Program &Source, std::vector<Kernel> &Described)
    : Source(Source), Described(&Described) {
  for (const FunctionDecl *Definition : Source.Found.Kernels)
    append(Definition);
}

unsigned LaunchQueue::append(const FunctionDecl *Definition) {
  Indices[Definition->getCanonicalDecl()] = Kernels.size();
  Kernels.push_back(Definition);
  Described->push_back(Source.describeKernel(Definition));
  return Kernels.size() - 1;
}

std::optional<unsigned> LaunchQueue::indexOf(const FunctionDecl *Kernel) {
  if (!Kernel)
    return std::nullopt;
  if (auto Known = Indices.find(Kernel->getCanonicalDecl());
      Known != Indices.end())
    return Known->second;
  std::optional<unsigned> Index;
  if (const FunctionDecl *Definition = Source.Link.kernelFor(Kernel)) {
    Index = Indices.lookup(Definition->getCanonicalDecl());
    if (!Index && Described && !Source.Link.isOwn(Definition) &&
        !isInLibrary(Definition))
      Index = append(Definition);
  }
  // A later run may have files to spare.
  if (Index || !Source.Link.isSpent())
    Indices[Kernel->getCanonicalDecl()] = Index;
  return Index;
}

const KernelEffects &LaunchQueue::effectsOf(const FunctionDecl *Kernel) {
  if (std::optional<unsigned> Index = indexOf(Kernel))
    Kernel = Kernels[*Index];
  auto [Entry, IsNew] = Effects.try_emplace(Kernel);
  if (IsNew && &Kernel->getASTContext() != &Source.Link.unitOf(Kernel).Device)
    Entry->second = KernelEffects::ofUnseenKernel();
  else if (IsNew)
    Entry->second = findEffects(Source, Kernel);
  return Entry->second;
}

void LaunchQueue::clear() {
  Inputs.clear();
  Distinct.clear();
  Counts.clear();
}

bool LaunchQueue::isFull() const {
  return Inputs.size() >= budget::MaxCheckableLaunches;
}

std::optional<unsigned> LaunchQueue::add(KernelInput Input, const Expr *Site,
                                         Interest Wanted) {
  Input.Kernel = Kernels[*indexOf(Input.Kernel)];
  std::vector<int64_t> Key = keyOf(Input);
  if (auto Known = Distinct.find(Key); Known != Distinct.end())
    return Known->second;
  unsigned AtSite = Counts.lookup({Input.Kernel, Site});
  unsigned InAll = Counts.lookup({Input.Kernel, nullptr});
  bool HasRoom =
      Wanted == Interest::Suspect
          ? InAll < budget::MaxSuspectLaunches
          : InAll < budget::MaxLaunchesPerKernel &&
                AtSite < (Wanted == Interest::Usual ? budget::MaxLaunchesPerSite
                                                    : 1);
  const FunctionDecl *Pattern = Input.Kernel->getTemplateInstantiationPattern();
  HasRoom &= !Pattern || !InAll || Wanted == Interest::Suspect ||
             Counts.lookup({Pattern, nullptr}) < budget::MaxLaunchesPerTemplate;
  bool IsCheckable =
      !Input.AssumedBlockAxes && Wanted != Interest::OnlyIfFirst &&
      (Input.hasSizedBuffers() || Input.Launch.DynamicSharedBytes ||
       llvm::all_of(Input.Launch.Arguments, isKnown));
  if (!HasRoom && (!IsCheckable || isFull()))
    return std::nullopt;
  Input.IsExtra = !HasRoom;
  ++Counts[{Pattern, nullptr}];
  ++Counts[{Input.Kernel, Site}];
  ++Counts[{Input.Kernel, nullptr}];
  Inputs.push_back(std::move(Input));
  return Distinct[std::move(Key)] = Inputs.size() - 1;
}

} // namespace cudamem
