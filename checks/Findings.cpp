#include "checks/Findings.h"

#include "analysis/hardware/Lanes.h"
#include "llvm/ADT/StringExtras.h"

namespace cudamem {
namespace {

/// The innermost calls say the most.
constexpr size_t MaxCallsShown = 4;
/// Template arguments beyond this would swamp a message.
constexpr size_t LongestKernelName = 100;

unsigned axesOf(const Shape &S) { return S[2] > 1 ? 3 : S[1] > 1 ? 2 : 1; }

} // namespace

Draft &Draft::calls(llvm::ArrayRef<CallStep> Chain) {
  Chain = Chain.take_back(MaxCallsShown + 1);
  for (size_t Index = 0; Index + 1 < Chain.size(); ++Index)
    if (const CallStep &Callee = Chain[Index + 1];
        Chain[Index].Function != Callee.Function)
      step(Chain[Index].Where, "{0}'{1}' is called here",
           Callee.IsInLambda ? "a lambda of " : "", Callee.Function);
  return *this;
}

Draft &Draft::launch(const Facts &All, const Profile &Run) {
  const LaunchWitness &Launch = Run.Launch;
  const Kernel &Launched = All.Kernels[Run.Kernel];
  Made.Evidence.Launch = Launch;
  Made.IsLinked = Launched.IsLinked;
  std::string Short = Launched.Name.size() > LongestKernelName &&
                              Launched.Name != Launched.Function
                          ? Launched.Function + "<...>"
                          : Launched.Name;
  std::string Name = Short == Made.Function ? "" : "'" + Short + "' is ";
  if (!Launch.Site)
    return Name.empty() ? *this
                        : note(Launched.Where, "in kernel '{0}'", Short);
  if (Run.IsBlockAssumed)
    note(*Launch.Site, "{0}launched here", Name);
  else
    note(*Launch.Site, "{0}launched here with block {1}", Name,
         shapeText(Launch.Block));
  // The sizes and buffers of a launch may come from any file on the way to it.
  if (Made.Evidence.Access)
    for (unsigned Index : Launched.Launches)
      if (const auto &Each = All.Launches[Index];
          Each.Profile && &All.Profiles[*Each.Profile] == &Run)
        return Each.Chain.front().Where.File == Launch.Site->File
                   ? *this
                   : calls(Each.Chain);
  return *this;
}

Draft &Draft::fault(const Facts &All, const Profile &Run,
                    const AccessFault &Fault) {
  if (Fault.Declared)
    note(*Fault.Declared, "'{0}' is declared here", Fault.Evidence.Variable);
  step(All.bufferOf(Run, Fault).Allocated, "allocated here");
  Made.Evidence.Access = Fault.Evidence;
  return launch(All, Run);
}

std::string deedText(const Profile &Run, const AccessFault &Fault) {
  Operation Op = Fault.Evidence.Op;
  return llvm::formatv("thread {0} of block {1} {2}",
                       indexText(Fault.Thread, Run.Launch.Block),
                       indexText(Fault.Evidence.BlockIndex, Run.Launch.Grid),
                       Op == Operation::Load    ? "reads"
                       : Op == Operation::Store ? "writes"
                                                : "updates");
}

std::string indexText(const Shape &Index, const Shape &Extent) {
  llvm::ArrayRef<unsigned> Axes =
      llvm::ArrayRef(Index).take_front(axesOf(Extent));
  return llvm::formatv(Axes.size() == 1 ? "{0}" : "({0})",
                       llvm::make_range(Axes.begin(), Axes.end()));
}

std::string shapeText(const Shape &S) { return indexText(S, S); }

std::string lanesText(LaneMask Lanes) {
  std::vector<std::string> Runs;
  while (Lanes) {
    unsigned First = firstLane(Lanes), Count = std::countr_one(Lanes >> First);
    Runs.push_back(Count == 1
                       ? std::to_string(First)
                       : llvm::formatv("{0}-{1}", First, First + Count - 1));
    Lanes &= ~(firstLanes(Count) << First);
  }
  if (Runs.size() > 4)
    Runs = {Runs[0], Runs[1], "...", Runs.back()};
  return llvm::join(Runs, ", ");
}

std::string quoted(llvm::StringRef Name, llvm::StringRef Otherwise) {
  return Name.empty() ? Otherwise.str() : "'" + Name.str() + "'";
}

llvm::StringRef gerundOf(Operation Op) {
  return Op == Operation::Load    ? "reading"
         : Op == Operation::Store ? "writing"
                                  : "updating";
}

std::string deviceText(const DeviceChoice &Device) {
  return Device.Number ? std::to_string(*Device.Number)
                       : quoted(Device.Spelling, "of unknown number");
}

std::string memoryText(const Buffer &B) {
  if (!B.Allocator.empty())
    return "memory from '" + B.Allocator + "'";
  return B.Kind == Storage::Stack    ? "memory on the host's stack"
         : B.Kind == Storage::Static ? "a host variable"
         : B.Kind == Storage::Heap   ? "memory of a 'std::vector'"
         : isOnDevice(B.Kind)        ? "a device variable"
                                     : "memory";
}

} // namespace cudamem
