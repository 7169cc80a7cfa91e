// How much work the runs may do, and why. Budgets count steps, about one for
// each expression, and never time, so that every machine gives the same report.
// docs/limits.md lists those that users can meet.

#ifndef CUDAMEM_ANALYSIS_FACTS_BUDGETS_H
#define CUDAMEM_ANALYSIS_FACTS_BUDGETS_H

#include <cstddef>
#include <cstdint>

namespace cudamem::budget {

// Both sides.

/// Deeper calls count as unseen code. Real call chains stay well below this.
constexpr unsigned MaxCallDepth = 512;
/// Two levels show what a recursive function does; more only multiply the work.
constexpr unsigned MaxRecursion = 2;
/// Longer arrays hold data, not shapes, pointers or small tables.
constexpr uint64_t MaxTrackedElements = 64;
/// Enough for the parameter structs of real kernels.
constexpr size_t MaxMembers = 128;
/// Longer arrays within those are data.
constexpr uint64_t MaxListedElements = 16;
/// Older facts are forgotten, which keeps each load cheap.
constexpr unsigned MaxFactsSearched = 48;
/// Sizes in real code are far shallower, and a deep chain is costly to walk.
constexpr unsigned MaxFormulaDepth = 12;
/// Likewise, for the whole of a formula.
constexpr size_t MaxFormulaNodes = 64;
/// With what its leaves were made from.
constexpr size_t MaxAncestors = 256;

// Other files.

/// For the runs from a file's own functions. Each takes some 10 MB and 10 ms
/// once it is cached. Calls into further ones count as unseen code.
constexpr size_t MaxLinkedFiles = 16;
/// For the file that has `main`, of which a program has only one.
constexpr size_t MaxFilesLinkedByMain = 64;
/// For the runs from other files, beside those on the way. Each file of a
/// program repeats them, so one that is too large to follow gets few.
constexpr size_t MaxFilesOfSmallProgram = 24, MaxFilesInLargeProgram = 3;
/// Such a run that met its limit on files gets scenarios only if it was as
/// short as this.
constexpr uint64_t ShortOuterRunSteps = 20000;
/// A name that more files define is one that many programs share.
constexpr size_t MaxDefiners = 4;

// Which launches are run.

/// Later launches from one line mostly repeat its first ones with other
/// offsets.
constexpr unsigned MaxLaunchesPerSite = 3;
/// Enough for a kernel's few callers to show their shapes.
constexpr unsigned MaxLaunchesPerKernel = 12;
/// Once a template has this many, each instantiation gets one.
constexpr unsigned MaxLaunchesPerTemplate = 32;
/// For launches whose memory looks wrong, which only a run can confirm.
constexpr unsigned MaxSuspectLaunches = 32;
/// Past those limits, a launch whose bounds can be checked still gets a short
/// run, up to this many in a file.
constexpr size_t MaxCheckableLaunches = 1024;
/// What a file may spend on those short runs.
constexpr uint64_t StepsForExtraLaunches = 2'000'000;
/// Further pointers in tables are left unknown to the kernel.
constexpr size_t MaxLinkedPointers = 16;
/// Likewise, further integers in constant memory.
constexpr size_t MaxConstants = 64;
/// A grid that stand-ins make larger than this is no longer plausible.
constexpr int64_t MaxAssumedGrid = 4096;

// One launch.

/// Steps for each launch: enough for every warp of three blocks of a small
/// kernel.
constexpr uint64_t FullEffort = 24000;
/// A template's further instantiations and launches mostly repeat these.
constexpr unsigned LaunchesAtFullEffort = 4;
/// Enough for two or three warps.
constexpr uint64_t ReducedEffort = 2000;
/// After this many, each gets one warp.
constexpr unsigned LaunchesAtReducedEffort = 16;
/// Past this, and the following multiple of the effort, each loop gets two
/// iterations.
constexpr uint64_t LeastStepsBeforeHaste = 20000;
/// A first warp may take many times the effort, since it shows all the code.
constexpr uint64_t EffortsBeforeHaste = 10;
/// Once a launch has taken this many steps, each loop gets one iteration.
constexpr uint64_t StepsBeforeSingleIterations = 1'000'000;
/// For one launch. Loops are cut short long before, so only calls can spend it.
constexpr uint64_t LaunchSteps = 4'000'000;
/// Larger constant tables hold data, not indices.
constexpr int64_t MaxTableBytes = 256;
/// A struct is logged up to this size, beyond which its pieces only repeat.
constexpr int64_t MaxLoggedBytes = 256;
/// Enough to judge a remedy, as loops repeat a few patterns.
constexpr size_t MaxPatterns = 12;
/// How many requests apart two can be and still find a sector in the cache, or
/// be fused by the compiler.
constexpr size_t NearbyRequests = 96;
/// A run is measured a few times for each access, not for each request.
constexpr unsigned RunsPerRecord = 6;

// Block runs.

/// Past this, only the first two warps of a block and its last are run.
constexpr uint64_t BlockEffort = 30000;
/// Past this many steps of one warp, each loop gets two iterations.
constexpr uint64_t WarpStepsBeforeHaste = 6000;
/// For all the block runs of a file's first run.
constexpr uint64_t StepsForBlockRuns = 600000;
/// From the load of a word to its store, in one statement that updates it.
constexpr unsigned MaxAccessesInUpdate = 4;

// Loops in kernels.

/// Covers loops over a warp, a bank row or the bits of a word.
constexpr uint64_t MaxWholeKernelTrips = 34;
/// After this many steps a loop is no longer cheap.
constexpr uint64_t CheapKernelLoopSteps = 3000;
/// Alignment within a sector repeats after eight words.
constexpr uint64_t LoopSamples = 8;
/// For loops whose end cannot be foreseen, such as those that `break`.
constexpr uint64_t MaxUnforeseenTrips = 70;
/// Two iterations show a pattern, when data decides how many there are.
constexpr unsigned MaxUnknownTrips = 2;
/// A loop whose iterations differ gets this many in a row before any is
/// skipped, unless it is costly.
constexpr uint64_t OpeningTrips = 4;
/// A loop that has taken this many steps is costly.
constexpr uint64_t CostlyKernelLoopSteps = 8 * CheapKernelLoopSteps;
/// The last iteration of a known loop is run only in the first 1/16 of the
/// steps before haste.
constexpr uint64_t LastTripShare = 16;

// One host entry point.

/// For one entry point. Most programs take a few thousand steps.
constexpr uint64_t HostSteps = 3'000'000;
/// Past this, only small helpers are followed. It covers five nested loops.
constexpr uint64_t StepsBeforeOnlyHelpers = 2'000'000;
/// The same for runs that are made many times: scenarios, and those from
/// another file's function.
constexpr uint64_t RepeatedStepsBeforeOnlyHelpers = 400'000;
/// A function that takes more, and can reach nothing of the GPU's, is run once.
constexpr uint64_t ExpensiveCallSteps = 4000;

/// With more, a pointer might as well point anywhere. Tables of kernels are the
/// largest sets worth keeping.
constexpr size_t MaxPointerTargets = 24;
/// Past this many writes to other bytes we give up the proof.
constexpr unsigned MaxWritesSearched = 128;
/// Further streams count as one, so that a loop that makes them settles.
constexpr size_t MaxQueues = 16;
/// No machine has more GPUs to list.
constexpr int64_t MaxPoolDescriptors = 16;
/// A constructor and the few methods that allocate.
constexpr size_t MaxCallsBeforeMethod = 4;
/// A buffer that is read in more places is read all over.
constexpr size_t MaxReadsListed = 64;
/// Longer vectors of objects are not made or destroyed one by one.
constexpr int64_t MaxElementsRun = 16;

/// Kernels are written for tensors of fewer dimensions.
constexpr int64_t MaxTensorRank = 6;
/// The stand-in for a rank that no check fixes.
constexpr int64_t UsualTensorRank = 2;

// Loops on the host.

/// Covers loops over devices, streams and kernel variants.
constexpr uint64_t MaxWholeHostTrips = 16;
/// Covers loops over the bits of a word, as in rounding up to a power of 2.
constexpr uint64_t MaxCheapTrips = 64;
/// What a loop that has nothing to do with the GPU may take, to be run whole.
constexpr uint64_t CheapHostLoopSteps = 1200;
/// An iteration of a few operators, as such loops over bits have.
constexpr uint64_t TinyIterationSteps = 60;
/// A loop that drives the GPU is worth more.
constexpr uint64_t GpuLoopSteps = 40000;
/// Once a run has taken this many steps, no more loops are run whole.
constexpr uint64_t StepsBeforeNoWholeLoops = 150000;
/// Chains of variables that feed each other are rarely longer.
constexpr unsigned MaxAbstractPasses = 8;

// Scenarios.

/// No program takes more by their position.
constexpr int64_t MaxProgramArguments = 32;
/// Each subset of so many inputs is tried as small. Of more, only each one and
/// all.
constexpr int MaxInputsInSubsets = 4;
/// Later executions of a line mostly rest on the same inputs.
constexpr unsigned MaxDemandsPerSite = 2;
/// A program's checks of its inputs are among this many branches before a
/// launch.
constexpr unsigned MaxConditions = 256;
/// Each changes one input so that more checks pass. Few sizes have more to
/// meet.
constexpr unsigned MaxRepairs = 12;
/// Covers a `switch` over the powers of 2 that a block can be.
constexpr size_t MaxNamedValues = 11;
/// In one family. Each takes a run for every size, and the rest mostly repeat
/// them.
constexpr size_t MaxShrunkOverflows = 2;
/// A scenario runs cheap loops whole up to here, which covers the windows and
/// tables that a thread keeps for itself.
constexpr uint64_t MaxWholeScenarioTrips = 130;
/// Enough for the few warps that a scenario runs to end their short loops.
constexpr uint64_t ScenarioStepsBeforeHaste = 40000;
/// For all the scenarios of one file: about as much as two long host runs.
constexpr uint64_t ScenarioSteps = 2000000;
/// What a scenario costs for each kernel of the file, whose description it
/// copies.
constexpr uint64_t StepsForEachKernel = 10;

// The trace.

/// Requests of one access that differ in cost or doubt. More are not read.
constexpr size_t MaxTracedRequests = 4;

} // namespace cudamem::budget

#endif
